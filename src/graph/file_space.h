// The units and axes in which a `file` node takes its file.
#pragma once

#include "formats/mesh_source.h"
#include "graph/arguments.h"

namespace rumple::graph {

/// `scale` multiplies the unit that the file states, and `up` overrules its axis.
inline SourceSpace space_of_file(const Arguments& arguments, double time,
                                 const SourceSpace& stated) {
    return {stated.unit * arguments.number("scale", time),
            arguments.is_given("up") ? arguments.text("up") == "z" : stated.z_up};
}

}  // namespace rumple::graph
