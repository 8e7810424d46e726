#include "graph/cook.h"
#include "graph/dabs.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

Stream cook_paint(Cook& cook) {
    const Arguments& arguments = cook.arguments;
    std::vector<Object> objects = cook.input.objects();
    const std::vector<double>& values = cook.remember([&] {
        return arguments.about("dabs", [&] {
            return paint_dabs(surface_parts(objects), *arguments.find<Rows>("dabs"),
                              arguments.number("base"));
        });
    });
    set_attribute(objects,
                  arguments.is_given("name") ? arguments.text("name") : arguments.node_name(),
                  values);
    return Stream(std::move(objects));
}

}  // namespace

NodeType paint_node() {
    return {
        .name = "paint",
        .help =
            R"(Holds what the studio's brush has painted, for a material value given as {"attribute": NAME}. It stays in place when the resolution changes.)",
        .timing = Timing::from_start,
        .parameters =
            {
                {.name = "name",
                 .kind = Kind::text,
                 .help = "The attribute's name. By default, the node's."},
                {.name = "base", .initial = "0", .help = "Its value where nothing is painted."},
                {.name = "dabs",
                 .kind = Kind::rows,
                 .initial = "[]",
                 .help = "Up to 10,000 of [mesh, x, y, z, radius, value], painted in order. x, y "
                         "and z are a place on that mesh of the input, and the radius is in "
                         "diagonals of its box. A dab fades over the outer half of its radius."},
            },
        .cook = cook_paint,
    };
}

}  // namespace rumple::graph
