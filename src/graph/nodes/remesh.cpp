#include "geometry/remesh/remesh.h"

#include "geometry/curve_resampling.h"
#include "geometry/curves.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

std::vector<std::optional<Resampling>> plan_remesh(const Arguments& arguments,
                                                   std::span<const Part> parts) {
    const double edge = arguments.number("edge");
    double area = 0, curves_length = 0;
    for (const Part& part : parts) {
        const Mesh mesh = part.placed();
        area += surface_area(mesh);
        for (std::size_t curve = 0; curve < mesh.faces->curves.size(); ++curve)
            curves_length += curve_length(mesh.points, mesh.faces->curves[curve]);
    }
    if (!(area > 0 || curves_length > 0))
        fail("{}: the input has no face with any area, and no curve with any length",
             arguments.place("in"));
    return arguments.about("edge", [&] {
        check_remeshed_size(area, edge, curves_length);
        std::vector<std::optional<Resampling>> plans;
        for (const Part& part : parts) {
            const Mesh mesh = part.placed();
            Resampling plan = is_only_curves(mesh) ? Resampling{} : remesh(mesh, edge);
            if (!mesh.faces->curves.empty()) add_even_curves(mesh, edge, plan);
            plans.emplace_back(std::move(plan));
        }
        return plans;
    });
}

Stream cook_remesh(Cook& cook) {
    std::vector<Object> objects = cook.input.objects();
    resample(objects,
             cook.remember([&] { return plan_remesh(cook.arguments, surface_parts(objects)); }));
    return Stream(std::move(objects));
}

}  // namespace

NodeType remesh_node() {
    return {
        .name = "remesh",
        .help =
            "Lays even triangles on its input's surface, and even segments on its curves, as those "
            "are at frame 0. Borders, creases, UVs and their seams, attributes and motion carry "
            "over.",
        .timing = Timing::from_start,
        .parameters = {edge_parameter()},
        .cook = cook_remesh,
        .least = [](const Arguments&, std::span<const Amount>, const Amount&) { return Amount{}; }};
}

}  // namespace rumple::graph
