// Newton's method, the line search and step control, on a device of one unknown.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <vector>

#include "deformable/solver/minimise.h"
#include "deformable/solver/step_control.h"

namespace rumple {
namespace {

/// Its objective is sqrt(1 + x^2), on which whole Newton steps take x to -x^3.
class Valley : public StepDevice<double>, PcgDevice<double> {
public:
    using Measures = StepMeasures<double>;

    double x = 0;

    void begin_pcg() override {
        solution_ = search_ = 0;
        residual_ = force_;
    }
    double update_residual(double alpha) override {
        residual_ -= alpha * hessian_ * search_;
        return residual_ * residual_;
    }
    void update_direction(double alpha, double beta) override {
        solution_ += alpha * search_;
        search_ = residual_ + beta * search_;
    }
    double multiply() override { return search_ * hessian_ * search_; }
    void end_pcg() override {}

    double linearise(bool /*foresee*/) override {
        hessian_ = std::pow(1 + x * x, -1.5);
        return evaluate();
    }
    double evaluate() override {
        force_ = -x / std::hypot(1, x);
        return std::hypot(1, x);
    }
    int solve(const PcgTolerance<double>& tolerance) override {
        return solve_pcg<double>(*this, tolerance);
    }
    void advance() override { x += solution_; }
    void keep_line() override { line_ = {x - solution_, solution_}; }
    void retreat(double part) override { x = line_.first + part * line_.second; }
    bool revise() override { return false; }
    [[nodiscard]] double tolerance() const override { return 1e-8; }
    [[nodiscard]] Forcing<double> forcing() const override { return {0.01, 0.01}; }
    double residual() override { return force_ * force_ / tolerance(); }
    Measures measure() override { return {}; }

    void begin_step(const StepSpan<double>& /*span*/) override {}
    void accept() override {}
    void coast() override {}
    void reject() override {}

private:
    double force_ = 0, hessian_ = 0, solution_ = 0, search_ = 0, residual_ = 0;
    std::pair<double, double> line_;
};

TEST(Minimise, TheLineSearchFindsAMinimumThatWholeStepsFlyFrom) {
    for (const double start : {0.5, 1.5, -3.0, 12.0}) {
        Valley valley;
        valley.x = start;
        EXPECT_TRUE(minimise<double>(valley, {.most_iterations = 12}).converged) << start;
        // A late iteration may leave 20 times the tolerance.
        EXPECT_NEAR(valley.x, 0, std::sqrt(20 * valley.tolerance())) << start;
    }
}

/// A test says how each step turns out, and sees those that were kept.
class Script final : public Valley {
public:
    struct Trial {
        double from = 0, to = 0;
        bool second_order = true, coasts = false;

        [[nodiscard]] double length() const { return to - from; }
        [[nodiscard]] bool spans(double time) const { return from <= time && time < to; }
    };
    std::function<Measures(const Trial&)> outcome = [](const Trial&) { return Measures{}; };
    std::function<bool(const Trial&)> fails = [](const Trial&) { return false; };
    std::vector<Trial> kept;

    /// Also checks that the steps that were kept fill the pass.
    StepCounts<double> run(StepPace<double> pace = {}) {
        const StepCounts<double> counts = take_steps<double>(*this, {}, pace);
        double time = 0;
        for (const Trial& trial : kept) EXPECT_EQ(trial.from, std::exchange(time, trial.to));
        EXPECT_EQ(time, 1);
        return counts;
    }

    void begin_step(const StepSpan<double>& span) override {
        trial_ = {span.from, span.to, span.second_order};
        x = 0.1;
    }
    bool revise() override { return fails(trial_); }
    Measures measure() override { return outcome(trial_); }
    void coast() override { trial_.coasts = true; }
    void accept() override { kept.push_back(trial_); }

private:
    Trial trial_;
};

TEST(StepControl, NoStepIsKeptWhoseErrorIsTooGreatAndStepsGrowAfterABlow) {
    Script script;
    script.outcome = [](const Script::Trial& trial) {
        return Script::Measures{.error = trial.spans(0.3) ? 20 * trial.length() : 0};
    };
    script.run();
    for (const Script::Trial& trial : script.kept) EXPECT_LE(script.outcome(trial).error, 1);
    EXPECT_GE(script.kept.back().length(), 0.25);
}

TEST(StepControl, AStepThatFailsIsHalvedAndNotKept) {
    Script script;
    script.fails = [](const Script::Trial& trial) {
        return trial.spans(0.6) && trial.length() > 0.1;
    };
    EXPECT_EQ(script.run().failures, 0);
    for (const Script::Trial& trial : script.kept) EXPECT_FALSE(script.fails(trial));
}

TEST(StepControl, APassEndsAndSaysSoIfEvenTheShortestStepFails) {
    Script script;
    script.fails = [](const Script::Trial& trial) { return trial.spans(0.6); };
    EXPECT_EQ(script.run().failures, 1);
    for (const Script::Trial& trial : script.kept) EXPECT_EQ(trial.coasts, script.fails(trial));
}

TEST(StepControl, AStepThatGainsEnergyIsTakenAgainAsBackwardEulers) {
    Script script;
    script.outcome = [](const Script::Trial& trial) {
        return Script::Measures{.gains = trial.spans(0) && trial.second_order};
    };
    script.run();
    EXPECT_FALSE(script.kept.front().second_order);
    EXPECT_TRUE(script.kept.back().second_order);
}

}  // namespace
}  // namespace rumple
