#include "deformable/newton.h"

#include <algorithm>

#include "collision/patches.h"
#include "core/archive.h"
#include "deformable/solver/accelerator.h"
#include "deformable/solver/cpu_device.h"
#include "deformable/solver/sleep.h"

namespace rumple {
namespace {

/// A first step knows nothing of how its forces change, so it is a sixteenth as long as it may be.
constexpr int first_level = 4;

/// An island of more points shares out its own loops. Smaller ones take a thread each.
constexpr std::size_t large_island = 2 * patch_size;

/// When a pin lets go, the forces jump, and the history says nothing of them. So the piece's next
/// step is a first one.
void restart_released_pieces(const ModelView& view, Workspace& space) {
    for (std::uint32_t piece = 0; piece < space.histories.size() && !view.model.is_rigid(piece);
         ++piece) {
        std::uint32_t held = 0;
        const Range points = view.model.pieces[piece];
        for (std::size_t point = points.begin; point < points.end; ++point)
            held += view.particles.inverse_mass(point) == 0 ? 1 : 0;
        PieceHistory& history = space.histories[piece];
        if (held >= std::exchange(history.held, held)) continue;
        history.last_step = 0;
        std::fill_n(space.trails.data() + points.begin, points.size(), Float4{});
    }
}

void copy_points(const std::vector<Float4>& from, std::vector<Float4>& to, const Workers& workers) {
    to.resize(from.size());
    workers.for_ranges(from.size(), patch_size,
                       [&](Range points) { copy_range(from, points, to); });
}

}  // namespace

struct Newton::Data {
    Quality quality;
    Workspace space;
    std::unique_ptr<Accelerator> accelerator;
    bool is_prepared = false;  ///< Whether the constants are those of the model.
    bool is_changed = true;    ///< Whether the model has changed since the last pass.

    /// As the last pass began.
    struct {
        std::vector<Float4> velocities, accelerations, trails;
        std::vector<Vec3f> tie_forces;
        std::vector<PieceHistory> histories;
        RodHistory rods;
        bool is_changed = false;
    } first;

    // For each island.
    IslandFinder finder;
    std::span<const Island> islands;
    std::vector<LinearSystem> systems;
    std::vector<PassResult> results;
    std::vector<std::size_t> small;  ///< Those that take a thread each.

    PassResult advance(const ModelView& view, const Pass& pass, const Island& island,
                       LinearSystem& system, bool elsewhere);
};

PassResult Newton::Data::advance(const ModelView& view, const Pass& pass, const Island& island,
                                 LinearSystem& system, bool elsewhere) {
    if (sleeps(view, pass, island, !is_changed && !space.has_own_terms, space)) return {};
    const IslandPass work{view, pass, island, space, quality};
    CpuDevice device(work, system);
    bool is_stirred = is_changed || pass.stirred;
    for (const std::uint32_t piece : island.pieces)
        is_stirred |= std::exchange(space.histories[piece].is_woken, false);
    if (is_stirred) device.take_energy_as_given();
    StepPace<double> pace;
    for (const std::uint32_t piece : island.pieces) {
        StepPace<double>& own = space.histories[piece].pace;
        if (pass.adapts && space.histories[piece].last_step == 0 && !view.model.is_rigid(piece))
            own.level = std::max(own.level, first_level);
        pace = {std::max(pace.level, own.level), pace.second_order && own.second_order};
    }
    const auto finish = [&](const auto& outcome) {
        const auto& [counts, next, last_step, residual] = outcome;
        for (const std::uint32_t piece : island.pieces) {
            space.histories[piece].pace = {next.level, next.second_order};
            space.histories[piece].last_step = static_cast<float>(last_step);
        }
        PassResult result{counts.linear_iterations, static_cast<float>(residual), {}, counts.steps};
        if (counts.failures > 0) result.unconverged = work.worst_point();
        if (counts.failures == counts.steps) result.hopeless = result.unconverged;
        return result;
    };
    if (elsewhere) {
        if (const auto outcome = accelerator->advance(work, pace, device.last_step()))
            return finish(*outcome);
    }
    const StepCounts<double> counts =
        take_steps<double>(device, {pass.substeps, pass.adapts, pass.iterations}, pace);
    return finish(IslandOutcome<double>{counts, pace, device.last_step(), device.worst_residual()});
}

Newton::Newton(const ModelView& view, Quality quality)
    : data_(std::make_unique<Data>(
          Data{quality, Workspace(view.model, StiffnessMatrix(view.model))})) {}
Newton::Newton(Newton&& other) noexcept = default;
Newton& Newton::operator=(Newton&& other) noexcept = default;
Newton::~Newton() = default;

void Newton::add_term(std::unique_ptr<Term> term) {
    data_->space.terms.push_back(std::move(term));
    data_->space.has_own_terms = true;
}

void Newton::use(FunctionRef<std::unique_ptr<Accelerator>()> make) {
    if (!data_->accelerator) data_->accelerator = make();
}

void Newton::invalidate() {
    if (data_->accelerator) data_->accelerator->invalidate();
    data_->is_prepared = false;
    data_->is_changed = true;
}

PassResult Newton::advance(const ModelView& view, const Pass& pass) {
    Data& data = *data_;
    if (!std::exchange(data.is_prepared, true)) {
        data.space.rows.set_constants(view);
        restart_released_pieces(view, data.space);
    }
    for (const std::unique_ptr<Term>& term : data.space.terms) term->begin_pass(view, pass);
    copy_points(view.particles.velocity, data.first.velocities, view.workers);
    copy_points(view.particles.acceleration, data.first.accelerations, view.workers);
    if (data.space.tie_forces.size() != pass.ties.size())
        data.space.tie_forces.assign(pass.ties.size(), {});
    copy_points(data.space.trails, data.first.trails, view.workers);
    data.first.tie_forces = data.space.tie_forces;
    data.first.histories = data.space.histories;
    data.first.rods = view.state.rods.last;
    data.first.is_changed = data.is_changed;
    const std::span<const Island> islands = data.islands = data.finder.find(view, pass);
    data.systems.resize(std::max(data.systems.size(), islands.size()));
    data.results.resize(islands.size());
    const auto largest = std::ranges::max_element(islands, {}, &Island::point_count);
    data.small.clear();
    for (std::size_t k = 0; k < islands.size(); ++k) {
        const bool elsewhere =
            data.accelerator &&
            data.accelerator->wants({view, pass, islands[k], data.space, data.quality},
                                    &islands[k] == &*largest);
        if (elsewhere || islands[k].point_count() > large_island) {
            data.results[k] = data.advance(view, pass, islands[k], data.systems[k], elsewhere);
        } else {
            data.small.push_back(k);
        }
    }
    view.workers.for_each_uneven(data.small.size(), [&](std::size_t index) {
        const std::size_t k = data.small[index];
        data.results[k] = data.advance(view, pass, islands[k], data.systems[k], false);
    });
    data.is_changed = false;

    PassResult worst;
    for (const PassResult& result : data.results) {
        worst = {std::max(worst.iterations, result.iterations),
                 max(worst.residual, result.residual),
                 worst.unconverged ? worst.unconverged : result.unconverged,
                 std::max(worst.substeps, result.substeps),
                 worst.hopeless ? worst.hopeless : result.hopeless};
    }
    return worst;
}

bool Newton::is_asleep(const Pass& pass) const {
    return is_calm(pass) && pass.loads.empty() && !data_->is_changed &&
           std::ranges::all_of(data_->space.histories, &PieceHistory::asleep);
}

void Newton::take_back_gains(const ModelView& view, const Pass& pass) {
    Data& data = *data_;
    for (std::size_t k = 0; k < data.islands.size(); ++k)
        CpuDevice({view, pass, data.islands[k], data.space, data.quality}, data.systems[k])
            .take_back_gain();
}

bool Newton::cut_short(const ModelView& view, const Pass& pass, std::span<const Float4> solved,
                       float part, std::vector<Range>& whole) {
    Data& data = *data_;
    bool any = false;
    for (std::size_t k = 0; k < data.islands.size(); ++k)
        any |= CpuDevice({view, pass, data.islands[k], data.space, data.quality}, data.systems[k])
                   .cut_short(solved, part, whole);
    return any;
}

void Newton::rewind(const ModelView& view) {
    Data& data = *data_;
    view.particles.velocity.swap(data.first.velocities);
    view.particles.acceleration.swap(data.first.accelerations);
    data.space.trails.swap(data.first.trails);
    data.space.tie_forces.swap(data.first.tie_forces);
    data.space.histories.swap(data.first.histories);
    std::swap(view.state.rods.last, data.first.rods);
    data.is_changed = data.first.is_changed;
    for (const std::unique_ptr<Term>& term : data.space.terms) term->rewind();
    for_each_point(view.workers, view.model.point_count,
                   [&](std::size_t point) { view.particles.shift[point].set({}); });
    remember_shape(view, data.space.forces.data());
}

void Newton::inherit(const Newton& old, const Model& old_model, const Model& model,
                     std::span<const std::uint32_t> sources) {
    Workspace& space = data_->space;
    for (std::uint32_t point = 0; point < model.first_body_point; ++point) {
        if (sources[point] == no_index) continue;
        space.trails[point] = old.data_->space.trails[sources[point]];
        const PieceHistory& history =
            old.data_->space.histories[old_model.piece_of(sources[point])];
        space.histories[model.piece_of(point)] = {history.pace, history.last_step, history.held};
    }
}

void Newton::resume(const Newton& old, const Model& old_model, const Model& model,
                    std::span<const std::uint32_t> sources) {
    const Workspace& was = old.data_->space;
    Workspace& space = data_->space;
    for (std::size_t piece = 0; piece < model.pieces.size(); ++piece) {
        const std::uint32_t source = sources[model.pieces[piece].begin];
        if (source == no_index) wake(piece);
        if (source != no_index) space.histories[piece] = was.histories[old_model.piece_of(source)];
    }
    for (std::size_t point = 0; point < model.first_body_point; ++point) {
        if (sources[point] != no_index)
            space.resting_places[point] = was.resting_places[sources[point]];
    }
    space.tie_forces = was.tie_forces;
    data_->is_changed = old.data_->is_changed;
}

void Newton::reseat(const Model& model, std::span<const std::uint32_t> sources) {
    Workspace& space = data_->space;
    const std::vector<PieceHistory> histories = space.histories;
    if (histories.size() != model.pieces.size()) {
        Workspace fitted(model, StiffnessMatrix(model, std::move(space.rows.data.matrix)));
        std::copy_n(space.trails.begin(), model.first_body_point, fitted.trails.begin());
        std::copy_n(space.resting_places.begin(), model.first_body_point,
                    fitted.resting_places.begin());
        fitted.tie_forces = std::move(space.tie_forces);
        fitted.terms = std::move(space.terms);
        fitted.has_own_terms = space.has_own_terms;
        space = std::move(fitted);
        data_->is_prepared = false;
        data_->accelerator.reset();
    }
    for (std::size_t piece = 0; piece < model.pieces.size(); ++piece) {
        // A slot's pieces are one block each, so they move as their points do.
        const std::size_t point = model.pieces[piece].begin;
        space.histories[piece] =
            sources[point] == no_index
                ? PieceHistory{}
                : histories[piece + sources[point] / block_size - point / block_size];
    }
}

void Newton::wake(std::size_t piece) {
    PieceHistory& history = data_->space.histories[piece];
    history.resting = 0;
    history.asleep = false;
    history.is_woken = true;
}

void Newton::transfer(Archive& archive, const ModelView& /*view*/) {
    archive(data_->space.histories, data_->space.trails, data_->space.resting_places,
            data_->space.tie_forces, data_->is_changed);
    for (const std::unique_ptr<Term>& term : data_->space.terms) term->transfer(archive);
}

}  // namespace rumple
