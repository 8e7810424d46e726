#include <rumple/soft.h>

#include "graph/bare_curves.h"
#include "graph/common_parameters.h"
#include "graph/simulation/pins.h"
#include "graph/simulation/soft_role.h"

namespace rumple::graph {
namespace {

Stream cook_soft(Cook& cook) {
    std::vector<Object> objects = cook.input.objects();
    gather_surfaces(objects, cook.arguments.node_name());
    refuse_bare_curves(cook.arguments, objects[0].parts);
    Object& body = objects[0];
    body.role = soft_role(cook, body.parts);
    for (Part& part : body.parts) {
        part.look.substance = Substance::soft;
        part.exact.reset();
    }
    return Stream(std::move(objects));
}

}  // namespace

NodeType soft_node() {
    return {
        .name = "soft",
        .family = Family::body,
        .help =
            "Makes its input one elastic solid. A closed surface is filled with tetrahedra, and a "
            "file of tetrahedra keeps its own.",
        .timing = Timing::from_start,
        .parameters = with_surface_parameters(with_pin_parameters({
            material_parameter("density", "kg/m^3", {1e-3, 1e8}, "Mass per volume.", "1000"),
            material_parameter("young", "Pa", {1e-3, 1e13},
                               "Young's modulus: jelly has about 1e4, and rubber 1e6.", "1e5"),
            material_parameter("poisson", "", {0, 0.499},
                               "How much it narrows as it stretches. Near 0.5 it keeps its volume.",
                               "0.45"),
            material_parameter(
                "yield", "Pa", {1e-3, never_yields},
                "The von Mises stress past which a deformation stays. By default, never."),
            {.name = "model",
             .kind = Kind::choice,
             .choices = {"neo_hookean", "stvk"},
             .initial = R"("neo_hookean")",
             .help = "They agree at small strain. `neo_hookean` recovers from any crush; `stvk` "
                     "stiffens when stretched, and can collapse."},
            {.name = "cell",
             .unit = "m",
             .range = positive,
             .help = "The size of the lattice that fills a surface. By default, a sixteenth of its "
                     "longest side, or less where the body is thinner than that; but no less than "
                     "makes about 1,000 cells."},
            damping_parameter(),
            friction_parameter(/*painted=*/true),
            self_collision_parameter(),
            weld_parameter(),
            velocity_parameter(),
        })),
        .cook = cook_soft,
    };
}

}  // namespace rumple::graph
