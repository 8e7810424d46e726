#include "graph/wiring.h"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "graph/names.h"
#include "graph/shared_points.h"

namespace rumple::graph {
namespace {

class NameIndex {
public:
    explicit NameIndex(const Scene& scene) : scene_(scene) {
        for (const SceneNode& node : scene.nodes) {
            if (indices_.emplace(node.name, indices_.size()).second) continue;
            fail("{}: two nodes are called {}; rename one", scene.source, quote(node.name));
        }
    }

    std::size_t operator[](std::string_view name) const {
        const auto found = indices_.find(name);
        if (found == indices_.end()) fail_unknown("node", name, names_of(scene_.nodes));
        return found->second;
    }

private:
    const Scene& scene_;
    std::unordered_map<std::string_view, std::size_t> indices_;
};

WiredNode connect(const Scene& scene, std::size_t index, const NameIndex& names) {
    WiredNode node{std::make_shared<Arguments>(scene, scene.nodes[index]), index};
    const Arguments& arguments = *node.arguments;
    for (const std::string& input : scene.nodes[index].inputs) {
        node.sources.push_back(arguments.about("in", [&] { return names[input]; }));
    }
    for (const Parameter& parameter : arguments.type().parameters) {
        if (parameter.kind != Kind::node || !arguments.is_given(parameter.name)) continue;
        node.references.push_back(parameter.name);
        node.sources.push_back(
            arguments.about(parameter.name, [&] { return names[arguments.text(parameter.name)]; }));
    }
    return node;
}

struct Visit {
    std::size_t node = 0, next_source = 0;
};

/// `path` ends with a node that uses `first`, which is on it.
[[noreturn]] void refuse_cycle(std::span<const WiredNode> nodes, std::span<const Visit> path,
                               std::size_t first) {
    constexpr std::size_t most_named = 12;
    const std::span cycle(std::ranges::find(path, first, &Visit::node), path.end());
    std::string names;
    for (const Visit& visit : cycle.first(std::min(cycle.size(), most_named))) {
        names += quote(nodes[visit.node].arguments->node_name()) + " uses ";
    }
    if (cycle.size() > most_named) names += "... which uses ";
    const Arguments& arguments = *nodes[first].arguments;
    fail("{}: the nodes form a cycle: {}{}; remove one of these wires", arguments.place(), names,
         quote(arguments.node_name()));
}

/// Depth first, with a stack of its own, as a chain may be longer than the program's allows.
std::vector<std::size_t> sources_first(std::span<const WiredNode> nodes) {
    enum class Mark : std::uint8_t { unseen, on_path, placed };
    std::vector<Mark> marks(nodes.size(), Mark::unseen);
    std::vector<std::size_t> order;
    std::vector<Visit> path;
    const auto enter = [&](std::size_t node) {
        if (marks[node] == Mark::on_path) refuse_cycle(nodes, path, node);
        if (marks[node] == Mark::placed) return;
        marks[node] = Mark::on_path;
        path.push_back({node});
    };
    for (std::size_t start = 0; start < nodes.size(); ++start) {
        enter(start);
        while (!path.empty()) {
            Visit& visit = path.back();
            if (visit.next_source < nodes[visit.node].sources.size()) {
                enter(nodes[visit.node].sources[visit.next_source++]);
            } else {
                marks[visit.node] = Mark::placed;
                order.push_back(visit.node);
                path.pop_back();
            }
        }
    }
    return order;
}

std::vector<std::size_t> find_outputs(const Scene& scene, std::span<const WiredNode> nodes,
                                      const NameIndex& names) {
    std::vector<std::size_t> outputs;
    outputs.reserve(scene.output.size());
    for (const std::string& name : scene.output) {
        outputs.push_back(
            within([&] { return scene.source + ": output"; }, [&] { return names[name]; }));
    }
    if (!outputs.empty()) return outputs;
    std::vector<bool> is_used(nodes.size());
    for (const WiredNode& node : nodes) {
        for (const std::size_t source : node.sources) is_used[source] = true;
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        if (!is_used[index]) outputs.push_back(index);
    }
    return outputs;
}

void check_amounts(std::span<const WiredNode> nodes) {
    std::vector<Amount> amounts;
    for (const WiredNode& node : nodes) {
        std::vector<Amount> inputs;
        Amount sum;
        for (const std::size_t source :
             std::span(node.sources).first(node.sources.size() - node.references.size())) {
            const Amount& input = inputs.emplace_back(amounts[source]);
            sum = {sum.points + input.points, sum.faces + input.faces, sum.meshes + input.meshes};
        }
        const NodeType& type = node.arguments->type();
        const bool passes_on = type.family != Family::geometry && type.family != Family::simulation;
        Amount& amount = amounts.emplace_back(passes_on ? sum : Amount{});
        if (type.least) amount = type.least(*node.arguments, inputs, sum);
        node.arguments->about(amount.cause, [&] {
            (amount.cause.empty() ? check_shared_point_count : check_point_count)(amount.points);
            check_part_count(amount.meshes);
        });
    }
}

}  // namespace

Wiring wire(const Scene& scene) {
    const NameIndex names(scene);
    std::vector<WiredNode> nodes;
    Wiring wiring;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        nodes.push_back(connect(scene, index, names));
        if (nodes.back().arguments->type().needs_no_wire) wiring.unwired.push_back(index);
    }
    std::vector<std::size_t> order = sources_first(nodes);
    wiring.outputs = find_outputs(scene, nodes, names);

    std::vector<bool> takes_effect(nodes.size());
    for (const std::size_t index : wiring.outputs) takes_effect[index] = true;
    for (const std::size_t index : wiring.unwired) takes_effect[index] = true;
    for (std::size_t k = order.size(); k-- > 0;) {
        if (!takes_effect[order[k]]) continue;
        for (const std::size_t source : nodes[order[k]].sources) takes_effect[source] = true;
    }
    std::erase_if(order, [&](std::size_t index) { return !takes_effect[index]; });

    const auto after_simulation = [&](std::size_t index) { return nodes[index].after_simulation; };
    for (const std::size_t index : order) {
        WiredNode& node = nodes[index];
        node.after_simulation =
            node.is_simulation() || std::ranges::any_of(node.sources, after_simulation);
    }
    std::ranges::stable_partition(order, std::not_fn(after_simulation));

    std::vector<std::size_t> position(nodes.size());
    const auto renumber = [&](std::vector<std::size_t>& indices) {
        for (std::size_t& index : indices) index = position[index];
    };
    for (const std::size_t index : order) {
        position[index] = wiring.nodes.size();
        renumber(wiring.nodes.emplace_back(std::move(nodes[index])).sources);
    }
    renumber(wiring.outputs);
    renumber(wiring.unwired);
    check_amounts(wiring.nodes);
    return wiring;
}

}  // namespace rumple::graph
