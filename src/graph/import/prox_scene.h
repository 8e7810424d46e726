// A PROX .cfg file, as a graph of ordinary nodes. What becomes of each key: docs/prox.md.
#pragma once

#include "graph/import/nodes.h"
#include "graph/import/prox_config.h"

namespace rumple::graph {

Scene import_prox(const std::filesystem::path& path);

/// Adds the bodies and the contact pairs of the scene that `procedural_scene` names, and returns
/// the nodes to simulate.
std::vector<std::string> add_prox_bodies(const ProxConfig& config, Scene& scene);

}  // namespace rumple::graph
