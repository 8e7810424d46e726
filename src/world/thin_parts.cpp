#include "world/thin_parts.h"

#include <algorithm>
#include <map>

#include "collision/locality.h"
#include "geometry/tetrahedra.h"
#include "geometry/topology.h"

namespace rumple {
namespace {

// These count edges.
/// A point so far below the surface is in a thick part, where linear tetrahedra bend well enough.
constexpr int thick_depth = 3;
/// That part reaches so far about it, which takes in the corners of a block.
constexpr int thick_reach = 2 * thick_depth;

/// Adds every point that is within so many edges of those that are chosen.
void dilate(std::vector<bool>& chosen, const Lists& neighbours, int edges) {
    for (int ring = 0; ring < edges; ++ring) {
        const std::vector<bool> before = chosen;
        for (std::uint32_t point = 0; point < before.size(); ++point) {
            if (!before[point]) continue;
            for (const std::uint32_t other : neighbours[point]) chosen[other] = true;
        }
    }
}

/// What a morphological opening takes away, and its root, where a limb is bent most.
std::vector<bool> find_thin_points(std::span<const Vec3> points,
                                   std::span<const Tetrahedron> tetrahedra) {
    const Lists neighbours =
        find_neighbours(points.size(), find_edges(spanning_triangles(tetrahedra)));
    std::vector<bool> chosen(points.size());
    for (const Triangle& face : outer_faces(points, tetrahedra)) {
        for (const std::uint32_t point : face) chosen[point] = true;
    }
    for (const int edges : {thick_depth - 1, thick_reach}) {
        dilate(chosen, neighbours, edges);
        chosen.flip();
    }
    dilate(chosen, neighbours, thick_reach - thick_depth + 1);
    return chosen;
}

using Middles = std::map<EdgeEnds, std::uint32_t>;

EdgeEnds ends_of(std::uint32_t a, std::uint32_t b) {
    return {std::min(a, b), std::max(a, b)};
}

Middles make_quadratic(std::span<const Vec3> points, SoftParts& soft) {
    const std::size_t first = 6 * soft.cells.size();
    const std::vector<bool> thin =
        find_thin_points(points, std::span(soft.tetrahedra).subspan(first));
    Middles middles;
    for (auto index = static_cast<std::uint32_t>(first); index < soft.tetrahedra.size(); ++index) {
        QuadraticInput element{index};
        for (std::size_t edge = 0; edge < tetrahedron_edges.size(); ++edge) {
            const auto [from, to] = tetrahedron_edges[edge];
            const EdgeEnds ends = ends_of(soft.tetrahedra[index][from], soft.tetrahedra[index][to]);
            element.middles[edge] = no_index;
            if (!thin[ends[0]] || !thin[ends[1]]) continue;
            const auto [middle, is_new] = middles.try_emplace(
                ends, static_cast<std::uint32_t>(points.size() + middles.size()));
            if (is_new) soft.middles.push_back(ends);
            element.middles[edge] = middle->second;
        }
        if (std::ranges::min(element.middles) != no_index) soft.quadratics.push_back(element);
    }
    return middles;
}

/// A middle between two pins is pinned too.
void pin_middles(Deformable& body, const Middles& middles) {
    std::vector<std::uint32_t> pin_at(body.rest.size(), no_index);
    for (std::uint32_t k = 0; k < body.pins.size(); ++k)
        pin_at[body.welded[body.pins[k].point]] = k;
    for (const auto& [ends, middle] : middles) {
        const std::uint32_t a = pin_at[ends[0]], b = pin_at[ends[1]];
        if (a == no_index || b == no_index) continue;
        body.soft()->middle_pins.push_back({a, b});
        body.pins.push_back({middle, min(body.pins[a].weight, body.pins[b].weight),
                             body.positions[middle], body.positions[middle]});
    }
}

/// One that is on the surface meets other bodies. Its corners alone would be pressed in.
void support_middles(Deformable& body, Middles middles) {
    for (std::uint32_t index = 0; index < body.clean.triangles.size(); ++index) {
        const Triangle& face = body.clean.triangles[index];
        for (std::size_t k = 0; k < 3; ++k) {
            if (const auto middle = middles.extract(ends_of(face[k], face[(k + 1) % 3])))
                body.soft()->supports.push_back({middle.mapped(), index});
        }
    }
}

}  // namespace

void add_middles(Deformable& body) {
    SoftParts& soft = *body.soft();
    Middles middles = make_quadratic(body.rest, soft);
    for (auto* values : {&body.rest, &body.positions, &body.first_positions, &body.velocities})
        *values = with_middles<Vec3>(*values, soft.middles, halfway);
    while (body.welded.size() < body.rest.size())
        body.welded.push_back(static_cast<std::uint32_t>(body.welded.size()));
    pin_middles(body, middles);
    support_middles(body, std::move(middles));
}

}  // namespace rumple
