// What looks wrong with a mesh file, judged by the body that it becomes.
#pragma once

#include "graph/wiring.h"

namespace rumple::graph {

/// `outputs` are those of the wired nodes at frame 0, or null where there is none.
std::vector<std::string> hints_about_files(const Wiring& wiring,
                                           std::span<const Stream* const> outputs);

}  // namespace rumple::graph
