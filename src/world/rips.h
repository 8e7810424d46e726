// Where a cloth that is strained past its `tear` parts. Theory: docs/cloth.md.
#pragma once

#include "world/cracks.h"
#include "world/world_data.h"

namespace rumple {

struct Rips {
    Cracks cracks;                      ///< Of the cloth's clean triangles.
    std::vector<std::uint32_t> points;  ///< Those that are split, in order.
};

/// Nothing if it holds. It changes nothing in the world.
std::optional<Rips> find_rips(const World::Data& world, std::size_t cloth);

/// The number of the polygon that one of a cloth's given triangles is a part of.
std::uint32_t polygon_of(const Deformable& cloth, std::uint32_t triangle);

}  // namespace rumple
