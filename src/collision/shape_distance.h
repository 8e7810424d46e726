// Signed distances to the exact shapes, in their own coordinates. All of them are convex.
#pragma once

#include <rumple/shape.h>

#include <optional>
#include <span>

#include "core/vector.h"

namespace rumple {

/// How many times larger it becomes along each axis: 1 where it shrinks, and 1000 from nothing.
Vec3 growth_between(const Shape& start, const Shape& end);

/// False once it has been scaled to a point.
inline bool has_size(const Shape& shape) {
    return shape.kind == Shape::Kind::ground || shape != Shape{shape.kind};
}

inline bool is_round(const Shape& shape) {
    return shape.kind == Shape::Kind::sphere || shape.kind == Shape::Kind::capsule;
}

/// Of one kind, from a (at t = 0) to b (at t = 1).
inline Shape shape_between(const Shape& a, const Shape& b, double t) {
    return {a.kind, std::lerp(a.radius, b.radius, t), std::lerp(a.height, b.height, t),
            lerp(a.size, b.size, t)};
}

struct ShapeDistance {
    double distance = 0;                     ///< m; negative inside.
    Vec3 normal;                             ///< Outward.
    std::array<double, 3> weights{1, 0, 0};  ///< Of the nearest point, among the given corners.
    bool at_end = false;                     ///< It is an edge's end, and so that point's business.
};

ShapeDistance distance_to(const Shape& shape, const Vec3& point);

/// For a point, an edge or a triangle. A triangle gives nothing if its border is nearest.
std::optional<ShapeDistance> distance_to(const Shape& shape, std::span<const Vec3> corners);

/// The shape's furthest point along a unit direction. For the ground, that must be up.
Vec3 support(const Shape& shape, const Vec3& direction);

/// For an edge or a triangle that lies almost flat on a face: where it leaves the face's rim, or
/// covers its corner. That need not be the nearest place, which jumps as the primitive rocks.
std::optional<ShapeDistance> distance_at_rim(const Shape& shape, std::span<const Vec3> corners);

}  // namespace rumple
