// The solve for the rolls of a rod's edges, for any scalar.
//
// Here and in the rods' other templates, `lanes` is one or more rods of a bundle: a RodLanes, or a
// GPU's form of one. Its get, put and add take the items of a RodState, or of a GPU's form of that.
#pragma once

#include "core/flow.h"
#include "deformable/rods.h"

namespace rumple {

template <class Lanes>
using NumberOf = typename Lanes::Number;

RUMPLE_INLINE void for_each_in(const auto& range, const auto& visit) {
    repeat(range.begin, range.end, visit);
}

/// Sets the items of the edges and the clamps.
RUMPLE_INLINE void fill_frames(const auto& lanes, const auto& value, auto& items) {
    const auto fill = [&](auto frame) { lanes.put(value, items[frame]); };
    for_each_in(lanes.bundle.edges, fill);
    for_each_in(lanes.bundle.clamps, fill);
}

/// Adds a joint's part of the rolls' matrix. Until it is factored, `inverse` is the diagonal.
template <class T>
RUMPLE_INLINE void add_to_rolls(const auto& lanes, const auto& joint, const T& before,
                                const T& after, const T& between, auto& matrix) {
    RollPivot<T> first = lanes.get(matrix[joint.before]);
    first.inverse = first.inverse + before;
    when(lanes.rods.is_edge(joint.after), [&] { first.next = first.next + between; }, first);
    lanes.put(first, matrix[joint.before]);
    RollPivot<T> second = lanes.get(matrix[joint.after]);
    second.inverse = second.inverse + after;
    lanes.put(second, matrix[joint.after]);
}

template <class Lanes, class T = NumberOf<Lanes>>
RUMPLE_INLINE void factor_rolls(const Lanes& lanes, auto& matrix) {
    const auto held = [&](auto edge) {
        return lanes.get(matrix[edge]).inverse * T(1 + roll_anchor) + T(1e-30F);
    };
    const auto last = lanes.bundle.edges.end - 1U;
    Variable<T> corner = held(last), fill = lanes.get(matrix[last]).next, taken = 0.0F;
    repeat(lanes.bundle.edges.begin, last, [&](auto edge) {
        T next = lanes.get(matrix[edge]).next, filled = fill;
        const auto join = [&] {
            filled = filled + next;
            next = T(0.0F);
        };
        when(equal(edge + 1U, last), join, next, filled);
        const T inverse = T(1.0F) / (held(edge) - taken);
        lanes.put(RollPivot<T>{inverse, next * inverse, filled * inverse}, matrix[edge]);
        taken = next * next * inverse;
        corner = corner - filled * filled * inverse;
        fill = -(filled * next * inverse);
    });
    lanes.put(RollPivot<T>{T(1.0F) / max(corner, held(last) * T(roll_anchor)), 0.0F, 0.0F},
              matrix[last]);
}

/// Replaces torques by the rolls that they give. Returns the dot product of the two.
template <class Lanes, class T = NumberOf<Lanes>>
RUMPLE_INLINE T solve_rolls(const Lanes& lanes, const auto& matrix, auto& rolls) {
    const auto& edges = lanes.bundle.edges;
    Variable<T> carried = 0.0F, to_last = 0.0F, product = 0.0F, roll = 0.0F;
    for_each_in(edges, [&](auto edge) {
        const RollPivot<T> pivot = lanes.get(matrix[edge]);
        when(equal(edge + 1U, edges.end), [&] { carried = to_last; });
        const T torque = lanes.get(rolls[edge]) - carried;
        carried = pivot.next * torque;
        to_last += pivot.last * torque;
        roll = torque * pivot.inverse;
        lanes.put(T(roll), rolls[edge]);
        product += roll * torque;
    });
    const T last = roll;
    repeat(edges.begin + 1U, edges.end, [&](auto count) {
        const auto edge = edges.end - 1U - (count - edges.begin);
        const RollPivot<T> pivot = lanes.get(matrix[edge]);
        roll = lanes.get(rolls[edge]) - pivot.next * roll - pivot.last * last;
        lanes.put(T(roll), rolls[edge]);
    });
    return product;
}

}  // namespace rumple
