#include "studio/editing/cooker.h"

#include <algorithm>

#include "graph/simulation/simulation.h"

namespace rumple::studio {
namespace {

/// Returns the message of whatever `work` throws, with the lock let go meanwhile.
std::optional<std::string> failure_of(std::unique_lock<std::mutex>& held,
                                      FunctionRef<void()> work) {
    std::optional<std::string> message;
    held.unlock();
    try {
        work();
    } catch (const std::bad_alloc&) {
        message = "out of memory; use fewer points";
    } catch (const std::exception& error) {
        message = error.what();
    }
    held.lock();
    return message;
}

Figures figures_of(const graph::Graph& graph) {
    Figures figures;
    for (graph::Simulation* simulation : graph.simulations()) {
        const StepReport& report = simulation->figures().solver;
        figures.solve_ms += simulation->figures().solve_ms;
        figures.contacts += report.contacts + report.rigid.contacts;
        figures.self_contacts = report.self_contacts;
        simulation->measure_bodies([&](const graph::MeasuredBody& body) {
            figures.kinetic += body.measures.kinetic;
            figures.potential += body.measures.potential;
            figures.elastic += body.measures.elastic;
        });
    }
    return figures;
}

}  // namespace

Cooker::Cooker(CookerSettings settings)
    : settings_(std::move(settings)),
      graph_({}, settings_.threads, settings_.device),
      store_(settings_.budget) {
    graph_.use_cache(settings_.cache, true);
}

Cooker::~Cooker() {
    const std::scoped_lock held(lock_);
    is_stopping_ = graph_.cancelled() = true;
}

void Cooker::load(ScenePointer scene, Change change) {
    const std::scoped_lock held(lock_);
    if (!next_scene_ || next_change_ != Change::restart)
        next_change_ = next_scene_ && change == Change::downstream ? next_change_ : change;
    next_scene_ = std::move(scene);
    lead_ = static_cast<int>(std::ceil(playback_lead * next_scene_->fps)) + 2;
    failed_at_.reset();
    is_halted_ = false;
    if (change != Change::retune) {
        store_.drop_after(-1);
        ++epoch_;
    }
    if (change == Change::restart) {
        touches_.clear();
        figures_.clear();
        // A first frame is let finish, or dragging a value would show nothing until it stopped.
        graph_.cancelled() = is_cooking_ && reached_ > 0;
    }
    background_.wake();
}

void Cooker::want(int frame) {
    const std::scoped_lock held(lock_);
    wanted_ = frame;
    is_halted_ = false;
    background_.wake();
}

void Cooker::halt() {
    const std::scoped_lock held(lock_);
    is_halted_ = true;
    ++epoch_;
    graph_.cancelled() = is_cooking_;
}

void Cooker::touch(const graph::Touch& touch, int shown) {
    const std::scoped_lock held(lock_);
    const int last = reached_ >= shown && reached_ <= shown + lead_ ? reached_ : shown;
    store_.drop_after(last);
    touches_.erase(touches_.upper_bound(last + 1), touches_.end());
    if (reached_ > last) ++epoch_;
    std::vector<graph::Touch>& before_next = touches_[last + 1];
    if (touch.kind == graph::Touch::Kind::hold && !before_next.empty() &&
        before_next.back().kind == touch.kind)
        before_next.pop_back();
    before_next.push_back(touch);
    background_.wake();
}

Cooker::State Cooker::state() const {
    const std::scoped_lock held(lock_);
    const CookedPointer ready = store_.at_or_before(wanted_);
    return {ready ? ready : passing_,
            store_.at_or_before(0),
            notes_,
            store_.runs(),
            store_.bytes(),
            is_cooking_ || has_work(),
            failed_at_ && *failed_at_ <= wanted_};
}

std::vector<Figures> Cooker::figures(int first, int last) const {
    const std::scoped_lock held(lock_);
    const auto at = [&](int frame) {
        return figures_.begin() + std::clamp<std::ptrdiff_t>(frame, 0, std::ssize(figures_));
    };
    return {at(first), at(last + 1)};
}

graph::Warnings Cooker::take_warnings() {
    const std::scoped_lock held(lock_);
    return std::exchange(warnings_, {});
}

bool Cooker::has_work() const {
    return next_scene_ ||
           (!is_halted_ && !store_.has(wanted_) && !(failed_at_ && *failed_at_ <= wanted_));
}

bool Cooker::step() {
    std::unique_lock held(lock_);
    if (is_stopping_ || !has_work()) return false;
    is_cooking_ = true;
    graph_.cancelled() = false;
    if (next_scene_) {
        take_scene(held);
    } else {
        cook_next(held);
    }
    is_cooking_ = false;
    if (settings_.on_news) settings_.on_news();
    return has_work();
}

void Cooker::take_scene(std::unique_lock<std::mutex>& held) {
    const ScenePointer scene = std::exchange(next_scene_, {});
    const Change change = next_change_;
    standing_faults_.clear();
    bool goes_on = false;
    const auto failure = failure_of(held, [&] {
        graph::Scene working = working_part(*scene, standing_faults_);
        if (change == Change::retune)
            goes_on = graph_.retune(std::move(working));
        else
            graph_.update(std::move(working));
        if (change == Change::restart) graph_.restart();
    });
    NodeNotes notes{standing_faults_, notes_->cook_ms, notes_->offers};
    if (failure && !next_scene_) {
        notes.failed_node = graph_.failed_node();
        notes.faults[notes.failed_node] = without_source(*failure, *scene);
        failed_at_ = 0;
    }
    notes_ = std::make_shared<NodeNotes>(std::move(notes));
    reached_ = graph_.reached().value_or(-1);
    if (change == Change::retune) store_.drop_after(goes_on ? reached_ : -1);
}

// Simulations are taken a frame at a time, so that each is kept and can be shown on the way.
void Cooker::cook_next(std::unique_lock<std::mutex>& held) {
    const std::uint64_t epoch = epoch_;
    const bool simulates = !graph_.simulations().empty();
    int number = wanted_;
    if (!graph_.reached() || (simulates && wanted_ < reached_) || (!simulates && !store_.has(0))) {
        number = 0;
    } else if (simulates) {
        number = std::min(wanted_, reached_ + 1);
    }
    const auto found = touches_.find(number);
    const std::vector<graph::Touch> touches =
        found != touches_.end() && number > reached_ ? found->second : std::vector<graph::Touch>();
    reached_ = number;

    Cooked cooked;
    Figures figures;
    graph::Warnings warnings;
    const auto failure = failure_of(held, [&] {
        if (!touches.empty()) graph_.leave_cache();
        for (graph::Simulation* simulation : graph_.simulations()) {
            for (const graph::Touch& touch : touches) simulation->touch(touch);
        }
        cooked.frame = graph_.cook(number);
        figures = figures_of(graph_);
        warnings = graph_.take_warnings();
        std::vector<NamedSprings> springs;
        for (graph::Simulation* simulation : graph_.simulations()) {
            if (!simulation->figures().is_cached) add_marks(simulation->world(), cooked.marks);
            std::ranges::move(simulation->take_warnings(), std::back_inserter(warnings));
            if (number == 0)
                std::ranges::move(springs_of(simulation->world()), std::back_inserter(springs));
        }
        if (number == 0) springs_ = std::make_shared<std::vector<NamedSprings>>(std::move(springs));
        cooked.springs = springs_;
    });
    if (failure) reached_ = -1;
    if (epoch != epoch_) {
        // It is out of date, but a step on the way to what will be shown.
        if (!failure && next_scene_ && number == wanted_)
            passing_ = std::make_shared<Cooked>(std::move(cooked));
        return;
    }
    NodeNotes notes{standing_faults_, graph_.cook_times(), graph_.offers()};
    if (failure) {
        notes.failed_node = graph_.failed_node();
        notes.faults[notes.failed_node] = without_source(*failure, graph_.scene());
        failed_at_ = number;
        passing_.reset();
    } else {
        passing_.reset();
        store_.add(std::make_shared<Cooked>(std::move(cooked)), wanted_);
        figures_.resize(number);
        figures_.push_back(figures);
    }
    notes_ = std::make_shared<NodeNotes>(std::move(notes));
    for (graph::Warning& warning : warnings) {
        warning.text = without_source(std::move(warning.text), graph_.scene());
        warnings_.push_back(std::move(warning));
    }
}

}  // namespace rumple::studio
