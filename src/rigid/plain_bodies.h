// What the classic methods share: they work in double precision, on one thread, contact by contact.
#pragma once

#include "rigid/scene.h"

namespace rumple {

/// One point of a contact, and the two that meet there.
struct Spot {
    std::uint32_t a = 0, b = 0;  ///< Bodies. Every obstacle is the one after the last.
    Vec3 arm_a, arm_b;           ///< m.
    Twist drive;                 ///< The obstacle's own motion there.
};

class PlainBodies {
public:
    std::vector<Twist> velocities;
    std::vector<Yielding> yieldings;

    /// Takes the bodies as they stand.
    void gather(const RigidScene& scene);
    /// Adds gravity and drag.
    void accelerate(const RigidPass& pass);
    /// Gives the bodies their new velocities.
    void scatter(RigidScene& scene) const;

    /// Sets up the joints, with their last forces if `warm`.
    void begin_joints(const RigidPass& pass, bool warm);
    Joint::Change solve_joints(const RigidPass& pass);

    /// `arm` is from the first body's centre.
    [[nodiscard]] Spot spot(const RigidContact& contact, const Vec3& arm) const;

    /// Of b, as a sees it.
    [[nodiscard]] Twist relative(const Spot& spot) const {
        return at_arm(velocities[spot.b], spot.arm_b) + spot.drive -
               at_arm(velocities[spot.a], spot.arm_a);
    }
    /// What a push on b, and its opposite on a, would add to that.
    [[nodiscard]] Twist response(const Spot& spot, const Twist& push) const {
        return at_arm(yieldings[spot.b].response(push, spot.arm_b), spot.arm_b) +
               at_arm(yieldings[spot.a].response(push, spot.arm_a), spot.arm_a);
    }
    void apply(const Spot& spot, const Twist& push) {
        velocities[spot.a] = velocities[spot.a] - yieldings[spot.a].response(push, spot.arm_a);
        velocities[spot.b] = velocities[spot.b] + yieldings[spot.b].response(push, spot.arm_b);
    }

private:
    template <class Work>
    void for_joints(const RigidPass& pass, const Work& work);

    std::vector<Twist> mounts_;  ///< For each joint, the velocity of what it is fixed to.
};

/// Moves the bodies that are awake as free bodies move, for `duration` (s).
void drift(RigidScene& scene, double duration);

/// m/s: the normal speed below which a point may not end a pass. It lets an open point land, or
/// turns a fast one round. `before` and `free` are its speeds at the start, and if nothing acts.
inline double least_speed(const RigidPass& pass, double separation, double before, double free,
                          double restitution) {
    const double landing = -max(separation, 0.0) / pass.duration;
    const bool bounces =
        restitution > 0 && free < landing && -before > 2 * length(pass.def.gravity) * pass.duration;
    return bounces ? -restitution * before : landing;
}

}  // namespace rumple
