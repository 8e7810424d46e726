// One point in one step of BDF2, for any scalar T and its vector V. Theory: inertia.h. `step` is a
// Step, or a GPU's form of one.
#pragma once

#include <array>

#include "core/symmetric.h"
#include "deformable/solver/account.h"

namespace rumple {

/// Sets `is_first`, `beta` and `gamma`, for a step that has its duration. The `last` one's (s) is 0
/// if there was none.
template <class T>
void set_weights(auto& step, T last, TruthOf<T> second_order) {
    step.beta =
        select(second_order, (last + step.duration) / (last + 2.0F * step.duration), T(1.0F));
    step.is_first = equal(last, 0.0F);
    step.gamma = select(step.is_first, T(1.0F), step.beta);
}

/// Sums over a piece's points, each times its mass, with r and v measured from its first point's.
template <class T>
struct Moments {
    T mass{};
    Vector3<T> place;  ///< r.
    Vector3<T> velocity, acceleration;
    Vector3<T> swirl;       ///< r x v.
    Symmetric<T> spread{};  ///< r r'.

    /// kg*m^2: its moments of inertia, about its centre.
    [[nodiscard]] Symmetric<T> inertia() const {
        const Symmetric<T> own = spread - outer(place / mass) * mass;
        return scaled_identity(own.diagonal.x + own.diagonal.y + own.diagonal.z) - own;
    }
};

/// The guess at a piece's accelerations: g' = fall + turn (v - velocity). One that is pinned has
/// none.
template <class V>
struct Trend {
    V fall, velocity;
    std::array<V, 3> turn;  ///< 1/s: its columns.
};

/// `first` is the first point's velocity. A loose piece's velocities turn as it spins, or the guess
/// would stretch it and so slow the spin.
template <class T>
Trend<Vector3<T>> trend_of(const Moments<T>& all, const Vector3<T>& first,
                           const Vector3<T>& gravity, T duration) {
    const Vector3<T> spin =
        inverse(all.inertia(), T(1e-5F)) * (all.swirl - cross(all.place / all.mass, all.velocity));
    // Cayley's form of the turn, whose vector is the tangent of half the angle, to third order.
    const Vector3<T> half = spin * (0.5F + length_squared(spin * duration) / 24.0F);
    const T scale = 2.0F / (1.0F + length_squared(half * duration));
    const auto column = [&](float x, float y, float z) {
        const Vector3<T> aside = cross(half, Vector3<T>{x, y, z});
        return (aside + cross(half, aside) * duration) * scale;
    };
    // Falling, sliding and rest go on as they were. A blow does not.
    const Vector3<T> mean = all.acceleration / all.mass;
    return {mean * min(length(gravity) / (length(mean) + 1e-30F), 1.0F),
            first + all.velocity * (1.0F / all.mass),
            {column(1, 0, 0), column(0, 1, 0), column(0, 0, 1)}};
}

template <class V>
struct PointMotion {
    V velocity, acceleration, trail;
};

/// A free point's.
template <class V, class T>
struct Guess {
    V acceleration;  ///< m/s^2: g'.
    V motion;        ///< m: from the step's start.
    V pull;          ///< N: the force there.
    T stiffness;     ///< N/m.
};

/// `drag` is in 1/s.
template <class V, class T>
RUMPLE_INLINE Guess<V, T> guess_of(const auto& step, const Trend<V>& trend, const V& gravity,
                                   T drag, T mass, const PointMotion<V>& last) {
    const T h = step.duration, beta = step.beta, carried = (1.0F - step.gamma) / step.gamma;
    const V own = last.velocity - trend.velocity;
    const V guessed =
        trend.fall + trend.turn[0] * own.x + trend.turn[1] * own.y + trend.turn[2] * own.z;
    const V gained = guessed * h;
    const V wanted = gravity - guessed + (last.acceleration - guessed) * carried -
                     (last.velocity + gained) * drag;
    return {guessed, (last.velocity + last.trail * (1.0F - beta) + gained * beta) * h,
            wanted * mass, mass * (1.0F / (step.gamma * h) + drag) * (1.0F / (beta * h))};
}

/// m/s: v', as the loads expect it. A load's resistance (N*s/m) is only a bound on how its force
/// changes. So the force is taken where the step is expected to end, and the resistance acts on the
/// rest, which is of second order. But air that resists more than inertia does would then keep up
/// any acceleration, so that is not expected to last.
template <class V, class T>
RUMPLE_INLINE V expected_velocity(const V& velocity, const V& acceleration, T resistance,
                                  T inverse_mass, T duration) {
    const T lasting = 1.0F / (1.0F + square(resistance * duration * inverse_mass));
    return velocity + acceleration * (lasting * duration);
}

/// m/s^2: g', for a point that is `solved` (m) beyond its guess.
template <class V>
RUMPLE_INLINE V acceleration_of(const auto& step, const V& guessed, const V& solved) {
    return guessed + solved * (1.0F / (step.beta * step.duration * step.duration));
}

template <class V>
RUMPLE_INLINE PointMotion<V> motion_after(const auto& step, const PointMotion<V>& last,
                                          const V& acceleration) {
    const V gained = acceleration * step.duration;
    return {last.velocity + gained, acceleration, (last.trail - gained) * (1.0F - step.beta)};
}

/// Adds a free point, which has this `motion` (m) and `acceleration` in the step. Its
/// `driving_work` is left to the caller.
template <class Sum, class T>
RUMPLE_INLINE void add_motion(MotionSums<Sum>& sums, T duration, const Vector3<T>& gravity, T mass,
                              const PointMotion<Vector3<T>>& last, const Vector3<T>& motion,
                              const Vector3<T>& acceleration) {
    const Vector3<Sum> velocity = vector_cast<Sum>(last.velocity + acceleration * duration);
    const Vector3<T> change = acceleration - last.acceleration;
    sums.kinetic = sums.kinetic + mass * length_squared(velocity) / 2.0F;
    sums.momentum += velocity * mass;
    sums.gravity_work = sums.gravity_work + mass * dot(gravity, motion);
    sums.jerk = sums.jerk + mass * length_squared(change);
    sums.checking = sums.checking - mass * dot(change, last.velocity);
}

}  // namespace rumple
