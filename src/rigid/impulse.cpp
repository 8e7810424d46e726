// One impulse for each contact, at the mean of its points that are being hit.
#include "rigid/lab_methods.h"

#include "core/cancel.h"

namespace rumple {
namespace {

/// The part of an overlap that one pass undoes, by moving the bodies.
constexpr double correction = 0.2;

void strike(const RigidPass& pass, RigidContact& contact, const PlainBodies& before,
            PlainBodies& bodies) {
    const Manifold& manifold = contact.manifold;
    const Vec3 normal = vector_cast<double>(manifold.normal);
    Vec3 arm;
    double least = 0;
    double count = 0;
    std::array<bool, 4> is_hit{};
    for (std::size_t k = 0; k < manifold.count; ++k) {
        const Spot spot = bodies.spot(contact, vector_cast<double>(manifold.arms[k]));
        const double speed = dot(normal, bodies.relative(spot).linear);
        const double own =
            least_speed(pass, manifold.separations[k], dot(normal, before.relative(spot).linear),
                        speed, contact.restitution);
        if (speed >= own) continue;
        arm += spot.arm_a;
        least += own;
        ++count;
        is_hit[k] = true;
    }
    if (count == 0) return;

    // The point's velocity changes by K times the impulse.
    const Spot spot = bodies.spot(contact, arm / count);
    const auto column = [&](const Vec3& unit) { return bodies.response(spot, {unit, {}}).linear; };
    const Vec3 x = column({1, 0, 0}), y = column({0, 1, 0}), z = column({0, 0, 1});
    const Symmetric<double> k{{x.x, y.y, z.z}, {y.z, x.z, x.y}};
    const Vec3 velocity = bodies.relative(spot).linear;
    const Vec3 change = bounce_change(contact, velocity, least / count);
    Vec3 impulse = inverse(k, 1e-14) * change;
    // The rule sets the velocity, and on a slender body that could take a pull.
    if (dot(normal, impulse) < 0)
        impulse = normal * (dot(normal, change) / dot(normal, k * normal));
    bodies.apply(spot, {impulse, {}});
    for (std::size_t point = 0; point < manifold.count; ++point) {
        if (is_hit[point]) note_impulse(pass, contact, point, impulse / count);
    }
}

void part(const RigidPass& pass, const RigidContact& contact, const PlainBodies& bodies) {
    const Manifold& manifold = contact.manifold;
    const Vec3 normal = vector_cast<double>(manifold.normal);
    for (std::size_t k = 0; k < manifold.count; ++k) {
        if (manifold.separations[k] >= 0) continue;
        const Spot spot = bodies.spot(contact, vector_cast<double>(manifold.arms[k]));
        const Twist push{normal * (-correction * manifold.separations[k] /
                                   dot(normal, bodies.response(spot, {normal, {}}).linear)),
                         {}};
        Pose& own = pass.scene.bodies[contact.a].pose;
        own = Motion{own, bodies.yieldings[spot.a].response(push, spot.arm_a)}.after(-1);
        if (!is_body(contact.b)) continue;
        Pose& far = pass.scene.bodies[contact.b].pose;
        far = Motion{far, bodies.yieldings[spot.b].response(push, spot.arm_b)}.after(1);
    }
}

}  // namespace

void advance_by_impulses(const RigidPass& pass, std::span<const ContactLink> links,
                         PlainBodies& bodies) {
    bodies.gather(pass.scene);
    const PlainBodies before = bodies;
    bodies.accelerate(pass);
    bodies.begin_joints(pass, true);
    for (int sweep = 0; sweep < lab_sweeps(pass); ++sweep) {
        check_cancelled();
        bodies.solve_joints(pass);
        for (const ContactLink& link : links) {
            if (!pass.scene.paces[link.a].asleep) strike(pass, *link.contact, before, bodies);
        }
    }
    bodies.scatter(pass.scene);
    for (const ContactLink& link : links) {
        if (!pass.scene.paces[link.a].asleep) part(pass, *link.contact, bodies);
    }
    drift(pass.scene, pass.duration);
}

}  // namespace rumple
