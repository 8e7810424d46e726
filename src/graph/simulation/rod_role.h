// What a rod node's body does in a simulation.
#pragma once

#include "graph/cook.h"
#include "graph/simulation/actor.h"

namespace rumple::graph {

std::shared_ptr<const Role> rod_role(Cook& cook, std::span<const Part> parts);

/// Gives the body's points the radius that they are drawn with, at this time (s).
void set_rod_radii(const Arguments& arguments, Object& body, double time);

}  // namespace rumple::graph
