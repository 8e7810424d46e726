// The JSON Schema of a scene file, written from the types' own declarations.
#pragma once

#include <string>

namespace rumple::graph {

/// The file docs/scene.schema.json, in draft 7, which editors know best.
std::string scene_schema();

}  // namespace rumple::graph
