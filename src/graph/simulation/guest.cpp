#include "graph/simulation/guest.h"

#include <algorithm>

#include "graph/node_type.h"

namespace rumple::graph {
namespace {

Object object_named(const std::string& name, const Stream& stream) {
    for (Object& object : stream.objects()) {
        if (object.name == name && object.role) return std::move(object);
    }
    fail("{}: it makes no body, joint or tie; check its input", quote(name));
}

std::vector<std::string> nodes_named_by(const SceneNode& node) {
    std::vector<std::string> names = node.inputs;
    for (const Parameter& parameter : find_node_type(node.type).parameters) {
        const auto given = std::ranges::find(node.parameters, parameter.name, &Member::key);
        if (parameter.kind != Kind::node || given == node.parameters.end()) continue;
        if (const auto* name = given->value.as<std::string>()) names.push_back(*name);
    }
    return names;
}

/// Brings in a node of `from`, and all that it needs from there. An unknown name is left for the
/// wiring to report.
void borrow_node(const std::string& first, const Scene& from, Scene& scene) {
    for (std::vector wanted{first}; !wanted.empty();) {
        const auto found = std::ranges::find(from.nodes, wanted.back(), &SceneNode::name);
        wanted.pop_back();
        if (found == from.nodes.end() ||
            std::ranges::count(scene.nodes, found->name, &SceneNode::name) > 0)
            continue;
        std::ranges::move(nodes_named_by(*found), std::back_inserter(wanted));
        scene.nodes.push_back(*found);
    }
}

}  // namespace

Guest::Guest(const Graph& host, const Edit& edit) : name_(edit.name) {
    Scene scene = parse_scene(edit.scene, host.scene().source, host.scene().folder);
    // Messages would give the lines of a text that nobody has seen.
    for (SceneNode& node : scene.nodes) {
        nodes.insert(node.name);
        node.line = 0;
        for (Member& member : node.parameters) member.value = parse_json(to_json(member.value));
    }
    graph_ = host.beside(std::move(scene));
    first_ = object_named(name_, graph_->output_at({host.scene().fps, edit.frame}));
    warnings = graph_->take_warnings();
    if (!graph_->output_moves()) graph_.reset();
}

Object Guest::at(const Clock& clock) const {
    return graph_ ? object_named(name_, graph_->output_at(clock)) : first_;
}

Edit addition_of(std::vector<SceneNode> nodes, const Graph& host, std::span<const Edit> edits) {
    const Scene& main = host.scene();
    std::vector<std::string> wanted;
    for (const SceneNode& node : nodes)
        std::ranges::move(nodes_named_by(node), std::back_inserter(wanted));
    Scene scene{.source = main.source, .fps = main.fps, .controls = main.controls};
    scene.output = {nodes.back().name};
    scene.nodes = std::move(nodes);
    for (const std::string& name : wanted) {
        if (std::ranges::count(scene.nodes, name, &SceneNode::name) > 0) continue;
        const auto latest = std::find_if(edits.rbegin(), edits.rend(), [&](const Edit& own) {
            return own.name == name && !own.scene.empty();
        });
        if (latest == edits.rend()) {
            borrow_node(name, main, scene);
        } else {
            borrow_node(name, parse_scene(latest->scene, main.source), scene);
        }
    }
    return {scene.output[0], scene_text(scene), host.reached().value_or(0)};
}

}  // namespace rumple::graph
