#include "deformable/newton_contacts.h"

#include <algorithm>

#include "deformable/normal_spring.h"
#include "deformable/sandwiches.h"

namespace rumple {
namespace {

/// In a sandwich, it is this many times stiffer than the bodies on either side.
constexpr float sandwich_ratio = 10;

constexpr float rigid_tie_ratio = 50;
/// The spring of a contact that bears a body stiffens with its load, so that it closes by this part
/// of its offset, but for its toe. It never softens again: one that followed the load would pump
/// it.
constexpr float bearing_depth = 0.05F;
constexpr float bearing_ratio = 1e4F;

/// Times the weight of its piece.
constexpr double most_pull = 10;

/// Friction answers to the last step's normal forces. A piece that lands, so that they grow by
/// this factor, would slip for want of it.
constexpr float landing_growth = 4;

/// How far a contact is closed, in m.
struct Closure {
    float start_depth, depth;  ///< At the substep's start, and at the present guess.
    Vec3f motion;              ///< From the one to the other.
};

/// Its stiffness (N/m) and its force (N) at the guess. `compliance` (m/N) is that of its points.
/// A contact `relieves` another if that was already carrying its one point.
std::pair<Symmetric<float>, Vec3f> contact_spring(const Contact& contact, const Closure& closure,
                                                  float compliance, float least_stiffness,
                                                  bool relieves) {
    float stiffness =
        max((contact.link.count == 1 ? lone_ratio : linked_ratio) / compliance, least_stiffness);
    if (contact.bears)
        stiffness =
            max(stiffness, min(contact.memory.most_push / (bearing_depth * contact.offset + 1e-9F),
                               bearing_ratio / compliance));
    const auto [push, start_push, slope, toe_depth] =
        normal_spring(stiffness, contact.offset, closure.start_depth, closure.depth);

    // Friction answers to the last normal force. A new contact that closes gently has an estimate
    // of that, so that cloth slips neither as it is laid down nor from one triangle to the next.
    const ContactMemory& memory = contact.memory;
    const float first_push = closure.depth < toe_depth ? max(closure.depth / compliance, 0.0F) : 0;
    const float estimate = start_push > 0 ? min(start_push, push) : first_push;
    const float load = contact.preload + (memory.push > 0 || relieves ? memory.push : estimate);
    const Vec3f trial = contact.in_plane(memory.grip - closure.motion * stiffness);
    // It sticks if the cone holds the force that would stop its points, whatever the spring's.
    const auto is_whole = [](const Vec3f& parts) { return min(parts.x, parts.y) > 0.999999F; };
    const bool sticks =
        is_whole(contact.held(contact.in_plane(memory.grip - closure.motion / compliance), load));
    const Vec3f held = sticks ? Vec3f{1, 1, 0} : contact.held(trial, load);
    const Vec3f grip = contact.scaled(trial, held);

    // A slipping contact's force has no stiffness along the slip. But one that is slowing keeps the
    // secant's, which brings it to rest instead of letting it overshoot and chatter.
    Symmetric<float> plane = (scaled_identity(1.0F) - outer(contact.normal)) * held.y +
                             outer(contact.along) * (held.x - held.y);
    if (!is_whole(held) && memory.speeding) {
        const Vec3f slip = normalized(trial - grip);
        const Vec3f pull = plane * slip;
        plane = plane - outer(pull) * (1 / max(dot(pull, slip), 1e-30F));
    }
    return {outer(contact.normal) * slope + plane * stiffness, grip + contact.normal * push};
}

/// N: the normal forces on each piece.
void sum_pushes(const Pass& pass, const LinearSolver& solver, std::vector<float>& sums) {
    sums.assign(solver.piece_count(), 0);
    for (const Contact& contact : pass.contacts) {
        if (contact.memory.push == 0) continue;
        for (std::uint32_t k = 0; k < contact.link.count; ++k)
            sums[solver.piece_of(contact.link.points[k])] +=
                contact.memory.push * abs(contact.link.weights[k]);
    }
}

}  // namespace

void ContactSprings::begin_substep(const Pass& pass, const Particles& particles,
                                   const LinearSolver& solver, int done) {
    const Record* shifts = particles.shift.data();
    fraction_ = pass.fraction(done + 1);
    contact_starts_.clear();
    if (done == 0) {
        least_stiffnesses_.assign(pass.contacts.size(), 0);
        for (const Sandwich& sandwich : find_sandwiches(particles, pass.contacts)) {
            for (const std::uint32_t k : std::span(sandwich.contacts).first(sandwich.count))
                least_stiffnesses_[k] =
                    max(least_stiffnesses_[k],
                        sandwich_ratio / (sandwich.mobility * square(pass.substep)));
        }
    }
    released_.assign(pass.contacts.size(), 0);
    sum_pushes(pass, solver, loads_);
    carried_.assign(particles.cloth_count, 0);
    for (const Contact& contact : pass.contacts) {
        if (contact.link.count == 1 && contact.memory.push > 0)
            carried_[contact.link.points[0]] = 1;
        contact_starts_.push_back(contact.link.motion(shifts, pass.fraction(done)));
    }
    tie_starts_.clear();
    for (const Tie& tie : pass.ties)
        tie_starts_.push_back(tie.link.motion(shifts, pass.fraction(done)));
}

void ContactSprings::linearise(const Pass& pass, const Particles& particles, LinearSolver& solver,
                               std::span<Record> forces) {
    const Record* shifts = particles.shift.data();
    springs_.clear();
    for (std::size_t k = 0; k < pass.contacts.size(); ++k) {
        Contact& contact = pass.contacts[k];
        const Vec3f motion = contact.link.motion(shifts, fraction_);

        const float overlap = -contact.gap_after(contact_starts_[k]);
        const float waived = waived_overlap(overlap, contact.offset);
        const Closure closure{overlap - waived, -contact.gap_after(motion) - waived,
                              motion - contact_starts_[k]};
        if (released_[k] != 0 ||
            (max(closure.start_depth, closure.depth) <= 0 && contact.preload == 0)) {
            contact.memory = {};
            continue;
        }
        const auto [stiffness, force] =
            contact_spring(contact, closure, solver.compliance(contact.link, contact.normal),
                           least_stiffnesses_[k],
                           contact.link.count == 1 && carried_[contact.link.points[0]] != 0);
        springs_.push_back({&contact.link, &contact, stiffness, force});
    }
    for (std::size_t k = 0; k < pass.ties.size(); ++k) {
        const Tie& tie = pass.ties[k];
        const Vec3f motion = tie.link.motion(shifts, fraction_);
        float stiffness = tie.stiffness;
        if (stiffness == 0) {
            float least = HUGE_VALF;
            for (const Vec3f& axis : {Vec3f{1, 0, 0}, Vec3f{0, 1, 0}, Vec3f{0, 0, 1}}) {
                least = min(least, solver.compliance(tie.link, axis));
            }
            stiffness = rigid_tie_ratio / least;
        }
        const float viscous = tie.damping / pass.substep;
        springs_.push_back(
            {&tie.link, nullptr, scaled_identity(stiffness + viscous),
             (tie.error + motion) * -stiffness - (motion - tie_starts_[k]) * viscous});
    }
    for (const Spring& spring : springs_)
        solver.add_spring(*spring.link, spring.stiffness, particles);
    add_forces(forces);
}

void ContactSprings::add_forces(std::span<Record> forces) const {
    for (const Spring& spring : springs_) spring.link->spread(spring.force, forces.data());
}

void ContactSprings::update(std::span<const Record> change, std::span<Record> forces) {
    std::ranges::fill(released_, 0);
    for (Spring& spring : springs_) {
        spring.force -= spring.stiffness * spring.link->combine(change.data()).xyz();
        if (spring.contact != nullptr) {
            spring.contact->memory.push = max(dot(spring.contact->normal, spring.force), 0.0F);
        }
    }
    add_forces(forces);
}

void ContactSprings::reopen(const Pass& pass, const Particles& particles, LinearSolver& solver) {
    last_loads_.swap(loads_);
    sum_pushes(pass, solver, loads_);
    for (std::uint32_t piece = 0; piece < loads_.size(); ++piece) {
        if (loads_[piece] > landing_growth * last_loads_[piece]) solver.reopen(piece);
    }
    for (std::size_t k = 0; k < pass.contacts.size(); ++k) {
        const Contact& contact = pass.contacts[k];
        const float gap = contact.gap_after(contact.link.motion(particles.shift.data(), fraction_));
        const bool missed = contact.memory.push == 0 && gap < -contact.offset;
        const bool crushed =
            least_stiffnesses_[k] > 0 &&
            gap < min(contact.gap_after(contact_starts_[k]), 0.0F) - toe * contact.offset;
        if (!missed && !crushed) continue;
        for (const std::uint32_t point : contact.link.used()) solver.reopen(solver.piece_of(point));
    }
}

bool ContactSprings::release_pulling(const Pass& pass, const LinearSolver& solver,
                                     std::span<const Record> change) {
    bool any = false;
    for (const Spring& spring : springs_) {
        if (spring.contact == nullptr) continue;
        const Vec3f force =
            spring.force - spring.stiffness * spring.link->combine(change.data()).xyz();
        const double weight =
            solver.unit_error_at(spring.link->points[0]) / (earth_gravity * square(pass.substep));
        if (-dot(spring.contact->normal, force) <= most_pull * weight) continue;
        released_[spring.contact - pass.contacts.data()] = 1;
        any = true;
    }
    return any;
}

void ContactSprings::end_substep(const Pass& pass, const Particles& particles,
                                 FunctionRef<void(std::uint32_t)> touched) {
    for (const Spring& spring : springs_) {
        if (spring.contact == nullptr) continue;
        Contact& contact = *spring.contact;
        ContactMemory& memory = contact.memory;
        const Vec3f moved = contact.link.motion(particles.shift.data(), fraction_) -
                            contact_starts_[&contact - pass.contacts.data()];
        const Vec3f force = contact.in_plane(spring.force);
        const float slip = length(contact.in_plane(moved));
        memory.grip = contact.scaled(force, contact.held(force, memory.push + contact.preload));
        memory.speeding = slip > memory.slip && dot(moved, force) < 0;
        memory.slip = slip;
        contact.impulse += spring.force * pass.substep;
        memory.most_push = max(memory.most_push, memory.push);
        for (const std::uint32_t point : contact.link.used()) touched(point);
    }
}

}  // namespace rumple
