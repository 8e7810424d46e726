// One tie in one step, for any scalar: a soft pin, a stitch, or a pin on another body. It is a
// damped spring, and a rigid one is far stiffer than the points that it holds. `tie` and `step` are
// a Tie and a Step, or a GPU's forms of them.
#pragma once

#include "core/flow.h"

namespace rumple {

template <class T>
struct TieSpring {
    /// A rigid tie is this many times stiffer than its points are over a whole substep.
    static constexpr float rigid_ratio = 50;

    Vector3<T> start;          ///< m: the tie's motion as the step began.
    Vector3<T> error;          ///< m: its stretch, less its motion.
    T stiffness{}, viscous{};  ///< N/m.
    Vector3<T> force;          ///< N.

    /// compliance(axis, scale) is the tie's whole one (m/N), if inertia counted so many times.
    static TieSpring of(const auto& step, T substep, const auto& tie, const Vector3<T>& start,
                        const Vector3<T>& last_force, const auto& compliance) {
        TieSpring spring{start, tie.error, tie.stiffness, tie.damping / step.duration};
        const auto make_rigid = [&] {
            const auto along = [&](float x, float y, float z) {
                return compliance(Vector3<T>{x, y, z}, square(step.duration / substep));
            };
            spring.stiffness =
                rigid_ratio / min(along(1, 0, 0), min(along(0, 1, 0), along(0, 0, 1)));
            // A rigid tie's drive takes up its error over the pass. So that its force does not
            // drop meanwhile, it starts from the last one, with an error that fades as evenly.
            spring.error =
                (last_force / -spring.stiffness - start) * ((1.0F - step.to) / (1.0F - step.from));
        };
        when(!(tie.stiffness > 0.0F), make_rigid, spring);
        return spring;
    }

    /// Finds the force, for the tie's motion since the pass began. Returns the energy (J).
    T evaluate(const Vector3<T>& motion) {
        const Vector3<T> stretch = error + motion, change = motion - start;
        force = stretch * -stiffness - change * viscous;
        return (stiffness * length_squared(stretch) + viscous * length_squared(change)) / 2.0F;
    }
};

}  // namespace rumple
