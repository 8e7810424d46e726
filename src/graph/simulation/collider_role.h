// Colliders and the ground, in a simulation.
#pragma once

#include "graph/arguments.h"

namespace rumple::graph {

/// Each exact shape becomes a collider of the engine's, and all other parts one more.
/// `surface` gives its restitution, its grain and its material; without it, it is plain.
std::shared_ptr<const Role> collider_role(double friction, bool weld,
                                          std::shared_ptr<const Arguments> surface = {});

}  // namespace rumple::graph
