#include <algorithm>

#include "graph/cook.h"
#include "graph/names.h"

namespace rumple::graph {
namespace {

Stream cook_pick(Cook& cook) {
    const std::string& name = cook.arguments.text("body");
    std::vector<Object> objects = cook.input.objects();
    const auto is_other = [&](const Object& object) {
        return object.name != name && !object.name.starts_with(name + ".");
    };
    if (std::ranges::all_of(objects, is_other))
        cook.arguments.about("body", [&] { fail_unknown("body", name, names_of(objects)); });
    std::erase_if(objects, is_other);
    return Stream(std::move(objects));
}

}  // namespace

NodeType pick_node() {
    return {
        .name = "pick",
        .help = "Keeps one body of its input, such as the cloth of a simulation.",
        .parameters = {{.name = "body",
                        .kind = Kind::text,
                        .required = true,
                        .help = "The name of its node."}},
        .cook = cook_pick,
        .least = [](const Arguments&, std::span<const Amount>, const Amount&) { return Amount{}; }};
}

}  // namespace rumple::graph
