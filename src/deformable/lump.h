// Some particles, as if they were one rigid body.
#pragma once

#include <span>

#include "collision/particles.h"
#include "core/symmetric.h"

namespace rumple {

struct Lump {
    double mass = 0;
    Vec3 center;  ///< m, from the particles' origin.
    Vec3 velocity, spin;
    Symmetric<double> inverse_inertia;

    /// for_each(visit) calls visit(particle) for each of them.
    template <class ForEach>
    Lump(const Particles& particles, std::span<const float> masses, const ForEach& for_each) {
        for_each([&](std::size_t k) {
            mass += masses[k];
            center += particles.start(k) * masses[k];
        });
        center = center / mass;
        Symmetric<double> inertia;
        for_each([&](std::size_t k) {
            const Vec3 arm = particles.start(k) - center;
            const Vec3 momentum = vector_cast<double>(particles.velocity[k].xyz()) * masses[k];
            velocity += momentum / mass;
            spin += cross(arm, momentum);
            inertia = inertia + (scaled_identity(length_squared(arm)) - outer(arm)) * masses[k];
        });
        inverse_inertia = inverse(inertia, 1e-9);
        spin = inverse_inertia * spin;
    }
};

}  // namespace rumple
