// Reads and writes the corners of a block of elements. Included once for each instruction set.

#if defined(RUMPLE_DEFORMABLE_ELEMENT_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RUMPLE_DEFORMABLE_ELEMENT_LANES_H
#undef RUMPLE_DEFORMABLE_ELEMENT_LANES_H
#else
#define RUMPLE_DEFORMABLE_ELEMENT_LANES_H
#endif

#include "core/lanes.h"
#include "deformable/solver/edge_blocks.h"
#include "deformable/state.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {

/// How far a kernel prefetches.
inline constexpr std::size_t blocks_ahead = 2;

using Corners = std::array<Wide4, 3>;

inline Corners gather_corners(const Float4* records, const TriangleBlock& block, std::size_t lane) {
    return {gather(records, block.points[0], lane), gather(records, block.points[1], lane),
            gather(records, block.points[2], lane)};
}

inline TriangleEdges<Wide> edges_of(const Corners& corners) {
    return {corners[1].xyz - corners[0].xyz, corners[2].xyz - corners[0].xyz};
}

/// Differences are taken before sums, so that no digit of a short edge is lost.
inline TriangleEdges<Wide> shifted(const TriangleEdges<Wide>& start, const Corners& shifts) {
    const TriangleEdges<Wide> change = edges_of(shifts);
    return {start.first + change.first, start.second + change.second};
}

inline TriangleEdges<Wide> present_edges(const ModelView& view, std::size_t block,
                                         std::size_t lane) {
    return shifted(
        load(view.state.start_edges[block], lane),
        gather_corners(view.particles.shift.data(), view.model.sheets.triangles[block], lane));
}

/// From a tetrahedron's corner 0 to the others, and the w of each.
struct Gathered {
    Triad<Wide> edges;
    std::array<Wide, 4> w;
};

inline Gathered gather_edges(const Float4* records, const TetrahedronBlock& block,
                             std::size_t lane) {
    const Wide4 a = gather(records, block.points[0], lane),
                b = gather(records, block.points[1], lane),
                c = gather(records, block.points[2], lane),
                d = gather(records, block.points[3], lane);
    return {{b.xyz - a.xyz, c.xyz - a.xyz, d.xyz - a.xyz}, {a.w, b.w, c.w, d.w}};
}

/// Adds the differences of a cell's corners' shifts to its edges.
inline CellEdges<Wide> shifted(const CellEdges<Wide>& start, const Float4* shifts,
                               const CellBlock& block, std::size_t lane) {
    const Wide3 first = gather(shifts, block.points[0], lane).xyz;
    const auto change = [&](std::size_t corner) HWY_ATTR {
        return gather(shifts, block.points[corner], lane).xyz - first;
    };
    return {start.a + change(1), start.b + change(2), start.c + change(3), start.d + change(4),
            start.e + change(5), start.f + change(6), start.g + change(7)};
}

/// Of a block of material points, if any of the model's yield.
inline PlasticPoint<Wide> yielding_of(const ModelView& view, std::size_t block, std::size_t lane) {
    return {load(view.state.plastic[block], lane),
            load(view.model.volumes.yield_energies[block], lane)};
}

/// Adds `each` to every corner, less the gradient, which corner 0 has minus the sum of.
inline void scatter_forces(const Wide3& each, const TriangleEdges<Wide>& gradient, Float4* forces,
                           const TriangleBlock& block, std::size_t lane, Wide w = 0.0F) {
    scatter_add(each + gradient.first + gradient.second, forces, block.points[0], lane, w);
    scatter_add(each - gradient.first, forces, block.points[1], lane, w);
    scatter_add(each - gradient.second, forces, block.points[2], lane, w);
}

/// Adds to the blocks of the edges that are at these `places`, and run in this `direction`.
inline void scatter_block(const HessianBlock<Wide>& block, EdgeBlocks& edges,
                          const LaneIndices& places, const LaneFloats& direction,
                          std::size_t lane) {
    Float4* records = edges.records.data();
    scatter_add(block.symmetric.diagonal, records, places, lane);
    scatter_add(block.symmetric.off, records + 1, places, lane);
    scatter_add(block.skew * load(direction, lane), records + 2, places, lane);
}

/// Adds to the diagonal blocks of these points, for an element that is matrix-free.
inline void scatter_diagonal(const Symmetric<Wide>& block, EdgeBlocks& edges,
                             const LaneIndices& points, std::size_t lane) {
    scatter_add(block.diagonal, edges.diagonals.data(), points, lane);
    scatter_add(block.off, edges.offs.data(), points, lane);
}

}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
