// What a brush has painted, kept as places on the mesh so that it fits any resolution.
#pragma once

#include "graph/parameter.h"

namespace rumple::graph {

inline constexpr std::size_t max_dabs = 10'000;

/// A value for each point of the parts: `base`, and then each dab in turn. A dab is
/// [mesh, x, y, z, radius, value]: a place, and a radius in diagonals of that mesh's box.
std::vector<double> paint_dabs(std::span<const Part> parts, const Rows& dabs, double base);

/// The dab at a point of the parts, whose `radius` (m) is measured where they are now.
Value dab_at(std::span<const Part> parts, std::size_t point, double radius, double value);

}  // namespace rumple::graph
