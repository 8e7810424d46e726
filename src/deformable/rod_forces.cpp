#include "deformable/rod_forces.h"

#include "deformable/terms/rod_terms.h"
#include "deformable/terms/terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/rod_forces.cpp"
#include <hwy/foreach_target.h>

#include "deformable/rod_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

/// A lane with no rod gets an edge too, so that its direction is a number.
HWY_FLATTEN void take_edges(const ModelView& view, Range bundles) {
    for_rod_lanes(view.model.rods, bundles, [&](const RodLanes& lanes) HWY_ATTR {
        for (std::size_t edge = lanes.bundle.edges.begin; edge < lanes.bundle.edges.end; ++edge) {
            lanes.put(select(lanes.get(lanes.rods.edges[edge]).length > 0.0F,
                             lanes.across(view.particles.anchor.data(), edge) +
                                 lanes.across(view.particles.remainder.data(), edge),
                             broadcast({0, 0, 1})),
                      view.state.rods.start_edges[edge]);
        }
    });
}

HWY_FLATTEN void add_air(const ModelView& view, const Air& air, const Float4* velocities,
                         Float4* forces, Range bundles) {
    const bool is_steady = air.eddies[0].velocity == Vec3f{};
    const auto wind = [&](const Wide3& place) HWY_ATTR {
        return is_steady ? broadcast(air.velocity) : air_velocity(air, place);
    };
    for_rod_lanes(view.model.rods, bundles, [&](const RodLanes& lanes) HWY_ATTR {
        RodTerm(lanes, view.state.rods)
            .add_air(air.density, wind, view.particles.anchor.data(), view.particles.shift.data(),
                     velocities, forces);
    });
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(take_edges);
HWY_EXPORT(add_air);

}  // namespace

void take_rod_edges(const ModelView& view, const std::vector<Task>& bundles) {
    run_tasks(view.workers, bundles,
              [&](Range some) { HWY_DYNAMIC_DISPATCH(take_edges)(view, some); });
}

void add_air_on_rods(const ModelView& view, const std::vector<Task>& bundles, const Air& air,
                     const Float4* velocities, Float4* forces) {
    run_tasks(view.workers, bundles, [&](Range some) {
        HWY_DYNAMIC_DISPATCH(add_air)(view, air, velocities, forces, some);
    });
}

double elastic_energy(const ModelView& view, const std::vector<Task>& bundles) {
    take_rod_edges(view, bundles);
    std::vector<Float4> forces(view.model.point_count);
    Evaluation out{forces.data()};
    rods_term().evaluate({view, {.rods = bundles}}, out);
    return out.objective;
}

}  // namespace rumple
#endif
