#include "deformable/newton.h"
#include "core/archive.h"

#include <algorithm>
#include <ranges>
namespace rumple {
namespace {

// Residuals are in units of Earth's gravity: sqrt(error / unit_error).
constexpr double enough_residual = 0.5;   ///< A linear solve may stop here...
constexpr double least_reduction = 0.1;   ///< ...if it has come down this much.
constexpr double quiet_residual = 0.001;  ///< It always stops here...
constexpr double most_reduction = 0.01;   ///< ...or when it has come down this much.
constexpr int most_linear_iterations = 200;

constexpr int most_attempts = 3;  ///< At one Newton step, each without the contacts that pulled.
constexpr int default_newton_steps = 3;
constexpr double newton_residual = 10;    ///< Another Newton step is taken above this...
constexpr double newton_reduction = 0.5;  ///< ...if this much of the first residual is left.
/// Above this, more are taken however far it has come down. What is left becomes strain, and the
/// next substep turns that into motion: a stiff sheet that lands on its edge would be thrown off.
constexpr double jolting_residual = 25;
constexpr int most_newton_steps = 10;
/// Above this, a substep counts as unconverged.
constexpr double unconverged_residual = 1e4;

}  // namespace

Newton::Newton(const SheetView& surface)
    : solver_(surface.sheets), falling_(surface.sheets.point_count / block_size) {
    for (auto* records : {&start_, &guess_, &solved_, &inertia_, &forces_, &change_}) {
        records->resize(surface.sheets.point_count);
    }
}

void Newton::prepare(const SheetView& surface, float substep) {
    const Sheets& sheets = surface.sheets;
    substep_ = substep;
    solver_.set_constants(surface, substep);
    for (std::size_t slot = 0; slot < sheets.slot_count(); ++slot) {
        surface.state.response[slot / block_size].set(
            slot % block_size, BendingResponse<double>{1, sheets.material(slot).damping / substep});
    }
    unit_error_ = unit_error(surface, substep, {0, sheets.point_count});
}

float falling_part(const SheetView& surface, Range piece, const Vec3f& gravity) {
    double shown = 0;
    double full = 1e-300;
    for (std::size_t point = piece.begin; point < piece.end; ++point) {
        if (is_pinned(surface.sheets, surface.particles, point)) return 0;
        shown +=
            surface.sheets.mass[point] * dot(surface.particles.acceleration[point].xyz(), gravity);
        full += surface.sheets.mass[point] * length_squared(gravity);
    }
    return static_cast<float>(std::clamp(shown / full, 0.0, 1.0));
}

void Newton::find_falling(const SheetView& surface, const Pass& pass) {
    surface.workers.for_each(surface.sheets.pieces.size(), [&](std::size_t index) {
        const Range piece = surface.sheets.pieces[index];
        std::ranges::fill(
            std::span(falling_).subspan(piece.begin / block_size, piece.size() / block_size),
            falling_part(surface, piece, pass.gravity));
    });
}

/// The guess carries each point's velocity on, so cloth at rest stays there however short the
/// solve.
void Newton::predict(const SheetView& surface, const Pass& pass) {
    Particles& particles = surface.particles;
    const std::vector<float>& mass = surface.sheets.mass;
    if (pass.air.density > 0) {
        std::ranges::fill(inertia_, Record{});
        add_air_forces(surface, pass.air, inertia_.data());
    }
    const float h = substep_;
    const Record gravity = to_record(pass.gravity);
    surface.workers.for_ranges(mass.size(), patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
            Record air = pass.air.density > 0 ? inertia_[point] : Record{};
            if (!pass.loads.empty()) air += load_at(pass.loads[point], particles.velocity[point]);
            const Record last = particles.acceleration[point];
            const Record guessed = gravity * falling_[point / block_size];
            const Record velocity = particles.velocity[point] + guessed * h;
            // Drag acts on the velocity at the substep's end, half a substep after the mean one.
            const float inertia = 1 + order_[point] + pass.drag * h * 1.5F;
            const Record wanted = gravity + last * order_[point] - guessed * inertia -
                                  particles.velocity[point] * pass.drag;
            inertia_[point] = to_record((wanted * mass[point] + air - guessed * (air.w * h)).xyz(),
                                        (mass[point] * inertia / h + air.w) / h);
            start_[point] = particles.shift[point];
            guess_[point] = velocity * h;
            solved_[point] = {};
            particles.shift[point] += guess_[point];
        }
    });
}

void Newton::find_forces(const SheetView& surface, EdgeBlocks* hessian) {
    surface.workers.for_ranges(forces_.size(), patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
            forces_[point] = inertia_[point] - solved_[point] * inertia_[point].w;
            if (hessian != nullptr) change_[point] = guess_[point] + solved_[point];
        }
    });
    add_all_forces(surface, 1 / substep_, forces_.data(), hessian);
}

void Newton::solve_substep(const SheetView& surface, const Pass& pass, PassResult& result) {
    Particles& particles = surface.particles;
    const auto done = [&](const LinearSolver::Progress& progress) {
        const double residual = sqrt(progress.error / progress.unit_error);
        const double reduction = sqrt(progress.error / progress.first_error);
        return (residual < enough_residual && reduction < least_reduction) ||
               residual < quiet_residual || reduction < most_reduction ||
               progress.iterations == most_linear_iterations;
    };
    solver_.begin_substep();
    double residual = 0;
    const int steps = pass.iterations > 0 ? pass.iterations : most_newton_steps;
    for (int step = 0; step < steps; ++step) {
        for (int attempt = 1;; ++attempt) {
            find_forces(surface, &solver_.fresh_edges(surface.workers));
            solver_.assemble(surface, inertia_);
            springs_.linearise(pass, particles, solver_, forces_);
            result.iterations += solver_.solve(surface, forces_, change_, done, change_);
            if (attempt == most_attempts || !springs_.release_pulling(pass, solver_, change_))
                break;
        }

        surface.workers.for_ranges(change_.size(), patch_size, [&](Range points) {
            for (std::size_t point = points.begin; point < points.end; ++point) {
                solved_[point] += change_[point];
                particles.shift[point] = start_[point] + (guess_[point] + solved_[point]);
            }
        });
        find_forces(surface, nullptr);
        springs_.update(change_, forces_);
        residual = 0;
        const bool usual = pass.iterations > 0 || step + 1 < default_newton_steps;
        solver_.judge(surface.workers, forces_, [&](const LinearSolver::Progress& progress) {
            residual = max(residual, sqrt(progress.error / progress.unit_error));
            if (pass.iterations == 0 &&
                progress.error > square(jolting_residual) * progress.unit_error)
                return true;
            return usual && progress.error > square(newton_residual) * progress.unit_error &&
                   progress.error > square(newton_reduction) * progress.first_error;
        });
        if (usual) springs_.reopen(pass, particles, solver_);
        if (!solver_.is_open()) break;
    }
    result.residual = max(result.residual, static_cast<float>(residual));
    if (residual < unconverged_residual) return;
    const auto points = std::views::iota(0U, static_cast<std::uint32_t>(forces_.size()));
    result.unconverged = std::ranges::max(points, {}, [&](std::uint32_t point) {
        return length_squared(forces_[point].xyz()) * particles.inverse_mass(point);
    });
}

void Newton::finish(const SheetView& surface, const Pass& pass) {
    Particles& particles = surface.particles;
    const float frequency = 1 / substep_;
    const Record gravity = to_record(pass.gravity);
    surface.workers.for_ranges(solved_.size(), patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
            const Record acceleration =
                gravity * falling_[point / block_size] + solved_[point] * square(frequency);
            particles.velocity[point] += acceleration * substep_;
            particles.acceleration[point] = acceleration;
        }
    });
    find_falling(surface, pass);
    // A jolt from contact is over, and must not be carried on.
    springs_.end_substep(pass, particles, [&](std::uint32_t point) {
        particles.acceleration[point] = gravity * falling_[point / block_size];
    });
    for (std::size_t piece = 0; piece < lowered_.size(); ++piece) {
        const Range points = surface.sheets.pieces[piece];
        for (std::size_t point = points.begin; lowered_[piece] && point < points.end; ++point)
            particles.acceleration[point] = gravity * falling_[point / block_size];
    }
    surface.state.remember();
    surface.state.remember_volumes();
}

/// Where points of a piece differ in order, or change it, a little momentum is lost. So a piece
/// that can trade momentum with another takes backward Euler as a whole.
void Newton::lower_linked_orders(const Sheets& sheets, const Pass& pass) {
    const auto lower = [&](std::size_t piece) {
        std::fill_n(order_.begin() + static_cast<std::ptrdiff_t>(sheets.pieces[piece].begin),
                    sheets.pieces[piece].size(), 0.0F);
    };
    lowered_.assign(sheets.pieces.size(), false);
    for (const Contact& contact : pass.contacts) {
        const std::uint32_t first = solver_.piece_of(contact.link.points[0]);
        const std::uint32_t last = solver_.piece_of(contact.link.used().back());
        if (first != last) lowered_[first] = lowered_[last] = true;
    }
    for (const Tie& tie : pass.ties) {
        if (tie.link.lever != nullptr) lowered_[solver_.piece_of(tie.link.points[0])] = true;
    }
    for (std::size_t piece = 0; piece < lowered_.size(); ++piece) {
        if (lowered_[piece] || sheets.pieces[piece].begin >= sheets.first_body_point) lower(piece);
    }
}

PassResult Newton::advance(const SheetView& surface, const Pass& pass) {
    if (!same_substep(substep_, pass.substep)) {
        prepare(surface, pass.substep);
        find_falling(surface, pass);
    }
    order_.assign(start_.size(), 1);
    for (const Contact& contact : pass.contacts) {
        for (const std::uint32_t point : contact.link.used()) order_[point] = 0;
    }
    lower_linked_orders(surface.sheets, pass);
    PassResult result;
    for (int done = 0; done < pass.substeps; ++done) {
        if (done == 0) solver_.weigh(surface, substep_);
        springs_.begin_substep(pass, surface.particles, solver_, done);
        predict(surface, pass);
        if (unit_error_ == 0) continue;  // Every point is pinned.
        solve_substep(surface, pass, result);
        finish(surface, pass);
    }
    return result;
}

void Newton::transfer(Archive& archive, const SheetView& surface) {
    archive(substep_);
    if (archive.is_loading() && substep_ > 0) prepare(surface, substep_);
    archive(falling_, unit_error_);
}

}  // namespace rumple
