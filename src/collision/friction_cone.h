// The friction cone, for every solver. Theory: docs/friction.md.
//
// A contact has three friction rows, held in one vector: x slides along the grain (s), y slides
// across it (t), and z spins about the normal. With the coefficients mu and the normal load N, the
// impulses (or forces) that friction can give fill the ellipsoid
//
//     (x / mu.x)^2 + (y / mu.y)^2 + (z / mu.z)^2 <= N^2,
//
// which a zero coefficient flattens. The templates have no branches on their numbers, and serve
// double, float and SIMD lanes.
#pragma once

#include "core/vector.h"

namespace rumple {

/// The coefficient of two plain surfaces.
template <std::floating_point T>
T pair_friction(T a, T b) {
    return sqrt(a * b);
}

/// The ellipsoid of one contact, fixed for a time step.
template <class T>
struct FrictionCone {
    Vector3<T> along, across;  ///< Unit axes of the contact plane; across = normal x along.
    Vector3<T> coefficients;   ///< Along, across, and spin (m).
};

/// The part of each row of `trial` that is left at the nearest point of the ellipsoid, in the
/// metric sum(mobility * change^2).
///
/// A solver forms trial = impulse - slip / mobility, with any positive mobility for each row. The
/// fixed point of this projection then dissipates the most that the ellipsoid allows, whichever
/// mobilities were used. Scaling the trial radially would not.
///
/// With u = impulse / (mu N), the answer is u = p / (d + k), where p = mu * mobility * trial,
/// d = mu^2 * mobility * N, and k >= 0 is the least number that leaves |u| <= 1. 1 / |u| is concave
/// and nearly straight in k, so Newton's method rises to the root from a lower bound. The result
/// is inside the ellipsoid after any number of rounds.
template <class T>
RUMPLE_INLINE Vector3<T> held_fractions(const Vector3<T>& trial, const Vector3<T>& coefficients,
                                        const T& load, const Vector3<T>& mobility, int rounds = 4) {
    const T zero(0.0F), one(1.0F), tiny(1e-30F);
    const Vector3<T> weights = row_product(coefficients, mobility);
    const Vector3<T> radii = coefficients * load;
    const Vector3<T> p = row_product(weights, trial);
    const Vector3<T> d = row_product(weights, radii) + Vector3<T>{tiny, tiny, tiny};
    const auto reciprocals = [&](const T& k) {
        return Vector3<T>{one / (d.x + k), one / (d.y + k), one / (d.z + k)};
    };

    T k = max(max(zero, abs(p.x) - d.x), max(abs(p.y) - d.y, abs(p.z) - d.z));
    for (int round = 0; round < rounds; ++round) {
        const Vector3<T> inverses = reciprocals(k);
        const Vector3<T> u = row_product(p, inverses);
        const T size_squared = length_squared(u);
        const T slope = max(dot(row_product(u, u), inverses), tiny);
        k = max(zero, k + (sqrt(size_squared) - one) * size_squared / slope);
    }
    const Vector3<T> inverses = reciprocals(k);
    return row_product(row_product(weights, radii), inverses) *
           inverse_sqrt(max(length_squared(row_product(p, inverses)), one));
}

/// That nearest point.
template <class T>
RUMPLE_INLINE Vector3<T> project_on_cone(const Vector3<T>& trial, const Vector3<T>& coefficients,
                                         const T& load, const Vector3<T>& mobility,
                                         int rounds = 4) {
    return row_product(trial, held_fractions(trial, coefficients, load, mobility, rounds));
}

/// The cheap path: the part of `trial` that a round cone of radius `limit` (mu N) can hold. It is
/// 1 where the contact sticks. Scaling by it is the projection, if the rows share one mobility.
template <class T>
RUMPLE_INLINE T held_fraction(const Vector3<T>& trial, const T& limit) {
    return min(T(1.0F), limit * inverse_sqrt(max(length_squared(trial), T(1e-36F))));
}

}  // namespace rumple
