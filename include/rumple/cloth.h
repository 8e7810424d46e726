// Cloth: a triangle mesh that stretches, bends and collides. Theory: docs/cloth.md.
#pragma once

#include <rumple/rigid.h>
#include <rumple/world.h>

#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace rumple {

using ClothId = Handle<struct ClothTag>;

/// A `max_stretch` that is never reached.
inline constexpr double never_taut = 100;

/// Measured properties, so one fabric drapes alike at any mesh resolution. These are those of a
/// cotton that never goes taut.
struct Fabric {
    double density = 0.15;    ///< kg/m^2.
    double warp = 2000;       ///< N/m: Young's modulus times thickness, along the warp.
    double weft = 1500;       ///< N/m: the same, across it.
    double shear = 60;        ///< N/m: shear modulus times thickness. 0 takes that of a sheet
                              ///< with no weave: sqrt(warp * weft) / (2 + 2 * poisson).
    double compression = 20;  ///< N/m: what is left of the stiffness once a triangle has buckled,
    ///< in wrinkles too fine for the mesh. 0: it never buckles.
    double poisson = 0.2;     ///< The geometric mean of the two directions' ratios; 0 to 0.9.
    double bend = 1e-5;       ///< N*m: density * g * c^3, for a cantilever bending length c.
    double thickness = 1e-3;  ///< m. The surface stays half of it from anything else.
    std::optional<double> weft_bend;  ///< N*m. If given, `bend` is the warp's alone.
    /// The strains at which the warp and the weft are taut, under Method::newton.
    std::array<double, 2> max_stretch{never_taut, never_taut};
    bool operator==(const Fabric&) const = default;
};

struct FabricPreset {
    std::string_view name;
    Fabric fabric;
};

/// Silk, cotton, denim, wool, leather, rubber and jersey.
std::span<const FabricPreset> fabric_presets();

/// A `crease` that is never reached.
inline constexpr double never_creases = 1e9;

/// A `tear` that is never reached.
inline constexpr double never_tears = 1e9;

/// All that may vary over a cloth, and from step to step.
struct ClothMaterial {
    Fabric fabric;
    double damping = 0.002;  ///< s: stress = stiffness * (strain + damping * strain rate).
    double friction = 0.5;
    double pressure = 0;  ///< Pa: outward on a closed piece, and otherwise toward the front.
    /// What is left of the friction in a contact that slides faster than 0.1 m/s, as a part of it.
    double sliding_friction = 1;
    /// Shrinks or grows the rest shape, along the warp and the weft. The cloth keeps its mass.
    /// One that it is added with is taken up over its first 0.4 s.
    std::array<double, 2> rest_scale{1, 1};
    /// 1/m: the curvature past which a fold stays, under Method::newton.
    double crease = never_creases;
    /// The strain at which it parts, under Method::newton. It does so between steps, so those
    /// should be short: about 1/240 s.
    double tear = never_tears;
    bool operator==(const ClothMaterial&) const = default;
};

struct Pin {
    std::uint32_t point = 0;
    /// 1 holds the point exactly, and 0 not at all. Between them, a spring holds it, from which
    /// the point's own weight on Earth would hang by (1 - weight) / weight centimetres.
    double weight = 1;
};

/// What pins ride on, and pull at: the nearest point of an earlier cloth or soft body, or a rigid
/// body. By default they follow `move_pins` instead.
using PinHost = std::variant<std::monostate, ClothId, Handle<struct SoftTag>, RigidId>;

/// Two points that are drawn together, and then become one.
using Stitch = std::array<std::uint32_t, 2>;

struct ClothDef {
    std::string_view name = "cloth";  ///< For messages.
    std::span<const Vec3> positions;  ///< m. Copied, like every array here.
    std::span<const Triangle> triangles;
    /// For each triangle, the number of its polygon, which no tear crosses. Empty: each is its own.
    std::span<const std::uint32_t> polygons;
    std::span<const Vec3> rest;  ///< m, for each point: the shape with no stress. Empty: as given.
    /// For each triangle, in the rest shape. Empty or zero: as near the X axis as it can lie.
    std::span<const Vec3> warp_directions;
    bool weld = true;                            ///< Joins points that are at the same place...
    std::span<const std::uint32_t> weld_groups;  ///< ...and in the same group. Empty: one group.
    ClothMaterial material;
    std::span<const ClothMaterial> painted;  ///< For each point; if given, replaces `material`.
    std::span<const Pin> pins;
    PinHost pin_to;
    std::span<const Stitch> stitches;
    double sewing_time = 0.5;  ///< s, in which the stitches close.
    Vec3 velocity;             ///< m/s.
    bool self_collision = true;
    std::optional<Grain> grain;
    std::string_view material_name;  ///< For contact pairs.
    int layer = 0;  ///< Of two cloths that cross, the higher is drawn to the outside.
};

/// Fails, naming the element and leaving the world unchanged, on a bad definition. Degenerate and
/// repeated triangles are left out of the simulation, and unused points stay where they are.
Result<ClothId> add_cloth(World& world, const ClothDef& def);

/// Where each of the cloth's pins will be at the end of the next step, in the order of `pins`.
Result<void> move_pins(World& world, ClothId id, std::span<const Vec3> targets);

/// A new weight for each of the cloth's pins. Zero lets one go.
Result<void> set_pin_weights(World& world, ClothId id, std::span<const double> weights);

/// Takes one material for the whole cloth, or one for each point.
Result<void> set_material(World& world, ClothId id, std::span<const ClothMaterial> material);

/// A new shape with no stress (m), for each point. The cloth keeps its mass, and its grain.
Result<void> set_rest(World& world, ClothId id, std::span<const Vec3> rest);

/// m: a `max_distance` that holds nothing.
inline constexpr double any_distance = 1e6;

/// Keeps each point within a distance (m) of its centre, unless a collider is in the way. It takes
/// one distance, or one for each point. The first call says where they are now, and each later one
/// where they will be at the end of the next step. The method must be Newton.
Result<void> set_max_distance(World& world, ClothId id, std::span<const Vec3> centers,
                              std::span<const double> distances);

/// A point that tearing splits keeps its index on one side, and its copies follow all of the
/// definition's points. What sets a value for each point may leave the copies out.
struct ClothTopology {
    std::vector<Triangle> triangles;     ///< Those of the definition, with their present corners.
    std::vector<std::uint32_t> sources;  ///< For each point, the definition's that it comes from.
    std::vector<std::uint32_t> welded;   ///< For each point, the one that it moves as.
};

Result<ClothTopology> read_topology(const World& world, ClothId id);

/// Fills one entry for each point of the definition, in its order, and then for each copy.
Result<void> read_positions(const World& world, ClothId id, std::span<Vec3> positions);
Result<void> read_velocities(const World& world, ClothId id, std::span<Vec3> velocities);

Result<BodyMeasures> measure(World& world, ClothId id);

}  // namespace rumple
