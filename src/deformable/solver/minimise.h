// Newton's method with a line search, for any device.
#pragma once

#include "deformable/solver/pcg.h"

namespace rumple {

template <class T>
struct NewtonSettings {
    CountOf<T> most_iterations = 1;
    /// Whether a step whose error is too great will be taken again.
    TruthOf<T> error_counts = true;
    TruthOf<T> gain_counts = true;  ///< The same, for one that gains energy.
    TruthOf<T> is_short = false;    ///< Whether the step is among the shortest.
};

template <class T>
struct NewtonResult {
    TruthOf<T> converged{};
    CountOf<T> iterations{}, linear_iterations{};
    StepMeasures<T> measures;
};

template <class T>
class Minimisation {
    using Truth = TruthOf<T>;
    using Count = CountOf<T>;

    // Each of these is a part of the objective's tolerance.
    /// A rise that the line search overlooks, as it could be rounding.
    static constexpr double overlooked_rise = 0.02;
    /// Under this, a gain of energy is not the fault of an unfinished solve.
    static constexpr double small_residual = 1e-2;
    /// An iteration that lowers the objective by less than this has converged.
    static constexpr double small_gain = 0.2;
    /// Under this, a body is at rest to within the rounding of its forces.
    static constexpr double quiet_residual = 1e-8;
    /// Under this, a linear solve's error is too small to count.
    static constexpr double linear_residual = 0.008;

    /// As Forcing::gentle, for the later solves, which only mend the first.
    static constexpr double later_forcing = 0.5;
    /// As Forcing::usual, once two solves have not been enough. The objective is then far from its
    /// linear model, and a close solve of that is wasted (Eisenstat and Walker, 1996).
    static constexpr double nonlinear_forcing = 0.1;
    static constexpr int most_linear_iterations = 200;

    /// A whole Newton step often rises before it falls: it turns a stiff element along a tangent,
    /// or runs into a contact, and the next one mends that. So this many more are tried before the
    /// line is searched. It is the watchdog of Chamberlain, Powell, Lemarechal and Pedersen (1982).
    static constexpr int watchdog_steps = 2;
    /// A direction that is not downhill within a thousandth of its length is of no use.
    static constexpr double least_part = 1.0 / 1024;

    /// In these, terms may aim at what they expect: the second has the loads that the first found.
    static constexpr int foreseeing_iterations = 2;

    /// Each iteration after those may leave so many times as much, up to the second figure. In a
    /// crush the last digits cost most, and the step's own error is far greater.
    static constexpr double late_growth = 3, most_late_residual = 20;

    /// A step that has been cut short has also converged once an iteration gains less than this
    /// part of what all have. A light body that is wrenched holds many times its tolerance.
    static constexpr double least_progress = 3e-3;

    /// Times the tolerated error. No further iteration would bring a step back from here.
    static constexpr double hopeless_error = 3;

public:
    Minimisation(NewtonDevice<T>& device, const NewtonSettings<T>& settings)
        : device_(device), settings_(settings) {}

    NewtonResult<T> run() {
        repeat_while([&] { return !is_over_ && has_iterations(); }, [&] { iterate(); });
        when(!is_measured_, [&] {
            device_.linearise(false);
            measures_ = device_.measure();
        });
        return {converged_, iterations_, linear_iterations_, measures_};
    }

private:
    [[nodiscard]] Truth has_iterations() const { return iterations_ < settings_.most_iterations; }

    void iterate() {
        const Truth foresee = iterations_ < foreseeing_iterations;
        const T start = device_.linearise(foresee);
        const T bar = start + overlooked_rise * device_.tolerance();
        const auto backtrack = [&] {
            const Truth found = search_line(bar);
            // Only a direction that followed the gradient is sure to lead downhill.
            when(!foresee, [&] {
                converged_ = found && start - objective_ < small_gain * device_.tolerance();
                is_over_ = converged_ || !found;
            });
        };
        is_over_ = !is_finite(bar);
        when(!is_over_, [&] {
            when_else(
                take_whole_steps(bar), [&] { judge(start - objective_, foresee); }, backtrack);
        });
    }

    /// Decides whether to stop, after an iteration that has gained so much (J).
    void judge(T gain, Truth foresaw) {
        using std::pow;
        const Truth unsettled = device_.revise();
        // The residual only estimates what there is to gain. An iteration that gains little shows
        // it.
        Variable<T> residual = device_.residual();
        gained_ += gain;
        when(!foresaw, [&] {
            residual = min(abs(gain) / (small_gain * device_.tolerance()), residual);
            when(settings_.is_short && abs(gain) < least_progress * gained_, [&] { residual = 0; });
        });
        const StepMeasures<T> measures = device_.measure();
        measures_ = measures;
        is_measured_ = true;
        // A gain of energy may be only the strain that the iterations have left.
        const T late = real_of(max(iterations_ - foreseeing_iterations, 0));
        const T allowed = select(settings_.gain_counts && measures.gains, T(small_residual),
                                 min(pow(late_growth, late), most_late_residual));
        converged_ = !unsettled && residual <= allowed;
        is_over_ = converged_ || (settings_.error_counts && measures.error > hopeless_error);
    }

    /// Leaves the objective where it leads.
    void take_step() {
        const T tolerance = device_.tolerance();
        const Forcing<T> forcing = device_.forcing();
        linear_iterations_ += device_.solve(
            {.least_reduction = select(equal(iterations_, 0), forcing.gentle, T(later_forcing)),
             .most_reduction = select(iterations_ < foreseeing_iterations, forcing.usual,
                                      max(forcing.usual, nonlinear_forcing)),
             .enough = linear_residual * tolerance,
             .quiet = quiet_residual * tolerance,
             .most_iterations = most_linear_iterations});
        iterations_ += 1;
        is_measured_ = false;
        device_.advance();
        objective_ = device_.evaluate();
    }

    /// Returns whether the objective has come down to `bar`.
    Truth take_whole_steps(T bar) {
        Variable<Count> steps = 0;
        Variable<T> last = 0;
        Variable<Truth> goes_on = true;
        repeat_while([&] { return Truth(goes_on); },
                     [&] {
                         take_step();
                         const Truth is_first = equal(steps, 0), is_high = !(objective_ <= bar);
                         when(is_first && is_high, [&] { device_.keep_line(); });
                         goes_on = is_high && (is_first || objective_ < last) &&
                                   steps < watchdog_steps && has_iterations() && !has_overshot_;
                         last = objective_;
                         steps += 1;
                         when(goes_on, [&] { goes_on = is_finite(device_.linearise(false)); });
                     });
        has_overshot_ = has_overshot_ || !(objective_ <= bar);
        return objective_ <= bar;
    }

    /// Backtracks along the first of those steps. If that is in vain, it ends where that began.
    Truth search_line(T bar) {
        Variable<T> part = 1;
        repeat_while([&] { return !(objective_ <= bar) && part > least_part; },
                     [&] {
                         part = part / 2;
                         device_.retreat(part);
                         objective_ = device_.evaluate();
                     });
        when(!(objective_ <= bar), [&] { device_.retreat(0); });
        return objective_ <= bar;
    }

    NewtonDevice<T>& device_;
    const NewtonSettings<T>& settings_;
    Variable<Count> iterations_ = 0, linear_iterations_ = 0;
    Variable<T> objective_ = 0;  ///< J: at the last trial.
    Variable<T> gained_ = 0;     ///< J: by all the whole steps.
    Variable<T, StepMeasures<T>> measures_;
    Variable<Truth> converged_ = false, is_over_ = false;
    Variable<Truth> has_overshot_ =
        false;                             ///< Once the watchdog has failed, it is not tried again.
    Variable<Truth> is_measured_ = false;  ///< Whether `measures_` are those of the iterate.
};

/// Lowers the objective from the device's first guess, until the residual is within the tolerance.
template <class T>
NewtonResult<T> minimise(NewtonDevice<T>& device, const NewtonSettings<T>& settings) {
    return Minimisation<T>(device, settings).run();
}

}  // namespace rumple
