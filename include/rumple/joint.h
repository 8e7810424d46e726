// Joints: they tie a rigid body to another, to a collider or to the world. Theory: docs/rigid.md.
#pragma once

#include <rumple/collider.h>
#include <rumple/rigid.h>

#include <limits>
#include <numbers>
#include <optional>
#include <string_view>
#include <variant>

namespace rumple {

using JointId = Handle<struct JointTag>;

/// Each kind but `fixed` has one coordinate, on which its limit and its motor act.
enum class JointKind : std::uint8_t {
    ball,      ///< Shares a point. Coordinate: the twist about the axis since the start, in rad.
    hinge,     ///< Shares a point and the axis. Coordinate: the turn since the start, in rad.
    slider,    ///< Moves only along the axis. Coordinate: the travel since the start, in m.
    fixed,     ///< Does not move.
    distance,  ///< Keeps two points apart. Coordinate: their distance, in m.
};

/// The range of a joint's coordinate.
struct JointLimit {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
    bool operator==(const JointLimit&) const = default;
};

/// Drives a joint's coordinate. At a speed of 0 it is a brake.
struct JointMotor {
    double speed = 0;  ///< rad/s or m/s.
    /// N*m or N: the most that it can exert. 0 turns it off.
    double strength = 0;
    /// rad or m. If given, it replaces `speed`: the motor goes there, as fast as it can.
    std::optional<double> target;
    bool operator==(const JointMotor&) const = default;
};

/// Points and the axis are given in the world's coordinates, with the bodies where they are now.
struct JointDef {
    std::string_view name = "joint";  ///< For messages.
    JointKind kind = JointKind::ball;
    RigidId body;
    /// What `body` moves relative to; by default, the world. On a mesh collider the joint rides
    /// the triangle nearest to it.
    std::variant<std::monostate, RigidId, ColliderId> other;
    Vec3 anchor;        ///< m: the joint's point; for `distance`, its end on `body`.
    Vec3 other_anchor;  ///< m: for `distance` alone, its end on `other`.
    Vec3 axis{0, 1, 0};
    /// With no limit and no motor, a `distance` joint keeps the length that it starts with.
    JointLimit limit;
    JointMotor motor;
    double cone = std::numbers::pi;  ///< rad: how far a ball joint's axis may swing.
    bool collide = false;            ///< Whether the two bodies still collide with each other.
};

struct JointMeasures {
    double coordinate = 0;  ///< rad or m. A hinge's counts whole turns.
    Vec3 force;             ///< N: on `body`, as the last step ended.
    Vec3 torque;            ///< N*m: likewise, about the anchor.
};

/// Fails, naming the fault and leaving the world unchanged, on a bad definition.
Result<JointId> add_joint(World& world, const JointDef& def);

/// These hold from the next step on, and wake the bodies if they change anything.
Result<void> set_limit(World& world, JointId id, const JointLimit& limit);
Result<void> set_motor(World& world, JointId id, const JointMotor& motor);

Result<JointMeasures> measure(World& world, JointId id);

}  // namespace rumple
