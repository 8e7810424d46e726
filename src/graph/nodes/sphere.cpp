#include "geometry/primitives.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_sphere(Cook& cook) {
    const Shape shape{Shape::Kind::sphere, cook.number("radius")};
    const Vec3 center = cook.vector("center");
    return stream_of(make_sphere(shape.radius, center, cook.arguments.integer("segments")),
                     PlacedShape{shape, {center}});
}

}  // namespace

NodeType sphere_node() {
    return {
        .name = "sphere",
        .help = "A sphere of meridians and parallels. As a collider it is an exact shape.",
        .inputs = Inputs::none,
        .parameters = {radius_parameter(), center_parameter(), segments_parameter()},
        .cook = cook_sphere,
    };
}

}  // namespace rumple::graph
