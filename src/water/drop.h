// A drop's mark on the water.
#pragma once

#include "water/water_grid.h"

namespace rumple {

/// A bump of `height` (m) at a place from the grid's origin, with no volume in all.
void add_drop(WaterGrid& grid, const Vec3& center, double radius, double height);

}  // namespace rumple
