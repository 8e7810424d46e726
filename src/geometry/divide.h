// One mesh as several.
#pragma once

#include "core/lists.h"
#include "geometry/topology.h"

namespace rumple {

/// As rigid bodies have them: a point that no sound triangle uses goes with the nearest piece.
/// With fewer than two, only their count is given.
Pieces pieces_of(const Mesh& mesh, bool weld);

Lists points_by_piece(const Pieces& pieces);

/// Each piece, with its UVs and its points' attributes. A face, or a segment of a curve, that is of
/// no one piece is left out.
std::vector<Mesh> divide_mesh(const Mesh& mesh, const Pieces& given);

}  // namespace rumple
