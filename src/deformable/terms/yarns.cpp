// The term of yarns that are taut. Formulas: deformable/yarns.h.
#include "deformable/terms/terms.h"
#include "deformable/terms/triangle_terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/yarns.cpp"
#include <hwy/foreach_target.h>

#include "deformable/element_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

HWY_FLATTEN Energy add_taut_yarns(const ElementSet& elements, const Evaluation& out, Range blocks) {
    const Sheets& sheets = elements.view.model.sheets;
    const ElementState& state = elements.view.state;
    Wide stored = 0.0F;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const TriangleBlock& triangles = sheets.triangles[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            // The membrane's strains show which are slack, without a gather.
            const YarnLimits<Wide> limits = load(sheets.materials[block], lane).limits;
            if (bits_of(yarns_resist(limits, load(state.strain[block], lane))) == 0) continue;

            TriangleSums<Wide> sums;
            add_yarns(load(triangles.shape, lane), present_edges(elements.view, block, lane),
                      limits, load(state.last_strain[block], lane), out.foresee,
                      out.edges != nullptr, sums);
            stored += sums.stored;
            scatter_forces({}, sums.gradient, out.forces, triangles, lane);
            for (std::size_t side = 0; out.edges != nullptr && side < 3; ++side) {
                const EdgeBlocks::Sides& places = out.edges->sides[block];
                scatter_block(sums.sides[side], *out.edges, places.record[side],
                              places.direction.fields[side], lane);
            }
        }
    }
    return {sum_of(stored)};
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(add_taut_yarns);

void evaluate(const ElementSet& elements, Evaluation& out) {
    if (!elements.view.model.sheets.tautens) return;
    out.add(elements.view.workers, elements.tasks.triangles, [&](Range blocks) {
        return HWY_DYNAMIC_DISPATCH(add_taut_yarns)(elements, out, blocks);
    });
}

}  // namespace

ElementTerm yarns_term() {
    return {evaluate};
}

}  // namespace rumple
#endif
