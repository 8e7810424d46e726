#include "graph/bare_curves.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/simulation/rigid_role.h"

namespace rumple::graph {
namespace {

Stream cook_rigid(Cook& cook) {
    std::vector<Object> objects = cook.input.objects();
    gather_surfaces(objects, cook.arguments.node_name());
    refuse_bare_curves(cook.arguments, objects[0].parts);
    for (Part& part : objects[0].parts) part.look.substance = Substance::rigid;
    objects[0].role = cook.remember([&] { return rigid_role(cook.shared_arguments); });
    return Stream(std::move(objects));
}

}  // namespace

NodeType rigid_node() {
    return {
        .name = "rigid",
        .family = Family::body,
        .help =
            "Makes each connected piece of its input, as that is at frame 0, a rigid body. Exact "
            "shapes stay exact, and a concave mesh stays concave. A body takes the mean of a "
            "painted value.",
        .parameters = with_surface_parameters({
            flag_parameter("compound", false, "Makes all the pieces one body."),
            flag_parameter("hull", false,
                           "Replaces each body's mesh by its convex hull, in contact and in mass. "
                           "That is much quicker."),
            {.name = "density",
             .unit = "kg/m^3",
             .range = {1e-6, 1e12},
             .initial = "1000",
             .painted = true,
             .help = "Mass per volume."},
            friction_parameter(/*painted=*/true),
            restitution_parameter(/*varies=*/true),
            {.name = "velocity",
             .size = 3,
             .unit = "m/s",
             .initial = "[0, 0, 0]",
             .help = "Of each body's centre of mass, at the start."},
            {.name = "spin",
             .size = 3,
             .unit = "rad/s",
             .initial = "[0, 0, 0]",
             .help = "About that centre, at the start."},
            weld_parameter(),
        }),
        .cook = cook_rigid,
    };
}

}  // namespace rumple::graph
