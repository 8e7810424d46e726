#include "studio/editing/painting.h"

#include "core/error.h"
#include "studio/editing/field.h"
#include "studio/editing/nodes.h"
#include "studio/editing/values.h"

namespace rumple::studio {

std::string paint_parameter(graph::Scene& scene, const std::string& node,
                            std::string_view parameter) {
    using graph::Value;
    const Field field = Field::find(scene, node, parameter, 0);
    const graph::Parameter& declared = field.parameter();
    const Value* attribute = field.given() ? member_of(*field.given(), "attribute") : nullptr;
    for (const std::string& source : with_sources(scene, {node})) {
        const graph::SceneNode* before = find_node(scene, source);
        if (!attribute || !before || before->type != "paint") continue;
        const Value* name = given_value(*before, "name");
        if ((name ? *name : Value{source}) == *attribute) return source;
    }
    if (node_called(scene, node).inputs.empty())
        fail("There is nothing to paint; give it an input first");
    // Ten times as much shows in a shot. What cannot be that is painted towards its other end.
    const auto other = [&](double now) {
        const auto [low, high, above_low] = declared.range;
        if (now >= high) return max(low, above_low ? now / 10 : 0);
        return min(high, now > 0 ? 10 * now : declared.unit == "m" ? 0.01 : 1);
    };
    const Vec3 now = field.numbers().value_or(Vec3{1, 1, 1});
    const bool as_one = now.x == now.y;
    const Value::List range{
        value_of_numbers(declared, now, as_one),
        value_of_numbers(declared, {other(now.x), other(now.y), other(now.z)}, as_one)};
    const std::string name(declared.name.substr(declared.name.rfind('.') + 1));
    const graph::Scene unpainted = scene;
    const std::string added = add_before(scene, "paint", node);
    scene.node(added).set("name", {name});
    set_value(scene, node, declared, {Value::Members{{"attribute", {name}}, {"range", {range}}}});
    // A default may turn on whether this one is given. Where there is no paint, all is as it was.
    for (const graph::Parameter& each : type_of(scene.node(node))->parameters) {
        const Field was = Field::find(unpainted, node, each.name, 0);
        if (&each != &declared && was.numbers() &&
            was.numbers() != Field::find(scene, node, each.name, 0).numbers())
            set_value(scene, node, each, was.with_numbers(*was.numbers()));
    }
    return added;
}

}  // namespace rumple::studio
