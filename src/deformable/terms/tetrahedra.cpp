// The term of soft bodies' tetrahedra, with their damping. Formulas: tetrahedron.h.
#include "deformable/responses.h"
#include "deformable/terms/terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/tetrahedra.cpp"
#include <hwy/foreach_target.h>

#include "deformable/element_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

void add_blocks(const VolumeHessian<Wide>& hessian, const Triad<Wide>& slopes, EdgeBlocks& edges,
                std::size_t block, std::size_t lane) {
    const std::array<Wide3, 4> all = for_corners(slopes);
    const std::array corners{hessian.corner(all[0]), hessian.corner(all[1]), hessian.corner(all[2]),
                             hessian.corner(all[3])};
    const auto& places = edges.of_tetrahedra[block];
    for (std::size_t k = 0; k < tetrahedron_edges.size(); ++k) {
        const auto [from, to] = tetrahedron_edges[k];
        HessianBlock<Wide> entry;
        hessian.block(corners[from], corners[to], entry.symmetric, entry.skew);
        scatter_block(entry, edges, places.record[k], places.direction[k], lane);
    }
}

template <bool yields>
Energy add_elements(const ElementSet& elements, const Evaluation& out, Range blocks) {
    const ModelView& view = elements.view;
    const Volumes& volumes = view.model.volumes;
    Wide stored = 0.0F, lost = 0.0F;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const TetrahedronBlock& own = volumes.blocks[block];
        const std::size_t next = block + blocks_ahead;
        prefetch(volumes.blocks, next);
        prefetch(view.state.volume_edges, next);
        if (out.edges != nullptr) prefetch(out.edges->of_tetrahedra, next);
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            VolumeMaterial<Wide> material = load(own.material, lane);
            VolumeShape<Wide> shape = load(own.shape, lane);
            Triad<Wide> slopes = load(own.slopes, lane);
            Wide limit = 0.0F;
            if (yields) {
                const PlasticState<Wide> kept = load(view.state.plastic[block], lane);
                slopes = transposed(kept.recovery) * slopes;
                shape = shape_of(slopes);
                limit = load(volumes.yield_energies[block], lane) * kept.hardening;
                material.damping = material.damping * kept.damps;
            }
            VolumeElement<Wide> element(
                material, shape, slopes,
                load(view.state.volume_edges[block], lane) +
                    gather_edges(view.particles.shift.data(), own, lane).edges,
                volumes.any_stvk);
            Triad<Wide> total{};
            const Wide rate = element.material.damping * elements.frequency;
            if (volumes.damps) {
                const Symmetric<Wide> last = load(view.state.last_volume_strain[block], lane);
                store(element.state.strain, view.state.volume_strain[block], lane);
                total = element.viscous(last, rate);
                lost += hooke_energy(element.material, element.state.strain - last) * rate;
            }
            if (yields) stored += element.yield(limit).excess;
            stored += volume_energy(element.material, element.state);
            total = element.gradient() + total;
            const std::array<Wide3, 4> gradients = for_corners(total);
            for (std::size_t k = 0; k < 4; ++k)
                scatter_add(-gradients[k], out.forces, own.points[k], lane);
            if (out.edges != nullptr)
                add_blocks({element.material, element.state, rate}, element.slopes, *out.edges,
                           block, lane);
        }
    }
    return {sum_of(stored), sum_of(lost)};
}

HWY_FLATTEN Energy add_tetrahedra(const ElementSet& elements, const Evaluation& out, Range blocks) {
    const Volumes& volumes = elements.view.model.volumes;
    return volumes.yields() && blocks.begin < volumes.first_covered / block_size
               ? add_elements<true>(elements, out, blocks)
               : add_elements<false>(elements, out, blocks);
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(add_tetrahedra);

void evaluate(const ElementSet& elements, Evaluation& out) {
    out.add(elements.view.workers, elements.tasks.tetrahedra, [&](Range blocks) {
        return HWY_DYNAMIC_DISPATCH(add_tetrahedra)(elements, out, blocks);
    });
}

void accept(const ElementSet& elements) {
    ElementState& state = elements.view.state;
    if (!elements.view.model.volumes.damps) return;
    run_tasks(elements.view.workers, elements.tasks.tetrahedra, [&](Range blocks) {
        copy_range(state.volume_strain, blocks, state.last_volume_strain);
    });
}

}  // namespace

ElementTerm tetrahedra_term() {
    return {evaluate, accept};
}

}  // namespace rumple
#endif
