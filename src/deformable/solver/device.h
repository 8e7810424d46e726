// What the solver asks of a device. PCG, Newton's method and step control are written once, over
// these operations. The device holds every vector, and only sums come back from it.
//
// T is double on the CPU. On a GPU it is a number that writes a kernel, so that the same loops run
// and end there: see core/flow.h. Theory: docs/solver.md.
#pragma once

#include "core/flow.h"

namespace rumple {

/// A symmetric system A x = b, with a preconditioner that takes the residual r to z. In a Newton
/// step b is a force and x a displacement, so every sum is in J.
template <class T>
class PcgDevice {
public:
    virtual ~PcgDevice() = default;

    /// x = 0, p = 0 and r = b.
    virtual void begin_pcg() = 0;
    /// r -= alpha A p, and z from that. Returns r . z.
    virtual T update_residual(T alpha) = 0;
    /// x += alpha p, with the same alpha, and then p = z + beta p.
    virtual void update_direction(T alpha, T beta) = 0;
    /// Finds A p. Returns p . A p.
    virtual T multiply() = 0;
    /// The x that PCG has reached becomes the search direction d.
    virtual void end_pcg() = 0;
};

/// The error is sqrt(r . z). PCG stops once that has fallen to `most_reduction` of the first. If
/// r . z is under `enough`, `least_reduction` will do, and under `quiet`, none is needed.
template <class T>
struct PcgTolerance {
    T least_reduction{}, most_reduction{};
    T enough{}, quiet{};
    CountOf<T> most_iterations{};
};

/// The part of its first error that a linear solve may leave.
template <class T>
struct Forcing {
    T usual{};
    T gentle{};  ///< In a step's first solve, if the error is already too small to count.
};

/// Of a step, if it ended at the iterate.
template <class T>
struct StepMeasures {
    T error{};  ///< Its local error, over what is tolerated.
    /// Whether the bodies would have more energy than they have been given.
    TruthOf<T> gains{};
    /// Whether a step of the longest length would slow a vibration by more than is tolerated.
    TruthOf<T> vibrates{};
    TruthOf<T> jolts{};  ///< Whether a blow is over in less than the step.
};

/// The objective of one step, which is a sum of terms, about an iterate x.
template <class T>
class NewtonDevice {
public:
    virtual ~NewtonDevice() = default;

    /// Finds the forces and the Hessian at x, as PCG's system. Returns the objective (J). With
    /// `foresee`, a term may aim at the state that it expects, and need not give its gradient.
    virtual T linearise(TruthOf<T> foresee) = 0;
    /// Finds the forces alone. Returns the objective.
    virtual T evaluate() = 0;

    /// Finds d, by solve_pcg on that system. Returns the iterations.
    virtual CountOf<T> solve(const PcgTolerance<T>& tolerance) = 0;

    /// x += d.
    virtual void advance() = 0;
    /// Remembers the last advance.
    virtual void keep_line() = 0;
    /// Puts x at this part of the advance that was remembered.
    virtual void retreat(T part) = 0;

    /// Brings up to date what the objective holds fixed, such as the loads that friction answers
    /// to, and the forces with them. Returns whether a term asks for another iteration.
    virtual TruthOf<T> revise() = 0;

    /// J: the least that counts in this objective.
    [[nodiscard]] virtual T tolerance() const = 0;
    [[nodiscard]] virtual Forcing<T> forcing() const = 0;
    /// The energy that the forces could still release after `revise`, over what is tolerated.
    virtual T residual() = 0;

    /// At the last x to be evaluated.
    virtual StepMeasures<T> measure() = 0;
};

template <class T>
struct StepSpan {
    T from{}, to{};  ///< Fractions of the pass.
    T part{};        ///< Its length, over a whole substep's.
    /// Or else it is backward Euler's.
    TruthOf<T> second_order{};
};

/// Bodies that take their steps together.
template <class T>
class StepDevice : public NewtonDevice<T> {
public:
    /// Sets up the objective of a step, and puts x at its first guess.
    virtual void begin_step(const StepSpan<T>& span) = 0;
    /// Keeps the step that was last measured. Any energy that it gained is taken from the motion.
    virtual void accept() = 0;
    /// Puts x where the points would go with no force at all, for `accept` to keep. The terms
    /// forget their forces.
    virtual void coast() = 0;
    /// Goes back to the step's start.
    virtual void reject() = 0;
};

}  // namespace rumple
