// The inverse of an affine map, and the parts of one that can be blended.
#pragma once

#include <array>
#include <span>

#include "core/affine.h"
#include "core/rotation.h"

namespace rumple::gltf {

bool is_invertible(const Affine& map);
Affine inverse(const Affine& map);

Vec3 to_vector(std::span<const double> numbers);

/// From sixteen numbers, column by column.
Affine to_map(std::span<const double> matrix);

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
