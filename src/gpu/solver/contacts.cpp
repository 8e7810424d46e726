// The term of contact on the device. Formulas: contact_spring.h and contact_review.h.
#include "gpu/solver/links.h"

namespace rumple::gpu {

Truth Links::holds_main_point(Word index, const Link& link) const {
    const Word point = pick(link.points, link.main_corner());
    Var<Real> least(no_rank);
    Var<Word> holder(no_index);
    for_links(point, [&](Word other, Word corner) {
        const Link rival = links[other];
        when(other < (*stages_.facts).first_tie && equal(corner, rival.main_corner()), [&] {
            const Real rank =
                holding_rank(contact(other), rival.motion(points_.start, (*stages_.orders).from),
                             pick(rival.weights, corner));
            when(rank < least, [&] {
                least = rank;
                holder = other;
            });
        });
    });
    return equal(holder, index);
}

Links::Spring Links::begin_contact(Word index, const Link& link, const Contact& own) const {
    const Orders step = *stages_.orders;
    const Compliance<Real> gives = compliance(link, own.normal);
    Spring spring{.start = link.motion(points_.start, step.from),
                  .compliance = gives.whole,
                  .mobility = mobility(link),
                  .breaks_away = own.memory.speeding};
    const Word main = pick(link.points, link.main_corner());
    const Real weight = pick(link.weights, link.main_corner());
    const auto take_over = [&] {
        spring.takes_over = holds_main_point(index, link);
        const Real support = support_of(step, own, weight, points_.mass[main],
                                        points_.acceleration[main].xyz, (*stages_.facts).gravity);
        spring.handed = select(spring.takes_over, support, Real());
    };
    when(equal(own.memory.push, 0.0F) && holding_rank(own, spring.start, weight) < no_rank,
         take_over, spring);
    const auto begin = [&] {
        const Survey piece = groups_.sum(groups_.root_of(link.points[0]), survey_slot);
        begin_spring(
            step, own, gives.smooth, piece.needed_stiffness / (piece.pushing + 1e-30F),
            [&] { return link.motion(points_.shift, step.to); }, spring);
    };
    when(gives.whole > 0.0F, begin, spring);
    return spring;
}

void Links::evaluate_contacts() const {
    stages_.run("evaluate contacts", counts_.contacts, [&](Word index, Word) {
        const Orders step = *stages_.orders;
        const Truth linearises = stages_.is_open(Stage::linearise);
        const Link link = links[index];
        const Contact own = contact(index);
        Spring spring = choose(
            linearises && step.begins_terms, [&] { return begin_contact(index, link, own); },
            [&] { return contact_springs_[index]; });
        Truth acts;
        const auto move = [&] {
            acts = move_spring(own, link.motion(points_.shift, step.to), linearises, spring);
        };
        when(spring.compliance > 0.0F, move, acts, spring);
        Real4 force;
        const auto evaluate = [&] {
            force.w = evaluate_spring(own, linearises, linearises && step.foresees, spring);
            force.xyz = spring.force - own.normal * own.relief;
        };
        when(acts, evaluate, force, spring);
        contact_springs_.set(index, spring);
        forces.set(index, force);
        when(linearises, [&] {
            springs.set(
                index,
                choose(acts, [&] { return spring.hessian; }, [] { return Symmetric<Real>{}; }));
        });
    });
}

void Links::review_contacts() const {
    stages_.run("review contacts", counts_.contacts, [&](Word index, Word) {
        const Orders step = *stages_.orders;
        const Contact own = contact(index);
        Spring spring = contact_springs_[index];
        spring.is_solved = spring.is_solved && !step.forgets;
        LinkSums found;
        Real3 change;
        when(
            step.revises && is_closed(spring),
            [&] { change = revise_spring(step, own, own.is_on_rod, spring, found.review); }, change,
            spring, found);
        const auto add_work = [&] {
            found.contacts.add(step, own, spring, links[index].drive * (step.to - step.from));
            found.contacts.add_push(own, spring);
        };
        when(spring.is_solved, add_work, found);
        contact_springs_.set(index, spring);
        forces.set(index, {change});
        sums.set(index, found);
    });
}

void Links::remember_contacts() const {
    stages_.run("remember contacts", counts_.contacts, [&](Word index, Word) {
        const Orders step = *stages_.orders;
        const Spring spring = contact_springs_[index];
        Contact own = contact(index);
        Stop<Real> stop;
        when(
            spring.is_solved, [&] { stop = remember_spring(step, spring, step.net_part, own); },
            stop, own);
        when(!spring.is_solved, [&] { own.memory = {}; }, own);
        records_.set(index, {own.memory, own.impulse});
        stops_.set(index, stop);
    });
}

}  // namespace rumple::gpu
