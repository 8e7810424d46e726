// A coarser copy of a sheet that is too fine to solve in real time.
#pragma once

#include "graph/scene.h"

namespace rumple::graph {

struct SheetProxy {
    /// A grid, and then the transforms that put it where the sheet is.
    std::vector<SceneNode> nodes;
    int coarseness = 1;  ///< Its edges over the sheet's.
};

/// Its lines are all the sheet's own. So each of the sheet's triangles lies within one of its, and
/// crosses nothing if that does not. It has no nodes if the sheet needs no proxy, is not a flat
/// grid, or has no such copy.
SheetProxy proxy_of(Scene& scene, const std::string& sheet);

}  // namespace rumple::graph
