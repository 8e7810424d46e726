// One model on the device, and the passes of its islands.
#pragma once

#include "gpu/solver/controller.h"
#include "gpu/solver/inertia.h"
#include "gpu/solver/plan.h"

namespace rumple::gpu {

class IslandSolver {
public:
    IslandSolver(Compute& gpu, const IslandPass& work);

    /// Whether the model still has the arrays that it had.
    [[nodiscard]] bool fits(const Model& model) const { return traits_ == traits_of(model); }
    /// To be called at first, and when the materials or the pins have changed.
    void set_constants(const IslandPass& work) const;

    /// As Accelerator::advance. If it throws, the host's state is as it was.
    IslandOutcome<float> advance(const IslandPass& work, const StepPace<double>& pace,
                                 float last_step);

private:
    /// What decides the arrays' sizes, and the kernels' text.
    using Traits = std::array<bool, 7>;
    static Traits traits_of(const Model& model);

    void make_room(const Island& island);
    void send(const IslandPass& work, PassFacts<float> facts, Exchange& exchange);
    void queue_kernels(Stage stage);
    void queue(Stage stage);
    /// Returns how many of the rounds it has taken.
    std::size_t queue_batch(std::span<const std::uint32_t> rounds, Stage first);

    Traits traits_;
    Stages stages_;
    Heap heap_;
    Points points_;
    Groups groups_;
    MeshTerms terms_;
    DeviceSystem system_;
    DeviceInertia inertia_;
    Controller controller_;
    std::optional<Links> links_;
    std::map<std::uint32_t, Plan> plans_;               ///< By an island's first piece.
    std::array<std::vector<Load>, stage_count> loads_;  ///< Of each stage, when it is open.
};

}  // namespace rumple::gpu
