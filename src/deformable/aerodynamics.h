// The air's force on a triangle, and the air's own motion.
#pragma once

#include <array>

#include "core/vector.h"

namespace rumple {

/// Of a flat plate, square on to the flow.
inline constexpr float drag_coefficient = 1.15F;
inline constexpr float lift_coefficient = 0.35F;
/// Skin friction on both sides, which is all that slows a sheet moving edge on.
inline constexpr float skin_coefficient = 0.01F;

template <class T>
struct AirForce {
    Vector3<T> force;  ///< N.
    T resistance;      ///< N*s/m: a bound on how fast the force grows with the triangle's speed.
};

/// `area` is the normal times the area, and `velocity` is the triangle's through the air. With
/// e its direction, n the normal on the side facing it, c = n . e and q = density * speed^2 * A /
/// 2: drag is -q C_D c e, and lift is q C_L c (c e - n), which is zero both edge on and square on.
template <class T>
RUMPLE_INLINE AirForce<T> air_force(const Vector3<T>& area, const Vector3<T>& velocity,
                                    const T& density) {
    const T size = sqrt(length_squared(area) + T(1e-36F));
    const T speed = sqrt(length_squared(velocity) + T(1e-20F));
    const T flux = dot(area, velocity);  // A * speed * c, with the normal's own sign.
    const T half_density = density * T(0.5F);
    const T against = abs(flux) * T(drag_coefficient) + size * speed * T(skin_coefficient) -
                      square(flux) / (size * speed) * T(lift_coefficient);
    return {
        (velocity * against + area * (flux * speed / size * T(lift_coefficient))) * -half_density,
        half_density * size * speed * T(2 * drag_coefficient)};
}

/// One plane wave of turbulence. It moves the air across its own direction, so it has no
/// divergence.
template <class T>
struct EddyOf {
    Vector3<T> wave;      ///< Cycles a metre.
    T phase{};            ///< Cycles, at the particles' origin.
    Vector3<T> velocity;  ///< m/s, at its peak.
};
using Eddy = EddyOf<float>;

/// The air at one moment.
template <class T>
struct AirOf {
    T density{};          ///< kg/m^3; 0 is a vacuum.
    Vector3<T> velocity;  ///< m/s, with the present gust.
    std::array<EddyOf<T>, 6> eddies{};
};
using Air = AirOf<float>;

template <class T, class Scalar>
RUMPLE_INLINE Vector3<T> air_velocity(const AirOf<Scalar>& air, const Vector3<T>& place) {
    using std::round;
    Vector3<T> velocity{T(air.velocity.x), T(air.velocity.y), T(air.velocity.z)};
    for (const EddyOf<Scalar>& eddy : air.eddies) {
        const T cycles = place.x * T(eddy.wave.x) + place.y * T(eddy.wave.y) +
                         place.z * T(eddy.wave.z) + T(eddy.phase);
        // Two parabolas stand in for a sine: they are smooth, and the same on every device.
        const T within = cycles - round(cycles);
        const T wave = within * (T(8.0F) - abs(within) * T(16.0F));
        velocity += Vector3<T>{T(eddy.velocity.x), T(eddy.velocity.y), T(eddy.velocity.z)} * wave;
    }
    return velocity;
}

}  // namespace rumple
