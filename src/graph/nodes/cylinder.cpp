#include "geometry/primitives.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_cylinder(Cook& cook) {
    const Shape shape{Shape::Kind::cylinder, cook.number("radius"), cook.number("height")};
    const Vec3 center = cook.vector("center");
    const int segments = cook.arguments.integer("segments");
    const auto make = [&] { return make_cylinder(shape.radius, shape.height, {}, segments); };
    return stream_of(
        cook.unit_meshes.place({"cylinder", {shape.radius, shape.height, 1.0 * segments}}, make,
                               {1, 1, 1}, center),
        PlacedShape{shape, {center}});
}

}  // namespace

NodeType cylinder_node() {
    return {
        .name = "cylinder",
        .family = Family::geometry,
        .help =
            "A cylinder along Y, with flat ends. As a rigid body or a collider it is an exact "
            "shape.",
        .inputs = Inputs::none,
        .parameters = {radius_parameter(), size_parameter("height", 1, "1", "From end to end."),
                       center_parameter(), segments_parameter()},
        .cook = cook_cylinder,
    };
}

}  // namespace rumple::graph
