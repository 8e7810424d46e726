// Joints, in a simulation.
#pragma once

#include "graph/arguments.h"

namespace rumple::graph {

std::shared_ptr<const Role> joint_role(std::shared_ptr<const Arguments> arguments);

}  // namespace rumple::graph
