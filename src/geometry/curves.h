// Polylines: their radii and lengths, even steps along them, and how loose segments join into them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/instance.h"

namespace rumple {

using Segment = std::array<std::uint32_t, 2>;

/// m: of a curve whose points have no radius above 0.
inline constexpr double default_curve_radius = 1e-3;

inline bool is_closed(std::span<const std::uint32_t> curve) {
    return curve.front() == curve.back();
}

inline std::size_t count_segments(const Curves& curves) {
    return curves.points.size() - curves.size();
}

/// Whether it has curves, and no face.
inline bool is_only_curves(const Mesh& mesh) {
    return mesh.faces->size() == 0 && !mesh.faces->curves.empty();
}

/// Calls visit(a, b) for each two neighbours on a curve.
void for_each_segment(const Curves& curves, const auto& visit) {
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const auto curve = curves[index];
        for (std::size_t k = 1; k < curve.size(); ++k) visit(curve[k - 1], curve[k]);
    }
}

/// The radius that each point of a mesh's curves is shown with. It refers to the mesh.
class CurveRadii {
public:
    explicit CurveRadii(const Mesh& mesh, double fallback = default_curve_radius)
        : fallback_(fallback) {
        if (const auto found = mesh.attributes.find(curve_radius); found != mesh.attributes.end())
            given_ = *found->second;
    }
    double operator[](std::uint32_t point) const {
        return !given_.empty() && given_[point] > 0 ? given_[point] : fallback_;
    }

private:
    std::span<const double> given_;
    double fallback_;
};

/// Calls visit(place) with two opposite corners of the box about each point's ball.
void for_each_curve_bound(const Instance& instance, const auto& visit) {
    const CurveRadii radii(*instance.mesh);
    for (const std::uint32_t point : instance.mesh->faces->curves.points) {
        const Vec3 center = instance.point(point), reach = Vec3{1, 1, 1} * radii[point];
        visit(center - reach);
        visit(center + reach);
    }
}

/// For a change of units. A mesh without curves may mean something else by the name, and is spared.
void scale_curve_radii(Mesh& mesh, double factor);

/// Gives a mesh with curves the group `root`, of their first points, and the attribute `along`,
/// from 0 there to 1 at their ends, unless it has them. Both are 0 at the points of faces.
void mark_curves(Mesh& mesh);

/// m.
double curve_length(std::span<const Vec3> points, std::span<const std::uint32_t> curve);

/// A place between two neighbours on a curve.
struct CurvePlace {
    Segment ends{};
    double part = 0;  ///< From 0 at the first to 1 at the second.
};

/// The `steps` + 1 places that cut a curve into equal lengths, from its first point to its last.
std::vector<CurvePlace> even_places(std::span<const Vec3> points,
                                    std::span<const std::uint32_t> curve, std::size_t steps);

/// Joins segments, given in any order and either way round, into the longest curves that pass
/// through no branch. Repeats, and segments from a point to itself, are left out. A curve runs the
/// way that most of its segments do, and curves come in the order of their earliest segments.
Curves chain_segments(std::span<const Segment> segments);

}  // namespace rumple
