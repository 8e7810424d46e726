#include "geometry/primitives.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_capsule(Cook& cook) {
    const Shape shape{Shape::Kind::capsule, cook.number("radius"), cook.number("height")};
    const Vec3 center = cook.vector("center");
    const int segments = cook.arguments.integer("segments");
    const auto make = [&] { return make_capsule(shape.radius, shape.height, {}, segments); };
    return stream_of(
        cook.unit_meshes.place({"capsule", {shape.radius, shape.height, 1.0 * segments}}, make,
                               {1, 1, 1}, center),
        PlacedShape{shape, {center}});
}

}  // namespace

NodeType capsule_node() {
    return {
        .name = "capsule",
        .family = Family::geometry,
        .help =
            "A cylinder along Y with a half sphere on each end. As a rigid body or a collider it "
            "is an exact "
            "shape.",
        .inputs = Inputs::none,
        .parameters = {radius_parameter(),
                       size_parameter("height", 1, "1", "Between the centres of its caps."),
                       center_parameter(), segments_parameter()},
        .cook = cook_capsule,
    };
}

}  // namespace rumple::graph
