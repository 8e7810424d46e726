// Shape matching (Müller, Heidelberger, Teschner and Gross, 2005). Every particle of a body flies
// straight, those at contacts bounce, and the body takes the pose that fits them best.
//
// The fit needs only the centre c of the particles y, and A = sum(m (y - c) q'), q being their
// offsets as the pass begins. For those that fly straight both are known from the body's inertia,
// so only the ones that bounce are listed.
#include "core/cancel.h"
#include "core/polar.h"
#include "rigid/lab_methods.h"

namespace rumple {
namespace {

struct Cloud {
    Vec3 travel;   ///< m: of the centre.
    Basis spread;  ///< m^2: the columns of A, over the mass.
    Quat turn;     ///< The rotation in A's polar decomposition.

    void fit() { turn = nearest_rotation(spread, turn, 3); }

    /// Moves a particle at `offset`, by `moment`: its part of the mass times the distance.
    void nudge(const Vec3& offset, const Vec3& moment) {
        travel += moment;
        spread = {spread.x + moment * offset.x, spread.y + moment * offset.y,
                  spread.z + moment * offset.z};
    }
};

Cloud fly(const RigidBody& body, const Twist& velocity, double duration) {
    const Basis axes = basis_of(body.pose.orientation);
    const double half_sum = (body.moments.x + body.moments.y + body.moments.z) / 2;
    Cloud cloud{velocity.linear * duration, {{}, {}, {}}, rotation_by(velocity.angular * duration)};
    for (int k = 0; k < 3; ++k) {
        const Vec3 flown = axes[k] + cross(velocity.angular, axes[k]) * duration;
        cloud.nudge(axes[k], flown * ((half_sum - component(body.moments, k)) / body.mass));
    }
    cloud.travel = velocity.linear * duration;
    cloud.fit();
    return cloud;
}

void bounce(const RigidPass& pass, RigidContact& contact, const PlainBodies& before,
            std::span<Cloud> clouds) {
    const Manifold& manifold = contact.manifold;
    const Vec3 normal = vector_cast<double>(manifold.normal);
    const auto travel_at = [&](std::uint32_t body, const Vec3& arm) {
        return clouds[body].travel + cross(turn_of(clouds[body].turn), arm);
    };
    std::array<Spot, 4> spots;
    std::array<Vec3, 4> changes;
    double count = 0;
    for (std::size_t k = 0; k < manifold.count; ++k) {
        const Spot& spot = spots[k] = before.spot(contact, vector_cast<double>(manifold.arms[k]));
        const Vec3 velocity =
            spot.drive.linear +
            (travel_at(spot.b, spot.arm_b) - travel_at(spot.a, spot.arm_a)) / pass.duration;
        const double approach = dot(normal, before.relative(spot).linear);
        const double separation = manifold.separations[k];
        const double least = least_speed(pass, separation, approach,
                                         min(approach, dot(normal, velocity)), contact.restitution);
        const double lifting =
            min(-0.1 * separation / pass.duration, 0.1 * sqrt(pass.weight() * contact.width));
        changes[k] = bounce_change(contact, velocity, separation < 0 ? max(least, lifting) : least);
        count += changes[k] == Vec3{} ? 0 : 1;
    }
    if (count == 0) return;
    for (std::size_t k = 0; k < manifold.count; ++k) {
        // The particle is as heavy as it can be, without the fit going further than it did.
        const Spot& spot = spots[k];
        const Vec3 direction = normalized(changes[k]);
        const double mobility = length(before.response(spot, {direction, {}}).linear) + 1e-300;
        const Vec3 moment = changes[k] * (pass.duration / (mobility * count));
        note_impulse(pass, contact, k, moment / pass.duration);
        clouds[spot.a].nudge(spot.arm_a, moment * -before.yieldings[spot.a].inverse_mass);
        clouds[spot.b].nudge(spot.arm_b, moment * before.yieldings[spot.b].inverse_mass);
    }
    clouds[contact.a].fit();
    if (is_body(contact.b)) clouds[contact.b].fit();
}

}  // namespace

void advance_by_shape_matching(const RigidPass& pass, std::span<const ContactLink> links,
                               PlainBodies& bodies) {
    RigidScene& scene = pass.scene;
    bodies.gather(scene);
    const PlainBodies before = bodies;
    bodies.accelerate(pass);
    bodies.begin_joints(pass, true);
    for (int sweep = 0; sweep < lab_sweeps(pass); ++sweep) bodies.solve_joints(pass);

    std::vector<Cloud> clouds(scene.bodies.size() + 1);
    for (std::size_t k = 0; k < scene.bodies.size(); ++k)
        clouds[k] = fly(scene.bodies[k], bodies.velocities[k], pass.duration);
    for (int sweep = 0; sweep < lab_sweeps(pass); ++sweep) {
        check_cancelled();
        for (const ContactLink& link : links) {
            if (!scene.paces[link.a].asleep) bounce(pass, *link.contact, before, clouds);
        }
    }
    for (std::size_t k = 0; k < scene.bodies.size(); ++k) {
        if (scene.paces[k].asleep) continue;
        RigidBody& body = scene.bodies[k];
        const Cloud& cloud = clouds[k];
        body.pose = {body.pose.position + cloud.travel,
                     normalized(cloud.turn * body.pose.orientation)};
        body.velocity = Twist{cloud.travel, turn_of(cloud.turn)} * (1 / pass.duration);
    }
}

}  // namespace rumple
