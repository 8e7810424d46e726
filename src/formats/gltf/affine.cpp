#include "formats/gltf/affine.h"

#include <algorithm>

namespace rumple::gltf {

bool is_invertible(const Affine& map) {
    return abs(map.determinant()) >
           1e-9 * length(map.axes[0]) * length(map.axes[1]) * length(map.axes[2]);
}

Affine inverse(const Affine& map) {
    const auto& [x, y, z] = map.axes;
    const double determinant = map.determinant();
    const Vec3 a = cross(y, z) / determinant, b = cross(z, x) / determinant,
               c = cross(x, y) / determinant;
    Affine result{{Vec3{a.x, b.x, c.x}, Vec3{a.y, b.y, c.y}, Vec3{a.z, b.z, c.z}}};
    result.origin = -result.direction(map.origin);
    return result;
}

Vec3 to_vector(std::span<const double> numbers) {
    return {numbers[0], numbers[1], numbers[2]};
}

Affine to_map(std::span<const double> matrix) {
    return {{to_vector(matrix), to_vector(matrix.subspan(4)), to_vector(matrix.subspan(8))},
            to_vector(matrix.subspan(12))};
}

Quat to_rotation(std::span<const double> values) {
    const Quat q{values[0], values[1], values[2], values[3]};
    return q == Quat{0, 0, 0, 0} ? Quat{} : normalized(q);
}

Affine to_affine(const Placement& placement) {
    Affine map{placement.stretch, placement.translation};
    for (Vec3& axis : map.axes) axis = rotate(placement.rotation, axis);
    return map;
}

Placement to_placement(const Affine& map, const Placement& like) {
    Placement placement{.translation = map.origin, .stretch = map.axes};
    if (!is_invertible(map)) return placement;
    const Vec3 x = normalized(map.axes[0] * std::copysign(1.0, like.stretch[0].x));
    const Vec3 z = normalized(cross(x, map.axes[1] * std::copysign(1.0, like.stretch[1].y)));
    placement.rotation = normalized(orientation_of({x, cross(z, x), z}));
    for (Vec3& axis : placement.stretch) axis = rotate(rumple::inverse(placement.rotation), axis);
    return placement;
}

Placement blend(const Placement& a, const Placement& b, double share) {
    Placement between{lerp(a.translation, b.translation, share),
                      slerp(a.rotation, b.rotation, share)};
    for (std::size_t k = 0; k < 3; ++k)
        between.stretch[k] = lerp(a.stretch[k], b.stretch[k], share);
    return between;
}

}  // namespace rumple::gltf
