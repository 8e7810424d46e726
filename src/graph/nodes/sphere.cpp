#include "geometry/primitives.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_sphere(Cook& cook) {
    const double radius = cook.number("radius");
    const Vec3 center = cook.vector("center");
    const std::uint32_t segments = cook.arguments.integer("segments");
    const auto make = [&] { return make_sphere(1, {}, segments); };
    return stream_of(
        cook.unit_meshes.place({"sphere", {1.0 * segments}}, make, Vec3{1, 1, 1} * radius, center),
        PlacedShape{{Shape::Kind::sphere, radius}, {center}});
}

}  // namespace

NodeType sphere_node() {
    return {
        .name = "sphere",
        .family = Family::geometry,
        .help =
            "A sphere of meridians and parallels. As a rigid body or a collider it is an exact "
            "shape.",
        .inputs = Inputs::none,
        .parameters = {radius_parameter(), center_parameter(), segments_parameter()},
        .cook = cook_sphere,
    };
}

}  // namespace rumple::graph
