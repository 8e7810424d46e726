#include "studio/editing/nodes.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/error.h"
#include "graph/names.h"
#include "graph/scene_files.h"
#include "studio/editing/layout.h"
#include "studio/editing/values.h"

namespace rumple::studio {
namespace {

using graph::Family, graph::Kind, graph::Scene, graph::SceneNode;

bool is_of(const SceneNode& node, Family family) {
    const graph::NodeType* type = type_of(node);
    return type && type->family == family;
}

bool has_kind(const SceneNode& node, std::string_view key, Kind kind) {
    const graph::NodeType* type = type_of(node);
    return type && std::ranges::any_of(type->parameters, [&](const graph::Parameter& parameter) {
               return parameter.name == key && parameter.kind == kind;
           });
}

void follow_renaming(SceneNode& node, const std::map<std::string, std::string>& renamed) {
    const auto follow = [&](std::string& name, std::size_t size) {
        const auto found = renamed.find(name.substr(0, size));
        if (found != renamed.end()) name.replace(0, size, found->second);
        return found != renamed.end();
    };
    for (std::string& input : node.inputs) follow(input, std::string::npos);
    for (auto& [key, value] : node.parameters) {
        auto* name = std::get_if<std::string>(&value.data);
        if (name && has_kind(node, key, Kind::node)) follow(*name, std::string::npos);
        if (name && names_body(node, key) && !follow(*name, std::string::npos))
            follow(*name, name->rfind('.'));
    }
}

void drop_wires(SceneNode& node, const auto& is_gone) {
    std::erase_if(node.inputs, is_gone);
    std::erase_if(node.parameters, [&](const graph::Member& member) {
        const auto* name = member.value.as<std::string>();
        return name && has_kind(node, member.key, Kind::node) && is_gone(*name);
    });
}

Names names_in(const Scene& scene) {
    Names names;
    for (const SceneNode& node : scene.nodes) names.insert(node.name);
    return names;
}

std::string unused_name(const Names& taken, const std::string& wanted) {
    const std::string stem = wanted.substr(0, wanted.find_last_not_of("0123456789") + 1);
    std::string name = wanted;
    for (int number = 2; taken.contains(name); ++number) name = stem + std::to_string(number);
    return name;
}

/// Adds a node in the next column, `side` being -1 or 1. If that is taken, the nodes that lie that
/// way move along.
std::string add_beside(Scene& scene, std::string_view type, const std::string& node, double side) {
    const Place from = scene.node(node).layout.value_or(Place{});
    const Place place{from[0] + side * column_pitch, from[1]};
    const bool is_taken = std::ranges::any_of(scene.nodes, [&](const SceneNode& other) {
        return other.layout && abs((*other.layout)[0] - place[0]) < node_width &&
               abs((*other.layout)[1] - place[1]) < node_height;
    });
    for (SceneNode& other : scene.nodes) {
        if (is_taken && other.layout && side * ((*other.layout)[0] - from[0]) > node_width / 2)
            (*other.layout)[0] += side * column_pitch;
    }
    return add_node(scene, type, place);
}

}  // namespace

const SceneNode* find_node(const Scene& scene, std::string_view name) {
    const auto found = std::ranges::find(scene.nodes, name, &SceneNode::name);
    return found == scene.nodes.end() ? nullptr : &*found;
}

const graph::NodeType* type_of(const SceneNode& node) {
    const auto found = std::ranges::find(graph::node_types(), node.type, &graph::NodeType::name);
    return found == graph::node_types().end() ? nullptr : &*found;
}

bool names_body(const SceneNode& node, std::string_view key) {
    return has_kind(node, key, Kind::text) &&
           (key == "body" || key == "to" || key == "other" || key == "first" || key == "second");
}

bool is_loose(const SceneNode& node) {
    const graph::NodeType* type = type_of(node);
    return type && type->inputs != graph::Inputs::none && node.inputs.empty();
}

const SceneNode& node_called(const Scene& scene, std::string_view name) {
    const SceneNode* node = find_node(scene, name);
    if (!node) graph::fail_unknown("node", name, graph::names_of(scene.nodes));
    return *node;
}

std::vector<const SceneNode*> users_of(const Scene& scene, const std::string& name) {
    std::vector<const SceneNode*> users;
    for (const SceneNode& node : scene.nodes) {
        if (std::ranges::count(node.inputs, name) > 0) users.push_back(&node);
    }
    return users;
}

std::vector<std::string> references_of(const SceneNode& node) {
    std::vector<std::string> names;
    for (const auto& [key, value] : node.parameters) {
        if (value.as<std::string>() && has_kind(node, key, Kind::node))
            names.push_back(*value.as<std::string>());
    }
    return names;
}

std::vector<std::string> selected_from(const Scene& scene, const SceneNode& node) {
    if (!names_body(node, "body")) return node.inputs;
    const graph::Value* body = given_value(node, "body");
    const std::string* name = body ? body->as<std::string>() : nullptr;
    if (!name || !find_node(scene, *name)) return {};
    return {*name};
}

Names with_sources(const Scene& scene, Names nodes) {
    std::unordered_map<std::string_view, const SceneNode*> by_name;
    for (const SceneNode& node : scene.nodes) by_name[node.name] = &node;
    for (std::vector<std::string> waiting(nodes.begin(), nodes.end()); !waiting.empty();) {
        const SceneNode* node = by_name[waiting.back()];
        if (!node) by_name.erase(waiting.back());
        waiting.pop_back();
        if (!node) continue;
        for (const std::vector<std::string>& sources : {node->inputs, references_of(*node)}) {
            for (const std::string& source : sources) {
                if (nodes.insert(source).second) waiting.push_back(source);
            }
        }
    }
    return nodes;
}

const SceneNode* first_unsimulated(const Scene& scene) {
    Names simulations;
    for (const SceneNode& node : scene.nodes) {
        if (is_of(node, Family::simulation)) simulations.insert(node.name);
    }
    const Names simulated = with_sources(scene, simulations);
    const auto found = std::ranges::find_if(scene.nodes, [&](const SceneNode& node) {
        return (is_of(node, Family::body) || is_of(node, Family::influence)) && !node.bypass &&
               !simulated.contains(node.name);
    });
    return found == scene.nodes.end() ? nullptr : &*found;
}

std::string add_node(Scene& scene, std::string_view type, const Place& place) {
    const std::string known(graph::find_node_type(type).name);
    scene.nodes.push_back(
        {.name = unused_name(names_in(scene), known), .type = known, .layout = place});
    return scene.nodes.back().name;
}

std::string add_file_node(Scene& scene, const std::string& path) {
    const std::string stem = std::filesystem::path(path).stem().string();
    const std::string name = unused_name(names_in(scene), stem.empty() ? "file" : stem);
    scene.nodes.push_back({.name = name, .type = "file", .parameters = {{"path", {path}}}});
    if (!scene.output.empty()) scene.output.push_back(name);
    place_new_nodes(scene);
    return name;
}

std::string add_before(Scene& scene, std::string_view type, const std::string& node) {
    std::string name = add_beside(scene, type, node, -1);
    scene.nodes.back().inputs = std::exchange(scene.node(node).inputs, {name});
    return name;
}

std::string add_after(Scene& scene, std::string_view type, const std::string& node) {
    std::string name = add_beside(scene, type, node, 1);
    for (SceneNode& user : scene.nodes) std::ranges::replace(user.inputs, node, name);
    std::ranges::replace(scene.output, node, name);
    scene.nodes.back().inputs = {node};
    return name;
}

void remove_nodes(Scene& scene, const Names& names) {
    const auto is_gone = [&](const std::string& name) { return names.contains(name); };
    for (const SceneNode& node : scene.nodes) {
        if (!is_gone(node.name) || node.inputs.size() != 1 ||
            !(is_of(node, Family::modifier) || is_of(node, Family::look)))
            continue;
        const std::string source = node.inputs[0];
        for (SceneNode& user : scene.nodes) {
            if (std::ranges::count(user.inputs, source) == 0)
                std::ranges::replace(user.inputs, node.name, source);
        }
    }
    std::erase_if(scene.nodes, [&](const SceneNode& node) { return is_gone(node.name); });
    std::erase_if(scene.output, is_gone);
    for (SceneNode& node : scene.nodes) drop_wires(node, is_gone);
}

void rename_node(Scene& scene, const std::string& from, const std::string& to) {
    if (from == to) return;
    if (to.empty()) fail("a node needs a name");
    if (find_node(scene, to))
        fail("another node is called {}; choose another name", graph::quote(to));
    scene.node(from).name = to;
    std::ranges::replace(scene.output, from, to);
    for (SceneNode& node : scene.nodes) follow_renaming(node, {{from, to}});
}

void check_no_cycle(const Scene& scene, const std::string& source, const std::string& user) {
    if (with_sources(scene, {source}).contains(user))
        fail("that would make a cycle, as {} depends on {}", graph::quote(source),
             graph::quote(user));
}

void connect(Scene& scene, const std::string& source, const std::string& user) {
    SceneNode& node = scene.node(user);
    if (const auto* type = type_of(node); type && type->inputs == graph::Inputs::none)
        fail("{}: a {} node takes no input", graph::quote(user), node.type);
    check_no_cycle(scene, scene.node(source).name, user);
    if (std::ranges::count(node.inputs, source) == 0) node.inputs.push_back(source);
}

void disconnect(Scene& scene, const std::string& user, std::size_t input) {
    std::vector<std::string>& inputs = scene.node(user).inputs;
    if (input < inputs.size()) inputs.erase(inputs.begin() + static_cast<std::ptrdiff_t>(input));
}

void insert_in_wire(Scene& scene, const std::string& node, const std::string& user,
                    std::size_t input) {
    std::vector<std::string>& inputs = scene.node(user).inputs;
    if (input >= inputs.size()) return;
    connect(scene, inputs[input], node);
    check_no_cycle(scene, node, user);
    const std::string source = std::exchange(inputs[input], node);
    // Each of the three keeps a column to itself, and what lies beyond moves along.
    for (const auto& [before, after] : {std::pair(source, node), {node, user}}) {
        const double x = scene.node(after).layout.value_or(Place{})[0],
                     lack = scene.node(before).layout.value_or(Place{})[0] + column_pitch - x;
        for (SceneNode& other : scene.nodes) {
            const bool is_beyond = after == user && other.name != node && other.name != source &&
                                   other.layout && (*other.layout)[0] >= x;
            if (lack > 0 && other.layout && (is_beyond || other.name == after))
                (*other.layout)[0] += lack;
        }
    }
}

void toggle_display(Scene& scene, const std::string& name, bool keep_others) {
    if (!keep_others && scene.output != std::vector{name}) scene.output.clear();
    if (std::erase(scene.output, name) == 0) scene.output.push_back(name);
}

std::string copy_nodes(const Scene& scene, const Names& names) {
    Scene part{.folder = scene.folder};
    for (const SceneNode& node : scene.nodes) {
        if (!names.contains(node.name)) continue;
        // Another scene has other controls, so the copy takes their values.
        part.nodes.push_back(node);
        for (graph::Member& member : part.nodes.back().parameters)
            member.value = scene.controls.applied_to(member.value);
    }
    graph::move_scene(part, std::nullopt);
    return graph::scene_text(part);
}

Names paste_nodes(Scene& scene, std::string_view text, const Place& place) {
    Scene pasted = graph::parse_scene(text, "the clipboard");
    place_new_nodes(pasted);
    Names taken = names_in(scene), added;
    std::map<std::string, std::string> renamed;
    Place corner{HUGE_VAL, HUGE_VAL};
    for (SceneNode& node : pasted.nodes) {
        const std::string name = unused_name(taken, node.name);
        taken.insert(name);
        added.insert(name);
        renamed[std::exchange(node.name, name)] = name;
        corner = {std::min(corner[0], (*node.layout)[0]), std::min(corner[1], (*node.layout)[1])};
    }
    for (SceneNode& node : pasted.nodes) {
        follow_renaming(node, renamed);
        drop_wires(node, [&](const std::string& name) { return !taken.contains(name); });
        node.layout = {(*node.layout)[0] - corner[0] + place[0],
                       (*node.layout)[1] - corner[1] + place[1]};
        scene.nodes.push_back(std::move(node));
    }
    return added;
}

}  // namespace rumple::studio
