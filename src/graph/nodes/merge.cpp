#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_merge(Cook& cook) {
    return cook.input;
}

}  // namespace

NodeType merge_node() {
    return {
        .name = "merge",
        .help =
            "Its inputs, one after another. They are never welded to each other, and each keeps "
            "its look and its exact shape. Bodies stay separate bodies.",
        .cook = cook_merge,
    };
}

}  // namespace rumple::graph
