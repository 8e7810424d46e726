#include "graph/timeline.h"

#include <rumple/hands.h>

#include <algorithm>

#include "graph/input_rate.h"
#include "graph/simulation/devices.h"
#include "graph/simulation/simulation.h"

namespace rumple::graph {

void Timeline::update(Scene edited) {
    if (network_.update(std::move(edited))) frame_.reset();
}

bool Timeline::retune(Scene edited) {
    static_cast<void>(wire(edited));
    leave_cache();
    const std::optional<int> reached = frame_;
    std::vector<std::unique_ptr<NodeState>> old;
    old.reserve(simulations().size());
    for (const std::size_t index : simulations()) old.push_back(network_.take_state(index));
    restart();
    update(std::move(edited));
    frame_.reset();
    if (!reached || old.size() != simulations().size()) return false;
    start();
    shot_.reset();
    solved_ = *reached;
    for (std::size_t k = 0; k < old.size(); ++k) {
        Simulation& fresh = network_.simulation_at(simulations()[k]);
        if (!take_over(fresh.world(), static_cast<Simulation&>(*old[k]).world())) {
            restart();
            return false;
        }
        network_.renew_output(simulations()[k], end_of(*reached).time());
    }
    frame_ = reached;
    return true;
}

void Timeline::restart() {
    network_.forget_worlds();
    if (!simulations().empty()) frame_.reset();
}

// Fresh worlds take the state, as one that is further on could not take back a tear.
void Timeline::restore(SavedWorlds saved) {
    frame_.reset();
    restart();
    start();
    shot_.reset();
    network_.forget_outputs();
    for (std::size_t k = 0; k < simulations().size(); ++k) {
        Simulation& simulation = network_.simulation_at(simulations()[k]);
        saved.worlds[k].repeat_edits(simulation);
        if (saved.frame > 0) {
            simulation.restore(std::move(saved.worlds[k].state));
            continue;
        }
        simulation.load(saved.worlds[k].state);
        network_.renew_output(simulations()[k], 0);
    }
    if (saved.frame > 0) jump_to(solved_ = saved.frame);
    frame_ = saved.frame;
}

void Timeline::use_cache(CacheSettings settings) {
    cache_settings_ = std::move(settings);
    restart();
}

void Timeline::leave_cache() {
    if (frame_ && !simulations().empty() && *frame_ != solved_) {
        const int shown = *std::exchange(frame_, {});
        solve(shown);
        frame_ = shown;
    }
    shot_.reset();
}

void Timeline::close_cache() {
    cache_settings_ = {};
    shot_.reset();
}

void Timeline::cook(std::span<const std::size_t> shown, int target) {
    network_.forget_failure();
    const std::optional<int> reached =
        std::exchange(frame_, {});  // It stays unset if a node fails.
    if (!reached) start();
    if (std::exchange(is_changed_, false) && target == reached) {
        network_.forget_outputs();
        for (const std::size_t index : simulations())
            network_.renew_output(index, end_of(target).time());
    }
    if (!simulations().empty() && target != reached.value_or(0) && !replay(target)) solve(target);
    network_.cook(shown, end_of(target));
    frame_ = target;
}

Stream Timeline::output_at(const Clock& clock) {
    if (!frame_) start();
    frame_ = clock.frame;
    network_.cook(network_.wiring().outputs, clock);
    return *network_.cache(network_.wiring().outputs[0]).output;
}

void Timeline::start() {
    const Wiring& wiring = network_.wiring();
    std::vector<std::size_t> before, after;
    for (std::size_t index = 0; index < wiring.nodes.size(); ++index) {
        const WiredNode& node = wiring.nodes[index];
        if (node.arguments->type().timing != Timing::any_time) {
            (node.after_simulation ? after : before).push_back(index);
        }
        if (!node.is_simulation()) continue;
        for (const std::size_t source : node.sources) {
            if (!wiring.nodes[source].after_simulation) before.push_back(source);
        }
    }
    // Whether a file moves is known only once it is read, and the count of steps turns on it.
    network_.cook(before, {network_.scene().fps});
    network_.add_hints();
    if (const int steps = steps_per_frame(network_); steps != std::exchange(steps_, steps))
        restart();
    for (const std::size_t index : after) network_.cook_before_preroll(index, end_of(0));
    network_.cook(after, end_of(0));
    solved_ = 0;
    shot_.reset();
    if (cache_settings_.folder.empty() || simulations().empty()) return;
    const bool on_gpu = std::ranges::any_of(simulations(), [&](std::size_t index) {
        return device_name(network_.simulation_at(index).world()).starts_with("gpu");
    });
    shot_.emplace(cache_settings_, network_.scene(), wiring, on_gpu, network_.warnings);
}

void Timeline::solve(int target) {
    if (target <= solved_) start();
    if (shot_ && target > 0) {
        network_.forget_outputs();  // They may be those of a frame that was replayed.
        skip_toward(target);
    }
    const bool stores = shot_ && target > 0 && shot_->can_write();
    while (solved_ < target) {
        ++solved_;
        for (int step = 1; step <= steps_; ++step)
            network_.cook(simulations(), {network_.scene().fps, solved_, step, steps_});
        if (stores && solved_ % restart_interval == 0) store(ShotCache::Entry::restart);
        if (stores) store(ShotCache::Entry::frame);
    }
}

void Timeline::jump_to(int frame) {
    network_.forget_outputs();
    network_.cook(simulations(), end_of(frame));
}

bool Timeline::replay(int frame) {
    const auto saved =
        shot_ && frame > 0 ? shot_->read(ShotCache::Entry::frame, frame) : std::nullopt;
    if (!saved) return false;
    Archive archive(*saved);
    std::vector<FrameRecord> records(simulations().size());
    for (std::size_t k = 0; k < records.size(); ++k) {
        archive(records[k]);
        if (network_.simulation_at(simulations()[k]).fits(records[k])) continue;
        shot_->pass_over_borrowed();
        return false;
    }
    for (std::size_t k = 0; k < records.size(); ++k)
        network_.simulation_at(simulations()[k]).replay(std::move(records[k]));
    jump_to(frame);
    return true;
}

void Timeline::skip_toward(int target) {
    for (int frame = (target - 1) / restart_interval * restart_interval; frame > solved_;
         frame -= restart_interval) {
        const auto saved = shot_->read(ShotCache::Entry::restart, frame);
        if (!saved) continue;
        Archive archive(*saved);
        for (const std::size_t index : simulations())
            network_.simulation_at(index).restore(archive.pass(std::string()));
        jump_to(solved_ = frame);
    }
}

void Timeline::store(ShotCache::Entry entry) {
    Archive archive;
    for (const std::size_t index : simulations()) {
        if (entry == ShotCache::Entry::frame)
            network_.simulation_at(index).record(archive);
        else
            archive.pass(network_.simulation_at(index).save());
    }
    shot_->write(entry, solved_, std::move(archive).saved());
}

}  // namespace rumple::graph
