// The borders of a mesh, found by a place on them, so that they are the same at any resolution.
#pragma once

#include "graph/places.h"

namespace rumple::graph {

/// How much of a border a place stands for.
enum class Run : std::uint8_t {
    side,   ///< From one corner to the next. A corner turns by more than 50 degrees.
    whole,  ///< All the way round.
};

/// For each place in turn, the points of the run that passes nearest to it. They are numbered
/// through all the parts, and listed once. Fails if a place's mesh has no border.
std::vector<std::uint32_t> points_of_borders(std::span<const Part> parts,
                                             std::span<const MeshPlace> places, Run run);

/// The middle of the run that passes nearest to `point`, which is where the parts are now.
MeshPlace place_of_border(std::span<const Part> parts, const Vec3& point, Run run);

}  // namespace rumple::graph
