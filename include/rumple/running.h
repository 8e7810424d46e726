// Asking and changing a world between its steps. Usage: docs/library.md.
#pragma once

#include <rumple/attachment.h>
#include <rumple/joint.h>
#include <rumple/water.h>

#include <string>

namespace rumple {

using BodyId = std::variant<ClothId, SoftId, RigidId, ColliderId, WaterId>;

/// Its joints and attachments go with it, pins that rode on it let go, and what touched it wakes.
/// All other bodies keep their motion, their sleep and their handles. Its own handle is then stale.
Result<void> remove(World& world, BodyId body);
Result<void> remove(World& world, JointId joint);
Result<void> remove(World& world, AttachmentId attachment);

/// False for a handle that is null, stale or another world's.
bool exists(const World& world, BodyId body);
bool exists(const World& world, JointId joint);
bool exists(const World& world, AttachmentId attachment);

/// Puts its centre of mass (m) there at once, with this turn since the start. It hits nothing on
/// its way, and keeps its velocity.
Result<void> set_pose(World& world, RigidId id, Vec3 center, Quat orientation);

struct FoundBody {
    BodyId id;
    std::string_view name;  ///< It lasts until a body is added or removed.
};

struct RayHit {
    FoundBody body;
    double distance = 0;  ///< m.
    Vec3 point;           ///< m.
    Vec3 normal;          ///< It faces the ray.
};

/// The nearest place at which a ray meets any body. The direction may have any length but zero.
/// Cloth is met at its middle, and a rod at its radius. A ray does not meet an exact shape that it
/// starts in. The first ray after a step or a change builds a tree, which the rest share.
Result<std::optional<RayHit>> raycast(World& world, Vec3 origin, Vec3 direction);

struct ContactForce {
    std::array<FoundBody, 2> bodies;  ///< The first is one that moves.
    Vec3 point;                       ///< m.
    Vec3 normal;                      ///< From the second body toward the first.
    Vec3 force;                       ///< N: on the first, with friction.
};

/// Those that bore a load as the last step ended, between bodies that are still there.
Result<std::vector<ContactForce>> contacts(const World& world);

/// Its bodies and all their state. The bytes are for this build of Rumple, and not for storage.
Result<std::string> save(World& world);

/// What follows has the same bits as what followed the `save`. Whatever has been removed since then
/// comes back under its old handle, and whatever has been added goes, and its handle is stale.
/// Fails, and leaves the world as it was, if the bytes are damaged, or were saved by another world
/// that had other bodies or settings.
Result<void> restore(World& world, std::string_view state);

}  // namespace rumple
