// Forces of your own. Each goes on acting until it is set again.
#pragma once

#include <rumple/cloth.h>
#include <rumple/rigid.h>
#include <rumple/soft.h>

namespace rumple {

/// N, for each of the body's points; or empty, for none. Points that are welded add theirs up.
Result<void> set_forces(World& world, ClothId id, std::span<const Vec3> forces);
Result<void> set_forces(World& world, SoftId id, std::span<const Vec3> forces);

/// N at the centre of mass, and N*m. The body stays awake unless both are zero.
Result<void> set_force(World& world, RigidId id, Vec3 force, Vec3 torque = {});

}  // namespace rumple
