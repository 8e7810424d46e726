// The triangles of a convex hull.
#pragma once

#include <span>
#include <vector>

#include "core/vector.h"

namespace rumple {

/// Facing outward; none if the points lie in one plane. It decides on points that are rounded to a
/// millionth of their extent, in exact arithmetic, so the result is always a closed surface.
std::vector<Triangle> hull_triangles(std::span<const Vec3> points);

}  // namespace rumple
