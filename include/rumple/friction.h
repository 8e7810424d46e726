// Friction that has a grain, and values for particular pairs. Theory: docs/friction.md.
#pragma once

#include <rumple/core.h>

#include <optional>
#include <span>
#include <string_view>

namespace rumple {

class World;

/// Turns a grain's direction about an axis, by the angle from `reference` to each point.
struct GrainSweep {
    Vec3 axis{0, 1, 0};
    Vec3 center;              ///< m: a point of the axis.
    Vec3 reference{1, 0, 0};  ///< The side of the axis on which the direction is as given.
};

/// A direction at each point of a mesh, blended over its triangles. The arrays are copied.
struct PaintedGrain {
    std::span<const Vec3> directions;  ///< Empty: the grain is not painted.
    /// The mesh. A cloth or a mesh collider may leave it empty, to take its own.
    std::span<const Vec3> positions;
    std::span<const Triangle> triangles;
};

/// The matchstick model. Two grains that line up slide with `along` and `across`; as they come to
/// cross at a right angle, both turn into the pair's plain friction. Directions have no sign. They
/// are in world coordinates as the body is added, and then turn and deform with it.
struct Grain {
    Vec3 direction{1, 0, 0};  ///< Zero makes every contact of the body isotropic.
    double along = 0.5;       ///< The coefficient for sliding along the direction.
    double across = 0.5;
    /// m: the greatest torque about the normal, over the normal force. Without it, resistance to
    /// spin comes from the size of the contact patch.
    std::optional<double> spin;
    std::optional<GrainSweep> around;
    PaintedGrain painted;  ///< Replaces `direction`.
};

/// Values for two particular surfaces, in place of those that follow from their own.
struct ContactPairDef {
    std::string_view name = "contact_pair";  ///< For messages.
    /// In either order, the name of a body or of a material. "brick" also names the bodies
    /// "brick.0", "brick.1" and so on.
    std::string_view first, second;
    std::optional<double> friction;
    std::optional<double> restitution;
    /// As in Grain. The directions are still the two surfaces' own.
    std::optional<double> along, across, spin;
};

/// Where several pairs fit a contact, the one that names more bodies wins, and then the later one.
/// The bodies may be added before or after. Fails, naming the field, on a value out of range.
Result<void> add_contact_pair(World& world, const ContactPairDef& def);

}  // namespace rumple
