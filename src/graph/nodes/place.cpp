#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

Stream cook_place(Cook& cook) {
    const auto& points = *cook.arguments.find<std::vector<Vec3>>("points");
    std::vector<Object> objects = cook.input.objects();
    check_vector_count(cook.arguments, "points", points.size(),
                       count_points(surface_parts(objects)));
    edit_meshes(objects, [&](Part& part, Mesh& mesh, std::size_t first_point) {
        part.exact.reset();
        for (Vec3& point : mesh.points) point = points[first_point++];
    });
    return Stream(std::move(objects));
}

}  // namespace

NodeType place_node() {
    return {.name = "place",
            .help = "Puts each point of its input where a list says.",
            .parameters = {{.name = "points",
                            .kind = Kind::vectors,
                            .unit = "m",
                            .required = true,
                            .help = "One for each point."}},
            .cook = cook_place};
}

}  // namespace rumple::graph
