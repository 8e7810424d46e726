// The term of bending, with its damping. Formulas: bending.h. Its Hessian is that of flat hinges,
// which is constant (for_each_stencil), and a tension where the sheet is folded (fold_tension).
#include "deformable/terms/terms.h"
#include "deformable/terms/triangle_terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/bending.cpp"
#include <hwy/foreach_target.h>

#include "deformable/element_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void find_normals(const ModelView& view, Range blocks) {
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const TriangleEdges<Wide> edges = present_edges(view, block, lane);
            store(normalized(cross(edges.first, edges.second)), 0.0F,
                  &view.state.normals[block * block_size + lane]);
        }
    }
}

/// With no frequency, it responds as the state says.
BendingResponse<Wide> response_of(const ElementSet& elements, std::size_t block, std::size_t lane) {
    if (elements.frequency == 0) return load(elements.view.state.response[block], lane);
    return {1.0F,
            load(elements.view.model.sheets.materials[block], lane).damping * elements.frequency};
}

HWY_FLATTEN Energy find_moments(const ElementSet& elements, Range blocks) {
    ElementState& state = elements.view.state;
    const Sheets& sheets = elements.view.model.sheets;
    Wide stored = 0.0F, lost = 0.0F;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const HingeBlock& hinges = sheets.hinges[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            Wide3 rest = load(hinges.rest_angle, lane);
            if (sheets.creases()) rest += load(state.creases[block], lane);
            const auto across = [&](std::size_t side) HWY_ATTR {
                return gather(state.normals.data(), hinges.slot[side], lane).xyz *
                       load(hinges.facing.fields[side], lane);
            };
            const Wide3 angles = hinge_angles(present_edges(elements.view, block, lane),
                                              load(&state.normals[block * block_size + lane]).xyz,
                                              {across(0), across(1), across(2)}, rest);
            const auto [scale, rate] = response_of(elements, block, lane);
            const Wide limit = sheets.creases() ? load(sheets.crease_energies[block], lane) : 0.0F;
            const BendingLoad<Wide> own = bending_load(load(hinges.stiffness, lane), angles,
                                                       load(state.last_angle[block], lane), rate,
                                                       sheets.creases() ? &limit : nullptr);
            stored += own.stored;
            lost += own.lost;
            store(angles, state.angle[block], lane);
            store(own.moments * scale, state.moments[block], lane);
            store(fold_tension(angles + rest, load(hinges.separate, lane)), state.folds[block],
                  lane);
        }
    }
    return {sum_of(stored), sum_of(lost)};
}

HWY_FLATTEN void add_bending(const ModelView& view, Float4* forces, Range blocks) {
    const Sheets& sheets = view.model.sheets;
    const float* all = view.state.moments.front().fields.front().data();
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const HingeBlock& hinges = sheets.hinges[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const Wide3 others{gather(all, hinges.side[0], lane), gather(all, hinges.side[1], lane),
                               gather(all, hinges.side[2], lane)};
            const Wide3 moments = load(view.state.moments[block], lane) +
                                  row_product(load(hinges.facing, lane), others);
            scatter_forces({},
                           bending_gradient(present_edges(view, block, lane),
                                            load(sheets.materials[block], lane).area, moments),
                           forces, sheets.triangles[block], lane);
        }
    }
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(find_normals);
HWY_EXPORT(find_moments);
HWY_EXPORT(add_bending);

void evaluate(const ElementSet& elements, Evaluation& out) {
    const ModelView& view = elements.view;
    if (!view.model.sheets.bends) return;
    run_tasks(view.workers, elements.tasks.triangle_blocks,
              [&](Range blocks) { HWY_DYNAMIC_DISPATCH(find_normals)(view, blocks); });
    out.add(view.workers, elements.tasks.triangle_blocks,
            [&](Range blocks) { return HWY_DYNAMIC_DISPATCH(find_moments)(elements, blocks); });
    run_tasks(view.workers, elements.tasks.triangles,
              [&](Range blocks) { HWY_DYNAMIC_DISPATCH(add_bending)(view, out.forces, blocks); });
}

void accept(const ElementSet& elements) {
    ElementState& state = elements.view.state;
    if (!elements.view.model.sheets.bends) return;
    run_tasks(elements.view.workers, elements.tasks.triangle_blocks,
              [&](Range blocks) { copy_range(state.angle, blocks, state.last_angle); });
}

}  // namespace

ElementTerm bending_term() {
    return {evaluate, accept};
}

}  // namespace rumple
#endif
