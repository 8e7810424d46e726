// The term of pressure: minus the pressure times the volume that the surface sweeps. An open
// surface has no volume of its own, so that is counted along a path that leads to the iterate.
//
// Its Hessian is not positive. But in an inflated shell it cancels the membrane's tension against
// turning, and without it the shell would seem too heavy to spin.
#include "deformable/terms/terms.h"
#include "deformable/terms/triangle_terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/pressure.cpp"
#include <hwy/foreach_target.h>

#include "deformable/element_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

/// Without `out.forces`, it finds only the energy.
HWY_FLATTEN Energy add_pressure(const ElementSet& elements, const Evaluation& out, Range blocks) {
    const Sheets& sheets = elements.view.model.sheets;
    Wide work = 0.0F;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const TriangleBlock& triangles = sheets.triangles[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const TriangleEdges<Wide> edges = present_edges(elements.view, block, lane);
            const Wide pressure = load(sheets.materials[block], lane).pressure;
            if (elements.path != nullptr) {
                const auto [a, b, c] = gather_corners(elements.path, triangles, lane);
                work += pressure_work(edges, pressure, {a.xyz, b.xyz, c.xyz});
            }
            if (out.forces == nullptr) continue;
            scatter_forces(pressure_force(edges, pressure), {}, out.forces, triangles, lane);
            if (out.edges == nullptr) continue;

            const EdgeBlocks::Sides& places = out.edges->sides[block];
            const std::array<Wide3, 3> skews = pressure_skews(edges, pressure);
            for (std::size_t side = 0; side < 3; ++side) {
                scatter_add(skews[side] * load(places.direction.fields[side], lane),
                            out.edges->records.data() + 2, places.record[side], lane);
            }
        }
    }
    return {0, -sum_of(work)};
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(add_pressure);

void evaluate(const ElementSet& elements, Evaluation& out) {
    if (!elements.view.model.sheets.pressed) return;
    out.add(elements.view.workers, elements.tasks.triangles, [&](Range blocks) {
        return HWY_DYNAMIC_DISPATCH(add_pressure)(elements, out, blocks);
    });
}

double work(const ElementSet& elements) {
    Evaluation out;
    evaluate(elements, out);
    return -out.objective;
}

}  // namespace

ElementTerm pressure_term() {
    return {.evaluate = evaluate, .work = work};
}

}  // namespace rumple
#endif
