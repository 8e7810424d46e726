// The term of inertia, which makes the minimum a time step. Gravity, drag and loads go with it.
//
// A step of length h is one of BDF2. With u and g the last step's mean velocity and acceleration,
//     (x' - x) / h = (1 - beta) u + beta v',    (v' - v) / h = (1 - gamma) g + gamma f(x') / m,
// where beta = gamma = (1 + r) / (1 + 2 r), and r is h over the last step. It is of second order,
// and vibrations that are too fast for the step die at once. With both 1, it is backward Euler.
//
// A first step has no g, and one that was made up would put the velocity off by a multiple of h for
// good. So it has beta = 1/2 and gamma = 1, which is exact for a constant force.
//
// g is the particles' `acceleration`, and u is kept as the trail u - v. The unknown is how far each
// point ends from a guess, so no velocity comes from a difference of rounded positions.
#pragma once

#include "deformable/terms/bdf2.h"
#include "deformable/terms/term.h"

namespace rumple {

class Inertia {
public:
    explicit Inertia(const Model& model);

    /// Moves the points to the guess, which carries each one's velocity on.
    void predict(const Step& step);

    /// Makes the guess, and the iterate, motion with no force at all.
    void coast(const Step& step);

    /// Adds `part` of a direction (m) to the unknowns, or to `from` in their place.
    void move(const Step& step, const Float4* from, const Float4* direction, float part);

    /// Sets the forces, which the other terms then add to.
    void evaluate(const Step& step, Evaluation& out) const;

    /// Writes how far each point has moved in the step (m).
    void write_motion(const Step& step, Float4* motion) const;

    [[nodiscard]] MotionSums<double> measure(const Step& step, const Float4* forces,
                                             Range points) const;

    /// m/s^2: g', if the step ended at the iterate.
    [[nodiscard]] Vec3f acceleration(const Step& step, std::size_t point) const;

    /// Before `accept`, for one piece that nothing holds. Its elements exert no torque, so any that
    /// the residual `forces` have is an error in its angular momentum, and this takes that out.
    void cancel_torque(const Step& step, const Float4* forces);
    void accept(const Step& step) const;
    void reject(const Step& step) const;

    [[nodiscard]] const Float4* starts() const { return start_.data(); }
    [[nodiscard]] const Float4* unknowns() const { return solved_.data(); }
    /// The w of each is the point's own stiffness (N/m).
    [[nodiscard]] const Float4* stiffnesses() const { return pull_.data(); }

private:
    void predict(const Step& step, const Task& task);
    void add_loads(const Step& step);

    std::vector<Trend<Float4>> trends_;  ///< For each piece.

    // For each point.
    std::vector<Float4> start_;     ///< m: the shift as the step began.
    std::vector<Float4> guess_;     ///< m: from there to the guess.
    std::vector<Float4> solved_;    ///< m: from the guess to the iterate.
    std::vector<Float4> pull_;      ///< The force (N) at the guess, and in w its stiffness (N/m).
    std::vector<Float4> loads_;     ///< Those of the air and of the pass, as in Pass.
    std::vector<Float4> guessed_;   ///< m/s^2: g' at the guess.
    std::vector<Float4> expected_;  ///< m/s: v', as the loads expect it.
};

}  // namespace rumple
