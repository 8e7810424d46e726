// One contact in one step, for any scalar: its spring, and what the last solve made of it.
// `contact` and `step` are a Contact and a Step, or a GPU's forms of them.
//
// A spring's stiffness follows the step's length and the load, and a pass finds its contacts anew.
// Neither may add energy. So a spring starts each step compressed just enough to give its last
// force, and the rest of its overlap is slack, which is taken up gently.
#pragma once

#include "collision/particles.h"
#include "deformable/solver/compliance.h"
#include "deformable/terms/friction.h"
#include "deformable/terms/normal_spring.h"

namespace rumple {

/// 1/s: the part of its slack that a contact takes up, though never more than half in one step.
/// That lifts what it bears, so it is slow enough for a bounce to be over first.
inline constexpr float slack_rate = 15;

/// A spring stiffens with its load, so that it closes by this part of its offset, but for its toe.
inline constexpr float bearing_depth = 0.05F;
/// Where it bears only cloth, it stops at `linked_ratio` times the stiffness of its points; or at
/// this, if it holds one point, which costs PCG nothing.
inline constexpr float most_cloth_ratio = 1000;

template <class T>
struct ContactSpring {
    Vector3<T> start;  ///< m: its motion as the step began.
    T compliance{};    ///< m/N: of its points. At zero, nothing there can give.
    T mobility{};      ///< 1/kg.
    NormalSpring<T> normal{};
    T start_depth{};  ///< m: how far the spring was compressed then.
    T taken_up{};     ///< m: the slack that this step adds to that.
    T load{};         ///< N: the normal force that friction answers to.

    /// It is new, and nothing else holds its main point. It is then handed what held that point up,
    /// so cloth that slides on to the next triangle loses neither its support nor its friction.
    TruthOf<T> takes_over{};
    T handed{};  ///< N.

    // At the last iterate.
    Vector3<T> motion;  ///< m, in the step.
    Vector3<T> force;   ///< N.
    T depth{};

    // As the last linear solve had it.
    TruthOf<T> is_solved{}, sticks{};
    TruthOf<T> breaks_away{};  ///< It is speeding, or the cone could not hold it still.
    T solved_load{};
    /// N: about what it has lately pushed. While it is open, it stays stiff enough to push that
    /// where it closes; or Newton's method would open and close it by turns.
    T expected_push{};
    Vector3<T> solved_motion, solved_force;
    Symmetric<T> hessian;

    /// N.
    [[nodiscard]] T friction_load(const auto& contact) const {
        return load + (contact.preload - contact.relief);
    }
    [[nodiscard]] Friction<T> friction(const auto& contact) const {
        return {contact, normal.stiffness, motion, friction_load(contact)};
    }

    /// N: what that solve has made the points feel. Where the iterate is a little off, a stiff
    /// spring's own force is far off, and this is not.
    [[nodiscard]] Vector3<T> felt_force() const {
        return solved_force - hessian * (motion - solved_motion);
    }

    /// `moved` (m) is the contact's motion since the pass began.
    void follow(const auto& contact, const Vector3<T>& moved) {
        motion = moved - start;
        depth = start_depth + taken_up - dot(contact.normal, motion);
    }
};

/// A rank that holds no point.
inline constexpr float no_rank = 1e30F;

/// Of the contacts whose main point is the same, the first with the least rank holds it. That is
/// the nearest; and among equals, one which did already, or else a point's own.
template <class T>
T holding_rank(const auto& contact, const Vector3<T>& start, T main_weight) {
    const T gap = contact.gap + dot(contact.normal, start);
    const T favour = select(contact.memory.push > 0.0F, T(0.05F), 0.01F * abs(main_weight));
    return select(gap > toe * contact.offset, T(no_rank), gap - contact.offset * favour);
}

/// N: what has kept a contact's main point from falling along its normal, up to its weight.
/// Before a first step, what touches a collider is taken to have lain there. If it had to sink in
/// first, it would bob, and its friction with it.
template <class T>
T support_of(const auto& step, const auto& contact, T main_weight, T mass,
             const Vector3<T>& acceleration, const Vector3<T>& gravity) {
    const Vector3<T> away = contact.normal * select(main_weight < 0.0F, T(-1.0F), T(1.0F));
    const TruthOf<T> has_lain = step.is_first && contact.is_on_collider();
    const T held = dot(away, select(has_lain, Vector3<T>{}, acceleration) - gravity);
    return select(contact.has_key(), mass * max(min(held, -dot(away, gravity)), 0.0F), T(0.0F));
}

/// N/m. No inertia in the island could call for more. Cloth alone bears far less, and a greater
/// load is a sign that it has no room.
template <class T>
T stiffest(const auto& step, const auto& contact, const ContactSpring<T>& spring) {
    const T of_cloth = select(contact.is_lone(), T(most_cloth_ratio), T(linked_ratio));
    return select(
        contact.bears,
        lone_ratio * (1.0F / spring.compliance + T(step.mass) / square(step.beta * step.duration)),
        of_cloth / spring.compliance);
}

template <class T>
T bearing_stiffness(const auto& contact, T push) {
    return select(contact.offset > 0.0F, push / (bearing_depth * contact.offset), T(0.0F));
}

template <class T>
void set_stiffness(const auto& step, const auto& contact, T stiffness, ContactSpring<T>& spring) {
    const NormalSpring<T> normal = spring.normal = NormalSpring<T>::of(stiffness, contact.offset);
    // The spring begins early, so that a surface rests at its offset whatever the step's length.
    // One with a relief starts by pushing that hard, against a pull of the same size.
    const T lead = choose(
        contact.has_key(),
        [&] { return min(normal.depth_at(earth_gravity / spring.mobility), normal.toe_depth); },
        [&] { return normal.depth_at(contact.relief); });
    const T overlap = lead - (contact.gap + dot(contact.normal, spring.start));
    // The pass may have left out some overlap, but no more than a toe.
    const TruthOf<T> pushed = contact.memory.push > 0.0F;
    const T kept =
        min(normal.depth_at(select(pushed, contact.memory.push, spring.handed + contact.relief)),
            overlap + select(pushed, normal.toe_depth, T(0.0F)));
    spring.start_depth = select(overlap > 0.0F, kept, overlap);
    spring.taken_up = min((overlap - spring.start_depth) * min(slack_rate * step.duration, 0.5F),
                          recovery_speed * step.duration);
}

/// For a spring that has all its fields up to `handed`, but for those that this finds. `smooth` is
/// as in Compliance. `usual` (N/m) is the mean of what its piece's contacts have needed. If a new
/// one sank in first and were then lifted out, a ball would gain energy at every facet.
template <class T>
void begin_spring(const auto& step, const auto& contact, T smooth, T usual, const auto& moved,
                  ContactSpring<T>& spring) {
    // Were it sized by its whole compliance before it has a load, rows of contacts would chatter.
    const T linked = select(contact.between_rods, T(rod_ratio), T(linked_ratio));
    const T ratio = select(contact.is_lone(), T(lone_ratio), linked);
    const T needed = select(contact.memory.push > 0.0F, contact.memory.stiffness, usual);
    set_stiffness(step, contact, max(ratio / smooth, min(needed, stiffest(step, contact, spring))),
                  spring);
    spring.expected_push = spring.load = spring.normal.push(spring.start_depth);
    // One that closes gently has an estimate, so that cloth does not slip as it is laid.
    const auto estimate = [&] {
        spring.follow(contact, moved());
        spring.load = select(spring.depth < spring.normal.toe_depth,
                             max(spring.depth / spring.compliance, 0.0F), spring.load);
    };
    when(!(spring.load > 0.0F) && spring.takes_over, estimate, spring);
}

/// Moves a spring to the iterate. Returns whether it may have a force there.
template <class T>
TruthOf<T> move_spring(const auto& contact, const Vector3<T>& moved, TruthOf<T> linearises,
                       ContactSpring<T>& spring) {
    spring.follow(contact, moved);
    spring.force = {};
    const auto expect = [&] {
        spring.expected_push =
            max(dot(contact.normal, spring.felt_force()), spring.expected_push / 2.0F);
    };
    when(linearises && spring.is_solved, expect, spring);
    const TruthOf<T> acts =
        !(spring.depth <= 0.0F &&
          equal(spring.friction_load(contact) + spring.expected_push + contact.relief, 0.0F));
    spring.is_solved = spring.is_solved && (acts || !linearises);
    return acts;
}

/// Then finds that force, and if it `linearises`, the Hessian. Returns the energy (J).
template <class T>
T evaluate_spring(const auto& contact, TruthOf<T> linearises, TruthOf<T> foresees,
                  ContactSpring<T>& spring) {
    Friction<T> friction = spring.friction(contact);
    const T energy = spring.normal.energy(spring.depth) + friction.energy +
                     contact.relief * dot(contact.normal, spring.motion);
    const Vector3<T> plain = friction.force;
    const auto foresee = [&] {
        friction.foresee(contact, spring.compliance, spring.motion, spring.friction_load(contact));
    };
    when(foresees && !spring.breaks_away && !friction.sticks(), foresee, friction);
    spring.force = contact.normal * spring.normal.push(spring.depth) + friction.force;
    const auto linearise = [&] {
        const Vector3<T> expected = select(spring.is_solved, in_plane(contact, spring.felt_force()),
                                           select(contact.memory.speeding, plain, Vector3<T>{}));
        spring.is_solved = true;
        spring.solved_load = spring.load;
        spring.sticks = friction.sticks();
        spring.solved_motion = spring.motion;
        spring.solved_force = spring.force;
        spring.hessian =
            outer(contact.normal) *
                spring.normal.chord(spring.normal.depth_at(spring.expected_push), spring.depth) +
            friction.hessian(contact, expected) * spring.normal.stiffness;
    };
    when(linearises, linearise, spring);
    return energy;
}

}  // namespace rumple
