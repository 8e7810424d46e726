// The two sides of a fresh rip are at one place, where contact cannot tell them apart. So each
// steps back a little into its own cloth.
#pragma once

#include "world/bodies.h"
#include "world/cracks.h"

namespace rumple {

/// Moves the points that `point` of the cracks has become in the cloth's clean triangles.
void part_lips(Deformable& cloth, const Cracks& cracks, std::uint32_t point);

}  // namespace rumple
