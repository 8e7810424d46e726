#include "geometry/network.h"

#include <algorithm>
#include <map>
#include <set>

namespace rumple {

std::vector<Spring> springs_along_rows(const std::array<std::uint32_t, 3>& rows,
                                       std::uint32_t bend_stride) {
    using Cell = Vector3<std::int64_t>;
    const Cell size{rows[0], rows[1], rows[2]};
    std::vector<Cell> offsets;  // One of each opposite pair.
    for (int k = 63; k < 125; ++k) {
        const Cell offset{k / 25 - 2, k / 5 % 5 - 2, k % 5 - 2};
        if (length_squared(offset) <= 4) offsets.push_back(offset);
    }
    std::vector<Spring> springs;
    for (const Cell& offset : offsets) {
        const std::int64_t squared = length_squared(offset);
        const SpringKind kind = std::array{SpringKind::structural, SpringKind::shear,
                                           SpringKind::shear, SpringKind::bend}[squared - 1];
        for (std::int64_t point = 0; point < size.x * size.y * size.z; ++point) {
            const Cell from{point / (size.y * size.z), point / size.z % size.y, point % size.z};
            const Cell to = from + offset;
            if (to.y < 0 || to.z < 0 || to.x >= size.x || to.y >= size.y || to.z >= size.z)
                continue;
            if (kind == SpringKind::bend && dot(from, offset) / 2 % bend_stride != 0) continue;
            springs.push_back({{static_cast<std::uint32_t>(point),
                                static_cast<std::uint32_t>((to.x * size.y + to.y) * size.z + to.z)},
                               kind});
        }
    }
    return springs;
}

std::vector<Spring> springs_along_faces(const Mesh& mesh, std::span<const std::uint32_t> welded) {
    using Pair = std::pair<std::uint32_t, std::uint32_t>;
    std::vector<Spring> springs;
    std::set<Pair> joined;
    const auto join = [&](std::uint32_t a, std::uint32_t b, SpringKind kind) {
        if (welded[a] != welded[b] && joined.insert(std::minmax(welded[a], welded[b])).second)
            springs.push_back({{a, b}, kind});
    };
    // Calls visit(before, from, to, after) for each side of each face, with the corners round it.
    const auto for_sides = [&](const auto& visit) {
        for (std::size_t face = 0; face < mesh.faces->size(); ++face) {
            const auto corners = (*mesh.faces)[face];
            const std::size_t n = corners.size();
            for (std::size_t k = 0; k < n; ++k)
                visit(corners[(k + n - 1) % n], corners[k], corners[(k + 1) % n],
                      corners[(k + 2) % n]);
        }
    };
    for_sides([&](auto, auto from, auto to, auto) { join(from, to, SpringKind::structural); });
    for (std::size_t t = 0; mesh.tetrahedra && t < mesh.tetrahedra->size(); ++t) {
        const Tetrahedron& corners = (*mesh.tetrahedra)[t];
        for (std::size_t k = 0; k < 6; ++k)
            join(corners[k % 4], corners[(k + 1 + k / 4) % 4], SpringKind::structural);
    }
    for_sides([&](auto before, auto, auto to, auto) { join(before, to, SpringKind::shear); });
    std::map<Pair, std::uint32_t> wings;  // For each end of each edge, its neighbour in one face.
    const auto cross_edge = [&](std::uint32_t wing, std::uint32_t end, std::uint32_t other_end) {
        const auto [known, is_new] = wings.emplace(Pair{welded[end], welded[other_end]}, wing);
        if (!is_new) join(known->second, wing, SpringKind::bend);
    };
    for_sides([&](auto before, auto from, auto to, auto after) {
        cross_edge(before, from, to);
        cross_edge(after, to, from);
    });
    return springs;
}

}  // namespace rumple
