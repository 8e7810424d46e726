#include "studio/editing/picking.h"

#include <algorithm>

#include "geometry/curves.h"
#include "studio/editing/view.h"

namespace rumple::studio {
namespace {

/// The distance along the ray (Möller and Trumbore, 1997), or infinity.
double meet_triangle(const Ray& ray, const Vec3& a, const Vec3& b, const Vec3& c) {
    const Vec3 normal = cross(b - a, c - a), offset = ray.origin - a,
               swept = cross(offset, ray.direction);
    const double facing = -dot(ray.direction, normal);
    const double u = dot(c - a, swept) / facing, v = -dot(b - a, swept) / facing,
                 distance = dot(offset, normal) / facing;
    return u >= -1e-9 && v >= -1e-9 && u + v <= 1 + 1e-9 && distance > 0 ? distance : HUGE_VAL;
}

/// The same, to where it passes nearest to a segment, if that is within `radius`. A hair is given
/// the width of a few pixels, or it could not be hit.
double meet_segment(const Ray& ray, const Vec3& a, const Vec3& b, double radius) {
    constexpr double least_slope = 0.002;
    const Vec3 start = cross(a - ray.origin, ray.direction), run = cross(b - a, ray.direction);
    const double part = std::clamp(-dot(start, run) / max(length_squared(run), 1e-300), 0.0, 1.0);
    const double distance = dot(lerp(a, b, part) - ray.origin, ray.direction);
    return distance > 0 && length(start + run * part) <= max(radius, least_slope * distance)
               ? distance
               : HUGE_VAL;
}

}  // namespace

std::optional<Hit> cast_ray(const graph::Frame& frame, const Ray& ray) {
    std::optional<Hit> hit;
    double nearest = HUGE_VAL;
    for (const graph::Object& surface : frame.surfaces) {
        std::uint32_t first = 0;
        for (const graph::Part& part : surface.parts) {
            const auto offer = [&](double distance, std::span<const std::uint32_t> corners) {
                if (distance >= nearest || (part.look.opacity == 0 && !part.look.wireframe)) return;
                nearest = distance;
                const Vec3 place = ray.origin + ray.direction * distance;
                const std::uint32_t point = std::ranges::min(
                    corners, {},
                    [&](std::uint32_t corner) { return length(part.point(corner) - place); });
                hit = {surface.name, part.look.substance, place, first + point, part.point(point)};
            };
            for (const Triangle& triangle : part.mesh->faces->triangles) {
                const auto [a, b, c] = triangle;
                offer(meet_triangle(ray, part.point(a), part.point(b), part.point(c)), triangle);
            }
            const CurveRadii radii(*part.mesh);
            for_each_segment(part.mesh->faces->curves, [&](std::uint32_t a, std::uint32_t b) {
                offer(meet_segment(ray, part.point(a), part.point(b), max(radii[a], radii[b])),
                      Segment{a, b});
            });
            first += static_cast<std::uint32_t>(part.mesh->points.size());
        }
    }
    return hit;
}

std::optional<Hit> hit_under(const Workbench& bench, const Pointer& pointer) {
    if (!bench.shown()) return {};
    return cast_ray(frame_in_view(bench.shown()->frame, bench.scene().z_up), pointer.ray());
}

std::string node_of_surface(const graph::Scene& scene, const std::string& surface) {
    for (const std::string& name : {surface, surface.substr(0, surface.rfind('.'))}) {
        if (find_node(scene, name)) return name;
    }
    return {};
}

std::optional<std::uint32_t> point_near(std::span<const Vec3> points, const Lens& lens,
                                        const Vec2& pixel, double reach) {
    std::optional<std::uint32_t> found;
    std::pair least(reach, 0.0);
    for (std::uint32_t k = 0; k < points.size(); ++k) {
        const std::optional<Vec2> seen = lens.pixel_of(points[k]);
        if (!seen) continue;
        const std::pair away(std::round(std::hypot(seen->x - pixel.x, seen->y - pixel.y)),
                             -dot(points[k], lens.axes().back));
        if (away >= least) continue;
        least = away;
        found = k;
    }
    return found;
}

std::vector<std::uint32_t> points_between(std::span<const Vec3> points, const Lens& lens,
                                          const Vec2& corner, const Vec2& opposite) {
    std::vector<std::uint32_t> found;
    for (std::uint32_t k = 0; k < points.size(); ++k) {
        const std::optional<Vec2> seen = lens.pixel_of(points[k]);
        if (seen && (seen->x - corner.x) * (seen->x - opposite.x) <= 0 &&
            (seen->y - corner.y) * (seen->y - opposite.y) <= 0)
            found.push_back(k);
    }
    return found;
}

}  // namespace rumple::studio
