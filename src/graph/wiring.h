// A scene's nodes, checked, and put in an order in which each follows all that it uses.
#pragma once

#include "graph/arguments.h"

namespace rumple::graph {

struct WiredNode {
    std::shared_ptr<const Arguments> arguments;
    std::size_t in_scene = 0;          ///< Its index among the scene's nodes.
    std::vector<std::size_t> sources;  ///< The nodes of `in`, and then those of `references`.
    std::vector<std::string_view> references;  ///< The parameters that name a node.
    bool after_simulation = false;             ///< Whether it is one, or depends on one.

    [[nodiscard]] bool is_simulation() const {
        return arguments->type().timing == Timing::every_step;
    }
};

struct Wiring {
    /// Only those that take effect. All that are `after_simulation` come last.
    std::vector<WiredNode> nodes;
    std::vector<std::size_t> outputs;
    std::vector<std::size_t> unwired;  ///< Those whose type `needs_no_wire`.
};

/// Checks every node, used or not. Fails with the place of an unknown name or a cycle.
Wiring wire(const Scene& scene);

}  // namespace rumple::graph
