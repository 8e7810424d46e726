// Soft bodies, in a simulation.
#pragma once

#include "graph/cook.h"

namespace rumple::graph {

/// At its first cook, this fills the parts with tetrahedra.
std::shared_ptr<const Role> soft_role(Cook& cook, std::span<const Part> parts);

}  // namespace rumple::graph
