// Meshes of tetrahedra.
#pragma once

#include <span>
#include <vector>

#include "core/vector.h"

namespace rumple {

/// m^3: positive if corners 0, 1 and 2 run counter-clockwise as corner 3 sees them.
inline double signed_volume(std::span<const Vec3> points, const Tetrahedron& corners) {
    const auto [a, b, c, d] = corners;
    return dot(cross(points[b] - points[a], points[c] - points[a]), points[d] - points[a]) / 6;
}

/// The faces that only one tetrahedron has, facing out however the tetrahedra are wound.
std::vector<Triangle> outer_faces(std::span<const Vec3> points,
                                  std::span<const Tetrahedron> tetrahedra);

}  // namespace rumple
