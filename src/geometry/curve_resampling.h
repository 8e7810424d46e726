// Carries a mesh's curves into a resampling of its faces. The points that only curves need come
// after all others, so the faces' points are numbered as they would be without them.
#pragma once

#include "geometry/resampling.h"

namespace rumple {

/// Adds these curves through the source's points. `plan` is one that keep_faces gave.
void keep_curves(const Mesh& source, Curves kept, Resampling& plan);

/// Adds the source's curves, cut evenly into segments about `edge` long. Ends that were one point
/// stay one.
void add_even_curves(const Mesh& source, double edge, Resampling& plan);

}  // namespace rumple
