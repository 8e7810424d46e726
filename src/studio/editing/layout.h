// Arranges nodes on the canvas, so that wires run from left to right.
#pragma once

#include "studio/editing/nodes.h"

namespace rumple::studio {

/// In the canvas's units.
inline constexpr double node_width = 150, node_height = 46;
inline constexpr double column_pitch = node_width + 44, row_pitch = node_height + 24;

/// Gives a place to each node that has none, below those that have one.
void place_new_nodes(graph::Scene& scene);

/// Puts it round those nodes, if there are any.
void fit_frame(graph::Note& frame, const graph::Scene& scene, const Names& nodes);

/// Each frame stays round its nodes, and a note that would lie under a node goes below them all.
void lay_out_all(graph::Scene& scene);

}  // namespace rumple::studio
