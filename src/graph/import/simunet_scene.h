// One of SimuNet's saved graphs, as a graph of ordinary nodes. The mapping: docs/simunet.md.
#pragma once

#include "graph/scene.h"

namespace rumple::graph {

Scene import_simunet(const Value& root, const std::string& source);

}  // namespace rumple::graph
