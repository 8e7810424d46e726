#include "geometry/primitives.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_torus(Cook& cook) {
    const Vec3 counts = cook.vector("segments");
    cook.arguments.about("segments", [&] { check_point_count((counts.x + 1) * (counts.y + 1)); });
    return stream_of(
        make_torus(cook.number("radius"), cook.number("tube"),
                   {static_cast<std::uint32_t>(counts.x), static_cast<std::uint32_t>(counts.y)},
                   cook.vector("center"), cook.arguments.flag("seams")));
}

}  // namespace

NodeType torus_node() {
    return {
        .name = "torus",
        .family = Family::geometry,
        .help = "A ring round the Y axis. Its points run round the tube first.",
        .inputs = Inputs::none,
        .parameters =
            {
                size_parameter("radius", 1, "0.5", "From the axis to the middle of the tube."),
                size_parameter("tube", 1, "0.2", "The tube's radius."),
                {.name = "segments",
                 .kind = Kind::integer,
                 .size = 2,
                 .one_for_all = true,
                 .range = {3, 1e6},
                 .initial = "[48, 24]",
                 .help = "Round the axis, and round the tube."},
                center_parameter(),
                flag_parameter("seams", false,
                               "Repeats the points where it closes, each way round."),
            },
        .cook = cook_torus,
    };
}

}  // namespace rumple::graph
