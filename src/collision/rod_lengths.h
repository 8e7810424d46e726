// A push on a few of a rod's points stretches it. This draws the rest of the rod after them.
#pragma once

#include "collision/surfaces.h"

namespace rumple {

/// Gives the edges of each rod that has a `moved` point the lengths that they have at the `solved`
/// shifts, with the least motion by mass, and marks all its points. It is the fast projection of
/// Goldenthal and others (2007). Returns whether it moved any.
bool restore_rod_lengths(const Surfaces& surfaces, std::span<const Float4> solved,
                         Particles& particles, std::span<std::uint8_t> moved);

}  // namespace rumple
