// The `prox` group of the simulate node's parameters.
#pragma once

#include <rumple/prox.h>

#include "graph/arguments.h"

namespace rumple::graph {

std::vector<Parameter> with_prox_parameters(std::vector<Parameter> parameters);
ProxSettings prox_settings_of(const Arguments& arguments);

}  // namespace rumple::graph
