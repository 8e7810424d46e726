// The term of friction, at one contact, for any scalar.
//
// It is a spring in the contact's plane, whose force is remembered from step to step and cut off at
// the cone. So below the cone it gives by microns once, and never creeps. With t the force that the
// spring would have, and f the nearest one in the cone, its energy is (f . t - |f|^2 / 2) / k. That
// is convex and smooth for a fixed normal load, which Newton's method revises between iterations.
#pragma once

#include "collision/contact.h"
#include "core/symmetric.h"

namespace rumple {

template <class T>
struct Friction {
    Vector3<T> force;  ///< N.
    T energy{};        ///< J.
    Vector3<T> trial;  ///< N: t.
    Vector3<T> held;   ///< The parts of that which the cone holds: see held_parts.

    /// `motion` (m) is the contact's in the step, and `load` (N) is what presses it.
    Friction(const auto& contact, T stiffness, const Vector3<T>& motion, T load)
        : trial(in_plane(contact, contact.memory.grip - motion * stiffness)),
          held(held_parts(contact, trial, load)) {
        force = scaled_by(contact, trial, held);
        energy = dot(force, trial - force / 2.0F) / stiffness;
    }

    [[nodiscard]] TruthOf<T> sticks() const { return is_whole(held); }

    /// Takes it to stick if the cone holds the force that would stop its points, whose compliance
    /// (m/N) is far greater than the spring's. Newton's method would get there only by degrees.
    void foresee(const auto& contact, T compliance, const Vector3<T>& motion, T load) {
        const Vector3<T> stopping = in_plane(contact, contact.memory.grip - motion / compliance);
        const TruthOf<T> stops = !sticks() && is_whole(held_parts(contact, stopping, load));
        held = select(stops, Vector3<T>{1.0F, 1.0F, 0.0F}, held);
        force = select(stops, trial, force);
    }

    /// Over the spring's stiffness. A slipping contact's force has none along the slip, but with
    /// that, one that is about to stop would overshoot, and with the secant's, one that goes on
    /// would lag. So it is between the two, by how much of its force it is `expected` to keep (N):
    /// the primal-dual Newton method of Chan, Golub and Mulet (1999).
    [[nodiscard]] Symmetric<T> hessian(const auto& contact, const Vector3<T>& expected) const {
        Symmetric<T> secant = (scaled_identity(T(1.0F)) - outer(contact.normal)) * held.y +
                              outer(contact.along) * (held.x - held.y);
        const T kept = min(dot(expected, force) / (length_squared(force) + 1e-30F), 1.0F);
        const auto soften = [&] {
            const Vector3<T> slip = normalized(trial - force);
            const Vector3<T> pull = secant * slip;
            secant = secant - outer(pull) * (kept / max(dot(pull, slip), 1e-30F));
        };
        when(!sticks() && kept > 0.0F, soften, secant);
        return secant;
    }

private:
    /// To within rounding.
    static TruthOf<T> is_whole(const Vector3<T>& parts) {
        return min(parts.x, parts.y) > 0.999999F;
    }
};

}  // namespace rumple
