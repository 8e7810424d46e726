// A convex polyhedron.
#pragma once

#include <optional>

#include "core/lists.h"
#include "core/vector.h"

namespace rumple {

/// A face with more corners keeps this many of them, evenly chosen.
inline constexpr std::size_t most_face_corners = 16;

struct Hull {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    std::vector<Vec3> normals;          ///< Of the faces, in which flat neighbours are joined.
    Lists corners;                      ///< Of each face, in order.
    Lists faces_at;                     ///< For each point.
    Lists neighbours;                   ///< For each point.
    std::vector<std::uint32_t> starts;  ///< Points spread round it, to climb from.

    /// The index of the furthest point along a direction.
    [[nodiscard]] std::uint32_t furthest(const Vec3& direction) const;
};

/// Nothing if the points lie in one plane.
std::optional<Hull> hull_of(std::span<const Vec3> points);

}  // namespace rumple
