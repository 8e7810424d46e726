// How far the points of a spring give, by which its stiffness is sized. For any scalar.
#pragma once

#include "core/symmetric.h"

namespace rumple {

/// m/N: how far a Jacobian's motion gives along a unit direction, if its points' neighbours hold
/// still.
template <class T>
struct Compliance {
    /// On a fine mesh, a point is very stiff against moving alone, and soft against moving with its
    /// neighbours. `smooth` takes it to be at most this many times stiffer than its inertia,
    /// besides its tension.
    static constexpr float most_elastic_gain = 16;

    T whole{}, smooth{};

    /// For a free point. All three stiffnesses are in N/m.
    void add(T weight, const Vector3<T>& direction, const Symmetric<T>& elements, T inertia,
             T tension) {
        const T stiffness = max(dot(direction, elements * direction), 0.0F) + inertia;
        whole = whole + square(weight) / stiffness;
        smooth = smooth + square(weight) / min(stiffness, most_elastic_gain * inertia + tension);
    }
};

}  // namespace rumple
