// The node reference, written from the types' own declarations.
#pragma once

#include "graph/node_type.h"

namespace rumple::graph {

/// One line for each type.
std::string list_node_types();

/// For a terminal.
std::string describe_node_type(const NodeType& type);

/// {"help": ..., "inputs": ..., "parameters": {NAME: {"type": ..., "unit": ..., ...}, ...}}.
Value node_type_value(const NodeType& type);

/// The page docs/nodes.md.
std::string node_reference_page();

}  // namespace rumple::graph
