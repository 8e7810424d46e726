#include "deformable/volume_forces.h"

#include "deformable/responses.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/volume_forces.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

struct Gathered {
    Triad<Wide> edges;
    std::array<Wide, 4> w;
};

Gathered gather_edges(const Record* records, const TetrahedronBlock& block, std::size_t lane) {
    const WideRecord a = gather(records, block.points[0], lane),
                     b = gather(records, block.points[1], lane),
                     c = gather(records, block.points[2], lane),
                     d = gather(records, block.points[3], lane);
    return {{b.xyz - a.xyz, c.xyz - a.xyz, d.xyz - a.xyz}, {a.w, b.w, c.w, d.w}};
}

HWY_FLATTEN void take_volume_edges(const SheetView& view, Range blocks) {
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const TetrahedronBlock& own = view.sheets.volumes.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            store(gather_edges(view.particles.anchor.data(), own, lane).edges +
                      gather_edges(view.particles.remainder.data(), own, lane).edges,
                  view.state.volume_edges[block], lane);
        }
    }
}

void add_blocks(const VolumeHessian<Wide>& hessian, const Triad<Wide>& slopes, EdgeBlocks& edges,
                std::size_t block, std::size_t lane) {
    const std::array<Wide3, 4> all = for_corners(slopes);
    const std::array corners{hessian.corner(all[0]), hessian.corner(all[1]), hessian.corner(all[2]),
                             hessian.corner(all[3])};
    const EdgeBlocks::Edges& places = edges.of_tetrahedra[block];
    Record* records = edges.records.data();
    for (std::size_t k = 0; k < tetrahedron_edges.size(); ++k) {
        Symmetric<Wide> symmetric;
        Wide3 skew;
        hessian.block(corners[tetrahedron_edges[k][0]], corners[tetrahedron_edges[k][1]], symmetric,
                      skew);
        scatter_add(symmetric.diagonal, records, places.record[k], lane);
        scatter_add(symmetric.off, records + 1, places.record[k], lane);
        scatter_add(skew * load(places.direction[k], lane), records + 2, places.record[k], lane);
    }
}

HWY_FLATTEN void add_tetrahedron_forces(const SheetView& view, float frequency, Record* forces,
                                        EdgeBlocks* hessian, Range blocks) {
    const Volumes& volumes = view.sheets.volumes;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const TetrahedronBlock& own = volumes.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const VolumeElement<Wide> element(
                load(own.material, lane), load(own.shape, lane), load(own.slopes, lane),
                load(view.state.volume_edges[block], lane) +
                    gather_edges(view.particles.shift.data(), own, lane).edges,
                volumes.any_stvk);
            Triad<Wide> total = element.gradient();
            const Wide rate = element.material.damping * frequency;
            if (volumes.damps) {
                store(element.state.strain, view.state.volume_strain[block], lane);
                total =
                    total + element.viscous(load(view.state.last_volume_strain[block], lane), rate);
            }
            const std::array<Wide3, 4> gradients = for_corners(total);
            for (std::size_t k = 0; k < 4; ++k)
                scatter_add(-gradients[k], forces, own.points[k], lane);
            if (hessian != nullptr)
                add_blocks({element.material, element.state, rate}, element.slopes, *hessian, block,
                           lane);
        }
    }
}

template <bool damps, bool any_stvk>
HWY_FLATTEN void project_blocks(const SheetView& view, float substep, Range blocks) {
    Record* shifts = view.particles.shift.data();

    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const TetrahedronBlock& own = view.sheets.volumes.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const auto [moved, w] = gather_edges(shifts, own, lane);
            const VolumeElement<Wide> element(
                load(own.material, lane), load(own.shape, lane), load(own.slopes, lane),
                load(view.state.volume_edges[block], lane) + moved, any_stvk);
            Symmetric<Wide> last;
            if constexpr (damps) {
                last = load(view.state.last_volume_strain[block], lane);
                store(element.state.strain, view.state.last_volume_strain[block], lane);
            }
            const std::array<Wide3, 4> pushes =
                element.projection(w, damps ? &last : nullptr, substep);
            scatter_add(pushes[0] * w[0], shifts, own.points[0], lane);
            scatter_add(pushes[1] * w[1], shifts, own.points[1], lane);
            scatter_add(pushes[2] * w[2], shifts, own.points[2], lane);
            scatter_add(pushes[3] * w[3], shifts, own.points[3], lane);
        }
    }
}

void project_tetrahedra(const SheetView& view, float substep, Range blocks) {
    const Volumes& volumes = view.sheets.volumes;
    if (volumes.any_stvk) return project_blocks<true, true>(view, substep, blocks);
    if (volumes.damps) return project_blocks<true, false>(view, substep, blocks);
    project_blocks<false, false>(view, substep, blocks);
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {

HWY_EXPORT(take_volume_edges);
HWY_EXPORT(add_tetrahedron_forces);
HWY_EXPORT(project_tetrahedra);

void begin_volume_pass(const SheetView& view) {
    const Volumes& volumes = view.sheets.volumes;
    view.workers.for_ranges(volumes.blocks.size(), blocks_in_task, [&](Range blocks) {
        HWY_DYNAMIC_DISPATCH(take_volume_edges)(view, blocks);
    });
    for (std::size_t k = 0; k < volumes.riders.size(); ++k) {
        view.state.rider_starts[k] = volumes.riders[k].offset(view.particles.anchor.data()) +
                                     volumes.riders[k].offset(view.particles.remainder.data());
    }
}

void add_volume_forces(const SheetView& view, float frequency, Record* forces,
                       EdgeBlocks* hessian) {
    const Volumes& volumes = view.sheets.volumes;
    volumes.for_tetrahedra(view.workers, [&](Range blocks) {
        HWY_DYNAMIC_DISPATCH(add_tetrahedron_forces)(view, frequency, forces, hessian, blocks);
    });
    SurfaceState& state = view.state;
    for (std::size_t k = 0; k < volumes.riders.size(); ++k) {
        const Rider& rider = volumes.riders[k];
        const Record offset = state.rider_offsets[k] =
            to_record((state.rider_starts[k] + rider.offset(view.particles.shift.data())).xyz());
        const Record pull =
            (offset + (offset - state.last_rider_offsets[k]) * (rider.damping * frequency)) *
            rider.stiffness;
        forces[rider.point] += pull * -1;
        for (std::size_t corner = 0; corner < 4; ++corner)
            forces[rider.corners[corner]] += pull * rider.weights[corner];
    }
}

void project_volumes(const SheetView& view, float substep) {
    const Volumes& volumes = view.sheets.volumes;
    volumes.for_tetrahedra(view.workers, [&](Range blocks) {
        HWY_DYNAMIC_DISPATCH(project_tetrahedra)(view, substep, blocks);
    });
    Record* shifts = view.particles.shift.data();
    for (std::size_t k = 0; k < volumes.riders.size(); ++k) {
        const Rider& rider = volumes.riders[k];
        float mobility = shifts[rider.point].w;
        for (std::size_t corner = 0; corner < 4; ++corner)
            mobility += square(rider.weights[corner]) * shifts[rider.corners[corner]].w;
        const float viscous = rider.stiffness * rider.damping * substep;
        const float stiff = rider.stiffness * square(substep) + viscous;
        const Record offset = to_record((view.state.rider_starts[k] + rider.offset(shifts)).xyz());
        Record& last = view.state.last_rider_offsets[k];
        const Record pull = (offset * stiff - last * viscous) * (1 / (1 + stiff * mobility));
        last = offset - pull * mobility;
        shifts[rider.point] += pull * -shifts[rider.point].w;
        for (std::size_t corner = 0; corner < 4; ++corner) {
            Record& shift = shifts[rider.corners[corner]];
            shift += pull * (rider.weights[corner] * shift.w);
        }
    }
}

}  // namespace rumple
#endif
