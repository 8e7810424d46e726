#include "deformable/rod_forces.h"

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
    for_rod_lanes(view.model.rods, bundles, [&](const RodLanes& lanes) HWY_ATTR {
        for (std::size_t edge = lanes.bundle.edges.begin; edge < lanes.bundle.edges.end; ++edge) {
            const std::size_t next = lanes.bundle.next(edge);
            const auto middle = [&](const Float4* records) HWY_ATTR {
                return (lanes.in_row(records, edge) + lanes.in_row(records, next)) * 0.5F;
            };
            const Wide3 wind = is_steady ? broadcast(air.velocity)
                                         : air_velocity(air, middle(view.particles.anchor.data()));
            const Wide3 span = lanes.get(view.state.rods.start_edges[edge]) +
                               lanes.across(view.particles.shift.data(), edge);
            const RodEdge<Wide> own = lanes.get(lanes.rods.edges[edge]);
            const AirForce<Wide> metre = air_on_cylinder(
                normalized(span), own.diameter, middle(velocities) - wind, Wide(air.density));
            const Wide half = own.length * 0.5F;
            for (const std::size_t row : {edge, next})
                lanes.add_to_row(metre.force * half, metre.resistance * half, forces, row);
        }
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
