#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/simulation/attach_role.h"

namespace rumple::graph {

NodeType attach_node() {
    return {
        .name = "attach",
        .family = Family::influence,
        .help =
            "Ties points of one body to the nearest places on another, and both feel the pull. It "
            "is an input of `simulate`.",
        .inputs = Inputs::none,
        .parameters =
            {
                {.name = "body",
                 .kind = Kind::text,
                 .required = true,
                 .help =
                     "A cloth, a soft body or a rod; or a rigid body, if `to` is one of those."},
                {.name = "select",
                 .kind = Kind::selection,
                 .required = true,
                 .help = "Which of its points."},
                {.name = "to",
                 .kind = Kind::text,
                 .required = true,
                 .help = "A cloth, a soft body, a rod, a rigid body or a collider."},
                flag_parameter("slide", false,
                               "The points keep their distance from it, and slide freely over it."),
                {.name = "strength",
                 .unit = "N",
                 .range = {0, 1e30},
                 .keyed = true,
                 .help = "They all let go once their net force is greater. By default, never."},
            },
        .cook =
            [](Cook& cook) {
                return stream_of(Object{.name = cook.arguments.node_name(),
                                        .role = attach_role(cook.shared_arguments)});
            },
    };
}

}  // namespace rumple::graph
