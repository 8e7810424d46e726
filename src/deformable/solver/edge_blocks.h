// The blocks of a Hessian, as the elements' kernels write them.
#pragma once

#include <vector>

#include "core/blocks.h"

namespace rumple {

/// Where the elements' Hessians goes: three records for each edge, which hold the diagonal, the
/// off-diagonal and the skew part of the block from its lesser point to its greater.
struct EdgeBlocks {
    struct Sides {
        std::array<LaneIndices, 3> record{};
        Block<Vector3> direction;  ///< 1 where a side runs from the lesser point, and -1 if not.
    };
    struct Edges {
        std::array<LaneIndices, 6> record{};
        std::array<LaneFloats, 6> direction{};
    };
    std::vector<Sides> sides;  ///< For each block of triangles.
    std::vector<Edges> of_tetrahedra;
    std::vector<Float4> records;
    /// For each point, if there are matrix-free elements: the two parts of their diagonal block.
    std::vector<Float4> diagonals, offs;
};

}  // namespace rumple
