// A world's state between two steps, from which it goes on bit for bit.
#pragma once

#include <rumple/world.h>

#include "core/archive.h"

namespace rumple {

/// The world has been prepared. One that loads was given the same bodies as the one that saved.
void transfer_state(World& world, Archive& archive);

}  // namespace rumple
