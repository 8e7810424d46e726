#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

Stream cook_expression(Cook& cook) {
    constexpr std::array axes{std::pair{"x", &Vec3::x}, std::pair{"y", &Vec3::y},
                              std::pair{"z", &Vec3::z}};
    std::vector<Object> objects = cook.input.objects();
    edit_meshes(objects, [&](Part& part, Mesh& mesh, std::size_t first_point) {
        const std::vector<Vec3> before = mesh.points;
        for (const auto& axis : axes) {
            const auto* formula = cook.arguments.find<Formula>(axis.first);
            if (!formula) continue;
            part.exact.reset();
            cook.arguments.about(axis.first, [&] {
                const auto values = formula->evaluate(before, first_point, cook.time());
                for (std::size_t k = 0; k < values.size(); ++k)
                    mesh.points[k].*axis.second = values[k];
                check_points(mesh.points, first_point);
            });
        }
    });
    return Stream(std::move(objects));
}

}  // namespace

NodeType expression_node() {
    return {
        .name = "expression",
        .help =
            "Moves each point by formulas of x, y, z, the time t and the point's index i. All "
            "three read the old values.",
        .parameters =
            {
                {.name = "x",
                 .kind = Kind::formula,
                 .unit = "m",
                 .help = "The new x. Left out, x stays."},
                {.name = "y",
                 .kind = Kind::formula,
                 .unit = "m",
                 .help = "The new y. Left out, y stays."},
                {.name = "z",
                 .kind = Kind::formula,
                 .unit = "m",
                 .help = "The new z. Left out, z stays."},
            },
        .cook = cook_expression,
    };
}

}  // namespace rumple::graph
