// What can be known of a shot's motion without simulating it.
#pragma once

#include "cli/output.h"
#include "formats/shot/glb_size.h"

namespace rumple::cli {

/// For each part of the first frame. Cloth, soft bodies and water change their shape, and rigid
/// bodies their pose. What anything else does is found by cooking some frames of the scene with its
/// simulations bypassed, so a change may be missed, but none is made up.
std::vector<PartForecast> forecast_parts(const ShotStart& start);

}  // namespace rumple::cli
