// Points that ride on a surface: found once, and followed as the surface moves.
#pragma once

#include <span>
#include <vector>

#include "geometry/closest_point.h"
#include "geometry/mesh.h"

namespace rumple {

struct SurfaceBinding {
    std::uint32_t triangle = 0;
    Barycentric weights{};  ///< Of the nearest point in it.
    /// m, from there to the bound point: along the triangle's first edge, across it, and along the
    /// triangle's normal.
    Vec3 offset;
};

/// The nearest-triangle query: for each of `points`, the nearest point of the surface. Degenerate
/// triangles have no frame, and are passed over. Fails if there are no others. With
/// `takes_segments`, they may instead all repeat their last corner; of those, only the nearest
/// point is of use.
std::vector<SurfaceBinding> bind_to_surface(std::span<const Vec3> points,
                                            std::span<const Vec3> surface_points,
                                            std::span<const Triangle> triangles,
                                            bool takes_segments = false);

/// The same, for the triangle of this index, whose corners are a, b and c.
SurfaceBinding bind_to_triangle(const Vec3& point, std::uint32_t triangle, const Vec3& a,
                                const Vec3& b, const Vec3& c);

/// Where the point is now that its triangle has the corners a, b and c.
Vec3 bound_point(const SurfaceBinding& binding, const Vec3& a, const Vec3& b, const Vec3& c);

std::vector<Vec3> bound_points(std::span<const SurfaceBinding> bindings,
                               std::span<const Vec3> surface_points,
                               std::span<const Triangle> triangles);

}  // namespace rumple
