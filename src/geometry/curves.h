// Polylines: their lengths, even steps along them, and how loose segments join into them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace rumple {

using Segment = std::array<std::uint32_t, 2>;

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
