// A cloth node's preset, keys and paint, as the engine's material.
#pragma once

#include <rumple/cloth.h>

#include "graph/arguments.h"

namespace rumple::graph {

/// One material for the whole cloth or, if anything is painted, one for each point.
std::vector<ClothMaterial> cloth_materials(const Arguments& arguments, std::span<const Part> parts,
                                           double time);

/// What a cloth node's `fabric` gives a parameter that has no default of its own.
std::optional<Vec3> preset_value(const Arguments& arguments, std::string_view parameter);

}  // namespace rumple::graph
