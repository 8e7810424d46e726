// How the solver's kernels are told when to run.
//
// The host queues the kernels of every stage, over and over, without knowing which will be needed.
// The controller, which is the solver's own loops as a routine, leaves Orders that open one stage.
// The kernels of all the others then return at once. Theory: docs/gpu.md.
#pragma once

#include "deformable/aerodynamics.h"
#include "deformable/solver/accelerator.h"
#include "gpu/heap.h"

namespace rumple::gpu {

/// In the order that they are queued in. The controller runs after each but `accept` and `predict`,
/// which lead on to the next.
enum class Stage : std::uint8_t {
    accept,     ///< Keeps a step.
    survey,     ///< Finds what the next one starts from.
    predict,    ///< Moves the points to its first guess.
    linearise,  ///< Finds the forces and the Hessian, and begins PCG.
    solve,      ///< One iteration of that.
    follow,     ///< Ends it.
    evaluate,   ///< Moves the points, and finds the forces.
    review,     ///< Revises the terms, and measures the step.
    weigh,      ///< Finds the residual.
};
inline constexpr std::size_t stage_count = 9;

constexpr std::uint32_t bit_of(Stage stage) {
    return 1U << static_cast<unsigned>(stage);
}

/// Where `evaluate` puts the points.
enum class Move : std::uint8_t { advance, retreat, coast };

/// The controller's. Its first fields also serve the terms as a Step does.
struct Orders {
    Word stages;  ///< A bit for each that is open.
    Real from, to, duration, beta, gamma, mass;
    Truth is_first, settles_friction;

    Truth foresees, begins_terms;
    Real alpha, carried;  ///< PCG's step, and the part of its last direction that it keeps.
    Word move;
    Truth keeps_line;
    Real part;     ///< Of the line that was kept; or in an advance, of the step's whole motion.
    Real3 shared;  ///< m: a translation that an advance adds. m/s: the velocity that a drain keeps.
    Truth revises, forgets;
    Real net_part;  ///< As in ContactWork.
    Truth rejects;
    Real slowing;  ///< What a drain scales the velocities by; or 1.
};

/// The host's, for one island in one pass.
template <class T>
struct PassFacts {
    IslandFacts<T> island;
    StepSettings<T> settings;
    StepPace<T> pace;
    T last_step{}, duration{};  ///< s: the second is the pass's.
    Vector3<T> gravity;
    T drag{};
    AirOf<T> air;
    alignas(4) TruthOf<T> has_loads{};  ///< Besides the air's.
    alignas(4) TruthOf<T> is_loose{};   ///< Whether no piece is pinned.
    alignas(4) TruthOf<T> cancels_torque{};
    WordOf<T> piece_count{}, level_count{};
    WordOf<T> first_tie{}, first_tether{};  ///< Among the links.
};

class Stages {
public:
    explicit Stages(Compute& compute) : gpu(compute), facts(gpu), orders(gpu) {}

    Compute& gpu;
    Uniform<PassFacts<Real>> facts;
    Uniform<Orders> orders;

    /// The kernels that are queued from now on are this stage's.
    Stage stage = Stage::accept;

    /// As Compute's, for a body that takes its index and one word.
    void run(std::string_view name, std::size_t count, FunctionRef<void(Word, Word)> body,
             std::uint32_t argument = 0) {
        gpu.run(name, count, gated(body), bit_of(stage), argument);
    }
    void run_groups(std::string_view name, std::size_t count, FunctionRef<void(Word, Word)> body,
                    std::uint32_t argument = 0) {
        gpu.run_groups(name, count, gated(body), bit_of(stage), argument);
    }

    /// In a kernel.
    [[nodiscard]] Truth is_open(Stage other) const {
        return ((*orders).stages & bit_of(other)) > 0U;
    }

private:
    struct Gated {
        const Stages& stages;
        FunctionRef<void(Word, Word)> body;

        void operator()(Word index, Word own, Word argument) const {
            stop_if(equal((*stages.orders).stages & own, 0U));
            body(index, argument);
        }
    };
    [[nodiscard]] Gated gated(FunctionRef<void(Word, Word)> body) const { return {*this, body}; }
};

/// What one pass sends to the device, and takes back. Arrays go whole, and the device changes only
/// the island's part.
class Exchange {
public:
    /// The items must last until `uploads` are written.
    template <class Host>
    void give(const HeapArray& array, const std::vector<Host>& items, Range range) {
        uploads.push_back(array.upload(items, range));
    }
    template <class Host>
    void give(const HeapArray& array, const std::vector<Host>& items) {
        give(array, items, {0, items.size()});
    }
    template <class Host>
    void lend(const HeapArray& array, std::vector<Host>& items, Range range) {
        give(array, items, range);
        if (range.size() > 0) downloads.push_back(array.download(items, range));
    }
    template <class Host>
    void lend(const HeapArray& array, std::vector<Host>& items) {
        lend(array, items, {0, items.size()});
    }

    std::vector<Download> downloads;
    std::vector<Upload> uploads;
};

}  // namespace rumple::gpu
