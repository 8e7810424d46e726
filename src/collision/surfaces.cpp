#include "collision/surfaces.h"

#include <algorithm>

#include "collision/locality.h"

namespace rumple {
namespace {

/// Holds the primitives whose points are among `owners`, piece by piece. Those of rods keep the
/// order of their points, in which neighbouring rods lie side by side: one alone is long and thin.
Bvh build_tree(std::size_t arity, std::span<const Primitive> primitives, Range owners,
               const Particles& particles, const Pieces& pieces, std::span<const Skin> skins) {
    std::vector<std::uint32_t> order;
    std::vector<Vec3> centers(primitives.size());
    Pieces held{std::vector<std::uint32_t>(primitives.size(), no_index), pieces.count};
    for (std::size_t index = 0; index < primitives.size(); ++index) {
        const Primitive& primitive = primitives[index];
        if (primitive[0] < owners.begin || primitive[0] >= owners.end) continue;
        if (skins[primitive[0]].is_rod) {
            order.push_back(static_cast<std::uint32_t>(index));
            continue;
        }
        Bounds bounds;
        for (const std::uint32_t point : primitive) bounds.grow(particles.start(point));
        centers[index] = bounds.center();
        held.of_point[index] = pieces.of_point[primitive[0]];
    }
    const Lists others = order_by_piece(centers, held);
    order.insert(order.end(), others.items().begin(), others.items().end());
    return {arity, primitives, order};
}

std::uint32_t find_edge(std::span<const Primitive> edges, std::uint32_t a, std::uint32_t b) {
    const auto [low, high] = std::minmax(a, b);
    return static_cast<std::uint32_t>(std::ranges::lower_bound(edges, Primitive{low, high, high}) -
                                      edges.begin());
}

}  // namespace

Surfaces::Surfaces(const Particles& particles, std::vector<Triangle> all_triangles,
                   std::span<const Support> supports, std::span<const Triangle> rod_edges)
    : skins(particles.size()),
      triangles(std::move(all_triangles)),
      triangle_edges(triangles.size()) {
    std::vector<Edge> found = find_edges(triangles);
    first_rod_edge = found.size();
    for (const Triangle& ends : rod_edges)
        found.push_back({{std::min(ends[0], ends[1]), std::max(ends[0], ends[1])}});
    std::ranges::sort(std::span(found).subspan(first_rod_edge), {}, &Edge::points);
    neighbours = find_neighbours(particles.size(), found);
    for (const Edge& edge : found) {
        for (const std::uint32_t point : edge.points) {
            Skin& skin = skins[point];
            skin.on_border |= edge.side_count == 1;
            skin.is_rod = edge.side_count == 0;
            skin.edge = static_cast<std::uint32_t>(edges.size());
            skin.triangle = no_index;
        }
        edges.push_back({edge.points[0], edge.points[1], edge.points[1]});
        edge_triangles.push_back({edge.side_count > 0 ? edge.sides[0] / 3 : no_index,
                                  edge.side_count > 1 ? edge.sides[1] / 3 : no_index});
    }
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        for (std::size_t k = 0; k < 3; ++k) {
            skins[triangles[t][k]].triangle = static_cast<std::uint32_t>(t);
            triangle_edges[t][k] = find_edge(std::span(edges).first(first_rod_edge),
                                             triangles[t][(k + 1) % 3], triangles[t][(k + 2) % 3]);
        }
    }

    for (std::size_t k = 0; k < rod_edges.size();) {
        std::vector<std::uint32_t> rod{rod_edges[k][0]};
        for (; k < rod_edges.size() && rod_edges[k][0] == rod.back(); ++k)
            rod.push_back(rod_edges[k][1]);
        rods.add(std::span(rod).first(rod.size() - (rod.front() == rod.back() ? 1 : 0)));
    }

    std::vector<Triangle> joins = triangles;
    joins.insert(joins.end(), rod_edges.begin(), rod_edges.end());
    Pieces pieces = find_pieces(particles.size(), joins);
    for (const auto [point, triangle] : supports) {
        skins[point].triangle = triangle;
        pieces.of_point[point] =
            triangle == no_index ? pieces.count++ : pieces.of_point[triangles[triangle][0]];
    }
    for (std::uint32_t point = 0; point < particles.size(); ++point) {
        points.push_back({point, point, point});
        Skin& skin = skins[point];
        skin.first_place = particles.anchor[point].xyz();
        skin.piece = pieces.of_point[point];
        for (const std::uint32_t other : neighbours[point]) {
            const float edge = length(particles.between(point, other).xyz());
            skin.shortest = skin.spacing == 0 ? edge : min(skin.shortest, edge);
            skin.spacing += edge / static_cast<float>(neighbours[point].size());
        }
    }
    const auto build_trees = [&](Range owners) {
        return SurfaceBvhs{build_tree(1, points, owners, particles, pieces, skins),
                           build_tree(2, edges, owners, particles, pieces, skins),
                           build_tree(3, triangles, owners, particles, pieces, skins)};
    };
    cloth = build_trees({0, particles.cloth_count});
    colliders = build_trees({particles.cloth_count, particles.size()});
}

std::uint32_t Surfaces::rod_edge(std::uint32_t a, std::uint32_t b) const {
    if (a == no_index || b == no_index) return no_index;
    return static_cast<std::uint32_t>(first_rod_edge) +
           find_edge(std::span(edges).subspan(first_rod_edge), a, b);
}

}  // namespace rumple
