// The procedural nodes as compute passes. `noise` starts a chain, and the points then stay on the
// device until a node or an output asks for the stream's objects. Each function gives nothing if
// the node is to work on the host, which before a chain costs `transform` and the others no points.
#pragma once

#include "geometry/noise.h"
#include "graph/cook.h"
#include "graph/mapping.h"

namespace rumple::graph {

std::optional<Stream> displace_on_device(Cook& cook, const Displacement& displacement);
std::optional<Stream> map_on_device(Cook& cook, const Mapping& mapping);

/// The mappings' translations are left to the targets' points.
std::optional<Stream> copy_on_device(Cook& cook, const Stream& originals, const Stream& targets,
                                     std::span<const Mapping> mappings);

}  // namespace rumple::graph
