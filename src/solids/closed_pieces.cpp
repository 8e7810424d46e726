#include "solids/closed_pieces.h"

#include <algorithm>
#include <map>

#include "core/disjoint_sets.h"
#include "geometry/topology.h"
#include "solids/mass.h"

namespace rumple {
namespace {

/// A piece whose holes have more than this part of its area is a sheet.
constexpr double widest_holes = 0.05;
constexpr double sheet_thickness = 0.01;

using Side = std::array<std::uint32_t, 2>;

Side side_of(std::span<const Triangle> triangles, std::uint32_t side) {
    return {triangles[side / 3][(side + 1) % 3], triangles[side / 3][(side + 2) % 3]};
}

void flip(std::span<Triangle> triangles) {
    for (Triangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
}

/// Turns over the minority, so that neighbours agree. Member 2 t stands for triangle t as it is,
/// and 2 t + 1 for it turned over.
void orient(std::vector<Triangle>& triangles) {
    DisjointSets agreeing(2 * triangles.size());
    for (const Edge& edge : find_edges(triangles)) {
        if (edge.side_count != 2) continue;
        const std::uint32_t a = edge.sides[0] / 3 * 2;
        const bool opposed = side_of(triangles, edge.sides[0]) == side_of(triangles, edge.sides[1]);
        const std::uint32_t b = edge.sides[1] / 3 * 2 + (opposed ? 1 : 0);
        if (agreeing.find(a) == agreeing.find(b ^ 1U)) continue;  // A Moebius strip.
        agreeing.join(a, b);
        agreeing.join(a ^ 1U, b ^ 1U);
    }
    std::vector<std::uint32_t> votes(2 * triangles.size());
    for (std::uint32_t t = 0; t < triangles.size(); ++t) ++votes[agreeing.find(2 * t)];
    const auto rank = [&](std::uint32_t member) {
        return std::pair(votes[agreeing.find(member)], agreeing.find(member));
    };
    for (std::uint32_t t = 0; t < triangles.size(); ++t) {
        if (rank(2 * t + 1) > rank(2 * t)) flip(std::span(&triangles[t], 1));
    }
}

Bounds bounds_of(const ClosedPiece& piece) {
    Bounds bounds;
    for (const Vec3& point : piece.points) bounds.grow(point);
    return bounds;
}

/// Covers each hole with a fan, and returns the holes' area.
double add_lids(ClosedPiece& piece, std::span<const Side> border) {
    DisjointSets holes(piece.points.size());
    for (const auto [from, to] : border) holes.join(from, to);
    std::map<std::uint32_t, Vec3> areas;
    for (const auto [from, to] : border) {
        const std::uint32_t hub = holes.find(from);
        piece.lids.push_back({hub, to, from});
        areas[hub] +=
            cross(piece.points[to] - piece.points[hub], piece.points[from] - piece.points[hub]);
    }
    double area = 0;
    for (const auto& hole : areas) area += length(hole.second) / 2;
    return area;
}

void thicken(ClosedPiece& piece, std::span<const Side> border) {
    const auto count = static_cast<std::uint32_t>(piece.points.size());
    const double half = sheet_thickness * length(bounds_of(piece).size()) / 2;
    std::vector<Vec3> normals(count);
    for (const auto [a, b, c] : std::vector(piece.triangles)) {
        const Vec3 area =
            cross(piece.points[b] - piece.points[a], piece.points[c] - piece.points[a]);
        for (const std::uint32_t point : {a, b, c}) normals[point] += area;
        piece.triangles.push_back({a + count, c + count, b + count});
    }
    for (std::uint32_t point = 0; point < count; ++point) {
        const Vec3 offset = normalized(normals[point]) * half;
        piece.points.push_back(piece.points[point] - offset);
        piece.points[point] += offset;
    }
    for (const auto [from, to] : border) {
        piece.triangles.push_back({to, from, from + count});
        piece.triangles.push_back({to, from + count, to + count});
    }
    piece.lids.clear();
}

/// Returns its volume, which is negative if it faces inward.
double close(ClosedPiece& piece) {
    orient(piece.triangles);
    std::vector<Side> border;
    for (const Edge& edge : find_edges(piece.triangles)) {
        if (edge.side_count == 1) border.push_back(side_of(piece.triangles, edge.sides[0]));
    }
    const double holes = add_lids(piece, border);
    Integrals sums = integrate(piece.points, piece.triangles);
    const double volume = sums.volume + integrate(piece.points, piece.lids).volume;
    if (holes < widest_holes * sums.area && abs(volume) > 1e-7 * std::pow(sums.area, 1.5))
        return volume;
    thicken(piece, border);
    return integrate(piece.points, piece.triangles).volume;
}

}  // namespace

std::vector<ClosedPiece> closed_pieces(std::span<const Vec3> points,
                                       std::span<const Triangle> triangles) {
    const Pieces found = find_pieces(points.size(), triangles);
    std::vector<ClosedPiece> pieces(found.count);
    std::vector<std::uint32_t> renumbered(points.size());
    for (std::size_t point = 0; point < points.size(); ++point) {
        if (found.of_point[point] == no_index) continue;
        std::vector<Vec3>& own = pieces[found.of_point[point]].points;
        renumbered[point] = static_cast<std::uint32_t>(own.size());
        own.push_back(points[point]);
    }
    for (const auto& [a, b, c] : triangles) {
        pieces[found.of_point[a]].triangles.push_back(
            {renumbered[a], renumbered[b], renumbered[c]});
    }

    std::vector<double> volumes;
    std::vector<Bounds> boxes;
    for (ClosedPiece& piece : pieces) {
        volumes.push_back(close(piece));
        boxes.push_back(bounds_of(piece));
    }
    // The largest piece tells which way is out.
    const auto largest =
        std::ranges::max_element(volumes, {}, [](double volume) { return abs(volume); });
    for (std::size_t k = 0; k < pieces.size(); ++k) {
        const auto surrounds = [&](const Bounds& box) {
            return &box != &boxes[k] && min(box.low, boxes[k].low) == box.low &&
                   max(box.high, boxes[k].high) == box.high && box.low != boxes[k].low;
        };
        pieces[k].cavity = volumes[k] * *largest < 0 && std::ranges::any_of(boxes, surrounds);
        if ((volumes[k] < 0) == pieces[k].cavity) continue;
        flip(pieces[k].triangles);
        flip(pieces[k].lids);
    }
    return pieces;
}

}  // namespace rumple
