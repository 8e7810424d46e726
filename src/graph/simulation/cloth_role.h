// Cloth, in a simulation.
#pragma once

#include <rumple/cloth.h>

#include "graph/arguments.h"

namespace rumple::graph {

/// What a cloth node takes from its input at frame 0.
struct ClothPlan {
    std::size_t point_count = 0;
    std::vector<std::uint32_t> pins;
    std::vector<Stitch> stitches;
    std::vector<Vec3> rest;  ///< m. Empty unless another node gives it.
};

/// `anchor` is the output of the node that `pin_to` names, or null.
std::shared_ptr<const Role> cloth_role(std::shared_ptr<const Arguments> arguments,
                                       std::shared_ptr<const ClothPlan> plan, const Stream* anchor);

}  // namespace rumple::graph
