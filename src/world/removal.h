// Undoes an addition that was made in several calls, when one of the later ones is refused.
#pragma once

#include <rumple/world.h>

namespace rumple {

struct Census {
    std::size_t deformables = 0, rigids = 0, colliders = 0, waters = 0, joints = 0, attachments = 0;
};

Census take_census(const World& world);

/// Nothing may have been removed since.
void take_back_additions(World& world, const Census& before);

}  // namespace rumple
