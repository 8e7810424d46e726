#include "geometry/primitives.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_icosphere(Cook& cook) {
    const std::uint32_t level = cook.arguments.integer("subdivisions");
    const auto make = [&] { return make_icosphere(1, level); };
    const Vec3 scale = Vec3{1, 1, 1} * cook.number("radius");
    return stream_of(
        cook.unit_meshes.place({"icosphere", {1.0 * level}}, make, scale, cook.vector("center")));
}

}  // namespace

NodeType icosphere_node() {
    return {
        .name = "icosphere",
        .family = Family::geometry,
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
