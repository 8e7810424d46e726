// Writing a scene's nodes, for the importers.
#pragma once

#include <fmt/format.h>

#include "graph/scene.h"

namespace rumple::graph {

/// Adds a node, given the members of its JSON object.
template <class... Args>
SceneNode& add_node(Scene& scene, const std::string& name, fmt::format_string<Args...> members,
                    Args&&... args) {
    SceneNode& node = scene.nodes.emplace_back(SceneNode{.name = name});
    const Value object = parse_json("{" + fmt::format(members, std::forward<Args>(args)...) + "}");
    for (const Member& member : *object.as<Value::Members>()) node.set(member.key, member.value);
    return node;
}

inline std::string json_of(const Vec3& vector) {
    return to_json(value_of(vector));
}

}  // namespace rumple::graph
