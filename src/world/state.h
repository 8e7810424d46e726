// A world's state between two steps, from which it goes on bit for bit.
#pragma once

#include <rumple/world.h>

#include "core/archive.h"

namespace rumple {

/// One that loads was given the same bodies as the one that saved.
/// Unless the state is `whole`, that one must also be no further on, as it takes back no tear or
/// seam.
void transfer_state(World& world, Archive& archive, bool whole = false);

class Handles;

/// What such a state leaves out: the bodies, joints and attachments themselves.
std::string save_definitions(World& world);
/// They replace all of the world's own, and a whole state must be loaded next. Unless their handles
/// are given, the world must have as many of each kind.
void load_definitions(World& world, std::string_view bytes, const Handles* handles = nullptr);

}  // namespace rumple
