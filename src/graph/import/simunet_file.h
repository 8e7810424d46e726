// A graph as SimuNet saves it.
#pragma once

#include <optional>

#include "graph/value.h"

namespace rumple::graph {

struct SimunetNode {
    std::string label, place;
    Value::Members controls;  ///< Every one of its type's, as a number or a list of three.
    std::array<std::optional<std::size_t>, 2> inputs;
    std::optional<std::array<double, 2>> layout;
    bool is_leaf = true;

    [[nodiscard]] double number(std::string_view key) const;
    [[nodiscard]] Vec3 vector(std::string_view key) const;
    /// One of so many choices.
    [[nodiscard]] std::size_t choice(std::string_view key, int count) const;
};

struct SimunetFile {
    std::vector<SimunetNode> nodes;
    std::vector<std::size_t> order;  ///< Each node after its inputs.
    std::vector<std::string> warnings;
};

bool is_simunet_graph(const Value& root);

/// Fails with the line of anything that is missing, unknown or in a cycle.
SimunetFile read_simunet(const Value& root, const std::string& source);

}  // namespace rumple::graph
