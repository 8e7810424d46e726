// The membrane's term: stretch, shear and wrinkles, with their damping. Formulas: membrane.h.
#include "deformable/terms/terms.h"
#include "deformable/terms/triangle_terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/membrane.cpp"
#include <hwy/foreach_target.h>

#include "deformable/element_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

HWY_FLATTEN Energy add_membrane(const ElementSet& elements, const Evaluation& out, Range blocks) {
    const Sheets& sheets = elements.view.model.sheets;
    ElementState& history = elements.view.state;
    const Wide frequency = elements.frequency;
    Wide stored = 0.0F, lost = 0.0F;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const std::size_t next = block + blocks_ahead;
        prefetch<offsetof(SurfaceMaterial<LaneFloats>, area)>(sheets.materials, next);
        prefetch(sheets.triangles, next);
        prefetch(history.start_edges, next);
        prefetch(history.last_strain, next);
        prefetch(history.strain, next);
        if (out.edges != nullptr) prefetch(out.edges->sides, next);
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const auto material = load(sheets.materials[block], lane);
            const auto shape = load(sheets.triangles[block].shape, lane);
            const MembraneLoad<Wide> own =
                membrane_load(material, shape, present_edges(elements.view, block, lane),
                              load(history.last_strain[block], lane), frequency, sheets.buckles);
            stored += own.stored;
            lost += own.lost;
            store(own.state.strain, history.strain[block], lane);
            scatter_forces({}, membrane_gradient(shape, own.state, own.stress), out.forces,
                           sheets.triangles[block], lane, own.tilting);
            if (out.edges == nullptr) continue;

            const Wide fold = sheets.bends ? load(history.folds[block], lane) : 0.0F;
            const auto sides = side_blocks(
                damped_hessian(material, own.state, own.stress, frequency, fold), shape);
            const EdgeBlocks::Sides& places = out.edges->sides[block];
            const auto add = [&](std::size_t side) HWY_ATTR {
                scatter_block(sides[side], *out.edges, places.record[side],
                              places.direction.fields[side], lane);
            };
            add(0);
            add(1);
            add(2);
        }
    }
    return {sum_of(stored), sum_of(lost)};
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(add_membrane);

void evaluate(const ElementSet& elements, Evaluation& out) {
    out.add(elements.view.workers, elements.tasks.triangles, [&](Range blocks) {
        return HWY_DYNAMIC_DISPATCH(add_membrane)(elements, out, blocks);
    });
}

void accept(const ElementSet& elements) {
    ElementState& state = elements.view.state;
    const Sheets& sheets = elements.view.model.sheets;
    if (!sheets.damps && !sheets.tautens) return;
    run_tasks(elements.view.workers, elements.tasks.triangle_blocks,
              [&](Range blocks) { copy_range(state.strain, blocks, state.last_strain); });
}

}  // namespace

ElementTerm membrane_term() {
    return {evaluate, accept};
}

}  // namespace rumple
#endif
