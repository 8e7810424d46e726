// What tells one shot from another. Caches are found by it, so it may never change.
#pragma once

#include "graph/wiring.h"

namespace rumple::graph {

/// FNV-1a, as 16 hexadecimal digits.
std::string digest_of(std::string_view bytes);

/// Of the frame rate, the simulations, all the nodes before them, and the contents of the files
/// that those read. Nothing else counts: not the frames, the layout, the files' names or what
/// follows.
std::string fingerprint_of(const Scene& scene, const Wiring& wiring);

/// Of the sources and the compiler that made this engine. The build defines it.
std::string_view engine_digest();

}  // namespace rumple::graph
