// Coarse meshes that take the place of fine ones, where a picture must be quick and may be rough.
#pragma once

#include "render/scene.h"

namespace rumple::studio {

/// Each mesh of more than 30,000 triangles has the points in each cell of a lattice made one
/// (Rossignac and Borrel 1993). Wireframes and printed cloth stay as they are. Of many curves, a
/// few are kept.
render::Scene with_stand_ins(render::Scene scene);

}  // namespace rumple::studio
