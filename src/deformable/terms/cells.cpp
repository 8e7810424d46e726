// The term of a lattice's cells, with their damping. Formulas: cell.h.
#include "deformable/responses.h"
#include "deformable/terms/terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/cells.cpp"
#include <hwy/foreach_target.h>

#include "deformable/element_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

using CornerSlopes = std::array<Wide3, 8>;

CornerSlopes with_first_corner(const CellEdges<Wide>& s) {
    return {-(s.a + s.b + s.c + s.d + s.e + s.f + s.g), s.a, s.b, s.c, s.d, s.e, s.f, s.g};
}

/// The sum of one value for each hourglass mode, each times its sign at a corner.
template <class Value>
Value signed_sum(const Value& xy, const Value& yz, const Value& zx, const Value& xyz,
                 unsigned corner) {
    return xy * hourglass_sign(3, corner) + yz * hourglass_sign(6, corner) +
           zx * hourglass_sign(5, corner) + xyz * hourglass_sign(7, corner);
}

/// N.
Hourglass<Wide> pulls(const Hourglass<Wide>& h, const HourglassStiffness<Wide>& k, Wide gain) {
    return {h.xy * (k.xy * gain), h.yz * (k.yz * gain), h.zx * (k.zx * gain),
            h.xyz * (k.xyz * gain)};
}

/// Adds to each corner what a stress (J) and the pulls on the hourglass modes (N) come to there.
void scatter_stress(const Triad<Wide>& stress, const Hourglass<Wide>& pull,
                    const CornerSlopes& slopes, const CellBlock& block, Float4* sums,
                    std::size_t lane) {
    HWY_UNROLL(8)
    for (unsigned corner = 0; corner < 8; ++corner) {
        scatter_add(
            stress * slopes[corner] + signed_sum(pull.xy, pull.yz, pull.zx, pull.xyz, corner), sums,
            block.points[corner], lane);
    }
}

HWY_FLATTEN Energy add_cell_forces(const ElementSet& elements, const Evaluation& out,
                                   Range blocks) {
    const Volumes& volumes = elements.view.model.volumes;
    ElementState& history = elements.view.state;
    Wide stored = 0.0F, lost = 0.0F;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const CellBlock& own = volumes.cells.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const CellEdges<Wide> slopes = load(own.slopes, lane);
            const CellEdges<Wide> edges = shifted(load(history.cell_edges[block], lane),
                                                  elements.view.particles.shift.data(), own, lane);
            const VolumeElement<Wide> element = material_point(
                load(own.material, lane), deformation_of(slopes, edges), volumes.any_stvk);
            const Wide rate = element.material.damping * elements.frequency;
            const Symmetric<Wide> last_strain = load(history.last_cell_strain[block], lane);
            const Triad<Wide> stress = element.gradient() + element.viscous(last_strain, rate);

            const HourglassStiffness<Wide> k = load(own.hourglass, lane);
            const Hourglass<Wide> h = hourglass_of(edges),
                                  last = load(history.last_hourglass[block], lane);
            const Hourglass<Wide> change{h.xy - last.xy, h.yz - last.yz, h.zx - last.zx,
                                         h.xyz - last.xyz};
            const Hourglass<Wide> damped{h.xy + change.xy * rate, h.yz + change.yz * rate,
                                         h.zx + change.zx * rate, h.xyz + change.xyz * rate};
            stored += volume_energy(element.material, element.state) + hourglass_energy(k, h);
            lost += (hooke_energy(element.material, element.state.strain - last_strain) +
                     hourglass_energy(k, change)) *
                    rate;
            store(element.state.strain, history.cell_strain[block], lane);
            store(h, history.hourglass[block], lane);

            const CornerSlopes all = with_first_corner(slopes);
            scatter_stress(scaled(stress, Wide(-1.0F)), pulls(damped, k, -1.0F), all, own,
                           out.forces, lane);
            if (out.edges == nullptr) continue;
            const VolumeHessian<Wide> hessian(element.material, element.state, rate);
            store(hessian.tangent(), history.cell_tangents[block], lane);
            const Symmetric<Wide> bending =
                scaled_identity((k.xy + k.yz + k.zx + k.xyz) * (rate + 1.0F));
            for (unsigned corner = 0; corner < 8; ++corner)
                scatter_diagonal(hessian.diagonal(all[corner]) + bending, *out.edges,
                                 own.points[corner], lane);
        }
    }
    return {sum_of(stored), sum_of(lost)};
}

HWY_FLATTEN void multiply_cells(const ElementSet& elements, const Float4* direction,
                                Float4* product, Range blocks) {
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const CellBlock& own = elements.view.model.volumes.cells.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const CellEdges<Wide> slopes = load(own.slopes, lane);
            const CellEdges<Wide> edges = shifted({}, direction, own, lane);
            const VolumeTangent<Wide> tangent =
                load(elements.view.state.cell_tangents[block], lane);
            const Wide gain = load(own.material, lane).damping * elements.frequency + 1.0F;
            scatter_stress(tangent(deformation_of(slopes, edges)),
                           pulls(hourglass_of(edges), load(own.hourglass, lane), gain),
                           with_first_corner(slopes), own, product, lane);
        }
    }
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
