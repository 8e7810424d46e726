// The node reference, written from the types' own declarations.
#pragma once

#include "graph/node_type.h"

namespace rumple::graph {

/// One line for each type.
std::string list_node_types();

/// For a terminal.
std::string describe_node_type(const NodeType& type);

/// {TYPE: {"help": ..., "inputs": ..., "parameters": {NAME: {"type": ..., "unit": ..., ...},
/// ...}}}.
std::string node_types_json(std::span<const NodeType> types);

/// The page docs/nodes.md.
std::string node_reference_page();

}  // namespace rumple::graph
