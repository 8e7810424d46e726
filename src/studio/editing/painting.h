// Readies a parameter for the brush.
#pragma once

#include "graph/scene.h"

namespace rumple::studio {

/// Has a new paint node before it give the parameter: as it is now at 0, and other at 1. Returns
/// the name of that node, or of the one that paints it already.
std::string paint_parameter(graph::Scene& scene, const std::string& node,
                            std::string_view parameter);

}  // namespace rumple::studio
