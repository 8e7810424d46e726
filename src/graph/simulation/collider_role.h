// Colliders and the ground, in a simulation.
#pragma once

#include "graph/stream.h"

namespace rumple::graph {

/// Each exact shape becomes a collider of the engine's, and all other parts one more.
std::shared_ptr<const Role> collider_role(double friction, bool weld = true);

}  // namespace rumple::graph
