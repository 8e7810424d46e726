#include "studio/editing/handles.h"

#include <algorithm>

#include "graph/parts.h"
#include "studio/editing/field.h"
#include "studio/editing/picking.h"
#include "studio/editing/values.h"
#include "studio/editing/view.h"

namespace rumple::studio {
namespace {

using graph::Family, graph::Scene, graph::SceneNode;

/// Null unless one is selected, whose geometry a transform before or after it would move.
const SceneNode* movable_node(const Workbench& bench) {
    const SceneNode* node = bench.selected_node();
    const graph::NodeType* type = node ? type_of(*node) : nullptr;
    if (!type) return nullptr;
    const bool has_geometry = type->family == Family::geometry ||
                              (!node->inputs.empty() && type->family != Family::simulation &&
                               type->family != Family::influence);
    return has_geometry ? node : nullptr;
}

/// The node itself, the last one on the one way to it, or else its only user. One that has a
/// formula cannot be set by hand, and would put the handles of any before it out of place.
const SceneNode* transform_for(const Scene& scene, const SceneNode& node) {
    const auto is_transform = [](const SceneNode* one) {
        return one->type == "transform" && !one->bypass;
    };
    const auto has_numbers = [&](const SceneNode* transform) {
        return std::ranges::all_of(
            std::array{"pivot", "translate", "rotate", "scale"}, [&](const char* name) {
                return Field::find(scene, transform->name, name, 0).numbers().has_value();
            });
    };
    const SceneNode* before = &node;
    for (std::size_t steps = 0; before && steps < scene.nodes.size(); ++steps) {
        if (is_transform(before) && has_numbers(before)) return before;
        if (is_transform(before)) break;
        if (before->inputs.size() != 1 || users_of(scene, before->inputs[0]).size() != 1) break;
        before = find_node(scene, before->inputs[0]);
    }
    const std::vector<const SceneNode*> users = users_of(scene, node.name);
    return users.size() == 1 && is_transform(users[0]) && has_numbers(users[0]) ? users[0]
                                                                                : nullptr;
}

/// Of the surfaces at frame 0 that the node has a part in, or else that have a part in it.
Vec3 middle_of(const Workbench& bench, const SceneNode& node) {
    const Scene& scene = bench.scene();
    const Names sources = with_sources(scene, {node.name});
    std::vector<graph::Object> surfaces = bench.first().frame.surfaces;
    std::erase_if(surfaces, [&](const graph::Object& surface) {
        const std::string owner = node_of_surface(scene, surface.name);
        return !sources.contains(owner) && !with_sources(scene, {owner}).contains(node.name);
    });
    const Bounds bounds = bounds_of(graph::surface_parts(surfaces));
    return bounds.empty() ? Vec3{} : bounds.center();
}

/// Enough for a hand, and short enough to read.
Vec3 to_four_decimals(const Vec3& numbers) {
    const auto round = [](double number) { return std::round(number * 1e4) / 1e4 + 0.0; };
    return {round(numbers.x), round(numbers.y), round(numbers.z)};
}

}  // namespace

std::optional<Handles> handles_of(const Workbench& bench) {
    const SceneNode* node = movable_node(bench);
    if (!node || !bench.shown()) return {};
    const SceneNode* transform = transform_for(bench.scene(), *node);
    if (!transform) return Handles{middle_of(bench, *node)};
    const auto numbers = [&](const char* name) {
        return Field::find(bench.scene(), transform->name, name, bench.time())
            .numbers()
            .value_or(Vec3{});
    };
    return Handles{numbers("pivot") + numbers("translate"), numbers("rotate"), numbers("scale")};
}

void move_handles(Workbench& bench, const Handles& handles) {
    const std::optional<Handles> before = handles_of(bench);
    if (!before) return;
    const SceneNode node = *movable_node(bench);
    const auto edit = [&](Scene& scene) {
        const SceneNode* found = transform_for(scene, node);
        std::string name = found ? found->name : "";
        const auto field = [&](const char* key) {
            return Field::find(scene, name, key, bench.time());
        };
        const auto set = [&](const char* key, const Vec3& numbers) {
            const Field old = field(key);
            if (const Vec3 now = to_four_decimals(numbers); now != to_four_decimals(*old.numbers()))
                set_value(scene, name, old.parameter(), old.with_numbers(now));
        };
        if (!found) {
            // A body is made where its input is, so that comes first.
            name = type_of(node)->family == Family::body ? add_before(scene, "transform", node.name)
                                                         : add_after(scene, "transform", node.name);
            set("pivot", before->place);
        }
        set("translate", handles.place - *field("pivot").numbers());
        set("rotate", handles.rotate);
        set("scale", handles.scale);
    };
    bench.edit(edit, "handles");
}

}  // namespace rumple::studio
