#include "graph/bare_curves.h"
#include "graph/common_parameters.h"
#include "graph/simulation/pins.h"
#include "graph/simulation/springs_role.h"

namespace rumple::graph {
namespace {

Stream cook_springs(Cook& cook) {
    std::vector<Object> objects = cook.input.objects();
    gather_surfaces(objects, cook.arguments.node_name());
    refuse_bare_curves(cook.arguments, objects[0].parts);
    for (Part& part : objects[0].parts) {
        const bool is_solid = part.mesh->tetrahedra || std::ranges::min(part.mesh->faces->rows) > 1;
        part.look.substance = is_solid ? Substance::soft : Substance::cloth;
        part.exact.reset();
    }
    objects[0].role = springs_role(cook, objects[0].parts);
    return Stream(std::move(objects));
}

}  // namespace

NodeType springs_node() {
    return {
        .name = "springs",
        .family = Family::body,
        .help =
            "Makes its input one body of equal masses and springs, for the classic methods. Its "
            "values are for each spring, and so change with the resolution.",
        .timing = Timing::from_start,
        .parameters = with_pin_parameters({
            {.name = "network",
             .kind = Kind::choice,
             .choices = {"rows", "faces"},
             .initial = R"("rows")",
             .help = "A grid or a lattice is joined along its rows and diagonals, unless this is "
                     "`faces`. Other meshes are joined along their faces and tetrahedra."},
            {.name = "stiffness",
             .size = 3,
             .one_for_all = true,
             .unit = "N/m",
             .initial = "100",
             .help = "One number, or [structural, shear, bend]. Shear or bend springs with no "
                     "stiffness and no damping are left out."},
            {.name = "damping",
             .size = 3,
             .one_for_all = true,
             .unit = "N*s/m",
             .initial = "0",
             .help = "Along each spring, likewise."},
            {.name = "mass",
             .unit = "kg",
             .range = positive,
             .initial = "1",
             .help = "Of the whole body."},
            {.name = "point_mass",
             .unit = "kg",
             .range = positive,
             .help = "Of each point, in place of `mass`."},
            {.name = "rest_scale",
             .range = not_negative,
             .initial = "1",
             .help = "Multiplies every rest length. Above 1, the body starts compressed."},
            {.name = "bend_stride",
             .kind = Kind::integer,
             .range = {1, 1000},
             .initial = "1",
             .help = "2 starts a bend spring at only every second point of a row."},
            {.name = "thickness",
             .unit = "m",
             .range = {1e-6, 10},
             .initial = "0.001",
             .help = "The surface stays half of it from anything else."},
            {.name = "friction",
             .range = friction_range,
             .initial = "0.5",
             .help = friction_parameter().help},
            self_collision_parameter(),
            weld_parameter(),
            velocity_parameter(),
            {.name = "velocities",
             .kind = Kind::vectors,
             .unit = "m/s",
             .help = "One for each point, added to `velocity`."},
        }),
        .cook = cook_springs,
    };
}

}  // namespace rumple::graph
