// Friction in a contact's plane, for any scalar. `contact` is a Contact, or a GPU's form of one.
#pragma once

#include "collision/friction_cone.h"
#include "core/flow.h"

namespace rumple {

template <class T>
RUMPLE_INLINE Vector3<T> in_plane(const auto& contact, const Vector3<T>& v) {
    return v - contact.normal * dot(contact.normal, v);
}

/// The part of a force in the plane that friction holds under `load`: along the grain (x), and
/// across it (y).
template <class T>
Vector3<T> held_parts(const auto& contact, const Vector3<T>& force, std::type_identity_t<T> load) {
    using Exact = std::conditional_t<std::is_same_v<T, float>, double, T>;
    const auto with_grain = [&] {
        const Vector3<Exact> rows{dot(contact.along, force),
                                  dot(cross(contact.normal, contact.along), force), 0.0F};
        return vector_cast<T>(held_fractions<Exact>(
            rows, {contact.friction, contact.friction_across, 0.0F}, load, {1.0F, 1.0F, 1.0F}));
    };
    return choose(length_squared(contact.along) > 0.0F, with_grain, [&] {
        return Vector3<T>{1.0F, 1.0F, 0.0F} * held_fraction(force, contact.friction * load);
    });
}

/// A vector in the plane, scaled by those parts.
template <class T>
RUMPLE_INLINE Vector3<T> scaled_by(const auto& contact, const Vector3<T>& v,
                                   const Vector3<T>& parts) {
    return v * parts.y + contact.along * (dot(contact.along, v) * (parts.x - parts.y));
}

/// The nearest force in the cone.
template <class T>
Vector3<T> held_force(const auto& contact, const Vector3<T>& force, std::type_identity_t<T> load) {
    return scaled_by(contact, force, held_parts(contact, force, load));
}

}  // namespace rumple
