// Bodies of springs, in a simulation.
#pragma once

#include "graph/cook.h"

namespace rumple::graph {

/// At its first cook, this joins the parts' points.
std::shared_ptr<const Role> springs_role(Cook& cook, std::span<const Part> parts);

}  // namespace rumple::graph
