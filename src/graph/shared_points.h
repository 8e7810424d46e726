// Copies share their meshes, so a node may hand on more points than any may make.
#pragma once

#include "core/error.h"

namespace rumple::graph {

inline void check_shared_point_count(double count) {
    constexpr double most = 2e8;
    if (count > most)
        fail("this would make {:.0f} points, and the limit for copies is {:.0f}; ask for fewer",
             count, most);
}

}  // namespace rumple::graph
