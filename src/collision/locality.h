// Orders that keep neighbours together in memory, whatever order a mesh came in.
#pragma once

#include <span>
#include <vector>

#include "core/lists.h"
#include "geometry/topology.h"

namespace rumple {

/// For each point, those that an edge joins it to.
Lists find_neighbours(std::size_t point_count, std::span<const Edge> edges);

/// Sorts items so that each aligned run of 2, 4, 8... of them is compact: the Morton order of a
/// grid whose cells are split at medians, along their longest side. The result depends on where
/// the items are, and not on how they were numbered.
class LocalitySorter {
public:
    /// With `neighbours`, runs are also kept connected, so that they do not span two layers.
    explicit LocalitySorter(std::span<const Vec3> places, const Lists* neighbours = nullptr);

    void sort(std::span<std::uint32_t> items);

private:
    void rank_parts(std::span<const std::uint32_t> items, int axis);

    std::span<const Vec3> places_;
    const Lists* neighbours_;
    std::vector<double> part_places_;  ///< For each item, the middle of its connected part.
    std::vector<std::uint32_t> marks_;
    std::vector<std::uint32_t> part_;
    std::uint32_t mark_ = 0;
};

/// Each piece's items in the order above, and the pieces ordered alike by their centres.
/// Items whose piece is no_index are left out.
Lists order_by_piece(std::span<const Vec3> places, const Pieces& pieces,
                     const Lists* neighbours = nullptr);

}  // namespace rumple
