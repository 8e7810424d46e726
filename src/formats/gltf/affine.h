// Affine maps, and the parts of one that can be blended.
#pragma once

#include <array>
#include <span>

#include "core/rotation.h"

namespace rumple::gltf {

/// Takes p to origin + p.x * axes[0] + p.y * axes[1] + p.z * axes[2].
struct Affine {
    std::array<Vec3, 3> axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
    Vec3 origin;

    [[nodiscard]] Vec3 direction(const Vec3& v) const {
        return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z;
    }
    [[nodiscard]] Vec3 point(const Vec3& p) const { return origin + direction(p); }
    [[nodiscard]] double determinant() const { return dot(axes[0], cross(axes[1], axes[2])); }
};

/// b, and then a.
Affine operator*(const Affine& a, const Affine& b);

bool is_invertible(const Affine& map);
Affine inverse(const Affine& map);

/// From x, y, z and w at any length: files hold few digits, and splines leave the unit sphere.
Quat to_rotation(std::span<const double> values);

/// A stretch, then a rotation, then a translation.
struct Placement {
    Vec3 translation;
    Quat rotation;
    /// The images of the axes: a scale, and whatever shear a matrix had.
    std::array<Vec3, 3> stretch = Affine{}.axes;

    void set_scale(const Vec3& scale) {
        stretch = {Vec3{scale.x, 0, 0}, Vec3{0, scale.y, 0}, Vec3{0, 0, scale.z}};
    }
};

Affine to_affine(const Placement& placement);

/// Exact for any map. A mirroring can be put on any axis; it goes where `like` has it.
Placement to_placement(const Affine& map, const Placement& like = {});

Placement blend(const Placement& a, const Placement& b, double share);

}  // namespace rumple::gltf
