// Which points of a mesh a mass-spring model joins.
#pragma once

#include <rumple/springs.h>

#include "geometry/mesh.h"

namespace rumple {

/// Of a grid or a lattice: neighbours are structural, the diagonals of cells shear, and points two
/// apart bend, starting from every `bend_stride`-th of a row. Only their points and kinds are set.
std::vector<Spring> springs_along_rows(const std::array<std::uint32_t, 3>& rows,
                                       std::uint32_t bend_stride);

/// Of any mesh: edges are structural, and the diagonals of polygons shear. Bend springs cross each
/// edge between two triangles, or run on through a point at which quads meet. `welded` gives each
/// point the one that stands for it.
std::vector<Spring> springs_along_faces(const Mesh& mesh, std::span<const std::uint32_t> welded);

}  // namespace rumple
