#include "graph/common_parameters.h"
#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_lattice(Cook& cook) {
    const Vec3 counts = cook.vector("points");
    cook.arguments.about("points", [&] { check_point_count(counts.x * counts.y * counts.z); });
    const Vec3 spacing = cook.vector("spacing");
    const Vec3 corner = cook.vector("center") - row_product(counts - Vec3{1, 1, 1}, spacing) / 2;
    const auto [nx, ny, nz] = vector_cast<int>(counts);
    Mesh mesh;
    for (int j = 0; j < ny; ++j) {
        for (int k = 0; k < nz; ++k) {
            for (int i = 0; i < nx; ++i)
                mesh.points.push_back(
                    corner + row_product(vector_cast<double>(Vector3<int>{i, j, k}), spacing));
        }
    }
    if (const auto* where = cook.arguments.find<Formula>("where")) {
        const std::vector<double>& kept = cook.remember([&] {
            return cook.arguments.about("where",
                                        [&] { return where->evaluate(mesh.points, 0, 0); });
        });
        std::size_t count = 0;
        for (std::size_t k = 0; k < kept.size(); ++k) {
            if (kept[k] != 0) mesh.points[count++] = mesh.points[k];
        }
        mesh.points.resize(count);
    }
    return stream_of(std::move(mesh));
}

}  // namespace

NodeType lattice_node() {
    return {
        .name = "lattice",
        .help = "Bare points in rows, to copy things to. They run along X, then Z, then Y.",
        .inputs = Inputs::none,
        .timing = Timing::from_start,
        .parameters =
            {
                {.name = "points",
                 .kind = Kind::integer,
                 .size = 3,
                 .one_for_all = true,
                 .range = {1, 1e6},
                 .initial = "[3, 3, 3]",
                 .help = "How many there are along each axis."},
                length_parameter("spacing", 3, "1", "From one to the next."),
                center_parameter(),
                {.name = "where",
                 .kind = Kind::formula,
                 .help = "Keeps only the points for which this is true at frame 0."},
            },
        .cook = cook_lattice,
    };
}

}  // namespace rumple::graph
