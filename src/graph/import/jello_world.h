// A jello .w file, as a graph of ordinary nodes. The format: docs/jello.md.
#pragma once

#include <filesystem>

#include "graph/scene.h"

namespace rumple::graph {

Scene import_jello(const std::filesystem::path& path);

}  // namespace rumple::graph
