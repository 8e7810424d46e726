// The free turning of a rigid body, for any scalar. Theory: docs/rigid.md.
#pragma once

#include "core/vector.h"

namespace rumple {

/// A unit quaternion.
template <class T>
struct Turn {
    Vector3<T> axis;
    T w;
};

template <class T>
RUMPLE_INLINE Turn<T> operator*(const Turn<T>& a, const Turn<T>& b) {
    return {b.axis * a.w + a.axis * b.w + cross(a.axis, b.axis), a.w * b.w - dot(a.axis, b.axis)};
}

template <class T>
RUMPLE_INLINE Vector3<T> operator*(const Turn<T>& q, const Vector3<T>& v) {
    const Vector3<T> twice = cross(q.axis, v) * T(2.0F);
    return v + twice * q.w + cross(q.axis, twice);
}

template <class T>
RUMPLE_INLINE Turn<T> normalized(const Turn<T>& q) {
    const T scale = inverse_sqrt(length_squared(q.axis) + q.w * q.w);
    return {q.axis * scale, q.w * scale};
}

template <class T>
Turn<T> as_turn(const Quat& q) {
    return {vector_cast<T>(Vec3{q.x, q.y, q.z}), static_cast<T>(q.w)};
}

template <class T>
Quat as_quat(const Turn<T>& q) {
    return {q.axis.x, q.axis.y, q.axis.z, q.w};
}

/// The factors of Euler's equations: d(spin.x)/dt = factors.x * spin.y * spin.z, and so on. None
/// is larger than 1, however slender the body.
inline Vec3 euler_factors(const Vec3& moments) {
    return {(moments.y - moments.z) / moments.x, (moments.z - moments.x) / moments.y,
            (moments.x - moments.y) / moments.z};
}

/// rad: the most that one call of `tumble` turns a body.
inline constexpr float greatest_turn = 0.75F;

/// Turns a body freely for `duration` (s). It updates `spin`, and returns the turn; both are along
/// the world's axes.
///
/// The midpoint rule on Euler's equations keeps the energy. It turns the body's momentum by the
/// Cayley rotation of the middle spin, so turning the body by that keeps the world's momentum too
/// (Simo and Wong, 1991). Cayley's angle is 2 atan(x / 2), which a longer step makes up for.
template <class T>
RUMPLE_INLINE Turn<T> tumble(const Turn<T>& orientation, const Vector3<T>& factors,
                             const T& duration, Vector3<T>& spin) {
    const T angle = max(length(spin) * duration, T(1e-12F));
    const T taken = min(angle, T(greatest_turn));
    const T half = duration * (taken / angle) *
                   (T(0.5F) + taken * taken * (T(1.0F / 24) + taken * taken * T(1.0F / 240)));
    const Vector3<T> own = Turn<T>{-orientation.axis, orientation.w} * spin;
    Vector3<T> middle = own;
    Vector3<T> change;
    for (int round = 0; round < 4; ++round) {
        change = Vector3<T>{factors.x * middle.y * middle.z, factors.y * middle.z * middle.x,
                            factors.z * middle.x * middle.y} *
                 half;
        middle = own + change;
    }
    const Vector3<T> world_change = orientation * change;
    const Turn<T> turn = normalized(Turn<T>{(spin + world_change) * half, T(1.0F)});
    spin += world_change + turn * world_change;
    return turn;
}

}  // namespace rumple
