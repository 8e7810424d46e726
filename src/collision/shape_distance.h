// Signed distances to the exact shapes, in their own coordinates. All of them are convex.
#pragma once

#include <rumple/shape.h>

#include <optional>
#include <span>

#include "core/vector.h"

namespace rumple {

struct ShapeDistance {
    double distance = 0;                     ///< m; negative inside.
    Vec3 normal;                             ///< Outward.
    std::array<double, 3> weights{1, 0, 0};  ///< Of the nearest point, among the given corners.
};

ShapeDistance distance_to(const Shape& shape, const Vec3& point);

/// For a point, an edge or a triangle. The last two give nothing if their nearest point is on
/// their border, since that belongs to a smaller primitive.
std::optional<ShapeDistance> distance_to(const Shape& shape, std::span<const Vec3> corners);

/// The shape's furthest point along a unit direction. Not for the ground.
Vec3 support(const Shape& shape, const Vec3& direction);

}  // namespace rumple
