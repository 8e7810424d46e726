// The term of rods, with their damping. Formulas: rod_strain.h.
//
// The points say where an edge lies, but not how it is rolled about itself. A thin rod has next to
// no inertia against that, so the rolls are those of least energy (Bergou and others, 2008). They
// are found here at each iterate, and the Hessian is what is left once they have been eliminated.
#include "deformable/terms/terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/rods.cpp"
#include <hwy/foreach_target.h>

#include "deformable/rod_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

/// The rolls are found once a further step would gain under this part of the joints' energy...
constexpr float roll_tolerance = 1e-6F;
/// ...or of that of this angle (radians) in each, which is well above rounding.
constexpr float least_angle = 1e-3F;
constexpr int most_roll_steps = 12;
/// Radians. The energy repeats with a roll, so its linear model holds no further.
constexpr float longest_roll = 1;

struct WideEnergy {
    Wide stored = 0.0F, lost = 0.0F;
};

/// Finds the edges' poses, and carries their frames on from the last step.
WideEnergy stretch_edges(const ElementSet& elements, const RodLanes& lanes) {
    RodState& state = elements.view.state.rods;
    WideEnergy twice;
    for (std::size_t edge = lanes.bundle.edges.begin; edge < lanes.bundle.edges.end; ++edge) {
        const RodEdge<Wide> own = lanes.get(lanes.rods.edges[edge]);
        const Wide3 span = lanes.get(state.start_edges[edge]) +
                           lanes.across(elements.view.particles.shift.data(), edge);
        const Wide size = sqrt(length_squared(span) + 1e-24F),
                   last = lanes.get(state.last.lengths[edge]);
        const Wide rate = own.damping * elements.frequency;
        const auto tension_at = [&](Wide reach) HWY_ATTR {
            return own.stiffness * (reach - own.length + rate * (reach - last));
        };
        twice.stored += own.stiffness * square(size - own.length);
        twice.lost += own.stiffness * rate * square(size - last);
        const Wide3 direction = span * (1.0F / size);
        lanes.put(EdgePose<Wide>{direction, size, tension_at(size)}, state.poses[edge]);
        lanes.put(transported(lanes.get(state.last.frames[edge]), direction), state.frames[edge]);
        if (!elements.follows_solve) continue;
        const Wide expected = tension_at(dot(lanes.get(state.tangents[edge]).direction, span));
        lanes.put(select(expected > 0.0F && expected < 1e30F, expected, 0.0F),
                  state.last.tensions[edge]);
    }
    return twice;
}

void place_clamps(const ElementSet& elements, const RodLanes& lanes) {
    RodState& state = elements.view.state.rods;
    for (std::size_t clamp = lanes.bundle.clamps.begin; clamp < lanes.bundle.clamps.end; ++clamp) {
        const Versor<Wide> start = lanes.get(state.clamp_starts[clamp]);
        const Wide left = 1 - elements.fraction;
        lanes.put(elements.path == nullptr
                      ? lanes.get(state.last.frames[clamp])
                      : blend({start.v * left, start.w * left}, lanes.get(state.clamp_ends[clamp]),
                              Wide(elements.fraction)),
                  state.frames[clamp]);
    }
}

/// Sums the joints' moments on each frame, and sets up a Newton step for the rolls. `unit` becomes
/// twice the energy of one radian in each.
WideEnergy bend_joints(const ElementSet& elements, const RodLanes& lanes, bool linearises,
                       Wide& unit) {
    RodState& state = elements.view.state.rods;
    lanes.clear<Wide3>(state.moments);
    lanes.clear<RollPivot<Wide>>(state.roll_pivots);
    WideEnergy twice;
    unit = 0.0F;
    for (std::size_t k = lanes.bundle.joints.begin; k < lanes.bundle.joints.end; ++k) {
        const RodJoint& joint = lanes.rods.joints[k];
        const JointMaterial<Wide> own = lanes.get(joint.material);
        const Wide3 last = lanes.get(state.last.angles[k]);
        const auto [angles, slopes] = joint_strain(lanes.get(state.frames[joint.before]),
                                                   lanes.get(state.frames[joint.after]), last);
        lanes.put(angles, state.angles[k]);
        const Wide rate = own.damping * elements.frequency;
        const Wide3 stiffness{own.bend, own.bend, own.twist};
        const Wide3 strain = angles - own.rest, change = angles - last;
        twice.stored += dot(stiffness, row_product(strain, strain));
        twice.lost += dot(stiffness, row_product(change, change)) * rate;
        unit += own.bend;
        const Wide3 pull = strain + change * rate;
        const Wide3 moment = slopes * row_product(stiffness, pull);
        lanes.add(moment, state.moments[joint.before]);
        lanes.add(-moment, state.moments[joint.after]);

        // Rolling both edges alike turns the bend W against the one W* that it is pulled to. The
        // curvature of that energy is B W . W*, and no more than B |W| |W*|.
        const Wide gain = 1.0F + rate;
        const Wide3 aim = angles * gain - pull;
        const Wide alike =
            own.bend * 0.25F *
            sqrt((square(angles.x) + square(angles.y)) * (square(aim.x) + square(aim.y)));
        const Wide3 parting = transposed(slopes) * (lanes.get(state.poses[joint.before]).direction +
                                                    lanes.get(state.poses[joint.after]).direction);
        const bool is_plain = lanes.rods.is_edge(joint.before) && lanes.rods.is_edge(joint.after);
        const Wide apart =
            dot(stiffness, row_product(parting, parting)) * gain * (is_plain ? 0.25F : 1.0F);
        lanes.add_to_rolls(joint, apart + alike, apart + alike, alike - apart, state.roll_pivots);
        if (!linearises) continue;
        const Wide bend = sqrt(own.bend * gain);
        lanes.put(Triad<Wide>{slopes.x * bend, slopes.y * bend, slopes.z * sqrt(own.twist * gain)},
                  state.slopes[k]);
    }
    return twice;
}

/// It always takes one step. Twist that crept in unanswered would stiffen a rod against small
/// motions.
WideEnergy relax_rolls(const ElementSet& elements, const RodLanes& lanes, bool linearises) {
    RodState& state = elements.view.state.rods;
    const Range edges = lanes.bundle.edges;
    for (int step = 0;; ++step) {
        Wide unit;
        const WideEnergy twice = bend_joints(elements, lanes, linearises, unit);
        if (step == most_roll_steps) return twice;
        for (std::size_t edge = edges.begin; edge < edges.end; ++edge)
            lanes.put(dot(lanes.get(state.moments[edge]), lanes.get(state.poses[edge]).direction),
                      state.rolls[edge]);
        lanes.factor_rolls(state.roll_pivots);
        const Wide gain = lanes.solve_rolls(state.roll_pivots, state.rolls);
        const Wide scale = twice.stored + twice.lost + unit * square(least_angle);
        if (step > 0 && bits_of(gain > scale * roll_tolerance) == 0) return twice;
        Wide longest = longest_roll;
        for (std::size_t edge = edges.begin; edge < edges.end; ++edge)
            longest = max(longest, abs(lanes.get(state.rolls[edge])));
        const Wide part = longest_roll / longest;
        for (std::size_t edge = edges.begin; edge < edges.end; ++edge)
            lanes.put(rolled(lanes.get(state.frames[edge]), lanes.get(state.rolls[edge]) * part),
                      state.frames[edge]);
    }
}

/// The stiffness across an edge is its tension over its length, where that is positive.
void linearise(RodState& state, const RodLanes& lanes, float frequency) {
    const Bundle& bundle = lanes.bundle;
    for (std::size_t row = bundle.rows.begin; row < bundle.rows.end; ++row)
        lanes.put(scaled_identity(lanes.get(lanes.rods.edges[row]).bending), state.diagonals[row]);
    for (std::size_t edge = bundle.edges.begin; edge < bundle.edges.end; ++edge) {
        const RodEdge<Wide> own = lanes.get(lanes.rods.edges[edge]);
        const EdgePose<Wide> pose = lanes.get(state.poses[edge]);
        const Wide inverse = 1.0F / pose.length;
        const Wide along = own.stiffness * (1.0F + own.damping * frequency);
        const Wide across = min(lanes.get(state.last.tensions[edge]) * inverse, along);
        lanes.put(EdgeTangent<Wide>{pose.direction, inverse, along, across}, state.tangents[edge]);
        const Symmetric<Wide> block =
            outer(pose.direction) * (along - across) + scaled_identity(across);
        lanes.add(block, state.diagonals[edge]);
        lanes.add(block, state.diagonals[bundle.next(edge)]);
    }
    lanes.clear<RollPivot<Wide>>(state.pivots);
    for (std::size_t k = bundle.joints.begin; k < bundle.joints.end; ++k) {
        const RodJoint& joint = lanes.rods.joints[k];
        const Triad<Wide> rows = transposed(lanes.get(state.slopes[k]));
        const Wide3 before = rows * lanes.get(state.tangents[joint.before]).direction;
        const Wide3 after = rows * lanes.get(state.tangents[joint.after]).direction;
        lanes.add_to_rolls(joint, dot(before, before), dot(after, after), -dot(before, after),
                           state.pivots);
    }
    lanes.factor_rolls(state.pivots);
}

/// J: what the clamps give the rods as they turn in the step. They take nothing.
float work_of_clamps(const RodState& state, const RodLanes& lanes) {
    Wide sum = 0.0F;
    for (std::size_t clamp = lanes.bundle.clamps.begin; clamp < lanes.bundle.clamps.end; ++clamp) {
        const Versor<Wide> turn =
            lanes.get(state.frames[clamp]) * conjugate(lanes.get(state.last.frames[clamp]));
        sum += max(dot(lanes.get(state.moments[clamp]), turn.v) * turn.w * -2.0F, Wide(0.0F));
    }
    return sum_of(sum);
}

HWY_FLATTEN Energy add_rod_forces(const ElementSet& elements, const Evaluation& out,
                                  Range bundles) {
    RodState& state = elements.view.state.rods;
    Energy energy;
    float& work = state.clamp_work[bundles.begin] = 0;
    for_rod_lanes(elements.view.model.rods, bundles, [&](const RodLanes& lanes) HWY_ATTR {
        const WideEnergy edges = stretch_edges(elements, lanes);
        place_clamps(elements, lanes);
        const WideEnergy joints = relax_rolls(elements, lanes, out.edges != nullptr);
        energy.stored += sum_of(edges.stored + joints.stored) / 2;
        energy.other += sum_of(edges.lost + joints.lost) / 2;
        work += work_of_clamps(state, lanes);
        for (std::size_t edge = lanes.bundle.edges.begin; edge < lanes.bundle.edges.end; ++edge) {
            const auto [direction, size, tension] = lanes.get(state.poses[edge]);
            const Wide inverse = 1.0F / size;
            const Wide3 force =
                cross(lanes.get(state.moments[edge]), direction) * inverse - direction * tension;
            const Wide across = lanes.get(state.last.tensions[edge]) * inverse;
            lanes.add_to_row(-force, across, out.forces, edge);
            lanes.add_to_row(force, across, out.forces, lanes.bundle.next(edge));
        }
        if (out.edges != nullptr) linearise(state, lanes, elements.frequency);
    });
    return energy;
}

/// Sums on each frame the moments that the frames' `spins` give.
void resist_spins(RodState& state, const RodLanes& lanes) {
    lanes.clear<Wide3>(state.moments);
    for (std::size_t k = lanes.bundle.joints.begin; k < lanes.bundle.joints.end; ++k) {
        const RodJoint& joint = lanes.rods.joints[k];
        const Triad<Wide> slopes = lanes.get(state.slopes[k]);
        const Wide3 turn =
            lanes.get(state.spins[joint.after]) - lanes.get(state.spins[joint.before]);
        const Wide3 moment = slopes * (transposed(slopes) * turn);
        lanes.add(moment, state.moments[joint.before]);
        lanes.add(-moment, state.moments[joint.after]);
    }
}

HWY_FLATTEN void multiply_rods(const ElementSet& elements, const Float4* direction, Float4* product,
                               Range bundles) {
    RodState& state = elements.view.state.rods;
    for_rod_lanes(elements.view.model.rods, bundles, [&](const RodLanes& lanes) HWY_ATTR {
        const Range edges = lanes.bundle.edges;
        const auto tangent = [&](std::size_t edge)
                                 HWY_ATTR { return lanes.get(state.tangents[edge]); };
        for (std::size_t edge = edges.begin; edge < edges.end; ++edge)
            lanes.put(cross(tangent(edge).direction, lanes.across(direction, edge)) *
                          tangent(edge).inverse_length,
                      state.spins[edge]);
        resist_spins(state, lanes);
        for (std::size_t edge = edges.begin; edge < edges.end; ++edge)
            lanes.put(dot(lanes.get(state.moments[edge]), tangent(edge).direction),
                      state.rolls[edge]);
        lanes.solve_rolls(state.pivots, state.rolls);
        for (std::size_t edge = edges.begin; edge < edges.end; ++edge)
            lanes.add(tangent(edge).direction * lanes.get(state.rolls[edge]), state.spins[edge]);
        resist_spins(state, lanes);
        for (std::size_t edge = edges.begin; edge < edges.end; ++edge) {
            const auto [axis, inverse, along, across] = tangent(edge);
            const Wide3 change = lanes.across(direction, edge);
            const Wide3 pull = axis * (dot(axis, change) * (along - across)) + change * across -
                               cross(lanes.get(state.moments[edge]), axis) * inverse;
            lanes.add_to_row(-pull, 0.0F, product, edge);
            lanes.add_to_row(pull, 0.0F, product, lanes.bundle.next(edge));
        }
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

/// A clamp's moment is known only at the step's end, so its work counts this many times over.
constexpr double clamp_margin = 2;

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
    RodState& state = elements.view.state.rods;
    run_tasks(elements.view.workers, elements.tasks.rods, [&](Range bundles) {
        const Bundle& bundle = elements.view.model.rods.bundles[bundles.begin];
        copy_range(state.frames, bundle.edges, state.last.frames);
        copy_range(state.frames, bundle.clamps, state.last.frames);
        copy_range(state.angles, bundle.joints, state.last.angles);
        for (std::size_t edge = bundle.edges.begin; edge < bundle.edges.end; ++edge)
            state.last.lengths[edge] = state.poses[edge].fields[3];
    });
}

double work(const ElementSet& elements) {
    double sum = 0;
    for (const Task& task : elements.tasks.rods)
        sum += elements.view.state.rods.clamp_work[task.range.begin];
    return clamp_margin * sum;
}

}  // namespace

ElementTerm rods_term() {
    return {.evaluate = evaluate, .accept = accept, .work = work, .multiply = multiply};
}

}  // namespace rumple
#endif
