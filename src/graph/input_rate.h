// How often in a frame the simulations are handed their input.
#pragma once

#include "graph/network.h"

namespace rumple::graph {

/// Enough to follow moving input, and a divisor of each `substeps` that the scene gives. All that
/// leads to a simulation, and comes after none, must have been cooked.
int steps_per_frame(const Network& network);

}  // namespace rumple::graph
