// The scene that a newcomer most often wants: their own character, in their own garment.
#pragma once

#include <filesystem>

#include "graph/scene.h"
#include "studio/editing/job.h"

namespace rumple::studio {

/// The garment was modelled on the character's bind pose. Units and the upward axis are guessed
/// from sizes, and the shot is as long as the character's motion. Fails if either cannot be read.
graph::Scene dressed_character(const std::filesystem::path& character,
                               const std::filesystem::path& garment, const OnProgress& on_progress);

}  // namespace rumple::studio
