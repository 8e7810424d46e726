// Reads and writes the corners of a block of triangles. Included once for each instruction set.

#if defined(RUMPLE_DEFORMABLE_TRIANGLE_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RUMPLE_DEFORMABLE_TRIANGLE_LANES_H
#undef RUMPLE_DEFORMABLE_TRIANGLE_LANES_H
#else
#define RUMPLE_DEFORMABLE_TRIANGLE_LANES_H
#endif

#include "core/lanes.h"
#include "deformable/surface_forces.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {

using Corners = std::array<WideRecord, 3>;

inline Corners gather_corners(const Record* records, const TriangleBlock& block, std::size_t lane) {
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

inline TriangleEdges<Wide> present_edges(const SheetView& surface, std::size_t block,
                                         std::size_t lane) {
    return shifted(
        load(surface.state.start_edges[block], lane),
        gather_corners(surface.particles.shift.data(), surface.sheets.triangles[block], lane));
}

}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
