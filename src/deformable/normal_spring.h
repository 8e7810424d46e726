// The spring that stands for a contact in a Newton step, for any scalar.
#pragma once

#include "collision/contact.h"

namespace rumple {

/// A spring is this many times stiffer than the points that it holds. More would sink less, but
/// springs between several points slow the linear solver.
inline constexpr float lone_ratio = 100;
inline constexpr float linked_ratio = 20;

/// Over this part of its offset, a contact's stiffness grows from zero. Cloth at rest lies on that
/// toe. With a sharp corner there, contacts would open and close by turns, and never be still.
inline constexpr float toe = 0.3F;

/// m. Overlap is undone over several substeps: in one, it would throw the cloth off.
template <class T>
T waived_overlap(const T& overlap, const T& offset) {
    return T(0.5F) * max(overlap - T(tolerated_overlap) * offset, T(0.0F));
}

template <class T>
struct NormalSpring {
    T push, start_push;  ///< N: at the guess, and at the substep's start.
    T slope;             ///< N/m.
    T toe_depth;         ///< m.
};

template <class T>
NormalSpring<T> normal_spring(const T& stiffness, const T& offset, const T& start_depth,
                              const T& depth) {
    const T toe_depth = T(toe) * offset + T(1e-6F);
    const auto onset = [&](const T& at) { return min(max(at / toe_depth, T(0.0F)), T(1.0F)); };
    const auto force_at = [&](const T& at) {
        return stiffness * onset(at) * (at - min(at, toe_depth) / T(2.0F));
    };
    const T push = force_at(depth), start_push = force_at(start_depth);
    // A contact that the guess opens takes the chord back to where it started, and not the tangent.
    // Otherwise a load would drive it straight back in, deeper each time.
    const T opening = start_depth - depth, least = T(1e-3F) * toe_depth;
    return {push, start_push,
            select(opening > least, (start_push - push) / max(opening, least),
                   stiffness * onset(depth)),
            toe_depth};
}

}  // namespace rumple
