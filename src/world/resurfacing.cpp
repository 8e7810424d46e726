#include "world/resurfacing.h"

#include <algorithm>

namespace rumple {
namespace {

std::size_t count_below(std::span<const Primitive> primitives, std::size_t point) {
    return std::ranges::partition_point(primitives,
                                        [&](const Primitive& own) { return own[0] < point; }) -
           primitives.begin();
}

/// Adds `by` to each of the indices from `least` on. It wraps round, so it may also take away.
void renumber(std::span<std::uint32_t> indices, std::size_t by, std::size_t least = 0) {
    for (std::uint32_t& index : indices) {
        if (index != no_index && index >= least) index += static_cast<std::uint32_t>(by);
    }
}

void renumber(Bvh& tree, std::size_t by, std::size_t least = 0) {
    for (Bvh::Leaf& leaf : tree.leaves) renumber(leaf.primitive, by, least);
}

/// Puts the first items of `old` before these, and those from `rest` on after them.
template <class Item>
void surround(std::vector<Item>& items, const std::vector<Item>& old, std::size_t first,
              std::size_t rest) {
    items.insert(items.begin(), old.begin(), old.begin() + static_cast<std::ptrdiff_t>(first));
    items.insert(items.end(), old.begin() + static_cast<std::ptrdiff_t>(rest), old.end());
}

}  // namespace

Deformed deformed_part(const Surfaces& surfaces, std::size_t points) {
    return {points, count_below(surfaces.triangles, points)};
}

// Edges are in this order: the deformables' surfaces', the colliders', and the rods'.
Surfaces with_colliders(Surfaces& old, const Deformed& kept, const Particles& particles,
                        std::vector<Triangle> triangles) {
    Surfaces all(particles, std::move(triangles));
    const std::size_t edges =
        count_below(std::span(old.edges).first(old.first_rod_edge), kept.points);
    all.first_rod_edge += edges;
    const std::size_t rod_shift = all.first_rod_edge - old.first_rod_edge;

    std::size_t pieces = 0;
    for (std::size_t point = 0; point < kept.points; ++point) {
        Skin& skin = all.skins[point] = old.skins[point];
        renumber({&skin.edge, 1}, rod_shift, old.first_rod_edge);
        if (skin.piece != no_index) pieces = std::max<std::size_t>(pieces, skin.piece + 1);
    }
    for (Skin& skin : std::span(all.skins).subspan(particles.cloth_count)) {
        renumber({&skin.piece, 1}, pieces);
        renumber({&skin.edge, 1}, edges);
        renumber({&skin.triangle, 1}, kept.triangles);
    }
    all.neighbours = Lists(particles.size(), [&](const auto& add) {
        for (std::uint32_t point = 0; point < particles.size(); ++point) {
            for (const std::uint32_t other : (point < kept.points ? old : all).neighbours[point])
                add(point, other);
        }
    });
    all.rods = old.rods;

    for (IndexPair& sides : all.edge_triangles) renumber(sides, kept.triangles);
    for (Triangle& sides : all.triangle_edges) renumber(sides, edges);
    surround(all.edges, old.edges, edges, old.first_rod_edge);
    surround(all.edge_triangles, old.edge_triangles, edges, old.first_rod_edge);
    surround(all.triangles, old.triangles, kept.triangles, old.triangles.size());
    surround(all.triangle_edges, old.triangle_edges, kept.triangles, old.triangles.size());

    all.cloth = std::exchange(old.cloth, {});
    renumber(all.cloth.edges, rod_shift, old.first_rod_edge);
    renumber(all.colliders.edges, edges);
    renumber(all.colliders.triangles, kept.triangles);
    return all;
}

Surfaces with_same_colliders(Surfaces& old) {
    SurfaceBvhs cloth = std::exchange(old.cloth, {}), colliders = std::exchange(old.colliders, {});
    Surfaces same = old;
    same.cloth = std::move(cloth);
    same.colliders = std::move(colliders);
    return same;
}

}  // namespace rumple
