// The units and axes in which a `file` node takes its file.
#pragma once

#include "formats/mesh_source.h"
#include "graph/arguments.h"

namespace rumple::graph {

/// `scale` multiplies the unit that the file states. Z is up if the file or the node says so.
inline SourceSpace space_of_file(const Arguments& arguments, double time,
                                 const SourceSpace& stated) {
    return {stated.unit * arguments.number("scale", time),
            stated.z_up || arguments.text("up") == "z"};
}

}  // namespace rumple::graph
