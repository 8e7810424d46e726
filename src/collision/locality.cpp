#include "collision/locality.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

namespace rumple {

Lists find_neighbours(std::size_t point_count, std::span<const Edge> edges) {
    return {point_count, [&](const auto& add) {
                for (const Edge& edge : edges) {
                    add(edge.points[0], edge.points[1]);
                    add(edge.points[1], edge.points[0]);
                }
            }};
}

LocalitySorter::LocalitySorter(std::span<const Vec3> places, const Lists* neighbours)
    : places_(places),
      neighbours_(neighbours),
      part_places_(places.size()),
      marks_(neighbours != nullptr ? places.size() : 0) {}

void LocalitySorter::rank_parts(std::span<const std::uint32_t> items, int axis) {
    const std::uint32_t unvisited = ++mark_;
    for (const std::uint32_t item : items) marks_[item] = unvisited;
    for (const std::uint32_t seed : items) {
        if (marks_[seed] != unvisited) continue;
        marks_[seed] = 0;
        part_.assign(1, seed);
        Bounds bounds;
        for (std::size_t next = 0; next < part_.size(); ++next) {
            bounds.grow(places_[part_[next]]);
            for (const std::uint32_t other : (*neighbours_)[part_[next]]) {
                if (marks_[other] != unvisited) continue;
                marks_[other] = 0;
                part_.push_back(other);
            }
        }
        // The other axes break ties between layers that lie over one another.
        const Vec3 center = bounds.center();
        const double place = component(center, axis) + 1e-3 * component(center, (axis + 1) % 3) +
                             1e-6 * component(center, (axis + 2) % 3);
        for (const std::uint32_t item : part_) part_places_[item] = place;
    }
}

void LocalitySorter::sort(std::span<std::uint32_t> items) {
    if (items.size() < 2) return;
    Bounds bounds;
    for (const std::uint32_t item : items) bounds.grow(places_[item]);
    const Vec3 size = bounds.size();
    int axis = 0;
    for (const int other : {1, 2}) {
        if (component(size, other) > 1.001 * component(size, axis)) axis = other;
    }
    if (neighbours_ != nullptr) rank_parts(items, axis);

    const auto key = [&](std::uint32_t item) {
        const Vec3& place = places_[item];
        return std::tuple(part_places_[item], component(place, axis),
                          component(place, (axis + 1) % 3), component(place, (axis + 2) % 3), item);
    };
    const std::size_t half = std::bit_floor(items.size() - 1);
    std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {}, key);
    sort(items.first(half));
    sort(items.subspan(half));
}

Lists order_by_piece(std::span<const Vec3> places, const Pieces& pieces, const Lists* neighbours) {
    const Lists members(pieces.count, [&](const auto& add) {
        for (std::uint32_t item = 0; item < places.size(); ++item) {
            if (pieces.of_point[item] != no_index) add(pieces.of_point[item], item);
        }
    });
    std::vector<Vec3> centers(pieces.count);
    std::vector<std::vector<std::uint32_t>> sorted(pieces.count);
    LocalitySorter sorter(places, neighbours);
    for (std::uint32_t piece = 0; piece < pieces.count; ++piece) {
        Bounds bounds;
        for (const std::uint32_t item : members[piece]) bounds.grow(places[item]);
        if (!bounds.empty()) centers[piece] = bounds.center();
        sorted[piece].assign(members[piece].begin(), members[piece].end());
        sorter.sort(sorted[piece]);
    }
    std::vector<std::uint32_t> order(pieces.count);
    std::iota(order.begin(), order.end(), 0U);
    LocalitySorter(centers).sort(order);
    return {pieces.count, [&](const auto& add) {
                for (std::uint32_t rank = 0; rank < pieces.count; ++rank) {
                    for (const std::uint32_t item : sorted[order[rank]]) add(rank, item);
                }
            }};
}

}  // namespace rumple
