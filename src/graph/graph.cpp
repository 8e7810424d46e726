#include "graph/graph.h"

#include <rumple/hands.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <unordered_map>

#include "core/cancel.h"
#include "graph/cache/shot_cache.h"
#include "graph/cook.h"
#include "graph/hints.h"
#include "graph/parts.h"
#include "graph/simulation/cloth_role.h"
#include "graph/simulation/devices.h"
#include "graph/simulation/pins.h"
#include "graph/simulation/saved_worlds.h"
#include "graph/simulation/simulation.h"
#include "graph/wiring.h"

namespace rumple::graph {
namespace {

/// Moving input is handed to a simulation at least this often, Hz, whatever the frame rate.
constexpr double least_input_rate = 60;
/// Hz. Cloth and soft bodies have it for each pass, in a final and in a draft, as they would feel
/// the corners of a path that is made of longer chords.
constexpr std::array<double, 2> pass_input_rates{240, 120};

/// Once outputs hold this many points in all, those that only an edit would need are let go.
constexpr std::size_t most_points_kept = 2'000'000;

struct Cache {
    std::optional<Stream> output;
    double time = 0;  ///< s: when `output` is from.
    bool moves = false;
    bool feeds_moving = false;  ///< Whether a node that moves uses it.
    std::unique_ptr<NodeState> state;
    std::size_t cook_count = 0;
    double cook_ms = 0;

    void forget() { *this = {.cook_count = cook_count}; }
};

bool same_definition(const SceneNode& a, const Controls& a_controls, const SceneNode& b,
                     const Controls& b_controls) {
    return a.type == b.type && a.inputs == b.inputs && a.bypass == b.bypass &&
           std::ranges::is_permutation(a.parameters, b.parameters) &&
           (a_controls.all == b_controls.all ||
            a_controls.applied_to({a.parameters}) == b_controls.applied_to({a.parameters}));
}

/// Sorts the objects of one output node into a frame.
void add_to_frame(Frame& frame, const Stream& stream, const std::string& node_name) {
    std::optional<std::size_t> plain;
    for (Object& object : stream.objects()) {
        if (!frame.view) frame.view = object.view;
        if (object.penalty) frame.penalties.push_back(*object.penalty);
        if (object.is_ground()) {
            frame.grounds.push_back(object.parts[0].exact->pose);
        } else if (object.has_surface() && !object.name.empty()) {
            frame.surfaces.push_back(std::move(object));
        } else if (object.has_surface()) {
            if (!plain) {
                plain = frame.surfaces.size();
                frame.surfaces.push_back({.name = node_name});
            }
            std::ranges::move(object.parts, std::back_inserter(frame.surfaces[*plain].parts));
        }
    }
}

}  // namespace

class Graph::State {
public:
    Scene scene;
    Wiring wiring;
    std::vector<Cache> caches;
    std::vector<std::size_t> simulations;
    std::vector<std::string> warnings;
    int threads = 0;
    Device device = Device::cpu;
    std::atomic<bool> cancelled = false;
    CacheSettings cache_settings;
    std::string cooking;  ///< The node that is at work, or that failed.
    std::shared_ptr<UnitMeshes> unit_meshes;
    bool is_changed = false;  ///< Whether the worlds are ahead of their outputs.

    [[nodiscard]] std::optional<int> reached() const { return frame_; }

    void update(Scene edited) {
        Wiring rewired = wire(edited);
        std::unordered_map<std::string_view, std::size_t> old_index;
        for (std::size_t index = 0; index < wiring.nodes.size(); ++index) {
            old_index[wiring.nodes[index].arguments->node_name()] = index;
        }
        std::vector<Cache> kept(rewired.nodes.size());
        std::vector<bool> changed(rewired.nodes.size(), true);
        const std::size_t old_simulation_count = std::exchange(simulations, {}).size();
        for (std::size_t index = 0; index < kept.size(); ++index) {
            const WiredNode& node = rewired.nodes[index];
            if (const auto old = old_index.find(node.arguments->node_name());
                old != old_index.end()) {
                kept[index] = std::move(caches[old->second]);
                changed[index] =
                    !same_definition(scene.nodes[wiring.nodes[old->second].in_scene],
                                     scene.controls, edited.nodes[node.in_scene],
                                     edited.controls) ||
                    edited.folder != scene.folder || edited.fps != scene.fps ||
                    std::ranges::any_of(node.sources, [&](std::size_t s) { return changed[s]; });
            }
            if (changed[index]) kept[index].forget();
            if (changed[index] && node.arguments->type().timing != Timing::any_time) frame_.reset();
            if (node.is_simulation()) simulations.push_back(index);
        }
        if (simulations.size() != old_simulation_count) frame_.reset();
        scene = std::move(edited);
        wiring = std::move(rewired);
        caches = std::move(kept);
        unit_meshes = std::make_shared<UnitMeshes>();
    }

    void restart() {
        for (std::size_t index = 0; index < caches.size(); ++index) {
            if (wiring.nodes[index].after_simulation) caches[index].forget();
        }
        if (!simulations.empty()) frame_.reset();
    }

    bool retune(Scene edited) {
        static_cast<void>(wire(edited));
        leave_cache();
        const std::optional<int> reached = frame_;
        std::vector<std::unique_ptr<NodeState>> old;
        old.reserve(simulations.size());
        for (const std::size_t index : simulations) old.push_back(std::move(caches[index].state));
        restart();
        update(std::move(edited));
        frame_.reset();
        if (!reached || old.size() != simulations.size()) return false;
        start();
        shot_.reset();
        solved_ = *reached;
        for (std::size_t k = 0; k < old.size(); ++k) {
            Cache& cache = caches[simulations[k]];
            auto& fresh = static_cast<Simulation&>(*cache.state);
            if (!take_over(fresh.world(), static_cast<Simulation&>(*old[k]).world())) {
                restart();
                return false;
            }
            cache.output = fresh.output();
            cache.time = Clock{scene.fps, *reached}.time();
        }
        frame_ = reached;
        return true;
    }

    Frame cook(int target) {
        cooking.clear();
        const std::optional<int> reached =
            std::exchange(frame_, {});  // It stays unset if a node fails.
        if (!reached) start();
        if (std::exchange(is_changed, false) && target == reached) renew_outputs();
        if (!simulations.empty() && target != reached.value_or(0) && !replay(target)) solve(target);
        const Clock clock{scene.fps, target, steps_, steps_};
        std::vector<std::size_t> shown = wiring.outputs;
        shown.insert(shown.end(), wiring.unwired.begin(), wiring.unwired.end());
        cook_nodes(shown, clock);
        frame_ = target;
        return assemble(shown, clock);
    }

    Stream output_at(const Clock& clock) {
        if (!frame_) start();
        frame_ = clock.frame;
        cook_nodes(wiring.outputs, clock);
        return *caches[wiring.outputs[0]].output;
    }

    void leave_cache() {
        if (frame_ && !simulations.empty() && *frame_ != solved_) {
            const int shown = *std::exchange(frame_, {});
            solve(shown);
            frame_ = shown;
        }
        shot_.reset();
    }

    /// Fresh worlds take the state, as one that is further on could not take back a tear.
    void restore(SavedWorlds saved) {
        frame_.reset();
        restart();
        start();
        shot_.reset();
        forget_outputs();
        for (std::size_t k = 0; k < simulations.size(); ++k) {
            Simulation& simulation = simulation_at(simulations[k]);
            saved.worlds[k].repeat_edits(simulation);
            if (saved.frame > 0) {
                simulation.restore(std::move(saved.worlds[k].state));
                continue;
            }
            simulation.load(saved.worlds[k].state);
            caches[simulations[k]].output = simulation.output();
        }
        if (saved.frame > 0) jump_to(solved_ = saved.frame);
        frame_ = saved.frame;
    }

    std::vector<std::string> take_warnings() {
        if (chain_.failure && chain_failed_at_ && !std::exchange(has_warned_of_chain_, true)) {
            warnings.push_back(fmt::format(
                "frame {}: the GPU {} failed, so the CPU took over the procedural nodes from this "
                "frame: {}",
                *chain_failed_at_, quote(chain_.failure->body), chain_.failure->other_body));
        }
        return std::exchange(warnings, {});
    }

    void close_cache() {
        cache_settings = {};
        shot_.reset();
    }

private:
    [[nodiscard]] Simulation& simulation_at(std::size_t index) const {
        return static_cast<Simulation&>(*caches[index].state);
    }

    /// Has the simulations do what they have been told to, at the end of a frame.
    void jump_to(int frame) {
        forget_outputs();
        cook_nodes(simulations, {scene.fps, frame, steps_, steps_});
    }

    void forget_outputs() {
        for (std::size_t index = 0; index < caches.size(); ++index) {
            if (wiring.nodes[index].after_simulation) caches[index].output.reset();
        }
    }

    void renew_outputs() {
        forget_outputs();
        for (const std::size_t index : simulations)
            caches[index].output = simulation_at(index).output();
    }

    bool replay(int frame) {
        const auto saved =
            shot_ && frame > 0 ? shot_->read(ShotCache::Entry::frame, frame) : std::nullopt;
        if (!saved) return false;
        Archive archive(*saved);
        std::vector<FrameRecord> records(simulations.size());
        for (std::size_t k = 0; k < records.size(); ++k) {
            archive(records[k]);
            if (simulation_at(simulations[k]).fits(records[k])) continue;
            shot_->pass_over_borrowed();
            return false;
        }
        for (std::size_t k = 0; k < records.size(); ++k)
            simulation_at(simulations[k]).replay(std::move(records[k]));
        jump_to(frame);
        return true;
    }

    /// Takes the worlds to the latest restart point on their way to a frame, if there is one.
    void skip_toward(int target) {
        for (int frame = (target - 1) / restart_interval * restart_interval; frame > solved_;
             frame -= restart_interval) {
            const auto saved = shot_->read(ShotCache::Entry::restart, frame);
            if (!saved) continue;
            Archive archive(*saved);
            for (const std::size_t index : simulations)
                simulation_at(index).restore(archive.pass(std::string()));
            jump_to(solved_ = frame);
        }
    }

    void store(ShotCache::Entry entry) {
        Archive archive;
        for (const std::size_t index : simulations) {
            if (entry == ShotCache::Entry::frame)
                simulation_at(index).record(archive);
            else
                archive.pass(simulation_at(index).save());
        }
        shot_->write(entry, solved_, std::move(archive).saved());
    }

    void solve(int target) {
        if (target <= solved_) start();
        if (shot_ && target > 0) {
            forget_outputs();  // They may be those of a frame that was replayed.
            skip_toward(target);
        }
        const bool stores = shot_ && target > 0 && shot_->can_write();
        while (solved_ < target) {
            ++solved_;
            for (int step = 1; step <= steps_; ++step)
                cook_nodes(simulations, {scene.fps, solved_, step, steps_});
            if (stores && solved_ % restart_interval == 0) store(ShotCache::Entry::restart);
            if (stores) store(ShotCache::Entry::frame);
        }
    }

    /// Cooks frame 0 of every node that has to see it.
    void start() {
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
        cook_nodes(before, {scene.fps});
        add_hints();
        if (const int steps = steps_per_frame(); steps != std::exchange(steps_, steps)) restart();
        for (const std::size_t index : after) cook_before_preroll(index);
        cook_nodes(after, {scene.fps, 0, steps_, steps_});
        solved_ = 0;
        shot_.reset();
        if (cache_settings.folder.empty() || simulations.empty()) return;
        const bool on_gpu = std::ranges::any_of(simulations, [&](std::size_t index) {
            return device_name(simulation_at(index).world()).starts_with("gpu");
        });
        shot_.emplace(cache_settings, scene, wiring, on_gpu, warnings);
    }

    /// Every other node has seen the true frame 0 first, and the worlds of that are set aside.
    void cook_before_preroll(std::size_t index) {
        const WiredNode& node = wiring.nodes[index];
        if (node.arguments->type().timing != Timing::before_preroll || caches[index].state ||
            std::ranges::none_of(simulations, [&](std::size_t simulation) {
                return wiring.nodes[simulation].arguments->number("preroll") > 0;
            }))
            return;
        const Clock clock{scene.fps, 0, steps_, steps_};
        cook_nodes(node.sources, clock);
        std::vector<Cache> prerolled;
        prerolled.reserve(simulations.size());
        for (const std::size_t k : simulations) prerolled.push_back(std::exchange(caches[k], {}));
        const std::size_t warned = warnings.size();
        forget_outputs();
        const Result<void> cooked = attempt([&] { cook_nodes({&index, 1}, clock, true); });
        forget_outputs();
        warnings.resize(warned);
        for (std::size_t k = 0; k < prerolled.size(); ++k)
            caches[simulations[k]] = std::move(prerolled[k]);
        cooked.value();
    }

    void add_hints() {
        std::vector<const Stream*> outputs(caches.size());
        for (std::size_t k = 0; k < caches.size(); ++k) {
            if (caches[k].output && !wiring.nodes[k].after_simulation)
                outputs[k] = &*caches[k].output;
        }
        for (const std::string& hint : hints_about_files(wiring, outputs)) {
            if (hinted_.insert(hint).second) warnings.push_back(hint);
        }
    }

    [[nodiscard]] int steps_wanted(const WiredNode& simulation) const {
        // The allowance lets 59.94 and 29.97 frames a second count as 60 and 30.
        const auto steps_at = [&](double rate) {
            return std::max(1, static_cast<int>(std::ceil(rate / scene.fps - 0.01)));
        };
        const Arguments& arguments = *simulation.arguments;
        bool deforms = false;
        bool is_classic = arguments.is_given("method") && arguments.text("method") != "newton";
        for (const std::size_t source : simulation.sources) {
            if (wiring.nodes[source].after_simulation) continue;
            for (const Object& object : caches[source].output->outline()) {
                deforms |= is_made_by(object, "cloth") || is_made_by(object, "soft") ||
                           is_made_by(object, "rod");
                is_classic |= is_made_by(object, "springs");
            }
        }
        if (!deforms || is_classic || arguments.integer("collision_passes") > 0)
            return steps_at(least_input_rate);
        return steps_at(pass_input_rates.at(arguments.choice<std::size_t>("quality")));
    }

    /// Enough to follow moving input, and a divisor of each `substeps` that the scene gives.
    [[nodiscard]] int steps_per_frame() const {
        bool input_moves = false;
        int substeps = 0;
        for (const std::size_t index : simulations) {
            const WiredNode& node = wiring.nodes[index];
            input_moves |= node.arguments->moves();
            for (const std::size_t source : node.sources) {
                // Cloth parts only between steps, so it needs them as often as moving input does.
                input_moves |= caches[source].moves || wiring.nodes[source].after_simulation ||
                               std::ranges::any_of(caches[source].output->outline(), is_tearable);
            }
            substeps = std::gcd(substeps, node.arguments->integer("substeps"));
        }
        if (!input_moves) return 1;
        int steps = 1;
        for (const std::size_t index : simulations)
            steps = std::max(steps, steps_wanted(wiring.nodes[index]));
        if (substeps > 0) steps = std::min(steps, substeps);
        while (substeps % steps != 0) ++steps;
        return steps;
    }

    /// Brings `wanted` up to the clock, with their points on the host.
    void cook_nodes(std::span<const std::size_t> wanted, const Clock& clock,
                    bool skips_preroll = false) {
        const auto cook_and_fetch = [&] {
            cook_due_nodes(wanted, clock, skips_preroll);
            for (const std::size_t index : wanted) fetch(caches[index]);
        };
        try {
            cook_and_fetch();
        } catch (const ResidentsLost&) {
            for (Cache& cache : caches) {
                if (cache.output && cache.output->has_residents()) cache.output.reset();
            }
            cook_and_fetch();
        }
        if (chain_.failure && !chain_failed_at_) chain_failed_at_ = clock.frame;
    }

    static void fetch(const Cache& cache) {
        if (cache.output->has_residents()) static_cast<void>(cache.output->objects());
    }

    /// Cooks no more than `wanted` takes.
    void cook_due_nodes(std::span<const std::size_t> wanted, const Clock& clock,
                        bool skips_preroll) {
        std::vector<std::size_t> users(caches.size());  // Of each output, those still to come.
        for (const std::size_t index : wanted) ++users[index];
        std::vector<std::size_t> due;
        std::size_t points_kept = 0;
        for (std::size_t index = caches.size(); index-- > 0;) {
            Cache& cache = caches[index];
            const bool is_current = cache.output && (!cache.moves || cache.time == clock.time());
            if (users[index] > 0 && !is_current) {
                due.push_back(index);
                cache.output.reset();
                for (const std::size_t source : wiring.nodes[index].sources) ++users[source];
            }
            if (cache.output) points_kept += cache.output->point_count();
        }
        for (; !due.empty(); due.pop_back()) {
            const std::size_t index = due.back();
            cook_node(wiring.nodes[index], caches[index], clock, skips_preroll);
            points_kept += caches[index].output->point_count();
            for (const std::size_t source : wiring.nodes[index].sources) {
                Cache& used = caches[source];
                used.feeds_moving |= caches[index].moves;
                const bool must_stay =
                    wiring.nodes[source].is_simulation() || (used.feeds_moving && !used.moves);
                if (--users[source] > 0 || must_stay || points_kept <= most_points_kept) continue;
                points_kept -= used.output->point_count();
                used.output.reset();
            }
        }
    }

    /// A node's input at another time. The nodes' outputs stay those of the present.
    std::optional<Stream> input_at(const WiredNode& node, const Clock& clock) {
        const auto sources =
            std::span(node.sources).first(node.sources.size() - node.references.size());
        if (std::ranges::any_of(sources,
                                [&](std::size_t k) { return wiring.nodes[k].after_simulation; }))
            return {};
        std::vector<std::pair<std::optional<Stream>, double>> present;
        present.reserve(caches.size());
        for (const Cache& cache : caches) present.emplace_back(cache.output, cache.time);
        const std::size_t warned = warnings.size();
        const Result<Stream> input = attempt([&] {
            cook_nodes(sources, clock);
            std::vector<Stream> inputs;
            inputs.reserve(sources.size());
            for (const std::size_t source : sources) inputs.push_back(*caches[source].output);
            return Stream(std::span<const Stream>(inputs));
        });
        for (std::size_t k = 0; k < caches.size(); ++k)
            std::tie(caches[k].output, caches[k].time) = present[k];
        warnings.resize(warned);
        cooking = node.arguments->node_name();
        return input ? std::optional(input.value()) : std::nullopt;
    }

    void cook_node(const WiredNode& node, Cache& cache, const Clock& clock, bool skips_preroll) {
        const CancelScope scope(&cancelled);
        check_cancelled();
        cooking = node.arguments->node_name();
        const auto began = std::chrono::steady_clock::now();
        Cook cook{.shared_arguments = node.arguments,
                  .clock = clock,
                  .threads = threads,
                  .device = device,
                  .state = cache.state,
                  .warnings = warnings,
                  .unit_meshes = *unit_meshes,
                  .chain = chain_,
                  .moves = node.is_simulation() || node.arguments->moves(),
                  .skips_preroll = skips_preroll,
                  .input_ahead = [&](int steps) { return input_at(node, clock.ahead(steps)); }};

        const std::size_t input_count = node.sources.size() - node.references.size();
        for (std::size_t k = 0; k < node.sources.size(); ++k) {
            const Cache& source = caches[node.sources[k]];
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
                for (const std::size_t source : node.sources) fetch(caches[source]);
            }
            cook.input = Stream(std::span<const Stream>(cook.inputs));
            const NodeType& type = node.arguments->type();
            if (clock.frame == 0 && type.timing != Timing::any_time && !type.follows_tears) {
                for (const std::size_t source : node.sources) {
                    if (wiring.nodes[source].after_simulation)
                        refuse_tears(caches[source].output->outline());
                }
            }
            return type.cook(cook);
        });
        cache.time = clock.time();
        cache.moves = cook.moves;
        ++cache.cook_count;
        cache.cook_ms =
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began)
                .count();
        cooking.clear();
    }

    [[nodiscard]] Frame assemble(std::span<const std::size_t> shown, const Clock& clock) const {
        Frame frame{clock.frame, clock.time()};
        for (const std::size_t index : shown) {
            add_to_frame(frame, *caches[index].output, wiring.nodes[index].arguments->node_name());
        }
        std::vector<std::string*> names;
        names.reserve(frame.surfaces.size());
        for (Object& surface : frame.surfaces) names.push_back(&surface.name);
        number_repeats(names);
        return frame;
    }

    std::set<std::string> hinted_;
    ChainDevice chain_;
    std::optional<int> chain_failed_at_;  ///< The frame.
    bool has_warned_of_chain_ = false;
    std::optional<int> frame_;  ///< The last that was cooked. Unset if the graph must start over.
    int solved_ = 0;            ///< The frame that the worlds are at. A cache lets them lag behind.
    std::optional<ShotCache> shot_;
    int steps_ = 1;  ///< In each frame.
};

Graph::Graph(Scene scene, int threads, Device device) : state_(std::make_unique<State>()) {
    state_->threads = threads;
    check_device(device);
    state_->device = device;
    state_->warnings = scene.warnings;
    state_->update(std::move(scene));
}

Graph::~Graph() = default;

const Scene& Graph::scene() const {
    return state_->scene;
}

void Graph::update(Scene scene) {
    state_->update(std::move(scene));
}

bool Graph::retune(Scene scene) {
    return state_->retune(std::move(scene));
}

void Graph::use_cache(const std::string& folder, bool is_read_only) {
    state_->cache_settings = {folder, is_read_only};
    state_->restart();
}

void Graph::leave_cache() {
    state_->leave_cache();
}

void Graph::note_change() {
    state_->is_changed = true;
}

std::unique_ptr<Graph> Graph::beside(Scene scene) const {
    auto graph = std::make_unique<Graph>(std::move(scene), state_->threads);
    if (const State& own = *graph->state_; !own.simulations.empty())
        fail("{}: what is added to a running world cannot be made from a simulation",
             own.wiring.nodes[own.wiring.outputs[0]].arguments->place());
    graph->state_->unit_meshes = state_->unit_meshes;
    return graph;
}

Stream Graph::output_at(const Clock& clock) {
    return state_->output_at(clock);
}

bool Graph::output_moves() const {
    return state_->caches[state_->wiring.outputs[0]].moves;
}

std::string Graph::save() {
    leave_cache();
    return save_worlds(*this);
}

int Graph::restore(std::string_view state) {
    state_->restore(open_worlds(*this, state));
    return reached().value_or(0);
}

void Graph::close_cache() {
    state_->close_cache();
}

void Graph::restart() {
    state_->restart();
}

std::optional<int> Graph::reached() const {
    return state_->reached();
}

std::atomic<bool>& Graph::cancelled() {
    return state_->cancelled;
}

const std::string& Graph::failed_node() const {
    return state_->cooking;
}

std::map<std::string, double> Graph::cook_times() const {
    std::map<std::string, double> times;
    for (std::size_t index = 0; index < state_->caches.size(); ++index) {
        if (const Cache& cache = state_->caches[index]; cache.cook_count > 0)
            times[state_->wiring.nodes[index].arguments->node_name()] = cache.cook_ms;
    }
    return times;
}

Frame Graph::cook(int frame) {
    if (frame < 0) fail("there is no frame {}; frames count from 0", frame);
    return state_->cook(frame);
}

std::vector<Simulation*> Graph::simulations() const {
    std::vector<Simulation*> simulations;
    for (const std::size_t index : state_->simulations) {
        auto* simulation = dynamic_cast<Simulation*>(state_->caches[index].state.get());
        if (simulation) simulations.push_back(simulation);
    }
    return simulations;
}

std::vector<std::string> Graph::take_warnings() {
    return state_->take_warnings();
}

std::size_t Graph::cook_count(std::string_view node) const {
    for (std::size_t index = 0; index < state_->caches.size(); ++index) {
        if (state_->wiring.nodes[index].arguments->node_name() != node) continue;
        return state_->caches[index].cook_count;
    }
    return 0;
}

}  // namespace rumple::graph
