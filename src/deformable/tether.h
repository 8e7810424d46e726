// A thread that keeps a point near an anchor. Theory: docs/ties.md.
#pragma once

#include "collision/contact.h"

namespace rumple {

/// What a tether hands on from step to step.
template <class T>
struct TetherMemoryOf {
    Vector3<T> force;  ///< N: on its point.
    T stiffness{};     ///< N/m: what its recent loads have called for.
};
using TetherMemory = TetherMemoryOf<float>;

/// With r = span + motion, it asks that |r| <= length; or if it has a normal, that
/// normal . r = length.
struct Tether {
    Jacobian jacobian;
    Vec3f span;  ///< m: from the anchor to the point, at the start of the pass.
    float first_length = 0, last_length = 0;  ///< m: at the start and the end of the pass.
    Vec3f normal;
    TetherMemory* memory = nullptr;

    /// Whether its anchor moves by itself, by more than this (m), or its length changes.
    [[nodiscard]] bool is_driven(float least = 0) const {
        return length(jacobian.drive.xyz()) > least || first_length != last_length;
    }
    [[nodiscard]] Vec3f span_at(const Float4* shifts, float fraction) const {
        return span + jacobian.motion(shifts, fraction);
    }
};

/// The part of its length by which a thread stretches under a load.
inline constexpr float tether_stretch = 0.02F;

}  // namespace rumple
