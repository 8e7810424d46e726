// The term of rods, with their damping, for any scalar. Formulas: rod_strain.h. The arguments are
// as in rod_rolls.h.
//
// The points say where an edge lies, but not how it is rolled about itself. A thin rod has next to
// no inertia against that, so the rolls are those of least energy (Bergou and others, 2008). They
// are found here at each iterate, and the Hessian is what is left once they have been eliminated.
#pragma once

#include "deformable/rod_rolls.h"

namespace rumple {

/// As in ElementSet and Evaluation.
template <class T>
struct RodStep {
    T frequency, fraction;
    TruthOf<T> moves_clamps, follows_solve, linearises;
};

/// J.
template <class T>
struct RodEnergy {
    T stored{}, lost{};
    T work{};  ///< What the clamps give the rods as they turn in the step. They take nothing.
};

template <class Lanes, class State>
class RodTerm {
    using T = NumberOf<Lanes>;
    using V = Vector3<T>;

    /// The rolls are found once a further step would gain under this part of the joints' energy...
    static constexpr float roll_tolerance = 1e-6F;
    /// ...or of that of this angle (radians) in each, which is well above rounding.
    static constexpr float least_angle = 1e-3F;
    static constexpr int most_roll_steps = 12;
    /// Radians. The energy repeats with a roll, so its linear model holds no further.
    static constexpr float longest_roll = 1;
    /// A clamp's moment is known only at the step's end, so its work counts this many times over.
    static constexpr float clamp_margin = 2;

public:
    RodTerm(const Lanes& lanes, State& state) : lanes_(lanes), state_(state) {}

    /// Adds to the forces, and to their w as Evaluation says.
    RodEnergy<T> evaluate(const RodStep<T>& step, const auto& shifts, const auto& forces) const {
        const RodEnergy<T> edges = stretch_edges(step, shifts);
        place_clamps(step);
        const RodEnergy<T> joints = relax_rolls(step);
        for_edges([&](auto edge) {
            const EdgePose<T> pose = get(state_.poses[edge]);
            const T inverse = T(1.0F) / pose.length;
            const V force = cross(get(state_.moments[edge]), pose.direction) * inverse -
                            pose.direction * pose.tension;
            const T across = get(state_.last.tensions[edge]) * inverse;
            lanes_.add_to_row(-force, across, forces, edge);
            lanes_.add_to_row(force, across, forces, lanes_.bundle.next(edge));
        });
        when(step.linearises, [&] { linearise(step.frequency); });
        return {(edges.stored + joints.stored) * T(0.5F), (edges.lost + joints.lost) * T(0.5F),
                work_of_clamps()};
    }

    /// Adds the Hessian times a direction.
    void multiply(const auto& direction, const auto& product) const {
        const auto tangent = [&](auto edge) { return get(state_.tangents[edge]); };
        for_edges([&](auto edge) {
            lanes_.put(cross(tangent(edge).direction, lanes_.across(direction, edge)) *
                           tangent(edge).inverse_length,
                       state_.spins[edge]);
        });
        resist_spins();
        for_edges([&](auto edge) {
            lanes_.put(dot(get(state_.moments[edge]), tangent(edge).direction), state_.rolls[edge]);
        });
        solve_rolls(lanes_, state_.pivots, state_.rolls);
        for_edges([&](auto edge) {
            lanes_.add(tangent(edge).direction * get(state_.rolls[edge]), state_.spins[edge]);
        });
        resist_spins();
        for_edges([&](auto edge) {
            const auto [axis, inverse, along, across] = tangent(edge);
            const V change = lanes_.across(direction, edge);
            const V pull = axis * (dot(axis, change) * (along - across)) + change * across -
                           cross(get(state_.moments[edge]), axis) * inverse;
            lanes_.add_to_row(-pull, T(0.0F), product, edge);
            lanes_.add_to_row(pull, T(0.0F), product, lanes_.bundle.next(edge));
        });
    }

    /// The last evaluation is what the next step starts from.
    void accept() const {
        const auto keep_frame = [&](auto frame) {
            lanes_.put(get(state_.frames[frame]), state_.last.frames[frame]);
        };
        for_edges([&](auto edge) {
            keep_frame(edge);
            lanes_.put(get(state_.poses[edge]).length, state_.last.lengths[edge]);
        });
        for_each_in(lanes_.bundle.clamps, keep_frame);
        for_joints([&](auto k) { lanes_.put(get(state_.angles[k]), state_.last.angles[k]); });
    }

    /// Adds the air's forces, and in w its resistances. wind(place) is its velocity.
    void add_air(const T& density, const auto& wind, const auto& anchors, const auto& shifts,
                 const auto& velocities, const auto& forces) const {
        for_edges([&](auto edge) {
            const auto next = lanes_.bundle.next(edge);
            const auto middle = [&](const auto& records) {
                return (lanes_.in_row(records, edge) + lanes_.in_row(records, next)) * T(0.5F);
            };
            const RodEdge<T> own = get(lanes_.rods.edges[edge]);
            const AirForce<T> metre =
                air_on_cylinder(normalized(span_of(edge, shifts)), own.diameter,
                                middle(velocities) - wind(middle(anchors)), density);
            const T half = own.length * T(0.5F);
            lanes_.add_to_row(metre.force * half, metre.resistance * half, forces, edge);
            lanes_.add_to_row(metre.force * half, metre.resistance * half, forces, next);
        });
    }

private:
    [[nodiscard]] auto get(const auto& item) const { return lanes_.get(item); }
    void for_edges(const auto& visit) const { for_each_in(lanes_.bundle.edges, visit); }
    void for_joints(const auto& visit) const { for_each_in(lanes_.bundle.joints, visit); }
    [[nodiscard]] V span_of(auto edge, const auto& shifts) const {
        return get(state_.start_edges[edge]) + lanes_.across(shifts, edge);
    }

    /// Finds the edges' poses, and carries their frames on from the last step. Returns twice the
    /// energies.
    [[nodiscard]] RodEnergy<T> stretch_edges(const RodStep<T>& step, const auto& shifts) const {
        Variable<T> stored = 0.0F, lost = 0.0F;
        for_edges([&](auto edge) {
            const RodEdge<T> own = get(lanes_.rods.edges[edge]);
            const V span = span_of(edge, shifts);
            const T size = sqrt(length_squared(span) + T(1e-24F));
            const T last = get(state_.last.lengths[edge]), rate = own.damping * step.frequency;
            const auto tension_at = [&](const T& reach) {
                return own.stiffness * (reach - own.length + rate * (reach - last));
            };
            stored += own.stiffness * square(size - own.length);
            lost += own.stiffness * rate * square(size - last);
            const V direction = span * (T(1.0F) / size);
            lanes_.put(EdgePose<T>{direction, size, tension_at(size)}, state_.poses[edge]);
            lanes_.put(transported(get(state_.last.frames[edge]), direction), state_.frames[edge]);
            when(step.follows_solve, [&] {
                const T expected = tension_at(dot(get(state_.tangents[edge]).direction, span));
                lanes_.put(select(expected > T(0.0F) && expected < T(1e30F), expected, T(0.0F)),
                           state_.last.tensions[edge]);
            });
        });
        return {stored, lost};
    }

    void place_clamps(const RodStep<T>& step) const {
        for_each_in(lanes_.bundle.clamps, [&](auto clamp) {
            const auto moved = [&] {
                const Versor<T> start = get(state_.clamp_starts[clamp]);
                const T left = T(1.0F) - step.fraction;
                return blend({start.v * left, start.w * left}, get(state_.clamp_ends[clamp]),
                             step.fraction);
            };
            lanes_.put(
                choose(step.moves_clamps, moved, [&] { return get(state_.last.frames[clamp]); }),
                state_.frames[clamp]);
        });
    }

    /// Adds one joint's moments to its frames, and its part to a Newton step for the rolls. Returns
    /// twice its energies, and as `work`, twice that of one radian.
    [[nodiscard]] RodEnergy<T> bend_joint(const RodStep<T>& step, auto k) const {
        const auto& joint = lanes_.rods.joints[k];
        const JointMaterial<T> own = get(joint.material);
        const V last = get(state_.last.angles[k]);
        const JointStrain<T> now =
            joint_strain(get(state_.frames[joint.before]), get(state_.frames[joint.after]), last);
        const V& angles = now.angles;
        lanes_.put(angles, state_.angles[k]);
        const T rate = own.damping * step.frequency;
        const V stiffness{own.bend, own.bend, own.twist};
        const V strain = angles - own.rest, change = angles - last;
        const V pull = strain + change * rate;
        const V moment = now.slopes * row_product(stiffness, pull);
        lanes_.add(moment, state_.moments[joint.before]);
        lanes_.add(-moment, state_.moments[joint.after]);

        // Rolling both edges alike turns the bend W against the one W* that it is pulled to. The
        // curvature of that energy is B W . W*, and no more than B |W| |W*|.
        const T gain = T(1.0F) + rate;
        const V aim = angles * gain - pull;
        const T alike =
            own.bend * T(0.25F) *
            sqrt((square(angles.x) + square(angles.y)) * (square(aim.x) + square(aim.y)));
        const V parting = transposed(now.slopes) * (get(state_.poses[joint.before]).direction +
                                                    get(state_.poses[joint.after]).direction);
        T apart = dot(stiffness, row_product(parting, parting)) * gain;
        when(
            lanes_.rods.is_edge(joint.before) && lanes_.rods.is_edge(joint.after),
            [&] { apart = apart * T(0.25F); }, apart);
        add_to_rolls<T>(lanes_, joint, apart + alike, apart + alike, alike - apart,
                        state_.roll_pivots);
        when(step.linearises, [&] {
            const T bend = sqrt(own.bend * gain), twist = sqrt(own.twist * gain);
            lanes_.put(Triad<T>{now.slopes.x * bend, now.slopes.y * bend, now.slopes.z * twist},
                       state_.slopes[k]);
        });
        return {dot(stiffness, row_product(strain, strain)),
                dot(stiffness, row_product(change, change)) * rate, own.bend};
    }

    /// It always takes one step. Twist that crept in unanswered would stiffen a rod against small
    /// motions. Returns twice the joints' energies.
    [[nodiscard]] RodEnergy<T> relax_rolls(const RodStep<T>& step) const {
        Variable<T> stored = 0.0F, lost = 0.0F, unit = 0.0F;
        Variable<CountOf<T>> steps = 0;
        const auto needs_step = [&] {
            fill_frames(lanes_, V{}, state_.moments);
            fill_frames(lanes_, RollPivot<T>{}, state_.roll_pivots);
            stored = lost = unit = T(0.0F);
            for_joints([&](auto k) {
                const RodEnergy<T> own = bend_joint(step, k);
                stored += own.stored;
                lost += own.lost;
                unit += own.work;
            });
            for_edges([&](auto edge) {
                lanes_.put(dot(get(state_.moments[edge]), get(state_.poses[edge]).direction),
                           state_.rolls[edge]);
            });
            factor_rolls(lanes_, state_.roll_pivots);
            const T gain = solve_rolls(lanes_, state_.roll_pivots, state_.rolls);
            const T scale = stored + lost + unit * T(square(least_angle));
            return steps < most_roll_steps &&
                   (equal(steps, 0) || lanes_.any(gain > scale * T(roll_tolerance)));
        };
        repeat_while(needs_step, [&] {
            Variable<T> longest = longest_roll;
            for_edges([&](auto edge) { longest = max(longest, abs(get(state_.rolls[edge]))); });
            const T part = T(longest_roll) / longest;
            for_edges([&](auto edge) {
                lanes_.put(rolled(get(state_.frames[edge]), get(state_.rolls[edge]) * part),
                           state_.frames[edge]);
            });
            steps += 1;
        });
        return {stored, lost};
    }

    /// The stiffness across an edge is its tension over its length, where that is positive.
    void linearise(const T& frequency) const {
        for_each_in(lanes_.bundle.rows, [&](auto row) {
            lanes_.put(scaled_identity(get(lanes_.rods.edges[row]).bending), state_.diagonals[row]);
        });
        for_edges([&](auto edge) {
            const RodEdge<T> own = get(lanes_.rods.edges[edge]);
            const EdgePose<T> pose = get(state_.poses[edge]);
            const T inverse = T(1.0F) / pose.length;
            const T along = own.stiffness * (T(1.0F) + own.damping * frequency);
            const T across = min(get(state_.last.tensions[edge]) * inverse, along);
            lanes_.put(EdgeTangent<T>{pose.direction, inverse, along, across},
                       state_.tangents[edge]);
            const Symmetric<T> block =
                outer(pose.direction) * (along - across) + scaled_identity(across);
            lanes_.add(block, state_.diagonals[edge]);
            lanes_.add(block, state_.diagonals[lanes_.bundle.next(edge)]);
        });
        fill_frames(lanes_, RollPivot<T>{}, state_.pivots);
        for_joints([&](auto k) {
            const auto& joint = lanes_.rods.joints[k];
            const Triad<T> rows = transposed(get(state_.slopes[k]));
            const V before = rows * get(state_.tangents[joint.before]).direction;
            const V after = rows * get(state_.tangents[joint.after]).direction;
            add_to_rolls<T>(lanes_, joint, dot(before, before), dot(after, after),
                            -dot(before, after), state_.pivots);
        });
        factor_rolls(lanes_, state_.pivots);
    }

    [[nodiscard]] T work_of_clamps() const {
        Variable<T> sum = 0.0F;
        for_each_in(lanes_.bundle.clamps, [&](auto clamp) {
            const Versor<T> turn =
                get(state_.frames[clamp]) * conjugate(get(state_.last.frames[clamp]));
            sum += max(dot(get(state_.moments[clamp]), turn.v) * turn.w * T(-2.0F), T(0.0F));
        });
        return sum * T(clamp_margin);
    }

    /// Sums on each frame the moments that the frames' `spins` give.
    void resist_spins() const {
        fill_frames(lanes_, V{}, state_.moments);
        for_joints([&](auto k) {
            const auto& joint = lanes_.rods.joints[k];
            const Triad<T> slopes = get(state_.slopes[k]);
            const V turn = get(state_.spins[joint.after]) - get(state_.spins[joint.before]);
            const V moment = slopes * (transposed(slopes) * turn);
            lanes_.add(moment, state_.moments[joint.before]);
            lanes_.add(-moment, state_.moments[joint.after]);
        });
    }

    const Lanes& lanes_;
    State& state_;
};

}  // namespace rumple
