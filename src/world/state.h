// A world's state between two steps, from which it goes on bit for bit.
#pragma once

#include <rumple/world.h>

#include "core/archive.h"

namespace rumple {

/// One that loads was given the same bodies as the one that saved.
/// Unless the state is `whole`, that one must also be no further on, as it takes back no tear or
/// seam.
void transfer_state(World& world, Archive& archive, bool whole = false);

}  // namespace rumple
