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

inline int lab_sweeps(const RigidPass& pass) {
    return pass.def.iterations > 0 ? pass.def.iterations : 8;
}

}  // namespace rumple
