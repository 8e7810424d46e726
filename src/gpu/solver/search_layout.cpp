#include "gpu/solver/search_layout.h"

#include <algorithm>
#include <map>

namespace rumple::gpu {
namespace {

using Leaf = std::array<std::uint32_t, 4>;

/// Splits at whole nodes, along the longest side, so that every node is compact.
void split_by_place(std::span<Leaf> leaves, std::size_t first, std::span<const Skin> skins) {
    const auto center = [&](const Leaf& leaf) {
        return vector_cast<double>(skins[leaf[0]].first_place + skins[leaf[1]].first_place +
                                   skins[leaf[2]].first_place);
    };
    for (std::vector<Range> waiting{{first, first + leaves.size()}}; !waiting.empty();) {
        const auto [begin, end] = waiting.back();
        waiting.pop_back();
        if (end - begin <= 2) continue;
        const std::size_t unit = std::bit_floor(begin ^ (end - 1)),
                          middle = (end - 1) / unit * unit;
        const std::span part = leaves.subspan(begin - first, end - begin);
        Bounds bounds;
        for (const Leaf& leaf : part) bounds.grow(center(leaf));
        const Vec3 size = bounds.size();
        const int other = size.y > size.z ? 1 : 2,
                  axis = size.x >= component(size, other) ? 0 : other;
        std::ranges::nth_element(part, part.begin() + static_cast<std::ptrdiff_t>(middle - begin),
                                 {},
                                 [&](const Leaf& leaf) { return component(center(leaf), axis); });
        waiting.insert(waiting.end(), {{begin, middle}, {middle, end}});
    }
}

using Ranges = std::map<std::uint32_t, std::array<std::uint32_t, 2>>;

/// Returns each body's leaves.
Ranges add_leaves(std::vector<Leaf>& leaves, std::vector<Primitive> primitives, PairSort sort,
                  std::span<const Skin> skins) {
    std::ranges::stable_sort(primitives, {},
                             [&](const Primitive& one) { return skins[one[0]].body; });
    Ranges ranges;
    for (const Primitive& one : primitives) {
        const auto index = static_cast<std::uint32_t>(leaves.size());
        ranges.try_emplace(skins[one[0]].body, std::array{index, index}).first->second[1] =
            index + 1;
        leaves.push_back({one[0], one[1], one[sort == with_edge ? 1 : 2], sort});
    }
    for (const auto& [body, range] : ranges)
        split_by_place(std::span(leaves).subspan(range[0], range[1] - range[0]), range[0], skins);
    return ranges;
}

}  // namespace

// Bodies that deform are numbered first. A point looks among the triangles, and an edge that
// deforms among the edges after it.
Search::Layout::Layout(const Outline& outline, std::size_t cloth_count) {
    const auto size = [&] { return static_cast<std::uint32_t>(leaves.size()); };
    const auto deforms = [&](const Leaf& leaf) { return leaf[0] < cloth_count; };
    Ranges triangles = add_leaves(leaves, outline.triangles, with_triangle, outline.skins);
    const std::uint32_t triangle_count = size();
    const auto cloth_triangles = static_cast<std::uint32_t>(std::ranges::count_if(leaves, deforms));
    Ranges edges = add_leaves(leaves, outline.edges, with_edge, outline.skins);
    first_ground = size();
    const auto ground_count = static_cast<std::uint32_t>(outline.grounds.size());
    for (const Primitive& primitive : outline.points) {
        const std::uint32_t point = primitive[0];
        const Skin& skin = outline.skins[point];
        const auto [begin, end] = skin.self_collides || point >= cloth_count
                                      ? std::array<std::uint32_t, 2>{}
                                      : triangles[skin.body];
        queries.push_back({point, point, point, with_triangle, begin, end,
                           point < cloth_count ? triangle_count : cloth_triangles,
                           point < cloth_count ? ground_count : 0});
    }
    for (std::uint32_t index = triangle_count; index < first_ground && deforms(leaves[index]);
         ++index) {
        const auto [a, b, c, sort] = leaves[index];
        const Skin& skin = outline.skins[a];
        queries.push_back({a, b, c, sort, 0, skin.self_collides ? index + 1 : edges[skin.body][1],
                           first_ground, 0});
    }
    for (const Outline::Ground& ground : outline.grounds)
        leaves.push_back({ground.point, ground.point, ground.point, with_ground});
    levels = {{0, first_ground}};
    while (levels.back()[1] > 1U << fan_bits)
        levels.push_back(
            {levels.back()[0] + levels.back()[1],
             static_cast<std::uint32_t>(blocks_for(levels.back()[1], 1U << fan_bits))});
}

}  // namespace rumple::gpu
