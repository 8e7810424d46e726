// Rotation matrices: cheaper than quaternions where many points turn alike.
#pragma once

#include "core/vector.h"

namespace rumple {

/// A rotation matrix, as the images of the three unit vectors.
struct Basis {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

    [[nodiscard]] const Vec3& operator[](int axis) const {
        if (axis == 0) return x;
        return axis == 1 ? y : z;
    }
};

RUMPLE_INLINE Vec3 operator*(const Basis& axes, const Vec3& v) {
    return axes.x * v.x + axes.y * v.y + axes.z * v.z;
}

/// The inverse turn: the components of `v` along the axes.
RUMPLE_INLINE Vec3 along(const Basis& axes, const Vec3& v) {
    return {dot(axes.x, v), dot(axes.y, v), dot(axes.z, v)};
}

RUMPLE_INLINE Vec3 magnitudes(const Vec3& v) {
    return {abs(v.x), abs(v.y), abs(v.z)};
}

/// The half extents of the upright box that holds a turned one.
RUMPLE_INLINE Vec3 turned_extents(const Basis& axes, const Vec3& half) {
    return magnitudes(axes.x) * half.x + magnitudes(axes.y) * half.y + magnitudes(axes.z) * half.z;
}

inline Basis basis_of(const Quat& q) {
    return {Vec3{0.5 - q.y * q.y - q.z * q.z, q.x * q.y + q.z * q.w, q.x * q.z - q.y * q.w} * 2,
            Vec3{q.x * q.y - q.z * q.w, 0.5 - q.x * q.x - q.z * q.z, q.y * q.z + q.x * q.w} * 2,
            Vec3{q.x * q.z + q.y * q.w, q.y * q.z - q.x * q.w, 0.5 - q.x * q.x - q.y * q.y} * 2};
}

/// From the largest of its four components, so that no digits are lost (Shepperd, 1978).
inline Quat orientation_of(const Basis& b) {
    const double trace = b.x.x + b.y.y + b.z.z;
    const Vec3 skew{b.y.z - b.z.y, b.z.x - b.x.z, b.x.y - b.y.x};
    const Vec3 sums{b.y.z + b.z.y, b.z.x + b.x.z, b.x.y + b.y.x};
    const double most = max(max(trace, b.x.x), max(b.y.y, b.z.z));
    const double own = 1 + 2 * most - trace;
    Quat q{sums.y, sums.x, own, skew.z};
    if (most == b.y.y) q = {sums.z, own, sums.x, skew.y};
    if (most == b.x.x) q = {own, sums.z, sums.y, skew.x};
    if (most == trace) q = {skew.x, skew.y, skew.z, own};
    const double scale = 0.5 / sqrt(own);
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

}  // namespace rumple
