#include "graph/graph.h"

#include <algorithm>

#include "graph/simulation/devices.h"
#include "graph/simulation/simulation.h"
#include "graph/timeline.h"

namespace rumple::graph {
namespace {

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

struct Graph::State {
    Network network;
    Timeline timeline{network};

    State(int threads, Device device) : network(threads, device) {}
};

Graph::Graph(Scene scene, int threads, Device device)
    : state_(std::make_unique<State>(threads, device)) {
    check_device(device);
    for (const std::string& text : scene.warnings) state_->network.warnings.push_back({text});
    update(std::move(scene));
}

Graph::~Graph() = default;

const Scene& Graph::scene() const {
    return state_->network.scene();
}

void Graph::update(Scene scene) {
    state_->timeline.update(std::move(scene));
}

bool Graph::retune(Scene scene) {
    return state_->timeline.retune(std::move(scene));
}

void Graph::use_cache(const std::string& folder, bool is_read_only) {
    state_->timeline.use_cache({folder, is_read_only});
}

void Graph::leave_cache() {
    state_->timeline.leave_cache();
}

void Graph::note_change() {
    state_->timeline.note_change();
}

std::unique_ptr<Graph> Graph::beside(Scene scene) const {
    auto graph = std::make_unique<Graph>(std::move(scene), state_->network.threads());
    Network& own = graph->state_->network;
    if (!own.simulations().empty())
        fail("{}: what is added to a running world cannot be made from a simulation",
             own.wiring().nodes[own.wiring().outputs[0]].arguments->place());
    own.unit_meshes = state_->network.unit_meshes;
    return graph;
}

Stream Graph::output_at(const Clock& clock) {
    return state_->timeline.output_at(clock);
}

bool Graph::output_moves() const {
    return state_->network.cache(state_->network.wiring().outputs[0]).moves;
}

std::string Graph::save() {
    leave_cache();
    return save_worlds(*this);
}

int Graph::restore(std::string_view state) {
    state_->timeline.restore(open_worlds(*this, state));
    return reached().value_or(0);
}

void Graph::close_cache() {
    state_->timeline.close_cache();
}

void Graph::restart() {
    state_->timeline.restart();
}

std::optional<int> Graph::reached() const {
    return state_->timeline.reached();
}

std::atomic<bool>& Graph::cancelled() {
    return state_->network.cancelled;
}

const std::string& Graph::failed_node() const {
    return state_->network.cooking();
}

std::map<std::string, double> Graph::cook_times() const {
    std::map<std::string, double> times;
    for (std::size_t index = 0; index < state_->network.wiring().nodes.size(); ++index) {
        if (const Network::Cache& cache = state_->network.cache(index); cache.cook_count > 0)
            times[state_->network.wiring().nodes[index].arguments->node_name()] = cache.cook_ms;
    }
    return times;
}

std::map<std::string, Offers> Graph::offers() const {
    const std::vector<WiredNode>& nodes = state_->network.wiring().nodes;
    std::map<std::string, Offers> all;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        if (const Offers& own = state_->network.cache(index).offers; !own.empty())
            all[nodes[index].arguments->node_name()] = own;
    }
    return all;
}

Frame Graph::cook(int frame) {
    if (frame < 0) fail("there is no frame {}; frames count from 0", frame);
    const Network& network = state_->network;
    const Wiring& wiring = network.wiring();
    std::vector<std::size_t> shown = wiring.outputs;
    shown.insert(shown.end(), wiring.unwired.begin(), wiring.unwired.end());
    state_->timeline.cook(shown, frame);
    Frame cooked{frame, Clock{scene().fps, frame}.time()};
    for (const std::size_t index : shown)
        add_to_frame(cooked, *network.cache(index).output,
                     wiring.nodes[index].arguments->node_name());
    std::vector<std::string*> names;
    names.reserve(cooked.surfaces.size());
    for (Object& surface : cooked.surfaces) names.push_back(&surface.name);
    number_repeats(names);
    return cooked;
}

std::vector<Simulation*> Graph::simulations() const {
    std::vector<Simulation*> simulations;
    for (const std::size_t index : state_->network.simulations()) {
        auto* simulation = dynamic_cast<Simulation*>(state_->network.cache(index).state.get());
        if (simulation) simulations.push_back(simulation);
    }
    return simulations;
}

Warnings Graph::take_warnings() {
    return state_->network.take_warnings();
}

std::size_t Graph::cook_count(std::string_view node) const {
    for (std::size_t index = 0; index < state_->network.wiring().nodes.size(); ++index) {
        if (state_->network.wiring().nodes[index].arguments->node_name() != node) continue;
        return state_->network.cache(index).cook_count;
    }
    return 0;
}

}  // namespace rumple::graph
