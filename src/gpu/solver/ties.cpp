// The terms of ties and tethers on the device. Formulas: tie_spring.h and tether_spring.h.
#include "gpu/solver/links.h"

namespace rumple::gpu {

using Thread = TetherSpring<Real>;

void Links::evaluate_ties() const {
    stages_.run("evaluate ties", counts_.ties, [&](Word tie, Word) {
        const Orders step = *stages_.orders;
        const Word index = (*stages_.facts).first_tie + tie;
        const Link link = links[index];
        const auto begin = [&] {
            return TieSpring<Real>::of(
                step, (*stages_.facts).island.substep, tie_laws_[tie],
                link.motion(points_.start, step.from), tie_forces_[tie],
                [&](const Real3& axis, Real scale) { return compliance(link, axis, scale).whole; });
        };
        TieSpring<Real> spring = choose(stages_.is_open(Stage::linearise) && step.begins_terms,
                                        begin, [&] { return tie_springs_[tie]; });
        const Real energy = spring.evaluate(link.motion(points_.shift, step.to));
        tie_springs_.set(tie, spring);
        forces.set(index, {spring.force, energy});
        springs.set(index, scaled_identity(spring.stiffness + spring.viscous));
    });
    stages_.run("evaluate tethers", counts_.tethers, [&](Word tether, Word) {
        const Orders step = *stages_.orders;
        const Truth linearises = stages_.is_open(Stage::linearise);
        const Word index = (*stages_.facts).first_tether + tether;
        const Link link = links[index];
        const TetherLaw<Real> law = tether_laws_[tether];
        const auto begin = [&] {
            return Thread::of(step, law, tether_memories_[tether], mobility(link),
                              [&](const Real3& way) { return compliance(link, way).whole; });
        };
        Thread thread =
            choose(linearises && step.begins_terms, begin, [&] { return threads_[tether]; });
        thread.span = law.span + link.motion(points_.shift, step.to);
        const Thread::Pull pull = thread.pull(law);
        const auto linearise = [&] {
            thread.solved = pull;
            thread.solved_span = thread.span;
            springs.set(index, pull.hessian);
        };
        when(linearises, linearise, thread);
        threads_.set(tether, thread);
        forces.set(index, {pull.force, pull.energy});
    });
}

void Links::review_ties() const {
    stages_.run("review ties", counts_.ties, [&](Word tie, Word) {
        const Word index = (*stages_.facts).first_tie + tie;
        TieSpring<Real> spring = tie_springs_[tie];
        spring.force = select((*stages_.orders).forgets, Real3{}, spring.force);
        tie_springs_.set(tie, spring);
        forces.set(index, {});
        sums.set(index, {.work = work(links[index], spring.force)});
    });
    stages_.run("review tethers", counts_.tethers, [&](Word tether, Word) {
        const Orders step = *stages_.orders;
        const Word index = (*stages_.facts).first_tether + tether;
        Thread thread = threads_[tether];
        when(step.forgets, [&] { thread.solved = {}; }, thread);
        Real3 change;
        LinkSums found;
        when(
            step.revises, [&] { found.review.too_deep = one_if(thread.revise(change)); }, found,
            thread, change);
        found.work = work(links[index], thread.felt_force());
        threads_.set(tether, thread);
        forces.set(index, {change});
        sums.set(index, found);
    });
}

void Links::remember_ties() const {
    stages_.run("remember ties", counts_.ties, [&](Word tie, Word) {
        tie_forces_.set(tie, tie_springs_[tie].force);
        stops_.set((*stages_.facts).first_tie + tie, {});
    });
    stages_.run("remember tethers", counts_.tethers, [&](Word tether, Word) {
        TetherMemoryOf<Real> memory = tether_memories_[tether];
        stops_.set((*stages_.facts).first_tether + tether, threads_[tether].remember(memory));
        tether_memories_.set(tether, memory);
    });
}

}  // namespace rumple::gpu
