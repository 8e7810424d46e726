// Force fields and penalty springs, in a simulation.
#pragma once

#include "graph/cook.h"

namespace rumple::graph {

Stream field_stream(const Cook& cook, ForceField field);

/// The node has the parameters below.
Stream penalty_stream(const Cook& cook, const decltype(Penalty::bound)& bound);
std::vector<Parameter> with_penalty_parameters(std::vector<Parameter> parameters);

/// `size` and `center`, of a box that stays as it is.
std::vector<Parameter> with_region_parameters(std::vector<Parameter> parameters);
Penalty::Box region_of(const Cook& cook);

}  // namespace rumple::graph
