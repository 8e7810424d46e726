#include "graph/common_parameters.h"
#include "graph/simulation/pins.h"
#include "graph/simulation/rod_role.h"

namespace rumple::graph {
namespace {

Stream cook_rod(Cook& cook) {
    std::vector<Object> objects = cook.input.objects();
    gather_surfaces(objects, cook.arguments.node_name());
    Object& body = objects[0];
    body.role = rod_role(cook, body.parts);
    for (Part& part : body.parts) {
        part.look.substance = Substance::cloth;
        part.exact.reset();
    }
    set_rod_radii(cook.arguments, body, cook.time());
    return Stream(std::move(objects));
}

}  // namespace

NodeType rod_node() {
    return {
        .name = "rod",
        .family = Family::body,
        .help =
            "Makes each curve of its input a hair, a rope or a wire: a solid with a round "
            "section, which stretches, bends and twists. Curves that share a point are hinged "
            "there.",
        .timing = Timing::from_start,
        .parameters = with_surface_parameters(with_pin_parameters({
            material_parameter("radius", "m", {1e-6, 5},
                               "Of its section. Unless it is given, curves that have an attribute "
                               "`radius` keep that.",
                               "0.001"),
            material_parameter("density", "kg/m^3", {1e-3, 1e8}, "Mass per volume.", "1300"),
            material_parameter("young", "Pa", {1e-3, 1e13},
                               "Young's modulus: a rope bends as if it had about 1e7, a hair has "
                               "4e9, and steel 2e11.",
                               "5e7"),
            material_parameter(
                "poisson", "", {0, 0.5},
                "Poisson's ratio. A rod resists twisting 1 + poisson times less than "
                "bending.",
                "0.3"),
            flag_parameter("clamp", true,
                           "A pin also holds the rod's direction and twist. Otherwise the rod "
                           "swivels about it."),
            flag_parameter("straight", false,
                           "It would lie straight if it could, however it is drawn: as a rope that "
                           "is coiled or knotted would."),
            {.name = "twist",
             .unit = "degrees",
             .range = {-1e9, 1e9},
             .initial = "0",
             .help = "How far each curve starts twisted, from end to end. It stays so only if it "
                     "is closed, or clamped at both ends."},
            damping_parameter(),
            friction_parameter(/*painted=*/true),
            self_collision_parameter(),
            velocity_parameter(),
        })),
        .cook = cook_rod,
    };
}

}  // namespace rumple::graph
