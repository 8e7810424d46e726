// The matrix of a Newton step, in sliced ELLPACK form: a slice is a block of 8 rows.
//
// Elastic forces do not change under translation, so a row is applied as
//     (A p)_i = own_i p_i + sum over j of A_ij (p_j - p_i).
// In single precision that keeps the mass from drowning in a stiffness a million times larger.
#pragma once

#include "core/lists.h"
#include "deformable/model.h"
#include "deformable/solver/edge_blocks.h"

namespace rumple {

template <class T>
struct Matrix {
    Vector3<T> x, y, z;  ///< Rows.
};

/// One entry of each row of a slice. Rows that have run out of entries point at themselves.
struct ScalarColumn {
    LaneIndices point{};
    LaneFloats weight{};  ///< N/m, times the identity: the flat hinges' stiffness.
};

struct BlockColumn {
    LaneIndices point{};
    Block<Matrix> block;  ///< N/m.
};

/// What the stencils add to an entry: over a step h, stiffness + viscosity / h.
struct ScalarSource {
    LaneFloats stiffness{};  ///< N/m.
    LaneFloats viscosity{};  ///< N*s/m.
};

/// What a BlockColumn is assembled from.
struct BlockSource {
    LaneIndices record{};    ///< Into EdgeBlocks.
    LaneFloats direction{};  ///< -1 transposes the edge's block.
    ScalarSource scalar;
};

struct Slice {
    Range ring;                 ///< Its columns for points that an edge joins...
    Range wings;                ///< ...and for those that only a stencil does.
    int cut_levels = 0;         ///< How many levels of aggregates any of its entries leaves.
    std::size_t first_cut = 0;  ///< The total of those in earlier slices.
};

struct StiffnessMatrix {
    std::vector<Slice> slices;
    std::vector<BlockColumn> ring;
    std::vector<BlockSource> sources;
    std::vector<ScalarColumn> wings;
    std::vector<ScalarSource> wing_sources;
    /// For each entry, how many levels of aggregates it leaves. One to a pin leaves them all.
    std::vector<LaneFloats> ring_levels, wing_levels;
    std::vector<LaneFloats> moves;  ///< For each row: 1, or 0 for pins and padding.
    EdgeBlocks edges;
    /// For each slice, and one more: the first of the edges whose lesser point it holds.
    std::vector<std::uint32_t> first_records;
    std::size_t cut_count = 0;
    bool bends = false;

    StiffnessMatrix() = default;
    /// Finds the pattern.
    explicit StiffnessMatrix(const Model& model);
    /// From that of a model which differed only in its rigid slots, whose rows have no entries.
    StiffnessMatrix(const Model& model, StiffnessMatrix old);

    /// Fills in all that depends on the materials and the pins, but not the pose.
    void set_constants(const Model& model, const Particles& particles);
};

}  // namespace rumple
