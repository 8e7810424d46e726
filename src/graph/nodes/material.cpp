#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_material(Cook& cook) {
    const Arguments& arguments = cook.arguments;
    std::vector<Object> objects = cook.input.outline();
    for (Object& object : objects) {
        for (Part& part : object.parts) {
            Look& look = part.look;
            if (arguments.is_given("color")) look.color = cook.vector("color");
            if (arguments.is_given("back_color")) look.back_color = cook.vector("back_color");
            if (arguments.is_given("opacity")) look.opacity = cook.number("opacity");
            if (arguments.is_given("roughness")) look.roughness = cook.number("roughness");
            if (arguments.is_given("wireframe")) look.wireframe = arguments.flag("wireframe");
            if (arguments.is_given("pattern"))
                look.stars_and_stripes = arguments.text("pattern") != "none";
        }
    }
    return cook.input.with_outline(std::move(objects));
}

}  // namespace

NodeType material_node() {
    return {
        .name = "material",
        .family = Family::look,
        .help =
            "How geometry is drawn. It may come before or after a body or a simulation, and "
            "changes only what it is given.",
        .parameters =
            {
                {.name = "color",
                 .kind = Kind::color,
                 .size = 3,
                 .range = fraction,
                 .keyed = true,
                 .help = "sRGB. By default each cloth has a colour of its own, and colliders are "
                         "grey."},
                {.name = "back_color",
                 .kind = Kind::color,
                 .size = 3,
                 .range = fraction,
                 .keyed = true,
                 .help = "Of the faces' back. By default, `color`."},
                {.name = "opacity",
                 .range = fraction,
                 .keyed = true,
                 .help = "0 is invisible. By default 1, which hides all behind it."},
                {.name = "roughness",
                 .range = fraction,
                 .keyed = true,
                 .help = "0 is polished, and 1 is matt. By default, cloth is matt."},
                {.name = "pattern",
                 .kind = Kind::choice,
                 .choices = {"none", "stars_and_stripes"},
                 .help = "Printed on both sides by the UVs, in place of the colours."},
                {.name = "wireframe",
                 .kind = Kind::flag,
                 .help = "Draws the edges of the faces over the surface."},
            },
        .cook = cook_material,
    };
}

}  // namespace rumple::graph
