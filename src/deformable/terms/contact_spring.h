// One contact in one step: its spring, and what the last solve made of it.
//
// A spring's stiffness follows the step's length and the load, and a pass finds its contacts anew.
// Neither may add energy. So a spring starts each step compressed just enough to give its last
// force, and the rest of its overlap is slack, which is taken up gently.
#pragma once

#include <algorithm>

#include "deformable/terms/friction.h"
#include "deformable/terms/normal_spring.h"
#include "deformable/terms/term.h"

namespace rumple {

/// 1/s: the part of its slack that a contact takes up, though never more than half in one step.
/// That lifts what it bears, so it is slow enough for a bounce to be over first.
inline constexpr float slack_rate = 15;

/// A spring stiffens with its load, so that it closes by this part of its offset, but for its toe.
inline constexpr float bearing_depth = 0.05F;
/// Where it bears only cloth, it stops at `linked_ratio` times the stiffness of its points; or at
/// this, if it holds one point, which costs PCG nothing.
inline constexpr float most_cloth_ratio = 1000;

struct ContactSpring {
    Vec3f start;           ///< m: its motion as the step began.
    float compliance = 0;  ///< m/N: of its points.
    NormalSpring<float> normal{};
    float start_depth = 0;  ///< m: how far the spring was compressed then.
    float taken_up = 0;     ///< m: the slack that this step adds to that.
    float load = 0;         ///< N: the normal force that friction answers to.

    /// It is new, and nothing else holds its main point. It is then handed what held that point up,
    /// so cloth that slides on to the next triangle loses neither its support nor its friction.
    bool takes_over = false;
    float handed = 0;  ///< N.

    // At the last iterate.
    Vec3f motion;  ///< m, in the step.
    Vec3f force;   ///< N.
    float depth = 0;

    // As the last linear solve had it.
    bool is_solved = false, sticks = false;
    bool breaks_away = false;  ///< It is speeding, or the cone could not hold it still.
    float solved_load = 0;
    /// N: about what it has lately pushed. While it is open, it stays stiff enough to push that
    /// where it closes; or Newton's method would open and close it by turns.
    float expected_push = 0;
    Vec3f solved_motion, solved_force;
    Symmetric<float> hessian;

    /// N.
    [[nodiscard]] float friction_load(const Contact& contact) const {
        return load + (contact.preload - contact.relief);
    }

    /// N: what that solve has made the points feel. Where the iterate is a little off, a stiff
    /// spring's own force is far off, and this is not.
    [[nodiscard]] Vec3f felt_force() const {
        return solved_force - hessian * (motion - solved_motion);
    }
};

/// N/m. No inertia in the island could call for more. Cloth alone bears far less, and a greater
/// load is a sign that it has no room.
inline float stiffest(const Step& step, const Contact& contact, const ContactSpring& spring) {
    if (!contact.bears)
        return contact.jacobian.count == 1 ? most_cloth_ratio / spring.compliance
                                           : linked_ratio / spring.compliance;
    return lone_ratio * (1 / spring.compliance +
                         static_cast<float>(step.mass) / square(step.beta * step.duration));
}

inline float bearing_stiffness(const Contact& contact, float push) {
    return contact.offset > 0 ? push / (bearing_depth * contact.offset) : 0;
}

/// The index of the one that has most weight.
inline std::size_t main_point(const Jacobian& jacobian) {
    const auto& weights = jacobian.weights;
    return std::ranges::max_element(weights, {}, [](float weight) { return abs(weight); }) -
           weights.begin();
}

/// N: what has kept a contact's main point from falling along its normal, up to its weight.
/// Before a first step, what touches a collider is taken to have lain there. If it had to sink in
/// first, it would bob, and its friction with it.
inline float support_of(const Step& step, const Contact& contact) {
    const std::size_t main = main_point(contact.jacobian);
    const std::uint32_t point = contact.jacobian.points[main];
    if (contact.key == 0 || point >= step.view.model.first_body_point) return 0;
    const Vec3f away = contact.normal * std::copysign(1.0F, contact.jacobian.weights[main]);
    const bool has_lain =
        step.is_first && !contact.within_cloth && contact.jacobian.angular == nullptr;
    const Vec3f last = has_lain ? Vec3f{} : step.view.particles.acceleration[point].xyz();
    const float held = dot(away, last - step.pass.gravity);
    return step.view.model.mass[point] * max(min(held, -dot(away, step.pass.gravity)), 0.0F);
}

inline void set_stiffness(const Step& step, const Contact& contact, float stiffness,
                          ContactSpring& spring) {
    spring.normal = NormalSpring<float>::of(stiffness, contact.offset);
    const float weight =
        earth_gravity / contact.jacobian.mobility(step.view.particles.shift.data());
    // The spring begins early, so that a surface rests at its offset whatever the step's length.
    // One with a relief starts by pushing that hard, against a pull of the same size.
    const float lead = contact.key != 0
                           ? min(spring.normal.depth_at(weight), spring.normal.toe_depth)
                           : spring.normal.depth_at(contact.relief);
    const float overlap = lead - contact.gap_after(spring.start);
    spring.start_depth = overlap;
    if (overlap > 0 && contact.memory.push > 0) {
        // The pass may have left out some overlap, but no more than a toe.
        spring.start_depth =
            min(spring.normal.depth_at(contact.memory.push), overlap + spring.normal.toe_depth);
    } else if (overlap > 0) {
        spring.start_depth = min(spring.normal.depth_at(spring.handed + contact.relief), overlap);
    }
    spring.taken_up = min((overlap - spring.start_depth) * min(slack_rate * step.duration, 0.5F),
                          recovery_speed * step.duration);
}

inline void follow(const Step& step, const Contact& contact, ContactSpring& spring) {
    spring.motion =
        contact.jacobian.motion(step.view.particles.shift.data(), step.to) - spring.start;
    spring.depth = spring.start_depth + spring.taken_up - dot(contact.normal, spring.motion);
}

inline Friction friction_of(const Contact& contact, const ContactSpring& spring) {
    return {contact, spring.normal.stiffness, spring.motion, spring.friction_load(contact)};
}

/// N: how far the force that was felt is from the true one. The residual weighs that by the last
/// solve's stiffness. But a contact that has since closed or stuck would yield less to it, and one
/// that has opened or slipped far more, so it is scaled to make up for that.
inline Vec3f weighed_mismatch(const Contact& contact, const ContactSpring& spring,
                              const Vec3f& felt) {
    const auto weighed = [&](const Vec3f& off, float stiffness) {
        const float solved =
            spring.is_solved ? dot(off, spring.hessian * off) / (length_squared(off) + 1e-30F) : 0;
        return off * sqrt((1 + spring.compliance * max(solved, 0.0F)) /
                          (1 + spring.compliance * stiffness));
    };
    const Friction friction = friction_of(contact, spring);
    return weighed(contact.normal * (spring.normal.push(spring.depth) - dot(contact.normal, felt)),
                   spring.normal.slope(spring.depth)) +
           weighed(friction.force - contact.in_plane(felt),
                   friction.sticks() ? spring.normal.stiffness : 0);
}

}  // namespace rumple
