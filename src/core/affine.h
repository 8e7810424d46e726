// Affine maps.
#pragma once

#include <array>

#include "core/basis.h"

namespace rumple {

/// Takes p to origin + p.x * axes[0] + p.y * axes[1] + p.z * axes[2].
struct Affine {
    std::array<Vec3, 3> axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
    Vec3 origin;

    [[nodiscard]] Vec3 direction(const Vec3& v) const {
        return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z;
    }
    [[nodiscard]] Vec3 point(const Vec3& p) const { return origin + direction(p); }
    [[nodiscard]] double determinant() const { return dot(axes[0], cross(axes[1], axes[2])); }
    bool operator==(const Affine&) const = default;
};

/// Scales along each axis, and then takes the pose.
inline Affine affine_of(const Pose& pose, const Vec3& scale = {1, 1, 1}) {
    const auto [x, y, z] = basis_of(pose.orientation);
    return {{x * scale.x, y * scale.y, z * scale.z}, pose.position};
}

/// b, and then a.
inline Affine operator*(const Affine& a, const Affine& b) {
    return {{a.direction(b.axes[0]), a.direction(b.axes[1]), a.direction(b.axes[2])},
            a.point(b.origin)};
}

}  // namespace rumple
