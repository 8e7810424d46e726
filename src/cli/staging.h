// How the pictures of a run are staged.
#pragma once

#include "staging/staging.h"

namespace rumple::cli {

using staging::ShotBounds, staging::stage_frame, staging::stages_itself, staging::stood_on_z;

}  // namespace rumple::cli
