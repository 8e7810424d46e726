// Reaching into a world while it runs.
#pragma once

#include <rumple/cloth.h>
#include <rumple/soft.h>

namespace rumple {

/// Draws one point evenly to `target` (m) in the next step, and holds it there. The grip is a
/// spring from which the whole body would hang by a centimetre, or under a classic method a pin. A
/// body has one hand on it at a time, and a point that is pinned stays where it is.
Result<void> hold_point(World& world, ClothId id, std::uint32_t point, Vec3 target);
Result<void> hold_point(World& world, SoftId id, std::uint32_t point, Vec3 target);

Result<void> let_go(World& world, ClothId id);
Result<void> let_go(World& world, SoftId id);

/// Adds `change` (m/s) to the velocity of every point that is free.
Result<void> add_velocity(World& world, ClothId id, Vec3 change);
Result<void> add_velocity(World& world, SoftId id, Vec3 change);

/// Has a new world go on from where an old one is, such as one with other settings. Fails, and
/// changes nothing, unless they have the same bodies with the same counts of points.
Result<void> take_over(World& world, const World& old);

}  // namespace rumple
