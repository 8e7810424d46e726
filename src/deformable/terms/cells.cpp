// The term of a lattice's cells, with their damping. Formulas: cell.h.
#include "deformable/terms/terms.h"
#include "deformable/terms/volume_terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/cells.cpp"
#include <hwy/foreach_target.h>

#include "deformable/element_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

/// Calls visit(cell, block, lane).
template <bool yields, class Visit>
void for_cells(const ModelView& view, Range blocks, const Visit& visit) {
    const Volumes& volumes = view.model.volumes;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const CellBlock& own = volumes.cells.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const PlasticPoint<Wide> flow =
                yields ? yielding_of(view, volumes.cell_points(block), lane) : PlasticPoint<Wide>{};
            visit(CellElement<Wide>{load(own.slopes, lane), load(own.hourglass, lane),
                                    yields ? &flow : nullptr},
                  block, lane);
        }
    }
}

template <bool yields>
Energy add_elements(const ElementSet& elements, const Evaluation& out, Range blocks) {
    const Volumes& volumes = elements.view.model.volumes;
    ElementState& history = elements.view.state;
    Wide stored = 0.0F, lost = 0.0F;
    const auto add = [&](const CellElement<Wide>& cell, std::size_t block,
                         std::size_t lane) HWY_ATTR {
        const CellBlock& own = volumes.cells.blocks[block];
        const CellLoad<Wide> now =
            cell.load(load(own.material, lane),
                      shifted(load(history.cell_edges[block], lane),
                              elements.view.particles.shift.data(), own, lane),
                      {load(history.last_cell_strain[block], lane),
                       load(history.last_hourglass[block], lane)},
                      elements.frequency, volumes.any_stvk);
        stored += now.center.stored;
        lost += now.center.lost;
        store(now.center.element.state.strain, history.cell_strain[block], lane);
        store(now.modes, history.hourglass[block], lane);
        cell.spread(now.center.gradient, now.damped, 1.0F,
                    [&](unsigned corner, const Wide3& gradient)
                        HWY_ATTR { scatter_add(-gradient, out.forces, own.points[corner], lane); });
        if (out.edges == nullptr) return;
        const VolumeHessian<Wide> hessian = now.center.hessian();
        store(hessian.tangent(), history.cell_tangents[block], lane);
        store(now.gain(), history.hourglass_gains[block], lane);
        cell.for_diagonals(hessian, now.gain(),
                           [&](unsigned corner, const Symmetric<Wide>& diagonal) HWY_ATTR {
                               scatter_diagonal(diagonal, *out.edges, own.points[corner], lane);
                           });
    };
    for_cells<yields>(elements.view, blocks, add);
    return {sum_of(stored), sum_of(lost)};
}

template <bool yields>
void multiply_elements(const ModelView& view, const Float4* direction, Float4* product,
                       Range blocks) {
    const auto add = [&](const CellElement<Wide>& cell, std::size_t block,
                         std::size_t lane) HWY_ATTR {
        const CellBlock& own = view.model.volumes.cells.blocks[block];
        const CellStrain<Wide> change = cell.strain(shifted({}, direction, own, lane));
        cell.spread(load(view.state.cell_tangents[block], lane)(change.deformation), change.modes,
                    load(view.state.hourglass_gains[block], lane),
                    [&](unsigned corner, const Wide3& pull)
                        HWY_ATTR { scatter_add(pull, product, own.points[corner], lane); });
    };
    for_cells<yields>(view, blocks, add);
}

HWY_FLATTEN Energy add_cell_forces(const ElementSet& elements, const Evaluation& out,
                                   Range blocks) {
    return elements.view.model.volumes.yields() ? add_elements<true>(elements, out, blocks)
                                                : add_elements<false>(elements, out, blocks);
}

HWY_FLATTEN void multiply_cells(const ElementSet& elements, const Float4* direction,
                                Float4* product, Range blocks) {
    if (elements.view.model.volumes.yields())
        return multiply_elements<true>(elements.view, direction, product, blocks);
    multiply_elements<false>(elements.view, direction, product, blocks);
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(add_cell_forces);
HWY_EXPORT(multiply_cells);

void evaluate(const ElementSet& elements, Evaluation& out) {
    out.add(elements.view.workers, elements.tasks.cells, [&](Range blocks) {
        return HWY_DYNAMIC_DISPATCH(add_cell_forces)(elements, out, blocks);
    });
}

void multiply(const ElementSet& elements, const Float4* direction, Float4* product) {
    run_tasks(elements.view.workers, elements.tasks.cells, [&](Range blocks) {
        HWY_DYNAMIC_DISPATCH(multiply_cells)(elements, direction, product, blocks);
    });
}

void accept(const ElementSet& elements) {
    ElementState& state = elements.view.state;
    run_tasks(elements.view.workers, elements.tasks.cells, [&](Range blocks) {
        copy_range(state.cell_strain, blocks, state.last_cell_strain);
        copy_range(state.hourglass, blocks, state.last_hourglass);
    });
}

}  // namespace

ElementTerm cells_term() {
    return {.evaluate = evaluate, .accept = accept, .multiply = multiply};
}

}  // namespace rumple
#endif
