// The colours of what a scene gives none, in pictures and in exports alike.
#pragma once

#include "formats/shot/shot.h"
#include "graph/graph.h"

namespace rumple::staging {

/// For each of the frame's surfaces.
std::vector<Vec3> default_colors(const graph::Frame& frame);

Paint paint_of(const graph::Look& look, const Vec3& default_color);

}  // namespace rumple::staging
