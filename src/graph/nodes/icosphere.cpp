#include "geometry/primitives.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_icosphere(Cook& cook) {
    return stream_of(make_icosphere(cook.number("radius"), cook.arguments.integer("subdivisions"),
                                    cook.vector("center")));
}

}  // namespace

NodeType icosphere_node() {
    return {
        .name = "icosphere",
        .help = "A sphere of triangles that are all of nearly one size, which suits cloth.",
        .inputs = Inputs::none,
        .parameters =
            {
                radius_parameter(),
                center_parameter(),
                {.name = "subdivisions",
                 .kind = Kind::integer,
                 .range = {0, 9},
                 .initial = "2",
                 .help = "Level n has 10 * 4^n + 2 points."},
            },
        .cook = cook_icosphere,
    };
}

}  // namespace rumple::graph
