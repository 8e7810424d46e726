#include "geometry/primitives.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_box(Cook& cook) {
    const Vec3 size = cook.vector("size");
    const Vec3 center = cook.vector("center");
    const Vec3 points = cook.vector("points");
    const double all = points.x * points.y * points.z;
    const double inner = (points.x - 2) * (points.y - 2) * (points.z - 2);
    cook.arguments.about("points", [&] { check_point_count(all - inner); });
    const auto counts = vector_cast<std::uint32_t>(points);
    const auto make = [&] { return make_box({1, 1, 1}, {counts.x, counts.y, counts.z}); };
    return stream_of(
        cook.unit_meshes.place({"box", {points.x, points.y, points.z}}, make, size, center),
        PlacedShape{{.kind = Shape::Kind::box, .size = size}, {center}});
}

}  // namespace

NodeType box_node() {
    return {
        .name = "box",
        .family = Family::geometry,
        .help = "A box. As a rigid body or a collider it is an exact shape.",
        .inputs = Inputs::none,
        .parameters =
            {
                size_parameter("size", 3, "[1, 1, 1]", "Its full extents."),
                center_parameter(),
                {.name = "points",
                 .kind = Kind::integer,
                 .size = 3,
                 .one_for_all = true,
                 .range = {2, 1e5},
                 .initial = "[2, 2, 2]",
                 .help = "How many points it has along each edge."},
            },
        .cook = cook_box,
        .least = [](const Arguments&, std::span<const Amount>,
                    const Amount&) { return Amount{8, 6, 1}; },
    };
}

}  // namespace rumple::graph
