// The handles that move, turn and scale the selected node's geometry. They edit a transform node:
// the one that is there, or one that the first drag adds.
#pragma once

#include "studio/editing/workbench.h"

namespace rumple::studio {

/// In the scene's axes, and as a transform node has them.
struct Handles {
    Vec3 place;  ///< m: where the pivot ends up.
    Vec3 rotate, scale{1, 1, 1};
};

/// Nothing unless one node is selected, and it has geometry that can be moved.
std::optional<Handles> handles_of(const Workbench& bench);

/// One drag is one step of undo, until the bench's gesture ends.
void move_handles(Workbench& bench, const Handles& handles);

}  // namespace rumple::studio
