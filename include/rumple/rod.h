// Rods: curves that stretch, bend, twist and collide, such as hair, rope and wire.
// Theory: docs/rods.md.
#pragma once

#include <rumple/cloth.h>

namespace rumple {

/// A solid with a round section. All of it may vary along a rod, and from step to step.
struct RodMaterial {
    double radius = 1e-3;    ///< m.
    double density = 1300;   ///< kg/m^3.
    double young = 5e7;      ///< Pa.
    double poisson = 0.3;    ///< It sets the shear modulus, young / (2 + 2 * poisson).
    double damping = 0.002;  ///< s: stress = stiffness * (strain + damping * strain rate).
    double friction = 0.5;
    bool operator==(const RodMaterial&) const = default;
};

struct RodDef {
    std::string_view name = "rod";    ///< For messages.
    std::span<const Vec3> positions;  ///< m. Copied, like every array here.
    /// The points of each curve in turn. One that is closed names its first point again at its end.
    /// Where curves share a point, they are hinged there.
    std::span<const std::uint32_t> curve_points;
    /// Where each curve starts in those, and then their count. Empty: they are one curve.
    std::span<const std::uint32_t> curve_starts;
    std::span<const Vec3> rest;  ///< m, for each point: the shape with no stress. Empty: as given.
    bool straight = false;       ///< Whether that shape gives only the lengths, and has no bends.
    double twist = 0;            ///< Radians: by how much each curve starts twisted, in all.
    RodMaterial material;
    std::span<const RodMaterial> painted;  ///< For each point; if given, replaces `material`.
    std::span<const Pin> pins;
    PinHost pin_to;
    bool clamp = true;  ///< Whether a pin also keeps the rod from turning and twisting there.
    Vec3 velocity;      ///< m/s.
    bool self_collision = true;
    std::optional<Grain> grain;      ///< It runs along the rod, whatever its direction.
    std::string_view material_name;  ///< For contact pairs.
};

/// Fails, naming the element and leaving the world unchanged, on a bad definition, or if the method
/// is not Newton. A point at the same place as the one before it moves with that, and a curve with
/// no length stays where it is. The body is read, and its pins are driven, as cloth is.
Result<ClothId> add_rod(World& world, const RodDef& def);

/// How each clamp will have turned, since the rod was added, at the end of the next step. They are
/// in the order of `pins`. Those that ride on another body turn with it instead.
Result<void> turn_pins(World& world, ClothId id, std::span<const Quat> turns);

/// Takes one material for the whole body, or one for each point.
Result<void> set_rod_material(World& world, ClothId id, std::span<const RodMaterial> material);

}  // namespace rumple
