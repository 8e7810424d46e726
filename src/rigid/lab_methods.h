// The two methods of a first course: `impulse` and `shape_matching`.
// Theory: docs/rigid-methods.md.
#pragma once

#include "rigid/plain_bodies.h"

namespace rumple {

// Each takes the bodies through a pass.
void advance_by_impulses(const RigidPass& pass, std::span<const ContactLink> links,
                         PlainBodies& bodies);
void advance_by_shape_matching(const RigidPass& pass, std::span<const ContactLink> links,
                               PlainBodies& bodies);

/// The rule that both apply to a point: what it adds to a velocity to give it the normal speed
/// `least`, with Coulomb's friction in proportion. A grain gives its coefficient along the slide.
inline Vec3 bounce_change(const RigidContact& contact, const Vec3& velocity, double least) {
    const Vec3 normal = vector_cast<double>(contact.manifold.normal);
    const double lift = max(least - dot(normal, velocity), 0.0);
    const Vec3 slide = velocity - normal * dot(normal, velocity);
    const double lined_up = square(dot(normalized(slide), vector_cast<double>(contact.along)));
    const double friction = sqrt(std::lerp(double{square(contact.coefficients.y)},
                                           double{square(contact.coefficients.x)}, lined_up));
    return normal * lift - slide * held_fraction(slide, friction * lift);
}

/// These methods jitter from pass to pass, so a contact's forces are their mean over the step so
/// far. This comes before each pass. Those of bodies that sleep stay as they were.
inline void dilute_forces(const RigidPass& pass, std::span<const ContactLink> links) {
    const auto kept = static_cast<float>(pass.time / (pass.time + pass.duration));
    for (const ContactLink& link : links) {
        if (pass.scene.paces[link.a].asleep) continue;
        for (float& load : link.contact->loads) load *= kept;
        link.contact->friction = link.contact->friction * kept;
    }
}

/// Counts an impulse (N*s) on b, at one of a contact's points, in its forces.
inline void note_impulse(const RigidPass& pass, RigidContact& contact, std::size_t point,
                         const Vec3& impulse) {
    const Vec3f force = vector_cast<float>(impulse / (pass.time + pass.duration));
    const float load = dot(force, contact.manifold.normal);
    contact.loads[point] += load;
    contact.friction += force - contact.manifold.normal * load;
}

inline int lab_sweeps(const RigidPass& pass) {
    return pass.def.iterations > 0 ? pass.def.iterations : 8;
}

}  // namespace rumple
