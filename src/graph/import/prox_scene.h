// A PROX .cfg file, as a graph of ordinary nodes. What becomes of each key: docs/prox.md.
#pragma once

#include <fmt/format.h>

#include "graph/import/prox_config.h"
#include "graph/scene.h"

namespace rumple::graph {

Scene import_prox(const std::filesystem::path& path);

/// Adds a node, given the members of its JSON object.
template <class... Args>
void add_node(Scene& scene, const std::string& name, fmt::format_string<Args...> members,
              Args&&... args) {
    SceneNode& node = scene.nodes.emplace_back(SceneNode{.name = name});
    const Value object = parse_json("{" + fmt::format(members, std::forward<Args>(args)...) + "}");
    for (const Member& member : *object.as<Value::Members>()) node.set(member.key, member.value);
}

inline std::string json_of(const Vec3& vector) {
    return to_json(value_of(vector));
}

/// Adds the bodies and the contact pairs of the scene that `procedural_scene` names, and returns
/// the nodes to simulate.
std::vector<std::string> add_prox_bodies(const ProxConfig& config, Scene& scene);

}  // namespace rumple::graph
