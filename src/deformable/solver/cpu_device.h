// One island on the CPU, as the solver sees it: the sum of the terms, and the account of its
// energy.
#pragma once

#include "deformable/solver/step_control.h"
#include "deformable/solver/tolerance.h"
#include "deformable/terms/inertia.h"

namespace rumple {

/// What a piece hands on from one step to the next.
struct PieceHistory {
    StepPace pace;
    float last_step = 0;     ///< s; 0 before the first.
    std::uint32_t held = 0;  ///< How many of its points were pinned fast.
    float resting = 0;       ///< s: for how long it has been at rest.
    bool asleep = false;
    bool is_woken = false;  ///< As Pass::stirred, for its island alone.
    /// J: the most kinetic and elastic energy that it may have, for all that it has been given.
    double ceiling = -HUGE_VAL;
    double stored = 0;    ///< J.
    double stirring = 0;  ///< J: its kinetic energy, but for that of a loose piece's centre.
};

/// What all the islands work in. Each reads and writes only its own part.
struct Workspace {
    Workspace(const Model& model, StiffnessMatrix matrix);

    // The state.
    std::vector<PieceHistory> histories;
    std::vector<Float4> trails;  ///< m/s, for each point: see Inertia.
    std::vector<std::unique_ptr<Term>> terms;
    bool has_own_terms = false;  ///< Whether any was added. Its forces could change at any time.

    std::vector<Inertia::Sums> sums;  ///< For each piece.
    std::vector<double> stored;       ///< J, for each piece.
    std::vector<double> borne;        ///< N, for each piece: about what its contacts press it with.

    SharedRows rows;
    Inertia inertia;
    std::vector<Float4> forces;                 ///< N.
    std::vector<Float4> direction;              ///< m.
    std::vector<Float4> line_start, kept_line;  ///< m: the unknowns, and the direction from there.
};

class CpuDevice final : public StepDevice {
public:
    CpuDevice(const ModelView& view, const Pass& pass, const Island& island, Workspace& space,
              LinearSystem& system, Quality quality);

    /// Lifts each piece's ceiling to the energy that it has.
    void take_energy_as_given();
    /// Takes from the motion whatever energy the island has above its ceiling.
    void take_back_gain();
    /// As Newton::cut_short.
    bool cut_short(std::span<const Float4> solved, float part, std::vector<Range>& whole);

    /// As in PassResult, of the worst step so far.
    [[nodiscard]] float worst_residual() const { return worst_residual_; }
    /// The point that the last forces leave furthest from balance.
    [[nodiscard]] std::uint32_t worst_point() const;

    void begin_pcg() override { system_.begin_pcg(space_.forces.data()); }
    double update_residual(double alpha) override { return system_.update_residual(alpha); }
    void update_direction(double alpha, double beta) override {
        system_.update_direction(alpha, beta);
    }
    double multiply() override { return system_.multiply(); }
    void end_pcg() override;

    double linearise(bool foresee) override;
    double evaluate() override;
    void advance() override;
    void keep_line() override;
    void retreat(double part) override;
    bool revise() override;
    [[nodiscard]] double tolerance() const override { return tolerance_; }
    [[nodiscard]] Forcing forcing() const override { return asked_.forcing; }
    double residual() override;
    Measures measure() override;

    void begin_step(double from, double to, bool second_order) override;
    void accept() override;
    void coast() override;
    void reject() override { space_.inertia.reject(step_); }

private:
    [[nodiscard]] ElementSet elements(const Float4* path) const;
    [[nodiscard]] double mass_of(std::uint32_t piece) const {
        return space_.rows.pieces[piece].mass;
    }
    [[nodiscard]] double tolerance_of(std::uint32_t piece) const;
    template <class Visit>
    void for_wholes(const Visit& visit) const;
    Evaluation begin_evaluation();
    void set_tolerances();
    void align_histories();
    [[nodiscard]] bool is_jolted(std::uint32_t piece) const;
    [[nodiscard]] bool vibrates(double error, double checking, double stirring) const;
    /// As in PieceHistory, of the step that was last measured.
    [[nodiscard]] double stirring_of(std::uint32_t piece) const;

    // In cpu_energy.cpp.
    template <class Visit>
    void for_free_points(const Visit& visit) const;
    void find_energies();
    /// J: how far the energy may pass the ceiling.
    [[nodiscard]] double allowance() const;
    double driving_work();
    bool exceeds_ceiling();
    double drain(double excess);
    void close_account();

    const ModelView& view_;
    const Island& island_;
    Workspace& space_;
    LinearSystem& system_;
    Step step_;
    std::span<const std::uint32_t> deformables_;  ///< The pieces that are not rigid.
    Quality quality_;
    Tolerance asked_;              ///< Of this step.
    double deformable_mass_ = 0;   ///< kg.
    double rod_mass_ = 1e-300;     ///< kg.
    double size_ = 0;              ///< m: of its largest piece.
    double tolerance_ = HUGE_VAL;  ///< J: the least of any whole's.
    double shared_tolerance_ = 0;  ///< J: what each piece's has from the whole island.
    float last_step_ = 0;          ///< s.
    bool terms_begun_ = false;
    double last_residual_ = 0;  ///< J.
    float worst_residual_ = 0;
    double headroom_ = 0;  ///< J: from the energy up to the ceiling, as last measured.
    bool gains_ = false;
};

}  // namespace rumple
