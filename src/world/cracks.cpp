#include "world/cracks.h"

#include <algorithm>

#include "core/disjoint_sets.h"

namespace rumple {

Cracks::Cracks(std::size_t point_count, std::vector<Triangle> triangles,
               std::vector<std::uint32_t> polygons)
    : triangles_(std::move(triangles)),
      polygons_(std::move(polygons)),
      edges_(find_edges(triangles_)),
      is_cut_(edges_.size()) {
    for (const Triangle& triangle : triangles_) {
        for (std::size_t k = 0; k < 3; ++k) {
            const auto [low, high] = std::minmax(triangle[(k + 1) % 3], triangle[(k + 2) % 3]);
            edge_of_side_.push_back(static_cast<std::uint32_t>(
                std::ranges::lower_bound(edges_, std::array{low, high}, {}, &Edge::points) -
                edges_.begin()));
        }
    }
    corners_at_ = Lists(point_count, [&](const auto& add) {
        for (std::uint32_t corner = 0; corner < edge_of_side_.size(); ++corner)
            add(triangles_[corner / 3][corner % 3], corner);
    });
    sides_at_ = Lists(edges_.size(), [&](const auto& add) {
        for (std::uint32_t side = 0; side < edge_of_side_.size(); ++side)
            add(edge_of_side_[side], side);
    });
}

std::array<std::uint32_t, 2> Cracks::edges_of_corner(std::uint32_t corner) const {
    const std::uint32_t first = corner - corner % 3;
    return {edge_of_side_[first + (corner + 1) % 3], edge_of_side_[first + (corner + 2) % 3]};
}

std::vector<std::uint32_t> Cracks::edges_at(std::uint32_t point) const {
    std::vector<std::uint32_t> found;
    for (const std::uint32_t corner : corners_at_[point]) {
        for (const std::uint32_t edge : edges_of_corner(corner)) {
            if (std::ranges::count(found, edge) == 0) found.push_back(edge);
        }
    }
    return found;
}

bool Cracks::can_cut(std::uint32_t edge) const {
    const auto [first, second] = edges_[edge].sides;
    return !is_open(edge) && polygons_[first / 3] != polygons_[second / 3];
}

void Cracks::set_cut(std::span<const std::uint32_t> edges, bool is_cut) {
    for (const std::uint32_t edge : edges) is_cut_[edge] = is_cut;
}

std::vector<Cracks::Fan> Cracks::fans(std::uint32_t point) const {
    const std::span<const std::uint32_t> corners = corners_at_[point];
    const auto are_joined = [&](std::uint32_t a, std::uint32_t b) {
        return polygons_[a / 3] == polygons_[b / 3] ||
               std::ranges::any_of(edges_of_corner(a), [&](std::uint32_t edge) {
                   return !is_cut_[edge] && std::ranges::count(edges_of_corner(b), edge) > 0;
               });
    };
    DisjointSets sets(corners.size());
    for (std::uint32_t a = 0; a < corners.size(); ++a) {
        for (std::uint32_t b = 0; b < a; ++b) {
            if (are_joined(corners[a], corners[b])) sets.join(a, b);
        }
    }
    std::vector<Fan> found(corners.size());
    for (std::uint32_t k = 0; k < corners.size(); ++k) found[sets.find(k)].push_back(corners[k]);
    std::erase(found, Fan());
    return found;
}

bool Cracks::borders_scrap(std::uint32_t edge, std::size_t least) const {
    return std::ranges::any_of(sides_at_[edge], [&](std::uint32_t start) {
        std::vector<std::uint32_t> piece{start / 3};
        for (std::size_t side = 0; side < 3 * piece.size() && piece.size() < least; ++side) {
            const std::uint32_t next = edge_of_side_[std::size_t{3} * piece[side / 3] + side % 3];
            for (const std::uint32_t other : sides_at_[next]) {
                if (!is_cut_[next] && std::ranges::count(piece, other / 3) == 0)
                    piece.push_back(other / 3);
            }
        }
        return piece.size() < least;
    });
}

}  // namespace rumple
