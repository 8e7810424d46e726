#include "graph/simulation/surroundings_role.h"

namespace rumple::graph {
namespace {

Stream cook_penalty_plane(Cook& cook) {
    const Vec3 normal = cook.vector("normal");
    if (normal == Vec3{})
        fail("{}: it has no direction; give one, such as [0, 1, 0]",
             cook.arguments.place("normal"));
    return penalty_stream(cook, Penalty::Plane{normal, cook.number("offset")});
}

}  // namespace

NodeType penalty_plane_node() {
    return {.name = "penalty_plane",
            .family = Family::influence,
            .help =
                "A plane that pushes points back out with springs, for the classic methods. Points "
                "belong where dot(normal, point) + offset is positive.",
            .inputs = Inputs::none,
            .parameters = with_penalty_parameters({
                {.name = "normal", .size = 3, .initial = "[0, 1, 0]", .help = "Of any length."},
                {.name = "offset",
                 .unit = "m",
                 .initial = "0",
                 .help = "With a unit normal, the origin's height above the plane."},
            }),
            .cook = cook_penalty_plane};
}

}  // namespace rumple::graph
