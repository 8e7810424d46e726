#include "geometry/binding.h"

#include <algorithm>

#include "core/error.h"
#include "geometry/static_bvh.h"
#include "geometry/topology.h"

namespace rumple {
namespace {

/// Unit axes. Those that a collapsed triangle cannot give are zero.
struct TriangleFrame {
    Vec3 along, normal, across;

    TriangleFrame(const Vec3& a, const Vec3& b, const Vec3& c)
        : along(normalized(b - a)),
          normal(normalized(cross(b - a, c - a))),
          across(cross(normal, along)) {}
};

}  // namespace

SurfaceBinding bind_to_triangle(const Vec3& point, std::uint32_t triangle, const Vec3& a,
                                const Vec3& b, const Vec3& c) {
    const Barycentric weights = closest_on_triangle(point, a, b, c);
    const Vec3 offset = point - point_at(weights, a, b, c);
    const TriangleFrame frame(a, b, c);
    return {triangle,
            weights,
            {dot(offset, frame.along), dot(offset, frame.across), dot(offset, frame.normal)}};
}

std::vector<SurfaceBinding> bind_to_surface(std::span<const Vec3> points,
                                            std::span<const Vec3> surface_points,
                                            std::span<const Triangle> triangles,
                                            bool takes_segments) {
    const auto corners_of = [&](std::uint32_t triangle) {
        const auto [a, b, c] = triangles[triangle];
        return std::array{surface_points[a], surface_points[b], surface_points[c]};
    };
    std::vector<Triangle> usable;
    std::vector<std::uint32_t> sources;
    for (std::uint32_t triangle = 0; triangle < triangles.size(); ++triangle) {
        const auto [a, b, c] = corners_of(triangle);
        if (is_degenerate(a, b, c)) continue;
        usable.push_back(triangles[triangle]);
        sources.push_back(triangle);
    }
    const auto is_segment = [](const Triangle& ends) { return ends[1] == ends[2]; };
    if (takes_segments && std::ranges::all_of(triangles, is_segment)) {
        usable.assign(triangles.begin(), triangles.end());
        sources = unwelded(usable.size());
    }
    if (usable.empty()) fail("the surface has no triangle with an area, so nothing can follow it");

    const StaticBvh tree(surface_points, usable);
    std::vector<SurfaceBinding> bindings;
    bindings.reserve(points.size());
    for (const Vec3& point : points) {
        std::pair nearest(HUGE_VAL, 0U);
        tree.search_nearest(point, [&](std::uint32_t item) {
            const auto [a, b, c] = corners_of(sources[item]);
            const Vec3 gap = point - point_at(closest_on_triangle(point, a, b, c), a, b, c);
            // A tie goes to the first triangle, whatever the shape of the tree.
            nearest = std::min(nearest, std::pair(length_squared(gap), sources[item]));
            return nearest.first;
        });
        const auto [a, b, c] = corners_of(nearest.second);
        bindings.push_back(bind_to_triangle(point, nearest.second, a, b, c));
    }
    return bindings;
}

Vec3 bound_point(const SurfaceBinding& binding, const Vec3& a, const Vec3& b, const Vec3& c) {
    const TriangleFrame frame(a, b, c);
    return point_at(binding.weights, a, b, c) + frame.along * binding.offset.x +
           frame.across * binding.offset.y + frame.normal * binding.offset.z;
}

std::vector<Vec3> bound_points(std::span<const SurfaceBinding> bindings,
                               std::span<const Vec3> surface_points,
                               std::span<const Triangle> triangles) {
    std::vector<Vec3> points;
    points.reserve(bindings.size());
    for (const SurfaceBinding& binding : bindings) {
        const auto [a, b, c] = triangles[binding.triangle];
        points.push_back(
            bound_point(binding, surface_points[a], surface_points[b], surface_points[c]));
    }
    return points;
}

}  // namespace rumple
