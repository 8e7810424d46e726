// One island on the CPU, as the solver sees it: the sum of the terms.
#pragma once

#include "deformable/solver/workspace.h"

namespace rumple {

class CpuDevice final : public StepDevice<double>, PcgDevice<double>, PieceList<double> {
public:
    CpuDevice(const IslandPass& work, LinearSystem& system);

    /// Lifts each piece's ceiling to the energy that it has.
    void take_energy_as_given();
    /// Takes from the motion whatever energy the island has above its ceiling.
    void take_back_gain();
    /// As Newton::cut_short.
    bool cut_short(std::span<const Float4> solved, float part, std::vector<Range>& whole);

    /// s: that of the island's history.
    [[nodiscard]] float last_step() const { return last_step_; }
    [[nodiscard]] double worst_residual() const { return account_.worst_residual(); }

    void begin_pcg() override { system_.begin_pcg(space_.forces.data()); }
    double update_residual(double alpha) override { return system_.update_residual(alpha); }
    void update_direction(double alpha, double beta) override {
        system_.update_direction(alpha, beta);
    }
    double multiply() override { return system_.multiply(); }
    void end_pcg() override;

    double linearise(bool foresee) override;
    double evaluate() override;
    int solve(const PcgTolerance<double>& tolerance) override {
        return solve_pcg<double>(*this, tolerance);
    }
    void advance() override;
    void keep_line() override;
    void retreat(double part) override;
    bool revise() override;
    [[nodiscard]] double tolerance() const override { return account_.tolerance(); }
    [[nodiscard]] Forcing<double> forcing() const override { return account_.asked().forcing; }
    double residual() override;
    StepMeasures<double> measure() override;

    void begin_step(const StepSpan<double>& span) override;
    void accept() override;
    void coast() override;
    void reject() override { space_.inertia.reject(step_); }

private:
    [[nodiscard]] PieceState<double> piece_state(std::size_t k) const;
    void for_pieces(FunctionRef<void(const PieceState<double>&)> visit) const override;
    void renew_energies(FunctionRef<PieceEnergy<double>(const PieceState<double>&)> renew) override;

    [[nodiscard]] ElementSet elements(const Float4* path) const;
    Evaluation begin_evaluation();
    void find_borne();
    void align_histories();
    [[nodiscard]] bool is_jolted(std::uint32_t piece) const;

    // In cpu_energy.cpp.
    template <class Visit>
    void for_free_points(const Visit& visit) const;
    void find_energies();
    double drain(double excess);

    IslandPass work_;
    const ModelView& view_;
    const Island& island_;
    Workspace& space_;
    LinearSystem& system_;
    Account<double> account_;
    Step step_;
    std::span<const std::uint32_t> deformables_;  ///< The pieces that are not rigid.
    float last_step_ = 0;                         ///< s.
    bool terms_begun_ = false;
};

}  // namespace rumple
