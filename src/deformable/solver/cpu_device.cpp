#include "deformable/solver/cpu_device.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/assert.h"
#include "deformable/terms/terms.h"

namespace rumple {
namespace {

/// A step of BDF2 misses by this times h^3 times the jerk.
constexpr double error_constant = 2.0 / 9;

/// The part by which a lengthened step may slow a vibration.
constexpr double most_slowing = 0.01;
/// One whose error is under this part of what is tolerated is too faint to be seen.
constexpr double faintest_vibration = 0.02;

/// A piece that has under this part of its island's mass is knocked about by the rest. Its error
/// may be up to so many times as great, or it would set the step of all.
constexpr double light_part = 0.01, most_lightness = 4;

/// The forces on a light piece that is caught under a heavy one are only as exact as that one's. So
/// its tolerance also has this part of its island's: up to so many times its own, and more by what
/// it bears over what it weighs.
constexpr double least_share = 1e-2, most_shared = 30;

/// A piece's tolerance is at most this many times its energy of stirring, or what its solves leave
/// would keep it from rest; but no less than this part of the whole.
constexpr double calm_ratio = 10, calmest = 0.02;
/// It also has this part of the lesser of that and its elastic energy, which in a gale dwarf what
/// its weight can do.
constexpr double strained_part = 1e-2;

/// A rigid body is jolted where its acceleration from contact changes by this part of itself in a
/// step, and by enough to change its speed by this (m/s).
constexpr float jolting_change = 0.4F, jolting_speed = 5e-3F;

}  // namespace

Workspace::Workspace(const Model& model, StiffnessMatrix matrix)
    : histories(model.pieces.size()),
      sums(histories.size()),
      stored(histories.size()),
      borne(histories.size()),
      rows(model, std::move(matrix)),
      inertia(model) {
    for (auto* values : {&trails, &forces, &direction, &line_start, &kept_line})
        values->resize(model.point_count);
    std::ranges::move(other_terms(), std::back_inserter(terms));
}

CpuDevice::CpuDevice(const ModelView& view, const Pass& pass, const Island& island,
                     Workspace& space, LinearSystem& system, Quality quality)
    : view_(view),
      island_(island),
      space_(space),
      system_(system),
      step_{.view = view,
            .pass = pass,
            .island = island,
            .trails = space.trails.data(),
            .start = space.inertia.starts()},
      quality_(quality) {
    RUMPLE_ASSERT(!island.pieces.empty());
    system.attach(view, island, space.rows);
    const Model& model = view.model;
    deformables_ = {island.pieces.begin(), std::ranges::find_if(island.pieces, [&](auto piece) {
                        return model.is_rigid(piece);
                    })};
    for (const std::uint32_t piece : island.pieces) {
        if (model.is_rigid(piece))
            space.rows.pieces[piece].mass = model.mass[model.pieces[piece].begin];
        step_.mass += mass_of(piece);
        size_ = max(size_, double{model.sizes[piece]});
    }
    for (const std::uint32_t piece : deformables_) deformable_mass_ += mass_of(piece);
    for (const Task& bundle : island.tasks.rods) rod_mass_ += mass_of(bundle.piece);
    align_histories();
}

/// J: twice what would lift it so far on Earth, as f . A^-1 f is twice an energy.
double CpuDevice::tolerance_of(std::uint32_t piece) const {
    const double lift = 2 * asked_.residual * view_.model.sizes[piece];
    const double whole = mass_of(piece) * earth_gravity * lift;
    const double share = view_.model.is_bundle(piece) ? mass_of(piece) / rod_mass_ : 1;
    const double shared =
        min(shared_tolerance_ * share, most_shared * whole + space_.borne[piece] * lift);
    if (view_.model.is_rigid(piece)) return whole + shared;
    const PieceHistory& history = space_.histories[piece];
    return std::clamp(calm_ratio * history.stirring, calmest * whole, whole) +
           strained_part * min(history.stored, history.stirring) + shared;
}

/// Calls visit(pieces) for each whole whose errors are judged together, as a mean over its mass.
/// That is one piece, or all the bundles of one body: a groom is judged as a cloth is.
template <class Visit>
void CpuDevice::for_wholes(const Visit& visit) const {
    const Model& model = view_.model;
    const auto body_of = [&](std::uint32_t piece) {
        return model.is_bundle(piece) ? model.rods.bundles[piece - model.rods.first_piece].body
                                      : no_index;
    };
    for (std::span<const std::uint32_t> left = island_.pieces; !left.empty();) {
        std::size_t count = 1;
        while (count < left.size() && body_of(left[0]) != no_index &&
               body_of(left[count]) == body_of(left[0]))
            ++count;
        visit(left.first(count));
        left = left.subspan(count);
    }
}

void CpuDevice::set_tolerances() {
    for (const std::uint32_t piece : island_.pieces) space_.borne[piece] = 0;
    for (const std::uint32_t k : island_.contacts) {
        const Contact& contact = step_.pass.contacts[k];
        if (contact.memory.push == 0) continue;
        const auto points = contact.jacobian.used();
        for (const std::uint32_t point : {points.front(), points.back()})
            space_.borne[view_.model.piece_of(point)] += contact.memory.push / 2;
    }
    double sum = shared_tolerance_ = 0;
    for (const std::uint32_t piece : island_.pieces) sum += tolerance_of(piece);
    shared_tolerance_ = least_share * sum;
    tolerance_ = HUGE_VAL;
    for_wholes([&](std::span<const std::uint32_t> pieces) {
        double own = 0;
        for (const std::uint32_t piece : pieces)
            own += mass_of(piece) > 0 ? tolerance_of(piece) : 0;
        if (own > 0) tolerance_ = min(tolerance_, own);
    });
    if (step_.mass == 0) tolerance_ = 1;  // Every point is pinned, so any will do.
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

void CpuDevice::begin_step(double from, double to, bool second_order) {
    step_.from = static_cast<float>(from);
    step_.to = static_cast<float>(to);
    const float h = step_.duration =
        static_cast<float>((to - from) * step_.pass.exact_substep * step_.pass.substeps);
    step_.beta = second_order ? (last_step_ + h) / (last_step_ + 2 * h) : 1;
    step_.is_first = last_step_ == 0;
    step_.gamma = step_.is_first ? 1 : step_.beta;
    terms_begun_ = false;
    asked_ = tolerance_for(quality_, step_.pass.exact_substep, h < 0.75F * step_.pass.substep);
    step_.settles_friction = asked_.settles_friction || step_.is_first;
    set_tolerances();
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
    double worst = last_residual_ = 0;
    for_wholes([&](std::span<const std::uint32_t> pieces) {
        double own = 0, tolerated = 0;
        for (const std::uint32_t piece : pieces) {
            own += space_.rows.pieces[piece].error;
            tolerated += tolerance_of(piece);
        }
        last_residual_ += own;
        if (own > 0) worst = max(worst, own / tolerated);
    });
    return worst;
}

std::uint32_t CpuDevice::worst_point() const {
    std::pair<float, std::size_t> worst{0, view_.model.pieces[island_.pieces[0]].begin};
    for (const auto [points, piece] : island_.tasks.points) {
        for (std::size_t point = points.begin; point < points.end && !view_.model.is_rigid(piece);
             ++point) {
            const float own =
                length_squared(space_.forces[point].xyz()) * view_.particles.inverse_mass(point);
            if (own > worst.first) worst = {own, point};
        }
    }
    return static_cast<std::uint32_t>(worst.second);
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

/// At w radians a second, the jerk is -w^2 times the velocity. So this w^2 is the mean over the
/// whole's modes, weighted by their energy. A step h makes a period longer by (w h)^2 / 3. `error`
/// (m) is that of the present step; the other two are as in Inertia::Sums and PieceHistory.
bool CpuDevice::vibrates(double error, double checking, double stirring) const {
    const double longest = step_.pass.substep;
    if (error * std::pow(longest / step_.duration, 3) < faintest_vibration * asked_.error * size_)
        return false;
    const double weighted = checking / step_.duration;
    return weighted * square(longest) / 3 > most_slowing * 2 * stirring;
}

double CpuDevice::stirring_of(std::uint32_t piece) const {
    const Inertia::Sums& sums = space_.sums[piece];
    if (space_.rows.pieces[piece].pinned) return sums.kinetic;
    return sums.kinetic - length_squared(sums.momentum) / (2 * mass_of(piece));
}

NewtonDevice::Measures CpuDevice::measure() {
    for (const std::uint32_t piece : island_.pieces) space_.sums[piece] = {};
    reduce_tasks(
        view_.workers, island_.tasks.points,
        [&](const Task& task) {
            return space_.inertia.measure(step_, space_.forces.data(), task.range);
        },
        [&](const Task& task, const Inertia::Sums& part) {
            Inertia::Sums& sums = space_.sums[task.piece];
            sums = {sums.kinetic + part.kinetic,           sums.gravity_work + part.gravity_work,
                    sums.driving_work + part.driving_work, sums.jerk + part.jerk,
                    sums.momentum + part.momentum,         sums.checking + part.checking};
        });
    Measures measures;
    for_wholes([&](std::span<const std::uint32_t> pieces) {
        double mass = 0, jerk = 0, checking = 0, stirring = 0;
        for (const std::uint32_t piece : pieces) {
            if (mass_of(piece) == 0) continue;
            mass += mass_of(piece);
            jerk += space_.sums[piece].jerk;
            checking += space_.sums[piece].checking;
            stirring += stirring_of(piece);
        }
        if (mass == 0) return;
        const double error = error_constant * square(step_.duration) * sqrt(jerk / mass);
        const double lightness =
            std::clamp(sqrt(light_part * step_.mass / mass), 1.0, most_lightness);
        measures.error = max(measures.error, error / (asked_.error * size_ * lightness));
        measures.vibrates |= step_.pass.is_lengthened && vibrates(error, checking, stirring);
        measures.jolts |=
            view_.model.is_rigid(pieces[0]) && !deformables_.empty() && is_jolted(pieces[0]);
    });
    measures.gains = gains_ = exceeds_ceiling();
    return measures;
}

void CpuDevice::coast() {
    space_.inertia.coast(step_);
    evaluate();
    for (const std::unique_ptr<Term>& term : space_.terms) term->forget(step_);
    measure();
}

void CpuDevice::accept() {
    const bool is_loose = island_.pieces.size() == 1 &&
                          space_.rows.pieces[island_.pieces[0]].spin && island_.contacts.empty() &&
                          island_.ties.empty() && island_.tethers.empty();
    // A rest shape that changes leaves a stress in every step, and their errors would add up.
    if (is_loose && step_.pass.reshapes && !space_.has_own_terms)
        space_.inertia.cancel_torque(step_, space_.forces.data());
    space_.inertia.accept(step_);
    for (const ElementTerm& term : element_terms()) {
        if (term.accept != nullptr) term.accept(elements(nullptr));
    }
    for (const std::unique_ptr<Term>& term : space_.terms) term->accept(step_);
    last_step_ = step_.duration;
    for (const std::uint32_t piece : island_.pieces) space_.histories[piece].last_step = last_step_;

    close_account();
    const double unit = step_.mass * square(earth_gravity * step_.duration);
    if (unit > 0)
        worst_residual_ = max(worst_residual_, static_cast<float>(sqrt(last_residual_ / unit)));
}

}  // namespace rumple
