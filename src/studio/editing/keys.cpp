#include "studio/editing/keys.h"

#include <fmt/format.h>

#include "studio/editing/values.h"

namespace rumple::studio {
namespace {

void for_each_keyed(const graph::Scene& scene, const Names& nodes, const auto& visit) {
    for (const graph::SceneNode& node : scene.nodes) {
        const graph::NodeType* type = type_of(node);
        if (!type || (!nodes.empty() && !nodes.contains(node.name))) continue;
        for (const graph::Parameter& parameter : type->parameters) {
            const graph::Value* value = given_value(node, parameter.name);
            if (is_keyed(value)) visit(node.name, parameter, *value);
        }
    }
}

}  // namespace

std::map<double, std::vector<std::string>> keys_by_time(const graph::Scene& scene,
                                                        const Names& nodes) {
    std::map<double, std::vector<std::string>> keys;
    for_each_keyed(scene, nodes, [&](const auto& node, const auto& parameter, const auto& value) {
        for (const double time : key_times(&value))
            keys[time].push_back(fmt::format("{}.{}", node, parameter.name));
    });
    return keys;
}

void move_keys(graph::Scene& scene, const Names& nodes, double from, std::optional<double> to) {
    const graph::Scene before = scene;
    for_each_keyed(before, nodes, [&](const auto& node, const auto& parameter, const auto& value) {
        if (!has_key_at(&value, from)) return;
        set_value(scene, node, parameter,
                  to ? with_key_moved(value, from, *to) : without_key(value, from));
    });
}

}  // namespace rumple::studio
