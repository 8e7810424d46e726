#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/simulation/collider_role.h"

namespace rumple::graph {
namespace {

Stream cook_ground(Cook& cook) {
    const PlacedShape plane{{Shape::Kind::ground}, {{0, cook.number("height"), 0}}};
    return stream_of(Object{.name = cook.arguments.node_name(),
                            .parts = {{std::make_shared<Mesh>(), plane}},
                            .role = collider_role(cook.number("friction"))});
}

}  // namespace

NodeType ground_node() {
    return {
        .name = "ground",
        .help =
            "An endless plane that nothing falls through. Pictures show it as the floor, and mesh "
            "files leave it out.",
        .inputs = Inputs::none,
        .parameters =
            {
                {.name = "height", .unit = "m", .initial = "0", .keyed = true, .help = "Its y."},
                friction_parameter(),
            },
        .cook = cook_ground,
    };
}

}  // namespace rumple::graph
