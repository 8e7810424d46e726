#include "deformable/projections.h"

#include <algorithm>
#include <utility>

namespace rumple {

void Projections::begin_pass(const Particles& particles, const Pass& pass) {
    sandwiches_ = find_sandwiches(particles, pass.contacts);
    loads_.assign(pass.contacts.size(), 0);
    tie_errors_.clear();
    for (const Tie& tie : pass.ties) tie_errors_.push_back(tie.error);
}

void Projections::project(Particles& particles, const Pass& pass, int done) {
    project_ties(particles, pass, done);
    project_contacts(particles, pass.contacts, pass.fraction(done), 1 / pass.substep);
}

void Projections::end_pass(const Particles& particles, const Pass& pass) {
    for (Contact& contact : pass.contacts)
        contact.memory.grip += contact.jacobian.motion(particles.shift.data(), 1);
}

void Projections::list_near(const Particles& particles, const Pass& pass, int done) {
    near_.clear();
    for (std::uint32_t k = 0; k < pass.contacts.size(); ++k) {
        const Contact& contact = pass.contacts[k];
        if (contact.firmness > 0 &&
            contact.gap_after(contact.jacobian.motion(particles.shift.data(),
                                                      pass.fraction(done))) < 0.1F * contact.offset)
            near_.push_back(k);
    }
}

void Projections::press(Particles& particles, const Pass& pass, int done) {
    Float4* shifts = particles.shift.data();
    const float fraction = pass.fraction(done);
    for (const std::uint32_t k : near_) {
        const Contact& contact = pass.contacts[k];
        const float depth = -contact.gap_after(contact.jacobian.motion(shifts, fraction));
        if (depth <= 0) continue;
        const float load = depth * contact.firmness / contact.jacobian.mobility(shifts);
        contact.jacobian.apply(contact.normal * load, shifts);
        loads_[k] += load;
    }
}

void Projections::project_ties(Particles& particles, const Pass& pass, int done) {
    Float4* shifts = particles.shift.data();
    for (std::size_t k = 0; k < pass.ties.size(); ++k) {
        const Tie& tie = pass.ties[k];
        const Vec3f error = tie.error + tie.jacobian.motion(shifts, pass.fraction(done));
        const float mobility = tie.jacobian.mobility(shifts);
        Vec3f push = error / -mobility;
        if (tie.stiffness > 0) {
            const float viscous = tie.damping * pass.substep;
            const float stiff = tie.stiffness * square(pass.substep) + viscous;
            push = (tie_errors_[k] * viscous - error * stiff) / (1 + stiff * mobility);
        }
        tie.jacobian.apply(push, shifts);
        tie_errors_[k] = error + push * mobility;
    }
}

// While a pass runs, a contact's grip is measured from the pass's start: slip = motion + grip.
void Projections::project_contacts(Particles& particles, std::span<Contact> contacts,
                                   float fraction, float frequency) {
    Float4* shifts = particles.shift.data();
    for (const auto& [members, shares, count, mobility] : sandwiches_) {
        float depth = 0;
        for (std::uint32_t k = 0; k < count; ++k)
            depth -= shares[k] * contacts[members[k]].gap_after(
                                     contacts[members[k]].jacobian.motion(shifts, fraction));
        for (std::uint32_t k = 0; depth > 0 && k < count; ++k) {
            const float load = shares[k] * depth / mobility;
            contacts[members[k]].jacobian.apply(contacts[members[k]].normal * load, shifts);
            loads_[members[k]] += load;
        }
    }
    for (std::size_t k = 0; k < contacts.size(); ++k) {
        Contact& contact = contacts[k];
        const Vec3f motion = contact.jacobian.motion(shifts, fraction);
        const float depth = max(-contact.gap_after(motion), 0.0F) * contact.firmness;
        if (depth == 0 && loads_[k] == 0 && contact.preload == 0) {
            contact.memory.grip = -motion;
            contact.memory.push = 0;
            continue;
        }
        const float mass = 1 / contact.jacobian.mobility(shifts);
        const float pressed = depth + std::exchange(loads_[k], 0.0F) / mass;
        const Vec3f slip = in_plane(contact, motion + contact.memory.grip);
        const Vec3f undone =
            held_force(contact, slip, pressed + contact.preload / (mass * square(frequency)));
        contact.impulse += (contact.normal * pressed - undone) * (mass * frequency);
        contact.jacobian.apply((contact.normal * depth - undone) * mass, shifts);
        contact.memory.grip -= slip - undone;
        contact.memory.push = pressed * mass * square(frequency);
    }
}

}  // namespace rumple
