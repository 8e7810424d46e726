#include "graph/network.h"

#include <algorithm>
#include <chrono>
#include <unordered_map>

#include "core/cancel.h"
#include "graph/hints.h"
#include "graph/parts.h"
#include "graph/simulation/simulation.h"

namespace rumple::graph {
namespace {

/// Once outputs hold this many points in all, those that only an edit would need are let go.
constexpr std::size_t most_points_kept = 2'000'000;

bool same_definition(const SceneNode& a, const Controls& a_controls, const SceneNode& b,
                     const Controls& b_controls) {
    return a.type == b.type && a.inputs == b.inputs && a.bypass == b.bypass &&
           std::ranges::is_permutation(a.parameters, b.parameters) &&
           (a_controls.all == b_controls.all ||
            a_controls.applied_to({a.parameters}) == b_controls.applied_to({a.parameters}));
}

void fetch_points(const Network::Cache& cache) {
    if (cache.output->has_residents()) static_cast<void>(cache.output->objects());
}

}  // namespace

bool Network::update(Scene edited) {
    Wiring rewired = wire(edited);
    std::unordered_map<std::string_view, std::size_t> old_index;
    for (std::size_t index = 0; index < wiring_.nodes.size(); ++index) {
        old_index[wiring_.nodes[index].arguments->node_name()] = index;
    }
    std::vector<Cache> kept(rewired.nodes.size());
    std::vector<bool> changed(rewired.nodes.size(), true);
    const std::size_t old_simulation_count = std::exchange(simulations_, {}).size();
    bool starts_over = false;
    for (std::size_t index = 0; index < kept.size(); ++index) {
        const WiredNode& node = rewired.nodes[index];
        if (const auto old = old_index.find(node.arguments->node_name()); old != old_index.end()) {
            kept[index] = std::move(caches_[old->second]);
            changed[index] =
                !same_definition(scene_.nodes[wiring_.nodes[old->second].in_scene], scene_.controls,
                                 edited.nodes[node.in_scene], edited.controls) ||
                edited.folder != scene_.folder || edited.fps != scene_.fps ||
                std::ranges::any_of(node.sources, [&](std::size_t s) { return changed[s]; });
        }
        if (changed[index]) kept[index].forget();
        starts_over |= changed[index] && node.arguments->type().timing != Timing::any_time;
        if (node.is_simulation()) simulations_.push_back(index);
    }
    scene_ = std::move(edited);
    wiring_ = std::move(rewired);
    caches_ = std::move(kept);
    unit_meshes = std::make_shared<UnitMeshes>();
    return starts_over || simulations_.size() != old_simulation_count;
}

void Network::cook(std::span<const std::size_t> wanted, const Clock& clock, bool skips_preroll) {
    const auto cook_and_fetch = [&] {
        cook_due_nodes(wanted, clock, skips_preroll);
        for (const std::size_t index : wanted) fetch_points(caches_[index]);
    };
    try {
        cook_and_fetch();
    } catch (const ResidentsLost&) {
        for (Cache& cache : caches_) {
            if (cache.output && cache.output->has_residents()) cache.output.reset();
        }
        cook_and_fetch();
    }
    if (chain_.failure && !chain_failed_at_) chain_failed_at_ = clock.frame;
}

void Network::cook_due_nodes(std::span<const std::size_t> wanted, const Clock& clock,
                             bool skips_preroll) {
    std::vector<std::size_t> users(caches_.size());  // Of each output, those still to come.
    for (const std::size_t index : wanted) ++users[index];
    std::vector<std::size_t> due;
    std::size_t points_kept = 0;
    for (std::size_t index = caches_.size(); index-- > 0;) {
        Cache& cache = caches_[index];
        const bool is_current = cache.output && (!cache.moves || cache.time == clock.time());
        if (users[index] > 0 && !is_current) {
            due.push_back(index);
            cache.output.reset();
            for (const std::size_t source : wiring_.nodes[index].sources) ++users[source];
        }
        if (cache.output) points_kept += cache.output->point_count();
    }
    for (; !due.empty(); due.pop_back()) {
        const std::size_t index = due.back();
        cook_node(wiring_.nodes[index], caches_[index], clock, skips_preroll);
        points_kept += caches_[index].output->point_count();
        for (const std::size_t source : wiring_.nodes[index].sources) {
            Cache& used = caches_[source];
            used.feeds_moving |= caches_[index].moves;
            const bool must_stay =
                wiring_.nodes[source].is_simulation() || (used.feeds_moving && !used.moves);
            if (--users[source] > 0 || must_stay || points_kept <= most_points_kept) continue;
            points_kept -= used.output->point_count();
            used.output.reset();
        }
    }
}

std::optional<Stream> Network::input_at(const WiredNode& node, const Clock& clock) {
    const auto sources =
        std::span(node.sources).first(node.sources.size() - node.references.size());
    if (std::ranges::any_of(sources,
                            [&](std::size_t k) { return wiring_.nodes[k].after_simulation; }))
        return {};
    std::vector<std::pair<std::optional<Stream>, double>> present;
    present.reserve(caches_.size());
    for (const Cache& cache : caches_) present.emplace_back(cache.output, cache.time);
    const std::size_t warned = warnings.size();
    const Result<Stream> input = attempt([&] {
        cook(sources, clock);
        std::vector<Stream> inputs;
        inputs.reserve(sources.size());
        for (const std::size_t source : sources) inputs.push_back(*caches_[source].output);
        return Stream(std::span<const Stream>(inputs));
    });
    for (std::size_t k = 0; k < caches_.size(); ++k)
        std::tie(caches_[k].output, caches_[k].time) = present[k];
    warnings.resize(warned);
    cooking_ = node.arguments->node_name();
    return input ? std::optional(input.value()) : std::nullopt;
}

void Network::cook_node(const WiredNode& node, Cache& cache, const Clock& clock,
                        bool skips_preroll) {
    const CancelScope scope(&cancelled);
    check_cancelled();
    cooking_ = node.arguments->node_name();
    const auto began = std::chrono::steady_clock::now();
    Cook cook{.shared_arguments = node.arguments,
              .clock = clock,
              .threads = threads_,
              .device = device_,
              .state = cache.state,
              .warnings = warnings,
              .offers = cache.offers,
              .unit_meshes = *unit_meshes,
              .chain = chain_,
              .moves = node.is_simulation() || node.arguments->moves(),
              .skips_preroll = skips_preroll,
              .input_ahead = [&](int steps) { return input_at(node, clock.ahead(steps)); }};

    const std::size_t input_count = node.sources.size() - node.references.size();
    for (std::size_t k = 0; k < node.sources.size(); ++k) {
        const Cache& source = caches_[node.sources[k]];
        cook.moves |= source.moves;
        cook.input_moves |= source.moves;
        if (k < input_count) {
            cook.inputs.push_back(*source.output);
        } else {
            cook.references.push_back({node.references[k - input_count], *source.output});
        }
    }
    cache.output = node.arguments->about({}, [&] {
        // A node that keeps state, as a simulation does, must not meet lost points halfway.
        if (node.arguments->type().timing != Timing::any_time) {
            for (const std::size_t source : node.sources) fetch_points(caches_[source]);
        }
        cook.input = Stream(std::span<const Stream>(cook.inputs));
        const NodeType& type = node.arguments->type();
        if (clock.frame == 0 && type.timing != Timing::any_time && !type.follows_tears) {
            for (const std::size_t source : node.sources) {
                if (wiring_.nodes[source].after_simulation)
                    refuse_tears(caches_[source].output->outline());
            }
        }
        return type.cook(cook);
    });
    cache.time = clock.time();
    cache.moves = cook.moves;
    ++cache.cook_count;
    cache.cook_ms =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count();
    cooking_.clear();
}

// Every other node has seen the true frame 0 first, and the worlds of that are set aside.
void Network::cook_before_preroll(std::size_t index, const Clock& clock) {
    const WiredNode& node = wiring_.nodes[index];
    if (node.arguments->type().timing != Timing::before_preroll || caches_[index].state ||
        std::ranges::none_of(simulations_, [&](std::size_t simulation) {
            return wiring_.nodes[simulation].arguments->number("preroll") > 0;
        }))
        return;
    cook(node.sources, clock);
    std::vector<Cache> prerolled;
    prerolled.reserve(simulations_.size());
    for (const std::size_t k : simulations_) prerolled.push_back(std::exchange(caches_[k], {}));
    const std::size_t warned = warnings.size();
    forget_outputs();
    const Result<void> cooked = attempt([&] { cook({&index, 1}, clock, true); });
    forget_outputs();
    warnings.resize(warned);
    for (std::size_t k = 0; k < prerolled.size(); ++k)
        caches_[simulations_[k]] = std::move(prerolled[k]);
    cooked.value();
}

void Network::add_hints() {
    std::vector<const Stream*> outputs(caches_.size());
    for (std::size_t k = 0; k < caches_.size(); ++k) {
        if (caches_[k].output && !wiring_.nodes[k].after_simulation)
            outputs[k] = &*caches_[k].output;
    }
    for (const std::string& hint : hints_about_files(wiring_, outputs)) {
        if (hinted_.insert(hint).second) warnings.push_back({hint});
    }
}

Warnings Network::take_warnings() {
    if (chain_.failure && chain_failed_at_ && !std::exchange(has_warned_of_chain_, true)) {
        warnings.push_back(
            {fmt::format(
                 "frame {}: the GPU {} failed, so the CPU took over the procedural nodes from this "
                 "frame: {}",
                 *chain_failed_at_, quote(chain_.failure->body), chain_.failure->other_body),
             chain_failed_at_});
    }
    return std::exchange(warnings, {});
}

void Network::forget_worlds() {
    for (std::size_t index = 0; index < caches_.size(); ++index) {
        if (wiring_.nodes[index].after_simulation) caches_[index].forget();
    }
}

void Network::forget_outputs() {
    for (std::size_t index = 0; index < caches_.size(); ++index) {
        if (wiring_.nodes[index].after_simulation) caches_[index].output.reset();
    }
}

void Network::renew_output(std::size_t index, double time) {
    caches_[index].output = simulation_at(index).output();
    caches_[index].time = time;
}

Simulation& Network::simulation_at(std::size_t index) const {
    return static_cast<Simulation&>(*caches_[index].state);
}

}  // namespace rumple::graph
