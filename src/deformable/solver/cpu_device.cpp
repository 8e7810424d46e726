#include "deformable/solver/cpu_device.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/assert.h"
#include "deformable/terms/terms.h"

namespace rumple {
namespace {

/// A rigid body is jolted where its acceleration from contact changes by this part of itself in a
/// step, and by enough to change its speed by this (m/s).
constexpr float jolting_change = 0.4F, jolting_speed = 5e-3F;

}  // namespace

CpuDevice::CpuDevice(const IslandPass& work, LinearSystem& system)
    : work_(work),
      view_(work.view),
      island_(work.island),
      space_(work.space),
      system_(system),
      account_(work.facts<double>(), *this),
      step_{.view = view_,
            .pass = work.pass,
            .island = island_,
            .trails = space_.trails.data(),
            .tie_forces = space_.tie_forces.data(),
            .mass = account_.facts().mass,
            .start = space_.inertia.starts()} {
    RUMPLE_ASSERT(!island_.pieces.empty());
    system.attach(view_, island_, space_.rows);
    const Model& model = view_.model;
    deformables_ = {island_.pieces.begin(), std::ranges::find_if(island_.pieces, [&](auto piece) {
                        return model.is_rigid(piece);
                    })};
    align_histories();
}

PieceState<double> CpuDevice::piece_state(std::size_t k) const {
    const std::uint32_t piece = island_.pieces[k];
    return {work_.piece_facts<double>(k),    space_.histories[piece].energy, space_.borne[piece],
            space_.rows.pieces[piece].error, space_.stored[piece],           space_.sums[piece]};
}

void CpuDevice::for_pieces(FunctionRef<void(const PieceState<double>&)> visit) const {
    for (std::size_t k = 0; k < island_.pieces.size(); ++k) visit(piece_state(k));
}

void CpuDevice::renew_energies(FunctionRef<PieceEnergy<double>(const PieceState<double>&)> renew) {
    for (std::size_t k = 0; k < deformables_.size(); ++k)
        space_.histories[deformables_[k]].energy = renew(piece_state(k));
}

void CpuDevice::find_borne() {
    for (const std::uint32_t piece : island_.pieces) space_.borne[piece] = 0;
    for (const std::uint32_t k : island_.contacts) {
        const Contact& contact = step_.pass.contacts[k];
        if (contact.memory.push == 0) continue;
        const auto points = contact.jacobian.used();
        for (const std::uint32_t point : {points.front(), points.back()})
            space_.borne[view_.model.piece_of(point)] += contact.memory.push / 2;
    }
}

/// Pieces that meet may have taken steps of different lengths. With one beta for all, what one
/// gains in momentum the other loses, so each history is cut down to the shortest.
void CpuDevice::align_histories() {
    const auto last_step = [&](std::uint32_t piece) { return space_.histories[piece].last_step; };
    last_step_ = std::ranges::min((deformables_.empty() ? island_.pieces : deformables_) |
                                  std::views::transform(last_step));
    for (const std::uint32_t piece : island_.pieces) {
        const Range points = view_.model.pieces[piece];
        if (view_.model.is_rigid(piece)) {
            space_.trails[points.begin] =
                view_.particles.acceleration[points.begin] * (-last_step_ / 2);
        } else if (last_step(piece) > last_step_) {
            for (std::size_t point = points.begin; point < points.end; ++point)
                space_.trails[point] = space_.trails[point] * (last_step_ / last_step(piece));
        }
    }
}

ElementSet CpuDevice::elements(const Float4* path) const {
    return {view_, island_.tasks, 1 / step_.duration, path, step_.to};
}

Evaluation CpuDevice::begin_evaluation() {
    for (const std::uint32_t piece : island_.pieces) space_.stored[piece] = 0;
    Evaluation out{.forces = space_.forces.data(), .stored = space_.stored};
    space_.inertia.evaluate(step_, out);
    return out;
}

void CpuDevice::begin_step(const StepSpan<double>& span) {
    step_.from = static_cast<float>(span.from);
    step_.to = static_cast<float>(span.to);
    step_.duration = static_cast<float>(span.part * step_.pass.exact_substep);
    set_weights(step_, last_step_, span.second_order);
    terms_begun_ = false;
    find_borne();
    account_.begin_step(step_.duration);
    step_.settles_friction = account_.settles_friction(step_.is_first);
    space_.inertia.predict(step_);
    system_.begin_step();
}

double CpuDevice::linearise(bool foresee) {
    Evaluation out = begin_evaluation();
    out.foresee = foresee;
    out.edges = &system_.clear_edges();
    for (const ElementTerm& term : element_terms())
        term.evaluate(elements(space_.inertia.unknowns()), out);
    system_.assemble(space_.inertia.stiffnesses(), space_.forces.data(), 1 / step_.duration);
    if (!std::exchange(terms_begun_, true)) {
        for (const std::unique_ptr<Term>& term : space_.terms) term->begin_step(step_, system_);
    }
    out.system = &system_;
    for (const std::unique_ptr<Term>& term : space_.terms) term->evaluate(step_, out);
    return out.objective;
}

double CpuDevice::evaluate() {
    Evaluation out = begin_evaluation();
    ElementSet solved = elements(space_.inertia.unknowns());
    solved.follows_solve = true;
    for (const ElementTerm& term : element_terms()) term.evaluate(solved, out);
    for (const std::unique_ptr<Term>& term : space_.terms) term->evaluate(step_, out);
    return out.objective;
}

void CpuDevice::end_pcg() {
    space_.inertia.write_motion(step_, space_.direction.data());
    system_.end_pcg(space_.direction.data());
}

void CpuDevice::advance() {
    space_.inertia.move(step_, space_.inertia.unknowns(), space_.direction.data(), 1);
}

void CpuDevice::keep_line() {
    run_tasks(view_.workers, island_.tasks.points, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
            space_.kept_line[point] = space_.direction[point];
            space_.line_start[point] = space_.inertia.unknowns()[point] - space_.direction[point];
        }
    });
}

void CpuDevice::retreat(double part) {
    space_.inertia.move(step_, space_.line_start.data(), space_.kept_line.data(),
                        static_cast<float>(part));
}

bool CpuDevice::revise() {
    bool again = false;
    for (const std::unique_ptr<Term>& term : space_.terms)
        again |= term->revise(step_, space_.forces.data());
    return again;
}

double CpuDevice::residual() {
    system_.measure(space_.forces.data());
    return account_.residual();
}

/// Contacts restart the history only of the points that they hold. That is no help to a rigid body
/// that is stopped through cloth by what lies behind it.
bool CpuDevice::is_jolted(std::uint32_t piece) const {
    const std::size_t point = view_.model.pieces[piece].begin;
    const Vec3f given =
        step_.pass.gravity + step_.pass.loads[point].xyz() / view_.model.mass[point];
    const Vec3f before = view_.particles.acceleration[point].xyz() - given;
    const Vec3f now = space_.inertia.acceleration(step_, point) - given;
    return length(now - before) >
           max(jolting_change * max(length(now), length(before)), jolting_speed / step_.duration);
}

StepMeasures<double> CpuDevice::measure() {
    for (const std::uint32_t piece : island_.pieces) space_.sums[piece] = {};
    reduce_tasks(
        view_.workers, island_.tasks.points,
        [&](const Task& task) {
            return space_.inertia.measure(step_, space_.forces.data(), task.range);
        },
        [&](const Task& task, const MotionSums<double>& part) {
            MotionSums<double>& sums = space_.sums[task.piece];
            sums = {sums.kinetic + part.kinetic,           sums.gravity_work + part.gravity_work,
                    sums.driving_work + part.driving_work, sums.jerk + part.jerk,
                    sums.momentum + part.momentum,         sums.checking + part.checking};
        });
    double element_work = 0, other_work = 0;
    for (const std::unique_ptr<Term>& term : space_.terms) other_work += term->work(step_);
    space_.inertia.write_motion(step_, space_.direction.data());
    for (const ElementTerm& term : element_terms()) {
        if (term.work != nullptr) element_work += term.work(elements(space_.direction.data()));
    }
    StepMeasures<double> measures = account_.measure(element_work, other_work);
    measures.jolts = !deformables_.empty() &&
                     std::ranges::any_of(std::span(island_.pieces).subspan(deformables_.size()),
                                         [&](std::uint32_t piece) { return is_jolted(piece); });
    return measures;
}

void CpuDevice::coast() {
    space_.inertia.coast(step_);
    evaluate();
    for (const std::unique_ptr<Term>& term : space_.terms) term->forget(step_);
    measure();
}

void CpuDevice::accept() {
    if (work_.cancels_torque()) space_.inertia.cancel_torque(step_, space_.forces.data());
    space_.inertia.accept(step_);
    for (const ElementTerm& term : element_terms()) {
        if (term.accept != nullptr) term.accept(elements(nullptr));
    }
    for (const std::unique_ptr<Term>& term : space_.terms) term->accept(step_);
    last_step_ = step_.duration;
    account_.close([&](double excess) { return drain(excess); });
}

}  // namespace rumple
