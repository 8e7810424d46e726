#include "graph/simulation/surroundings_role.h"

namespace rumple::graph {

NodeType penalty_box_node() {
    return {.name = "penalty_box",
            .family = Family::influence,
            .help =
                "Walls that pull points back in with springs, for the classic methods. They have "
                "no friction, and points sink in a little.",
            .inputs = Inputs::none,
            .parameters = with_region_parameters(with_penalty_parameters({})),
            .cook = [](Cook& cook) { return penalty_stream(cook, region_of(cook)); }};
}

}  // namespace rumple::graph
