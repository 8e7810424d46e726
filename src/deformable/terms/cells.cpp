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

/// What a cell's energy depends on; or a change of that.
struct CellStrain {
    Triad<Wide> deformation;
    Hourglass<Wide> modes;
};

/// What the kernels read of some lanes of a block.
template <bool yields>
class CellLanes {
public:
    CellLanes(const ModelView& view, std::size_t block, std::size_t lane)
        : block_(view.model.volumes.cells.blocks[block]),
          lane_(lane),
          slopes_(load(block_.slopes, lane)) {
        if (yields) kept_ = load(view.state.plastic[view.model.volumes.cell_points(block)], lane);
    }

    /// The elastic part.
    [[nodiscard]] CellStrain strain(const CellEdges<Wide>& edges) const {
        const CellStrain whole{deformation_of(slopes_, edges), hourglass_of(edges)};
        if (!yields) return whole;
        return {whole.deformation * kept_.recovery,
                elastic_modes(whole.modes, whole.deformation, kept_.bent)};
    }

    /// Adds to each corner what a stress (J) and the pulls on the modes (N) come to there.
    void scatter(Triad<Wide> stress, const Hourglass<Wide>& pull, Float4* sums) const {
        if (yields) {
            const auto& [xy, yz, zx, xyz] = kept_.bent;
            stress = stress * transposed(kept_.recovery) + dyad(pull.xy, -xy) + dyad(pull.yz, -yz) +
                     dyad(pull.zx, -zx) + dyad(pull.xyz, -xyz);
        }
        const CornerSlopes all = with_first_corner(slopes_);
        HWY_UNROLL(8)
        for (unsigned corner = 0; corner < 8; ++corner) {
            scatter_add(
                stress * all[corner] + signed_sum(pull.xy, pull.yz, pull.zx, pull.xyz, corner),
                sums, block_.points[corner], lane_);
        }
    }

    /// `bending` (N/m) is the modes' part of each.
    void scatter_diagonals(const VolumeHessian<Wide>& hessian, Wide bending,
                           EdgeBlocks& edges) const {
        const CornerSlopes all = with_first_corner(slopes_);
        for (unsigned corner = 0; corner < 8; ++corner) {
            const Wide3 slope = yields ? transposed(kept_.recovery) * all[corner] : all[corner];
            scatter_diagonal(hessian.diagonal(slope) + scaled_identity(bending), edges,
                             block_.points[corner], lane_);
        }
    }

    [[nodiscard]] const PlasticState<Wide>& kept() const { return kept_; }

private:
    const CellBlock& block_;
    std::size_t lane_;
    CellEdges<Wide> slopes_;
    PlasticState<Wide> kept_;
};

template <bool yields>
Energy add_elements(const ElementSet& elements, const Evaluation& out, Range blocks) {
    const Volumes& volumes = elements.view.model.volumes;
    ElementState& history = elements.view.state;
    Wide stored = 0.0F, lost = 0.0F;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const CellBlock& own = volumes.cells.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const CellLanes<yields> cell(elements.view, block, lane);
            const auto [deformation, h] =
                cell.strain(shifted(load(history.cell_edges[block], lane),
                                    elements.view.particles.shift.data(), own, lane));
            VolumeElement<Wide> element =
                material_point(load(own.material, lane), deformation, volumes.any_stvk);
            const Wide rate = element.material.damping * elements.frequency * cell.kept().damps;
            const Symmetric<Wide> last_strain = load(history.last_cell_strain[block], lane);
            const Triad<Wide> viscous = element.viscous(last_strain, rate);
            const HourglassStiffness<Wide> k = load(own.hourglass, lane);
            const Hourglass<Wide> last = load(history.last_hourglass[block], lane);
            const Hourglass<Wide> change{h.xy - last.xy, h.yz - last.yz, h.zx - last.zx,
                                         h.xyz - last.xyz};
            lost += (hooke_energy(element.material, element.state.strain - last_strain) +
                     hourglass_energy(k, change)) *
                    rate;
            store(element.state.strain, history.cell_strain[block], lane);
            store(h, history.hourglass[block], lane);

            const Wide bending = hourglass_energy(k, h);
            const auto [s, excess] =
                yields
                    ? element.yield(load(volumes.yield_energies[volumes.cell_points(block)], lane) *
                                        cell.kept().hardening,
                                    bending)
                    : RadialReturn<Wide>{1.0F, 0.0F};
            stored += volume_energy(element.material, element.state) + bending * s + excess;
            const Hourglass<Wide> damped{h.xy * s + change.xy * rate, h.yz * s + change.yz * rate,
                                         h.zx * s + change.zx * rate,
                                         h.xyz * s + change.xyz * rate};
            cell.scatter(scaled(element.gradient() + viscous, Wide(-1.0F)), pulls(damped, k, -1.0F),
                         out.forces);
            if (out.edges == nullptr) continue;
            const VolumeHessian<Wide> hessian(element.material, element.state, rate);
            store(hessian.tangent(), history.cell_tangents[block], lane);
            store(s + rate, history.hourglass_gains[block], lane);
            cell.scatter_diagonals(hessian, (k.xy + k.yz + k.zx + k.xyz) * (s + rate), *out.edges);
        }
    }
    return {sum_of(stored), sum_of(lost)};
}

template <bool yields>
void multiply_elements(const ModelView& view, const Float4* direction, Float4* product,
                       Range blocks) {
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const CellBlock& own = view.model.volumes.cells.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const CellLanes<yields> cell(view, block, lane);
            const CellStrain change = cell.strain(shifted({}, direction, own, lane));
            const VolumeTangent<Wide> tangent = load(view.state.cell_tangents[block], lane);
            cell.scatter(tangent(change.deformation),
                         pulls(change.modes, load(own.hourglass, lane),
                               load(view.state.hourglass_gains[block], lane)),
                         product);
        }
    }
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
