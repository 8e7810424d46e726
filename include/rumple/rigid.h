// Rigid bodies: solids that move and turn, but keep their shape. Theory: docs/rigid.md.
#pragma once

#include <rumple/friction.h>
#include <rumple/shape.h>
#include <rumple/world.h>

#include <span>
#include <string_view>

namespace rumple {

using RigidId = Handle<struct RigidTag>;

/// One body, made of any number of exact shapes and a mesh of any number of pieces. All are given
/// where they are at the start, in the world's coordinates.
struct RigidDef {
    std::string_view name = "rigid";      ///< For messages.
    std::span<const PlacedShape> shapes;  ///< Not the ground. Copied, like every array here.
    std::span<const Vec3> positions;      ///< m.
    std::span<const Triangle> triangles;
    bool weld = true;                            ///< Joins points that are at the same place...
    std::span<const std::uint32_t> weld_groups;  ///< ...and in the same group. Empty: one group.
    bool hull = false;       ///< Takes the mesh's convex hull. Otherwise a concave mesh stays so.
    double density = 1000;   ///< kg/m^3.
    double friction = 0.5;   ///< A pair's coefficient is the geometric mean of its two values.
    double restitution = 0;  ///< 0 to 1. A pair takes the larger of its two values.
    std::optional<Grain> grain;
    std::string_view material_name;  ///< For contact pairs.
    Vec3 velocity;                   ///< m/s: of the centre of mass.
    Vec3 spin;                       ///< rad/s.
};

struct RigidMeasures : BodyMeasures {
    Quat orientation;       ///< The turn since the start.
    Vec3 spin;              ///< rad/s.
    Vec3 angular_momentum;  ///< kg*m^2/s, about the centre of mass.
    bool asleep = false;
};

/// Fails, naming the fault and leaving the world unchanged, on a bad definition.
Result<RigidId> add_rigid(World& world, const RigidDef& def);

/// These wake the body, and all that rests on it.
Result<void> set_velocity(World& world, RigidId id, Vec3 velocity, Vec3 spin);
Result<void> set_friction(World& world, RigidId id, double friction);
Result<void> set_restitution(World& world, RigidId id, double restitution);

/// The motion since the start: it takes each point of the definition to where that is now.
Result<Pose> read_pose(const World& world, RigidId id);

Result<RigidMeasures> measure(World& world, RigidId id);

}  // namespace rumple
