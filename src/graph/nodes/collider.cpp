#include "graph/bare_curves.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/simulation/collider_role.h"

namespace rumple::graph {
namespace {

Stream cook_collider(Cook& cook) {
    std::vector<Object> objects = cook.input.objects();
    gather_surfaces(objects, cook.arguments.node_name());
    refuse_bare_curves(cook.arguments, objects[0].parts);
    objects[0].role = collider_role(cook.shared_arguments);
    return Stream(std::move(objects));
}

}  // namespace

NodeType collider_node() {
    return {
        .name = "collider",
        .family = Family::body,
        .help =
            "Makes its input a body that nothing pushes, still or moving. Exact shapes collide "
            "exactly, unless they are painted, and any other mesh by both sides of its faces.",
        .parameters = with_surface_parameters(
            {friction_parameter(/*painted=*/true), restitution_parameter(),
             material_parameter("offset", "m", {0, 1000}, "Extra room round it.", "0"),
             material_parameter("solid", "", fraction, "Where it is under 0.5, nothing collides.",
                                "1"),
             weld_parameter()}),
        .cook = cook_collider,
    };
}

}  // namespace rumple::graph
