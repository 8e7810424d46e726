#include <algorithm>

#include "geometry/curves.h"
#include "geometry/normals.h"
#include "geometry/topology.h"
#include "graph/common_parameters.h"
#include "graph/device_chain.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

using Direction = Displacement::Direction;

std::vector<Vec3> directions_of(const Mesh& mesh, const Displacement& displacement) {
    if (displacement.direction == Direction::normal)
        return point_normals(mesh, weld_points(mesh.points, mesh.faces->triangles));
    std::vector<Vec3> directions = mesh.points;
    for (Vec3& each : directions)
        each = displacement.direction == Direction::radial ? normalized(each) : displacement.axis();
    return directions;
}

Stream cook_noise(Cook& cook) {
    const Arguments& arguments = cook.arguments;
    const Displacement by{arguments.choice<NoiseKind>("kind"),
                          arguments.choice<Direction>("direction"),
                          cook.number("strength"),
                          cook.number("scale"),
                          cook.vector("offset"),
                          static_cast<std::uint32_t>(arguments.integer("seed")),
                          arguments.integer("octaves")};
    if (by.direction == Direction::normal &&
        std::ranges::any_of(surface_parts(cook.input.outline()),
                            [](const Part& part) { return is_only_curves(*part.mesh); })) {
        fail("{}: curves have no normal to move along; give x, y, z or radial",
             arguments.place("direction"));
    }
    if (auto displaced = displace_on_device(cook, by)) return *displaced;
    std::vector<Object> objects = cook.input.objects();
    edit_meshes(objects, [&](Part& part, Mesh& mesh, std::size_t first_point) {
        part.exact.reset();
        const std::vector<Vec3> directions = directions_of(mesh, by);
        for (std::size_t k = 0; k < directions.size(); ++k)
            mesh.points[k] +=
                directions[k] *
                (by.strength * noise_at(by.kind, by.place_of(mesh.points[k]), by.seed, by.octaves));
        check_points(mesh.points, first_point);
    });
    return Stream(std::move(objects));
}

}  // namespace

NodeType noise_node() {
    return {
        .name = "noise",
        .help =
            "Moves each point by strength * noise(scale * point + offset). Points at the same "
            "place stay together.",
        .parameters =
            {
                {.name = "kind",
                 .kind = Kind::choice,
                 .choices = {"white", "worley", "perlin", "fractal"},
                 .initial = R"("perlin")",
                 .help = "Rough, from 0 to 1; the distance to the nearest of scattered points; "
                         "smooth, about 0; or octaves of that."},
                {.name = "direction",
                 .kind = Kind::choice,
                 .choices = {"x", "y", "z", "radial", "normal"},
                 .initial = R"("normal")",
                 .help = "Along an axis, away from the world's origin, or out of the surface."},
                {.name = "strength",
                 .unit = "m",
                 .initial = "0.1",
                 .keyed = true,
                 .help = "How far a noise of 1 moves a point."},
                {.name = "scale",
                 .unit = "1/m",
                 .initial = "3",
                 .keyed = true,
                 .help = "About how many bumps there are in a metre."},
                {.name = "offset",
                 .size = 3,
                 .initial = "[0, 0, 0]",
                 .keyed = true,
                 .help = "Key it to make the noise travel."},
                {.name = "octaves",
                 .kind = Kind::integer,
                 .range = {1, 12},
                 .initial = "4",
                 .help = "Of fractal noise. Each is twice as fine and half as high as the last."},
                seed_parameter(),
            },
        .cook = cook_noise,
    };
}

}  // namespace rumple::graph
