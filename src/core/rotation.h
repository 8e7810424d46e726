// Quaternions and poses.
#pragma once

#include "core/vector.h"

namespace rumple {

/// The turn b, and then the turn a.
inline Quat operator*(const Quat& a, const Quat& b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

inline Quat inverse(const Quat& q) {
    return {-q.x, -q.y, -q.z, q.w};
}

inline Vec3 rotate(const Quat& q, const Vec3& v) {
    const Vec3 axis{q.x, q.y, q.z};
    const Vec3 twice = cross(axis, v) * 2.0;
    return v + twice * q.w + cross(axis, twice);
}

inline Vec3 to_world(const Pose& pose, const Vec3& local) {
    return pose.position + rotate(pose.orientation, local);
}

Quat normalized(const Quat& q);

/// A right-handed turn about a unit axis.
Quat rotation_about(const Vec3& axis, double radians);

/// The turn whose axis is the vector's direction, and whose angle (rad) is its length.
inline Quat rotation_by(const Vec3& turn) {
    // Small turns are the usual ones. Their series are exact to rounding.
    const double angle_squared = length_squared(turn);
    if (angle_squared > 1e-5) return rotation_about(normalized(turn), sqrt(angle_squared));
    const Vec3 part = turn * (0.5 - angle_squared / 48);
    return {part.x, part.y, part.z, 1 - angle_squared / 8 + square(angle_squared) / 384};
}

/// The inverse of that, the shorter way round.
inline Vec3 turn_of(const Quat& q) {
    const Vec3 axis = Vec3{q.x, q.y, q.z} * (q.w < 0 ? -2.0 : 2.0);
    const double sine_squared = length_squared(axis) / 4;
    if (sine_squared < 1e-5) return axis * (1 + sine_squared / 6 + square(sine_squared) * 0.075);
    return axis * (std::atan2(sqrt(sine_squared), abs(q.w)) / sqrt(sine_squared));
}

/// q or -q, which are the same turn: whichever a blend from `last` reaches the shorter way round.
Quat nearer_sign(const Quat& q, const Quat& last);

/// Turns evenly from a (at t = 0) to b (at t = 1), the shorter way round.
Quat slerp(const Quat& a, const Quat& b, double t);

}  // namespace rumple
