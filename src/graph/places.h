// Places on a mesh that stay where they are when its resolution changes, and go with it when it is
// moved or deformed. Indices do only the second, and positions in metres only the first.
#pragma once

#include "graph/stream.h"

namespace rumple::graph {

inline constexpr std::size_t max_places = 100'000;

struct MeshPlace {
    std::size_t part = 0;
    /// A point or a box, in shares of the box round the part's points as they were made or
    /// read: 0 is the low side along each axis, and 1 the high.
    Bounds shares;
};

/// For each place in turn, the points in it; or if it has none, those that are nearest to it. They
/// are numbered through all the parts, and listed once.
std::vector<std::uint32_t> points_at_places(std::span<const Part> parts,
                                            std::span<const MeshPlace> places);

/// A few places that give just these points, and any that coincide with them.
std::vector<MeshPlace> places_of_points(std::span<const Part> parts,
                                        std::span<const std::uint32_t> points);

}  // namespace rumple::graph
