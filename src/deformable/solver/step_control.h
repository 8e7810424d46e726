// Chooses an island's steps, for any device. A pass is cut into equal substeps, and each level
// halves those, so steps of every length end together.
#pragma once

#include "deformable/solver/minimise.h"

namespace rumple {

template <class T>
struct StepSettings {
    CountOf<T> substeps = 1;  ///< In the pass, at level 0.
    /// Whether the local error sets the level. A failure always raises it.
    TruthOf<T> adapts = true;
    /// If not 0, Newton's method stops after so many, and that is no failure.
    CountOf<T> iterations = 0;
};

/// What one pass hands on to the next.
template <class T>
struct StepPace {
    CountOf<T> level = 0;
    TruthOf<T> second_order = true;
};

template <class T>
struct StepCounts {
    CountOf<T> steps{};              ///< That were accepted.
    CountOf<T> linear_iterations{};  ///< With those of steps that were not.
    /// Those of `steps` that failed at the shortest length, and so coasted.
    CountOf<T> failures{};
};

template <class T>
class StepControl {
    using Truth = TruthOf<T>;
    using Count = CountOf<T>;

    /// 16 microseconds in final quality. In a shorter step, rounding alone would fail the
    /// tolerance.
    static constexpr int finest_level = 8;
    /// The error asks for no more than this. A blow that is sharper still is over within one step.
    static constexpr int finest_accurate_level = 6;

    /// What is asked of a step.
    struct Effort {
        /// One that needs more Newton iterations has failed: two of half the length would be
        /// cheaper.
        Count most_iterations;
        /// It is doubled only if it needed no more than this...
        Count easy_iterations;
        /// ...and if its error was so small a part of what is tolerated.
        T easy_error;
    };
    static constexpr int blow_level = 2;
    /// The shortest step cannot be halved, and may take this many iterations.
    static constexpr int most_last_iterations = 50;
    /// From this level on, a step counts as short: see NewtonSettings.
    static constexpr int short_level = 3;

    /// A step that gains energy is halved, and then halved again as backward Euler's. A gain that
    /// outlasts both, or that comes at this level, is not from the step's length.
    static constexpr int most_gains = 2, finest_gain_level = 4;

public:
    StepControl(StepDevice<T>& device, const StepSettings<T>& settings, const StepPace<T>& pace)
        : device_(device),
          settings_(settings),
          level_(pace.level),
          second_order_(pace.second_order) {}

    StepCounts<T> run(StepPace<T>& pace) {
        repeat_while([&] { return now_ < end(); }, [&] { try_step(); });
        pace = {level_, second_order_};
        return {steps_, linear_iterations_, failures_};
    }

private:
    // In ticks, each of which is a step of the finest level.
    [[nodiscard]] Count end() const { return settings_.substeps << finest_level; }
    [[nodiscard]] Count span() const { return Count(1) << (finest_level - level_); }

    /// In smooth motion, the error goes with the cube of the step. From `blow_level` on, the cause
    /// is a blow or a crush. A shorter step then takes about as many iterations, as its contacts
    /// are that much stiffer, and its error falls more slowly.
    [[nodiscard]] Effort effort() const {
        return choose(
            level_ < blow_level, [] { return Effort{12, 4, 1.0 / 8}; },
            [] { return Effort{20, 8, 1.0 / 4}; });
    }

    /// At a blow the error goes with the step, and in smooth motion with its cube. This lies
    /// between.
    static Count levels_for(T error) {
        using std::ceil, std::log2;
        return count_of(ceil(min(log2(error) / 2, T(finest_level))));
    }

    void try_step() {
        const Truth can_halve = level_ < finest_level;
        const Truth error_counts = settings_.adapts && level_ < finest_accurate_level;
        const Truth gain_counts = level_ < finest_gain_level && gains_ < most_gains;
        device_.begin_step({real_of(now_) / real_of(end()), real_of(now_ + span()) / real_of(end()),
                            real_of(span()) / (1 << finest_level), second_order_});
        const Count iterations = select(can_halve, effort().most_iterations, most_last_iterations);
        const NewtonResult<T> result = minimise<T>(
            device_, {select(settings_.iterations > 0, settings_.iterations, iterations),
                      error_counts, gain_counts, level_ >= short_level});
        linear_iterations_ += result.linear_iterations;
        const StepMeasures<T>& measures = result.measures;
        const Truth failed = !result.converged && equal(settings_.iterations, 0);

        // The first of these faults that the step has says how it is taken again.
        Variable<Truth> is_kept = true;
        const auto retake_if = [&](Truth fault, const auto& remedy) {
            when(is_kept && fault, [&] {
                is_kept = false;
                remedy();
            });
        };
        retake_if(error_counts && measures.error > 1, [&] {
            level_ = min(level_ + levels_for(measures.error), finest_accurate_level);
        });
        retake_if(failed && can_halve, [&] { level_ += 1; });
        retake_if((measures.jolts || (measures.gains && !gain_counts)) && second_order_,
                  [&] { second_order_ = false; });
        retake_if(measures.gains && gain_counts, [&] {
            level_ += 1;
            gains_ += 1;
            second_order_ = second_order_ && gains_ < most_gains;
        });
        when_else(is_kept, [&] { keep_step(result, failed); }, [&] { device_.reject(); });
    }

    void keep_step(const NewtonResult<T>& result, Truth failed) {
        // Even the shortest step has failed. Its iterate could be anything, and it is too brief for
        // the forces to matter.
        when(failed, [&] {
            device_.coast();
            failures_ += 1;
        });
        device_.accept();
        now_ += span();
        gains_ = 0;
        steps_ += 1;
        const StepMeasures<T>& measures = result.measures;
        second_order_ = !measures.jolts && !measures.gains;
        const Truth easy =
            result.iterations <= max(effort().easy_iterations, settings_.iterations) &&
            (!settings_.adapts || measures.error < effort().easy_error);
        when(easy && level_ > 0 && equal(now_ % (2 * span()), 0), [&] { level_ += -1; });
        when(measures.vibrates, [&] { level_ = max(level_, 1); });
    }

    StepDevice<T>& device_;
    const StepSettings<T>& settings_;
    Variable<Count> level_;
    Variable<Truth> second_order_;
    Variable<Count> now_ = 0;    ///< Ticks.
    Variable<Count> gains_ = 0;  ///< Tries at the present step that have gained energy.
    Variable<Count> steps_ = 0, linear_iterations_ = 0, failures_ = 0;
};

template <class T>
StepCounts<T> take_steps(StepDevice<T>& device, const StepSettings<T>& settings,
                         StepPace<T>& pace) {
    return StepControl<T>(device, settings, pace).run(pace);
}

}  // namespace rumple
