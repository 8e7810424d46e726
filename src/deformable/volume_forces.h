// The forces within soft bodies, for every method.
#pragma once

#include "deformable/surface_forces.h"

namespace rumple {

/// The corners that a tetrahedron's six edges join.
inline constexpr std::array<std::array<std::size_t, 2>, 6> tetrahedron_edges{
    {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}};

// Each does for the soft bodies what its namesake in surface_forces.h does for cloth.
void begin_volume_pass(const SheetView& view);
void add_volume_forces(const SheetView& view, float frequency, Record* forces, EdgeBlocks* hessian);

/// One sweep of the draft method, over a substep (s). It makes the strains the last ones.
void project_volumes(const SheetView& view, float substep);

}  // namespace rumple
