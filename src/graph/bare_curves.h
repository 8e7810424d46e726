// The refusal of a body that is made of faces, when its input has only curves.
#pragma once

#include <algorithm>

#include "geometry/curves.h"
#include "graph/arguments.h"

namespace rumple::graph {

inline void refuse_bare_curves(const Arguments& arguments, std::span<const Part> parts) {
    if (std::ranges::all_of(parts, [](const Part& part) { return is_only_curves(*part.mesh); })) {
        fail(
            "{}: the input has only curves, and a {} node needs faces; simulate curves with a rod "
            "node",
            arguments.place("in"), arguments.type().name);
    }
}

}  // namespace rumple::graph
