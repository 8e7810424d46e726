// Rigid bodies, in a simulation.
#pragma once

#include "graph/arguments.h"

namespace rumple::graph {

std::shared_ptr<const Role> rigid_role(std::shared_ptr<const Arguments> arguments);

}  // namespace rumple::graph
