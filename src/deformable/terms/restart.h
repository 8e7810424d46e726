// Restarts BDF2's history at a contact.
//
// A multistep method remembers the velocity from before an impact. To stop a point, the contact
// must push half as hard again, and the point then leaves with up to all of its speed. So whatever
// a contact gave beyond stopping its points is taken back, from their velocities and from their
// history. It acts only along the contact's own force, and everything else keeps its second order.
#pragma once

#include "core/flow.h"

namespace rumple {

struct Jacobian;
struct Step;

/// The force that a contact or a thread ended the step with.
template <class T>
struct Stop {
    Vector3<T> normal;
    T push{};         ///< N: along that. With none, there is nothing to restart.
    Vector3<T> grip;  ///< N: its friction.
    /// Friction that slides answers mostly to the last step's normal force. This is the part of it
    /// that answers to this one's.
    T fresh{};
    TruthOf<T> sticks{};
};

/// What is added to each of its points, times their weights and their inverse masses.
template <class T>
struct Restart {
    Vector3<T> velocity, acceleration, trail;
    T kept{};  ///< The part of the normal force that is not taken back.
};

/// The mobilities (1/kg) are those against the push and the grip. The velocity and the acceleration
/// are the contact's own, against its far side.
template <class T>
Restart<T> restart_of(const auto& step, const Stop<T>& stop, T push_mobility, T grip_mobility,
                      const Vector3<T>& velocity, const Vector3<T>& acceleration) {
    const Vector3<T> normal = stop.normal * stop.push;
    // N: of the force, what has left a rate beyond zero, where all of it gave `gain` times itself.
    const auto excess = [&](const Vector3<T>& rate, T gain) {
        const auto part = [&](const Vector3<T>& own, T mobility) {
            const T given = gain * mobility * length_squared(own);
            return min(max(dot(rate, own) / (given + 1e-30F), 0.0F), 1.0F);
        };
        const T along_normal = part(normal, push_mobility);
        return normal * along_normal + stop.grip * select(stop.sticks,
                                                          part(stop.grip, grip_mobility),
                                                          along_normal * stop.fresh);
    };
    const T h = step.duration, gamma = step.gamma;
    const Vector3<T> now = excess(velocity, gamma * h), later = excess(acceleration, gamma);
    const T taken = dot(stop.normal, now * gamma + later * (1.0F - gamma));
    // A contact with no force at all would be forgotten.
    return {now * (-gamma * h), later * -gamma, later * (gamma * (1.0F - step.beta) * h),
            max(1.0F - taken / stop.push, 1e-3F)};
}

/// On the CPU, one after another. Returns `kept`.
float restart_history(const Step& step, const Jacobian& jacobian, const Stop<float>& stop);

}  // namespace rumple
