// Finds edges that pass through triangles. It shares no code with the solver, so it can judge it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace rumple {

struct Surface {
    std::span<const Vec3> points;
    std::span<const Triangle> triangles;
};

struct Crossing {
    std::uint32_t edge_surface = 0;
    std::array<std::uint32_t, 2> edge{};  ///< Points of edge_surface.
    std::uint32_t triangle_surface = 0;
    std::uint32_t triangle = 0;  ///< An index into the triangles of triangle_surface.
    Vec3 place;                  ///< m.
};

/// Each edge and triangle that share no point, where the edge goes from one side of the triangle to
/// the other. Points at exactly the same place count as one, and touching does not count.
/// Fails on a point that is not finite.
std::vector<Crossing> find_crossings(std::span<const Surface> surfaces);
std::vector<Crossing> find_crossings(std::span<const Vec3> points,
                                     std::span<const Triangle> triangles);

}  // namespace rumple
