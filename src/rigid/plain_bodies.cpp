#include "rigid/plain_bodies.h"

#include "rigid/tumble.h"

namespace rumple {
namespace {

/// The part of a joint's error that one pass undoes.
constexpr double joint_correction = 0.5;

}  // namespace

void PlainBodies::gather(const RigidScene& scene) {
    velocities.assign(scene.bodies.size() + 1, {});
    yieldings.assign(scene.bodies.size() + 1, {});
    for (std::size_t k = 0; k < scene.bodies.size(); ++k) {
        if (scene.paces[k].asleep) continue;
        velocities[k] = scene.bodies[k].velocity;
        yieldings[k] = scene.bodies[k].yielding();
    }
}

void PlainBodies::accelerate(const RigidPass& pass) {
    const Twist fall{pass.def.gravity * decayed_time(pass.def.drag, pass.duration), {}};
    const double decay = std::exp(-pass.def.drag * pass.duration);
    for (std::size_t k = 0; k < pass.scene.bodies.size(); ++k) {
        if (!pass.scene.paces[k].asleep)
            velocities[k] = velocities[k] * decay + fall +
                            yieldings[k].response(pass.scene.bodies[k].load, {}) * pass.duration;
    }
}

void PlainBodies::scatter(RigidScene& scene) const {
    for (std::size_t k = 0; k < scene.bodies.size(); ++k) scene.bodies[k].velocity = velocities[k];
}

template <class Work>
void PlainBodies::for_joints(const RigidPass& pass, const Work& work) {
    for (std::size_t k = 0; k < pass.scene.joints.size(); ++k) {
        Joint& joint = pass.scene.joints[k];
        if (!pass.scene.paces[joint.body].asleep)
            work(joint, velocities[joint.body],
                 is_body(joint.other) ? velocities[joint.other] : mounts_[k]);
    }
}

void PlainBodies::begin_joints(const RigidPass& pass, bool warm) {
    mounts_.resize(pass.scene.joints.size());
    for_joints(pass, [&](Joint& joint, Twist& own, Twist& far) {
        const Motion mount = pass.scene.mount(joint.other, joint.triangle);
        if (!is_body(joint.other)) far = mount.velocity;
        if (!warm) joint.loads = {};
        joint.linearize({pass.scene.bodies[joint.body].pose, yieldings[joint.body]},
                        {mount.pose, is_body(joint.other) ? yieldings[joint.other] : Yielding{}},
                        pass.duration, pass.time);
        joint.warm_start(own, far);
    });
}

Joint::Change PlainBodies::solve_joints(const RigidPass& pass) {
    Joint::Change most;
    for_joints(pass, [&](Joint& joint, Twist& own, Twist& far) {
        const Joint::Change change =
            joint.solve(own, far, {.rate = joint_correction / pass.duration});
        most = {max(most.impulse, change.impulse), max(most.speed, change.speed)};
    });
    return most;
}

Spot PlainBodies::spot(const RigidContact& contact, const Vec3& arm) const {
    const Vec3 arm_b = arm - vector_cast<double>(contact.offset);
    return {contact.a,
            is_body(contact.b) ? contact.b : static_cast<std::uint32_t>(velocities.size() - 1), arm,
            arm_b,
            at_arm({vector_cast<double>(contact.drive), vector_cast<double>(contact.drive_spin)},
                   arm_b)};
}

void drift(RigidScene& scene, double duration) {
    constexpr double smooth_turn = 0.1;  // rad.
    for (std::size_t k = 0; k < scene.bodies.size(); ++k) {
        if (scene.paces[k].asleep) continue;
        RigidBody& body = scene.bodies[k];
        body.pose.position += body.velocity.linear * duration;
        const double parts =
            min(std::ceil(length(body.velocity.angular) * duration / smooth_turn), 1e3);
        for (int part = 0; part < parts; ++part) {
            const Turn<double> before = as_turn<double>(body.pose.orientation);
            body.pose.orientation =
                as_quat(normalized(tumble(before, euler_factors(body.moments), duration / parts,
                                          body.velocity.angular) *
                                   before));
        }
    }
}

}  // namespace rumple
