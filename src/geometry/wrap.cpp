#include "geometry/wrap.h"

#include "geometry/binding.h"
#include "geometry/topology.h"

namespace rumple {

Wrap::Wrap(std::span<const Vec3> points, std::vector<Vec3> driver,
           std::span<const Triangle> triangles, std::span<const std::uint32_t> weld_groups,
           bool smooth)
    : rounding_(smooth ? 0.5 : 0),
      first_(std::move(driver)),
      triangles_(clean_triangles(first_, triangles, weld_points(first_, triangles, weld_groups))
                     .triangles),
      needs_gradients_(smooth) {
    const std::vector<SurfaceBinding> bindings = bind_to_surface(points, first_, triangles_);
    bonds_.reserve(points.size());
    for (std::size_t k = 0; k < points.size(); ++k) {
        const auto [a, b, c] = triangles_[bindings[k].triangle];
        const Vec3 nearest = point_at(bindings[k].weights, first_[a], first_[b], first_[c]);
        bonds_.push_back({{a, b, c}, bindings[k].weights, points[k] - nearest * (1 - rounding_)});
        // By more than rounding.
        needs_gradients_ |= length(points[k] - nearest) > 1e-9 * length(first_[b] - first_[a]);
    }
}

/// A triangle's takes its two edges and its unit normal from the first pose to this one.
std::vector<Basis> Wrap::gradients(std::span<const Vec3> driver) const {
    std::vector<Basis> sums(first_.size(), Basis{{}, {}, {}});
    std::vector<double> areas(first_.size());
    for (const auto& [a, b, c] : triangles_) {
        const Vec3 first = first_[b] - first_[a], second = first_[c] - first_[a];
        const Vec3 area_normal = cross(first, second), normal = normalized(area_normal);
        const Basis now{driver[b] - driver[a], driver[c] - driver[a],
                        normalized(cross(driver[b] - driver[a], driver[c] - driver[a]))};
        // The rows of the first pose's inverse, times twice its area.
        const Vec3 u = cross(second, normal), v = cross(normal, first);
        const Basis own{now * Vec3{u.x, v.x, area_normal.x}, now * Vec3{u.y, v.y, area_normal.y},
                        now * Vec3{u.z, v.z, area_normal.z}};
        for (const std::uint32_t point : {a, b, c}) {
            Basis& sum = sums[point];
            sum = {sum.x + own.x, sum.y + own.y, sum.z + own.z};
            areas[point] += length(area_normal);
        }
    }
    for (std::size_t point = 0; point < sums.size(); ++point) {
        Basis& sum = sums[point];
        if (const double area = areas[point]; area > 0)
            sum = {sum.x / area, sum.y / area, sum.z / area};
    }
    return sums;
}

std::vector<Vec3> Wrap::follow(std::span<const Vec3> driver) const {
    const std::vector<Basis> maps = needs_gradients_ ? gradients(driver) : std::vector<Basis>();
    std::vector<Vec3> points;
    points.reserve(bonds_.size());
    for (const Bond& bond : bonds_) {
        const auto led_by = [&](std::uint32_t corner) {
            if (!needs_gradients_) return driver[corner];
            return driver[corner] + maps[corner] * (bond.reach - first_[corner] * rounding_);
        };
        const auto [a, b, c] = bond.corners;
        points.push_back(point_at(bond.weights, led_by(a), led_by(b), led_by(c)));
    }
    return points;
}

}  // namespace rumple
