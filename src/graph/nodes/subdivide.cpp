#include "geometry/subdivide.h"

#include <algorithm>

#include "geometry/curves.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

struct PartSubdivision {
    std::shared_ptr<const Faces> faces;  ///< Those that it is for.
    Subdivision weights;
};

/// For each part. They are worked out once, and again when a cloth has torn.
std::vector<PartSubdivision> plan(const Arguments& arguments, std::span<const Part> parts) {
    const int levels = arguments.integer("levels");
    // A level has about four times the points of the one before, or on curves twice.
    double count = 0;
    for (const Part& part : parts)
        count += static_cast<double>(part.mesh->points.size()) *
                 std::pow(is_only_curves(*part.mesh) ? 2 : 4, levels);
    check_point_count(count);
    std::vector<PartSubdivision> subdivisions;
    subdivisions.reserve(parts.size());
    for (const Part& part : parts)
        subdivisions.push_back(
            {part.mesh->faces, Subdivision(*part.mesh, levels, arguments.flag("smooth"))});
    return subdivisions;
}

Stream cook_subdivide(Cook& cook) {
    const Arguments& arguments = cook.arguments;
    if (arguments.integer("levels") == 0) return cook.input;
    std::vector<Object> objects = cook.input.objects();
    const std::vector<Part> parts = surface_parts(objects);
    const auto make = [&] {
        return arguments.about("levels", [&] { return plan(arguments, parts); });
    };
    const auto fits = [](const Part& part, const PartSubdivision& planned) {
        return !part.look.tears || part.mesh->faces->corners == planned.faces->corners;
    };
    if (!std::ranges::equal(parts, cook.remember(make), fits)) cook.state.reset();
    const auto& subdivisions = cook.remember(make);
    std::size_t next = 0;
    edit_meshes(objects, [&](Part& part, Mesh& mesh, std::size_t) {
        mesh = subdivisions[next++].weights.apply(mesh);
        // Cutting leaves a box a box, but the facets of a round shape are then its true surface.
        const bool is_box = part.exact && part.exact->shape.kind == Shape::Kind::box;
        if (arguments.flag("smooth") || !is_box) part.exact.reset();
    });
    return Stream(std::move(objects));
}

}  // namespace

NodeType subdivide_node() {
    return {
        .name = "subdivide",
        .help =
            "Cuts each face into smaller ones: before a body for more detail, or after a "
            "simulation for smoother folds. The original points come first.",
        .timing = Timing::from_start,
        .follows_tears = true,
        .parameters =
            {
                {.name = "levels",
                 .kind = Kind::integer,
                 .range = {0, 10},
                 .initial = "1",
                 .help = "Each gives four times the faces, and twice the segments of curves."},
                flag_parameter("smooth", true,
                               "Rounds the surface, by Loop's scheme for triangles and Catmull and "
                               "Clark's otherwise, and curves towards a cubic B-spline. If false, "
                               "they are only cut."),
            },
        .cook = cook_subdivide,
        .least =
            [](const Arguments& arguments, std::span<const Amount>, const Amount& sum) {
                const double faces = sum.faces * std::pow(4, arguments.integer("levels"));
                return Amount{max(sum.points, faces / 2), faces, sum.meshes, "levels"};
            },
    };
}

}  // namespace rumple::graph
