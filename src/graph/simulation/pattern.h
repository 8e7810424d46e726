// A cloth's surface as the engine takes it: triangles, a rest shape and the direction of the warp.
#pragma once

#include "graph/parts.h"

namespace rumple::graph {

struct Pattern {
    JoinedTriangles joined;
    std::vector<Vec3> rest;  ///< m. Empty if the cloth starts at rest.
    std::vector<Vec3> warp_directions;
    /// A point on a seam of the UVs rests at several places, so it is given once for each, and
    /// welded. These extra points follow the cloth's own; this is the original of each.
    std::vector<std::uint32_t> copied;

    /// Takes a value for each of the cloth's own points, and adds those of the copies.
    template <class Item>
    [[nodiscard]] std::vector<Item> with_copies(std::vector<Item> items) const {
        for (const std::uint32_t point : copied) items.push_back(items[point]);
        return items;
    }
};

/// `rest` has a place for each point, or is empty. The warp follows the UVs.
Pattern make_pattern(std::span<const Part> parts, std::vector<Vec3> rest);

/// Lays the UVs flat, `scale` metres to a unit, or else at the size that keeps the area.
Pattern make_pattern_from_uvs(std::span<const Part> parts, std::optional<double> scale);

}  // namespace rumple::graph
