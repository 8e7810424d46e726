// The spring along a contact's normal, for any scalar.
#pragma once

#include "collision/contact.h"

namespace rumple {

/// A spring is this many times stiffer than the points that it holds. More would sink less, but
/// springs between several points slow PCG.
inline constexpr float lone_ratio = 100;
inline constexpr float linked_ratio = 20;
/// Between rods it starts softer, as each rod is solved exactly, and all of PCG's work is on these.
inline constexpr float rod_ratio = 2;

/// Over this part of its offset, a contact's stiffness grows from zero. Cloth at rest lies on that
/// toe. With a sharp corner there, contacts would open and close by turns, and never be still.
inline constexpr float toe = 0.3F;

/// Its arguments are how far it is compressed (m); it does not pull.
template <class T>
struct NormalSpring {
    T stiffness;  ///< N/m, past the toe.
    T toe_depth;  ///< m.

    /// A micron of toe is left where the offset (m) is none.
    static NormalSpring of(const T& stiffness, const T& offset) {
        return {stiffness, T(toe) * offset + T(1e-6F)};
    }

    /// J.
    [[nodiscard]] T energy(const T& depth) const {
        const T within = in_toe(depth), beyond = max(depth - toe_depth, T(0.0F));
        return stiffness * (within * within * within / (T(6.0F) * toe_depth) +
                            beyond * (beyond + toe_depth) / T(2.0F));
    }

    /// N.
    [[nodiscard]] T push(const T& depth) const {
        return slope(depth) * (depth - in_toe(depth) / T(2.0F));
    }

    /// N/m.
    [[nodiscard]] T slope(const T& depth) const { return stiffness * in_toe(depth) / toe_depth; }

    /// N/m. One that is expected to be deeper takes the chord to there. With the tangent,
    /// a load would drive it straight back in, deeper each time.
    [[nodiscard]] T chord(const T& start_depth, const T& depth) const {
        const T opening = start_depth - depth, least = T(1e-3F) * toe_depth;
        return select(opening > least, (push(start_depth) - push(depth)) / max(opening, least),
                      slope(depth));
    }

    /// m: the compression at which it pushes so hard (N).
    [[nodiscard]] T depth_at(const T& force) const {
        const T plain = force / stiffness;
        return select(T(2.0F) * plain < toe_depth, sqrt(T(2.0F) * plain * toe_depth),
                      plain + toe_depth / T(2.0F));
    }

private:
    [[nodiscard]] T in_toe(const T& depth) const { return min(max(depth, T(0.0F)), toe_depth); }
};

}  // namespace rumple
