#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

Stream cook_normals(Cook& cook) {
    std::vector<Object> objects = cook.input.outline();
    edit_shared_meshes(objects, [&](Mesh& mesh) {
        mesh.normals = cook.arguments.flag("weld") ? Normals::welded : Normals::split;
    });
    return cook.input.with_outline(std::move(objects));
}

}  // namespace

NodeType normals_node() {
    return {
        .name = "normals",
        .help =
            "Has mesh files carry a normal for each point: the mean of its faces', by their areas. "
            "They follow whatever later nodes do. Pictures are always shaded by the present shape.",
        .parameters = {flag_parameter("weld", true, "Gives points at the same place one normal.")},
        .cook = cook_normals};
}

}  // namespace rumple::graph
