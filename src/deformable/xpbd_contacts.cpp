#include "deformable/xpbd_contacts.h"

#include <utility>

namespace rumple {

void ContactProjection::begin_pass(const Particles& particles, std::span<const Contact> contacts) {
    sandwiches_ = find_sandwiches(particles, contacts);
    loads_.assign(contacts.size(), 0);
}

// While a pass runs, a contact's grip is measured from the pass's start: slip = motion + grip.
void ContactProjection::project(Particles& particles, std::span<Contact> contacts, float fraction,
                                float frequency) {
    Record* shifts = particles.shift.data();
    for (const auto& [members, shares, count, mobility] : sandwiches_) {
        float depth = 0;
        for (std::uint32_t k = 0; k < count; ++k)
            depth -= shares[k] * contacts[members[k]].gap_after(
                                     contacts[members[k]].link.motion(shifts, fraction));
        for (std::uint32_t k = 0; depth > 0 && k < count; ++k) {
            const float load = shares[k] * depth / mobility;
            contacts[members[k]].link.apply(contacts[members[k]].normal * load, shifts);
            loads_[members[k]] += load;
        }
    }
    for (std::size_t k = 0; k < contacts.size(); ++k) {
        Contact& contact = contacts[k];
        const Vec3f motion = contact.link.motion(shifts, fraction);
        const float depth = max(-contact.gap_after(motion), 0.0F);
        if (depth == 0 && loads_[k] == 0 && contact.preload == 0) {
            contact.memory.grip = -motion;
            contact.memory.push = 0;
            continue;
        }
        const float mass = 1 / contact.link.mobility(shifts);
        const float pressed = depth + std::exchange(loads_[k], 0.0F) / mass;
        const Vec3f slip = contact.in_plane(motion + contact.memory.grip);
        const Vec3f undone = contact.scaled(
            slip, contact.held(slip, pressed + contact.preload / (mass * square(frequency))));
        contact.impulse += (contact.normal * pressed - undone) * (mass * frequency);
        contact.link.apply((contact.normal * depth - undone) * mass, shifts);
        contact.memory.grip -= slip - undone;
        contact.memory.push = pressed * mass * square(frequency);
    }
}

}  // namespace rumple
