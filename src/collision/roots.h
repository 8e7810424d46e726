// A hair's root is on the scalp or under it, and a rope's end may be pinned inside a post.
#pragma once

#include "collision/moving_shape.h"

namespace rumple {

/// Sets the skins' `rooted_in`: for each pinned point of a rod that is in another body or touches
/// it, and for the points that are too near along the rod to get clear of that body.
void find_roots(Surfaces& surfaces, const Particles& particles,
                std::span<const MovingShape> shapes);

/// Rods whose roots are closer than they are thick could never make room there. So what they were
/// thinned by at the start, near those, is for good.
void keep_roots_thin(Surfaces& surfaces, const Particles& particles);

/// Whether a point may lie in a shape: the one that it is rooted in, or another that overlaps that.
bool is_rooted_in(const MovingShape& shape, std::uint32_t point, const Surfaces& surfaces,
                  const Particles& particles);

}  // namespace rumple
