// Which bodies a run writes, and in what units and axes.
#pragma once

#include "formats/mesh_source.h"
#include "graph/graph.h"

namespace rumple::cli {

/// Leaves the surfaces that are called NAME or NAME.k; all of them if there are no names. Fails on
/// a name that none has.
graph::Frame with_only(graph::Frame frame, std::span<const std::string> names);

/// Fails unless the frame's surfaces come from files, and those all have the same.
SourceSpace source_space_of(const graph::Frame& frame, const graph::Scene& scene);

graph::Frame in_space(graph::Frame frame, const SourceSpace& space);

}  // namespace rumple::cli
