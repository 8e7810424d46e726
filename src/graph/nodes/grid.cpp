#include "geometry/primitives.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_grid(Cook& cook) {
    const Vec3 size = cook.vector("size");
    const Vec3 points = cook.vector("points");
    cook.arguments.about("points", [&] { check_point_count(points.x * points.y); });
    const std::array counts{static_cast<std::uint32_t>(points.x),
                            static_cast<std::uint32_t>(points.y)};
    const bool other_diagonal = cook.arguments.flag("other_diagonal");
    const auto make = [&] { return make_grid({1, 1}, counts, {}, other_diagonal); };
    return stream_of(cook.unit_meshes.place(
        {"grid", {1.0 * counts[0], 1.0 * counts[1], other_diagonal ? 1.0 : 0.0}}, make,
        {size.x, 1, size.y}, cook.vector("center")));
}

}  // namespace

NodeType grid_node() {
    return {
        .name = "grid",
        .family = Family::geometry,
        .help =
            "A flat sheet facing +Y. Point i + nx * k is the i-th along +X in the k-th row along "
            "+Z. As cloth, its warp runs along its X.",
        .inputs = Inputs::none,
        .parameters =
            {
                size_parameter("size", 2, "[1, 1]", "Its extent along X and Z."),
                {.name = "points",
                 .kind = Kind::integer,
                 .size = 2,
                 .one_for_all = true,
                 .range = {2, 1e6},
                 .initial = "[32, 32]",
                 .help = "How many points it has along X and Z."},
                center_parameter(),
                flag_parameter("other_diagonal", false,
                               "Cuts each cell from (i + 1, k) to (i, k + 1), and not from (i, k) "
                               "to (i + 1, k + 1)."),
            },
        .cook = cook_grid,
        .least =
            [](const Arguments& arguments, std::span<const Amount>, const Amount&) {
                const Vec3 n = arguments.vector("points");
                return Amount{n.x * n.y, (n.x - 1) * (n.y - 1), 1, "points"};
            },
    };
}

}  // namespace rumple::graph
