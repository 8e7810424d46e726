// The term of rods on the CPU. Formulas: rod_terms.h.
#include "deformable/terms/rod_terms.h"
#include "deformable/terms/terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/rods.cpp"
#include <hwy/foreach_target.h>

#include "deformable/rod_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

HWY_FLATTEN Energy add_rod_forces(const ElementSet& elements, const Evaluation& out,
                                  Range bundles) {
    RodState& state = elements.view.state.rods;
    const RodStep<Wide> step{elements.frequency, elements.fraction, elements.path != nullptr,
                             elements.follows_solve, out.edges != nullptr};
    Energy energy;
    float& work = state.clamp_work[bundles.begin] = 0;
    for_rod_lanes(elements.view.model.rods, bundles, [&](const RodLanes& lanes) HWY_ATTR {
        const RodEnergy<Wide> own =
            RodTerm(lanes, state).evaluate(step, elements.view.particles.shift.data(), out.forces);
        energy.stored += sum_of(own.stored);
        energy.other += sum_of(own.lost);
        work += sum_of(own.work);
    });
    return energy;
}

HWY_FLATTEN void multiply_rods(const ElementSet& elements, const Float4* direction, Float4* product,
                               Range bundles) {
    for_rod_lanes(elements.view.model.rods, bundles, [&](const RodLanes& lanes) HWY_ATTR {
        RodTerm(lanes, elements.view.state.rods).multiply(direction, product);
    });
}

HWY_FLATTEN void accept_rods(const ModelView& view, Range bundles) {
    for_rod_lanes(view.model.rods, bundles, [&](const RodLanes& lanes) HWY_ATTR {
        RodTerm(lanes, view.state.rods).accept();
    });
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(add_rod_forces);
HWY_EXPORT(multiply_rods);
HWY_EXPORT(accept_rods);

void evaluate(const ElementSet& elements, Evaluation& out) {
    out.add(elements.view.workers, elements.tasks.rods, [&](Range bundles) {
        return HWY_DYNAMIC_DISPATCH(add_rod_forces)(elements, out, bundles);
    });
}

void multiply(const ElementSet& elements, const Float4* direction, Float4* product) {
    run_tasks(elements.view.workers, elements.tasks.rods, [&](Range bundles) {
        HWY_DYNAMIC_DISPATCH(multiply_rods)(elements, direction, product, bundles);
    });
}

void accept(const ElementSet& elements) {
    run_tasks(elements.view.workers, elements.tasks.rods,
              [&](Range bundles) { HWY_DYNAMIC_DISPATCH(accept_rods)(elements.view, bundles); });
}

double work(const ElementSet& elements) {
    double sum = 0;
    for (const Task& task : elements.tasks.rods)
        sum += elements.view.state.rods.clamp_work[task.range.begin];
    return sum;
}

}  // namespace

ElementTerm rods_term() {
    return {.evaluate = evaluate, .accept = accept, .work = work, .multiply = multiply};
}

}  // namespace rumple
#endif
