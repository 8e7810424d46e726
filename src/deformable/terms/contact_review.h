// What follows a solve at one contact, for any scalar: whether to solve again, the work that it has
// done, and what it remembers. The arguments are as in contact_spring.h.
#pragma once

#include "deformable/terms/contact_spring.h"
#include "deformable/terms/restart.h"

namespace rumple {

/// A spring keeps this part of the stiffness that a load gave it, from one step to the next, as a
/// blow is soon over.
inline constexpr float kept_stiffness = 0.7F;

/// The part of its offset by which a contact may be compressed before the step is solved again.
inline constexpr float greatest_depth = 0.6F;

/// Sums over an island's contacts, in N but for the first.
template <class T>
struct ContactReview {
    /// Where the normal forces on an island grow by this factor, it has landed, and would slip for
    /// want of the friction that goes with them.
    static constexpr float landing_growth = 2;
    /// Where contacts that were taken to stick need this part more friction than the island has, it
    /// breaks away in this step, and does not wait for the next.
    static constexpr float breaking_part = 0.05F;
    /// A step is also solved again, but only so many times, where the errors of friction add up to
    /// that part. They do so at new contacts that slip, as the guess knows nothing of their
    /// friction. They do along a rod, whichever way they point, as it hands its tension on from
    /// contact to contact; but not between the strands of a groom, which only brush each other.
    static constexpr int most_revisions = 4;

    T too_deep{};             ///< How many ask for another solve for that.
    T last_loads{}, loads{};  ///< The normal forces, each times its coefficient.
    T overgrip{};             ///< The friction that rods have felt, beyond the cones.
    Vector3<T> broken;        ///< The net force that sticking would take, beyond the cones.
    Vector3<T> missed;        ///< The net friction that new contacts have, beyond what was felt.

    /// `revisions` counts those of this step.
    TruthOf<T> asks_again(TruthOf<T> settles_friction, auto& revisions) const {
        const TruthOf<T> errs = overgrip + length(missed) > breaking_part * loads;
        const TruthOf<T> revises = errs && revisions < most_revisions;
        when(errs, [&] { revisions += 1; });
        return too_deep > 0.0F || revises ||
               (settles_friction &&
                (loads > landing_growth * last_loads || length(broken) > breaking_part * loads));
    }
};

/// N: how far the force that was felt is from the true one. The residual weighs that by the last
/// solve's stiffness. But a contact that has since closed or stuck would yield less to it, and one
/// that has opened or slipped far more, so it is scaled to make up for that.
template <class T>
Vector3<T> weighed_mismatch(const auto& contact, const ContactSpring<T>& spring,
                            const Vector3<T>& felt) {
    const auto weighed = [&](const Vector3<T>& off, T stiffness) {
        const T solved = select(
            spring.is_solved, dot(off, spring.hessian * off) / (length_squared(off) + 1e-30F), T());
        return off * sqrt((1.0F + spring.compliance * max(solved, 0.0F)) /
                          (1.0F + spring.compliance * stiffness));
    };
    const Friction<T> friction = spring.friction(contact);
    return weighed(contact.normal * (spring.normal.push(spring.depth) - dot(contact.normal, felt)),
                   spring.normal.slope(spring.depth)) +
           weighed(friction.force - in_plane(contact, felt),
                   select(friction.sticks(), spring.normal.stiffness, T()));
}

/// Whether there is anything to revise.
template <class T>
TruthOf<T> is_closed(const ContactSpring<T>& spring) {
    return spring.compliance > 0.0F && (spring.is_solved || !(spring.depth <= 0.0F));
}

/// As Term::revise, for one that is closed. Returns the change in its force (N).
template <class T>
Vector3<T> revise_spring(const auto& step, const auto& contact, TruthOf<T> is_on_rod,
                         ContactSpring<T>& spring, ContactReview<T>& sums) {
    const TruthOf<T> too_deep =
        contact.has_key() && spring.depth > greatest_depth * contact.offset + 1e-6F;
    const Vector3<T> felt = select(spring.is_solved, spring.felt_force(), Vector3<T>{});
    const Vector3<T> grip = in_plane(contact, felt);
    sums.last_loads = sums.last_loads + spring.load * contact.friction;
    spring.load = max(dot(contact.normal, felt), 0.0F);
    sums.loads = sums.loads + spring.load * contact.friction;

    const auto beyond_cone = [&] {
        return grip - held_force(contact, grip, spring.friction_load(contact));
    };
    const auto try_to_hold = [&] {
        const Vector3<T> excess = beyond_cone();
        spring.breaks_away = length(excess) > 1e-5F * length(grip);
        sums.broken += select(spring.breaks_away, excess, Vector3<T>{});
    };
    when(spring.is_solved && spring.sticks && !spring.breaks_away, try_to_hold, spring, sums);
    when(
        spring.is_solved && !is_on_rod && step.settles_friction && !spring.sticks &&
            contact.has_key() && equal(contact.memory.push, 0.0F),
        [&] { sums.missed += spring.friction(contact).force - grip; }, sums);
    when(
        spring.is_solved && is_on_rod && contact.friction > 0.0F && !contact.between_rods,
        [&] { sums.overgrip = sums.overgrip + length(beyond_cone()); }, sums);

    TruthOf<T> stiffens{};
    const auto stiffen = [&] {
        const T needed =
            min(bearing_stiffness(contact, spring.load), stiffest(step, contact, spring));
        stiffens = needed > 2.0F * spring.normal.stiffness;
        when(stiffens, [&] { set_stiffness(step, contact, needed, spring); }, spring);
        spring.depth = spring.start_depth + spring.taken_up - dot(contact.normal, spring.motion);
    };
    when(too_deep, stiffen, spring, stiffens);
    sums.too_deep = sums.too_deep + select(stiffens || (too_deep && !spring.is_solved), T(1), T());
    return felt + weighed_mismatch(contact, spring, felt) - spring.force;
}

/// Sums over the contacts that the last solve had.
template <class T>
struct ContactWork {
    T driving{};        ///< J: of whatever moves the far side, a collider or a rigid body.
    T undoing{};        ///< J: of undoing overlap.
    T pushes{}, net{};  ///< N: the normal forces that push, and all of them.

    /// `far` (m) is how far that side moves in the step.
    void add(const auto& step, const auto& contact, const ContactSpring<T>& spring,
             const Vector3<T>& far) {
        const Vector3<T> force = spring.felt_force();
        const T recovered = contact.recovery * (step.to - step.from);
        driving = driving + max(dot(force, far - contact.normal * recovered), 0.0F);
        undoing = undoing + max(dot(force, contact.normal), 0.0F) * (recovered + spring.taken_up) +
                  select(contact.memory.push > 0.0F, T(), spring.normal.energy(spring.start_depth));
    }
    void add_push(const auto& contact, const ContactSpring<T>& spring) {
        const T push = dot(contact.normal, spring.felt_force());
        pushes = pushes + max(push, 0.0F);
        net = net + push;
    }

    /// J. Undoing overlap is given enough to lift the island. Under a greater load, it is paid for
    /// by what the sinking took.
    [[nodiscard]] T work(const auto& step) const {
        return driving +
               min(undoing, T(step.mass) * earth_gravity * recovery_speed * step.duration);
    }
    /// A solve that stops early leaves some springs pulling, and others push the harder for it.
    /// This is the part of the pushes that is left without that, so that friction does not grow
    /// with it.
    [[nodiscard]] T net_part() const { return max(net / (pushes + 1e-30F), 1e-3F); }
};

/// The step is accepted, and the last solve had this spring. Its memory's `push` is still to be
/// scaled by what the restart keeps.
template <class T>
Stop<T> remember_spring(const auto& step, const ContactSpring<T>& spring, T net_part,
                        auto& contact) {
    auto& memory = contact.memory;
    const Vector3<T> force = spring.felt_force(), grip = in_plane(contact, force);
    const T push = max(dot(contact.normal, force), 0.0F);
    const T slip = length(in_plane(contact, spring.motion)) / step.duration;
    const T fresh = max(1.0F - memory.push / (spring.solved_load + 1e-30F), 0.0F);
    memory.grip = held_force(contact, grip, push + contact.preload - contact.relief);
    const TruthOf<T> slips_out = length_squared(grip - memory.grip) > 1e-10F * length_squared(grip);
    const TruthOf<T> gains_speed = slip > memory.slip && dot(spring.motion, grip) < 0.0F;
    memory.speeding = (spring.sticks && slips_out) || (!spring.sticks && gains_speed);
    memory.slip = slip;
    memory.push = push * net_part;
    memory.stiffness =
        max(memory.stiffness * kept_stiffness, bearing_stiffness(contact, memory.push));
    contact.impulse += (force - contact.normal * contact.relief) * step.duration;
    return {contact.normal, push, select(spring.sticks, grip, memory.grip), fresh, spring.sticks};
}

}  // namespace rumple
