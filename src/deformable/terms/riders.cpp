// The term of the springs that hold a soft body's surface to its tetrahedra. Its Hessian is
// constant (for_each_stencil).
#include "deformable/terms/terms.h"
#include "deformable/terms/volume_terms.h"

namespace rumple {
namespace {

Energy add_riders(const ElementSet& elements, Float4* forces, Range riders) {
    const ModelView& view = elements.view;
    ElementState& state = view.state;
    double stored = 0, lost = 0;
    for (std::size_t k = riders.begin; k < riders.end; ++k) {
        const Rider& rider = view.model.volumes.riders[k];
        const Float4 offset = state.rider_offsets[k] =
            to_float4((state.rider_starts[k] + rider.offset(view.particles.shift.data())).xyz());
        const RiderLoad<float> own =
            rider_load(offset.xyz(), state.last_rider_offsets[k].xyz(), rider.stiffness,
                       rider.damping * elements.frequency);
        stored += own.stored;
        lost += own.lost;
        const Float4 pull = to_float4(own.pull);
        forces[rider.point] += pull * -1;
        for (std::size_t corner = 0; corner < 4; ++corner)
            forces[rider.corners[corner]] += pull * rider.weights[corner];
    }
    return {static_cast<float>(stored), static_cast<float>(lost)};
}

void evaluate(const ElementSet& elements, Evaluation& out) {
    out.add(elements.view.workers, elements.tasks.riders,
            [&](Range riders) { return add_riders(elements, out.forces, riders); });
}

void accept(const ElementSet& elements) {
    ElementState& state = elements.view.state;
    for (const Task& task : elements.tasks.riders)
        copy_range(state.rider_offsets, task.range, state.last_rider_offsets);
}

}  // namespace

ElementTerm riders_term() {
    return {evaluate, accept};
}

}  // namespace rumple
