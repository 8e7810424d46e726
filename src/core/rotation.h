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

/// Turns evenly from a (at t = 0) to b (at t = 1), the shorter way round.
Quat slerp(const Quat& a, const Quat& b, double t);

}  // namespace rumple
