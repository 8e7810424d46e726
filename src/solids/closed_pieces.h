// Turns a mesh as people have it into pieces that each enclose a volume.
#pragma once

#include <span>
#include <vector>

#include "core/vector.h"

namespace rumple {

struct ClosedPiece {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;  ///< Facing out of the material.
    std::vector<Triangle> lids;       ///< Over small holes. They count for mass, and not contact.
    bool cavity = false;              ///< It lies in another piece, and faces the other way.
};

/// The triangles must be welded and clean. They may face any way. A piece with wide openings is a
/// sheet, and is given a thickness of a hundredth of its size.
std::vector<ClosedPiece> closed_pieces(std::span<const Vec3> points,
                                       std::span<const Triangle> triangles);

}  // namespace rumple
