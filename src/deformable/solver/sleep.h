// An island that has come to rest takes no more steps, until something disturbs it.
// Theory: docs/solver.md.
#pragma once

#include "deformable/solver/workspace.h"

namespace rumple {

/// Whether nothing in a pass could disturb bodies that are at rest, but for their own contacts and
/// pins.
bool is_calm(const Pass& pass);

/// Before an island's steps. Returns whether it sleeps through the pass, and if so stops its
/// points.
bool sleeps(const ModelView& view, const Pass& pass, const Island& island, bool may_sleep,
            Workspace& space);

}  // namespace rumple
