#include "graph/node_type.h"

#include <algorithm>

#include "graph/names.h"

namespace rumple::graph {

const NodeType& find_node_type(std::string_view name) {
    const auto types = node_types();
    const auto found = std::ranges::find(types, name, &NodeType::name);
    if (found == types.end()) fail_unknown("node type", name, names_of(types));
    return *found;
}

std::span<const Argument> default_arguments(const NodeType& type) {
    static const auto defaults = [] {
        std::vector<std::vector<Argument>> all;
        for (const NodeType& each : node_types()) {
            auto& arguments = all.emplace_back();
            for (const Parameter& parameter : each.parameters) {
                arguments.push_back(parameter.initial.empty()
                                        ? Argument{}
                                        : read_argument(parameter, parse_json(parameter.initial)));
            }
        }
        return all;
    }();
    return defaults[&type - node_types().data()];
}

}  // namespace rumple::graph
