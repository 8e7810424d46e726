// A scene that is being built has nodes that cannot work yet. The rest is cooked without them.
#pragma once

#include <map>

#include "graph/scene.h"

namespace rumple::studio {

/// A message for each node's name. The scene's own has the empty name.
using Faults = std::map<std::string, std::string, std::less<>>;

/// Without the nodes that have a fault, nor any that use those.
graph::Scene working_part(graph::Scene scene, Faults& faults);

/// Without the file and the line that lead a message, which mean nothing to one who is editing.
std::string without_source(std::string message, const graph::Scene& scene);

/// Whether simulations must start again, if the one scene is edited into the other.
bool changes_simulation(const graph::Scene& before, const graph::Scene& after);

/// Whether they differ in no more than their layout, length and description.
bool cook_alike(const graph::Scene& a, const graph::Scene& b);

}  // namespace rumple::studio
