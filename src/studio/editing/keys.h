// The keys of several nodes at once, as the timeline shows them.
#pragma once

#include <map>

#include "studio/editing/nodes.h"

namespace rumple::studio {

// `nodes` are those whose keys count. If there are none, all do.

/// For each time (s), the NODE.PARAMETER of each key there.
std::map<double, std::vector<std::string>> keys_by_time(const graph::Scene& scene,
                                                        const Names& nodes);

/// Moves those at `from` to `to` (s), where they replace any others; or with no `to`, removes them.
void move_keys(graph::Scene& scene, const Names& nodes, double from, std::optional<double> to);

}  // namespace rumple::studio
