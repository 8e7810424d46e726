// What a surface brings to a contact, and what two surfaces make of it. Theory: docs/friction.md.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "collision/friction_cone.h"
#include "collision/grain_field.h"

namespace rumple {

/// The hash of a name, so that matching pairs compares no text. Zero is no name.
using Label = std::uint64_t;
Label label_of(std::string_view name);

/// The coefficients where two grains line up.
struct GrainCoefficients {
    double along = 0, across = 0;
    std::optional<double> spin;  ///< m.
};

struct SurfaceGrain {
    GrainField field;
    GrainCoefficients coefficients;
};

struct Finish {
    double friction = 0.5;
    double restitution = 0;
    std::shared_ptr<const SurfaceGrain> grain;  ///< Null on a plain surface.
    /// What a pair may call it, loosest first: its material, "brick" of "brick.7", and its name.
    std::array<Label, 3> labels{};

    Finish() = default;
    /// The values have been checked. `start` is the pose of the body as it is added.
    Finish(std::string_view name, std::string_view material_name, double plain_friction,
           double bounce, const std::optional<Grain>& its_grain = {}, const Pose& start = {});
};

/// A ContactPairDef, as a world keeps it.
struct ContactPair {
    Label first = 0, second = 0;
    std::optional<double> friction, restitution, along, across, spin;

    explicit ContactPair(const ContactPairDef& def);
};

/// The part of a pair's law that is the same wherever the two touch.
struct PairLaw {
    double friction = 0;
    double restitution = 0;
    std::optional<GrainCoefficients> grain;  ///< Only if one of the two has a grain.
};

/// `painted` replaces the geometric mean of the two frictions, where they vary from place to place.
PairLaw pair_law(const Finish& a, const Finish& b, std::span<const ContactPair> pairs,
                 std::optional<double> painted = {});

/// Unit axes s and t = normal x s, for a contact that has no direction of its own.
std::array<Vec3, 2> plain_axes(const Vec3& normal);

/// The matchstick model (Erleben, Macklin, Andrews and Kry, 2020). `a` and `b` are the two
/// surfaces' directions at the contact: unit, zero, or absent on a plain surface.
/// `patch_radius` (m) is the mean distance of the load from the centre of the contact, which gives
/// the spin coefficient where the law has none. It is zero for friction that acts point by point.
FrictionCone<double> matchstick_cone(const PairLaw& law, const std::optional<Vec3>& a,
                                     const std::optional<Vec3>& b, const Vec3& normal,
                                     double patch_radius = 0);

/// A surface's direction at a point in the world, for `matchstick_cone`.
inline std::optional<Vec3> grain_at(const Finish& finish, const Vec3& point, const Pose& pose) {
    if (!finish.grain) return std::nullopt;
    return finish.grain->field.at(point, pose);
}

}  // namespace rumple
