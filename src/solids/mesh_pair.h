// Contact between two triangle meshes, of which the first is a body.
#pragma once

#include "solids/manifold.h"
#include "solids/solid_mesh.h"

namespace rumple {

/// Appends where a corner of one is over a face of the other, and where two edges cross, within
/// `margin` (m). Everything is in the second's coordinates.
void collide_meshes(const SolidMesh& a, const Placement& at_a, const SolidMesh& b, double margin,
                    std::vector<ContactPoint>& points);

}  // namespace rumple
