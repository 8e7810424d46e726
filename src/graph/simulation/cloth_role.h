// Cloth, in a simulation.
#pragma once

#include <rumple/cloth.h>

#include "graph/cook.h"

namespace rumple::graph {

/// What a cloth node takes from its input at frame 0.
struct ClothPlan {
    std::size_t point_count = 0;
    std::vector<std::uint32_t> pins;
    std::vector<Stitch> stitches;
    std::vector<Vec3> rest;  ///< m. Empty unless another node gives it.
};

std::shared_ptr<const Role> cloth_role(const Cook& cook, std::shared_ptr<const ClothPlan> plan);

/// Whether it is the body of a cloth node that has a `tear`.
bool is_tearable(const Object& object);

}  // namespace rumple::graph
