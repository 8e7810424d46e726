#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

Stream cook_group(Cook& cook) {
    const Arguments& arguments = cook.arguments;
    std::vector<Object> objects = cook.input.objects();
    const std::vector<double>& members = cook.remember([&] {
        const std::vector<Part> parts = surface_parts(objects);
        std::vector<double> values(count_points(parts));
        arguments.about("select", [&] {
            for (const auto point : arguments.find<Selection>("select")->pick(parts))
                values[point] = 1;
        });
        return values;
    });
    set_attribute(objects,
                  arguments.is_given("name") ? arguments.text("name") : arguments.node_name(),
                  members);
    return Stream(std::move(objects));
}

}  // namespace

NodeType group_node() {
    return {
        .name = "group",
        .help =
            R"(Names some of the points, for a later selection {"group": NAME}. A group is an attribute that is 1 inside and 0 outside.)",
        .timing = Timing::from_start,
        .parameters =
            {
                {.name = "name",
                 .kind = Kind::text,
                 .help = "The group's name. By default, the node's."},
                {.name = "select",
                 .kind = Kind::selection,
                 .required = true,
                 .help = "The points in it."},
            },
        .cook = cook_group,
    };
}

}  // namespace rumple::graph
