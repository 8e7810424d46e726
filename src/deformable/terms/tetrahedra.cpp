// The term of soft bodies' tetrahedra, with their damping. Formulas: tetrahedron.h.
#include "deformable/terms/terms.h"
#include "deformable/terms/volume_terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/tetrahedra.cpp"
#include <hwy/foreach_target.h>

#include "deformable/element_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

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
            const PlasticPoint<Wide> flow =
                yields ? yielding_of(view, block, lane) : PlasticPoint<Wide>{};
            const PlasticPoint<Wide>* yielding = yields ? &flow : nullptr;
            const Symmetric<Wide> last = load(view.state.last_volume_strain[block], lane);
            const VolumeLoad<Wide> now(
                [&]() HWY_ATTR {
                    return tetrahedron_of(
                        load(own.material, lane), load(own.shape, lane), load(own.slopes, lane),
                        load(view.state.volume_edges[block], lane) +
                            gather_edges(view.particles.shift.data(), own, lane).edges,
                        yielding, volumes.any_stvk);
                },
                yielding, volumes.damps ? &last : nullptr, elements.frequency);
            if (volumes.damps)
                store(now.element.state.strain, view.state.volume_strain[block], lane);
            stored += now.stored;
            lost += now.lost;
            const std::array<Wide3, 4> gradients = for_corners(now.gradient);
            for (std::size_t k = 0; k < 4; ++k)
                scatter_add(-gradients[k], out.forces, own.points[k], lane);
            if (out.edges == nullptr) continue;
            const EdgeBlocks::Edges& places = out.edges->of_tetrahedra[block];
            for_edge_blocks(now, [&](std::size_t k, const HessianBlock<Wide>& entry) HWY_ATTR {
                scatter_block(entry, *out.edges, places.record[k], places.direction[k], lane);
            });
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
