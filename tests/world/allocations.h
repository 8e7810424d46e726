#pragma once

#include <cstddef>

namespace rumple::testing {

/// How often this program has called operator new, on any thread.
std::size_t allocation_count();

}  // namespace rumple::testing
