// The spring and the dihedral hinge, for any scalar.
#pragma once

#include "deformable/bending.h"

namespace rumple {

template <class T>
struct SpringLaw {
    T length, stiffness, damping;  ///< m, N/m and N*s/m.
};

/// m^2. Added to an edge's, so that one of no length gives no force.
inline constexpr float least_squared_length = 1e-36F;

/// N/m: the force on the first point, over the edge that runs from it to the second. It takes the
/// inverse of the edge's length, and the edge's dot product with its own velocity.
template <class T>
RUMPLE_INLINE T spring_tension(const SpringLaw<T>& law, const T& inverse, const T& rate) {
    return law.stiffness + (law.damping * rate * inverse - law.stiffness * law.length) * inverse;
}

template <class T>
struct Dihedral {
    T angle;                             ///< Radians: signed, and zero where flat.
    std::array<Vector3<T>, 4> gradient;  ///< 1/m: at the edge's two ends, and the two wings.
};

/// The edge and the wings run from the edge's first end. The gradient is Bridson, Marino and
/// Fedkiw's (2003), which sums to zero and is regular where the hinge is flat.
template <class T>
RUMPLE_INLINE Dihedral<T> dihedral(const Vector3<T>& edge, const Vector3<T>& wing,
                                   const Vector3<T>& other_wing) {
    const Vector3<T> normal = cross(edge, wing), other_normal = cross(other_wing, edge);
    const T squared = length_squared(edge) + T(1e-18F), size = sqrt(squared);
    const T least = squared * squared * T(1e-6F) + T(1e-36F);
    const Vector3<T> first = normal * (-size / (length_squared(normal) + least));
    const Vector3<T> second = other_normal * (-size / (length_squared(other_normal) + least));
    const Vector3<T> end =
        (first * dot(wing, edge) + second * dot(other_wing, edge)) * (T(-1.0F) / squared);
    return {hinge_angle(normal, other_normal, edge), {-(end + first + second), end, first, second}};
}

}  // namespace rumple
