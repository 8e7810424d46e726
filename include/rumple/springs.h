// Networks of springs, and what acts on their points, for the classic methods. Their values are for
// each spring or point, and so change with the resolution. Theory: docs/classic.md.
#pragma once

#include <rumple/cloth.h>

#include <optional>
#include <vector>

namespace rumple {

enum class SpringKind : std::uint8_t { structural, shear, bend };

struct Spring {
    std::array<std::uint32_t, 2> points{};
    SpringKind kind = SpringKind::structural;
    double length = 0;     ///< m, at rest.
    double stiffness = 0;  ///< N/m.
    double damping = 0;    ///< N*s/m, along it.
};

struct SpringsDef {
    std::string_view name = "springs";
    std::span<const Vec3> positions;   ///< m.
    std::span<const Vec3> velocities;  ///< m/s, for each point. Empty: still.
    std::span<const Spring> springs;
    std::span<const Triangle> triangles;  ///< What collides and takes the wind; there may be none.
    std::span<const Vec3> rest;           ///< m: their shape with no bend. Empty: as given.
    bool weld = true;                     ///< As for cloth.
    std::span<const std::uint32_t> weld_groups;
    double mass = 1;                   ///< kg, shared equally by the points that springs join...
    std::optional<double> point_mass;  ///< ...unless this is given.
    double thickness = 1e-3;           ///< m, as for cloth.
    double friction = 0.5;
    std::span<const Pin> pins;
    PinHost pin_to;
    bool self_collision = true;
};

/// Fails unless the world has a classic method. The body is read, and its pins driven, as cloth is.
Result<ClothId> add_springs(World& world, const SpringsDef& def);

/// A force on each point, interpolated in a box. Outside, it is that of the nearest place in the
/// box.
struct ForceField {
    Vec3 low, high;                               ///< m.
    std::array<std::uint32_t, 3> nodes{1, 1, 1};  ///< Along each axis, from side to side.
    std::vector<Vec3> forces;                     ///< N, at the nodes: x slowest, and z fastest.
};

/// A point that has gone too far is pulled back, by a spring to the nearest place that is allowed.
struct Penalty {
    struct Box {
        Vec3 low, high;  ///< m. Points belong inside.
    };
    struct Plane {
        Vec3 normal{0, 1, 0};  ///< Of any length. Points belong where normal . p + offset >= 0.
        double offset = 0;
    };
    std::variant<Box, Plane> bound;
    double stiffness = 0;  ///< N/m.
    double damping = 0;    ///< N*s/m, along the spring.
};

// These act on every point of cloth, soft bodies and springs, and need a classic method.
Result<void> add_force_field(World& world, std::string_view name, ForceField field);
Result<void> add_penalty(World& world, std::string_view name, Penalty penalty);

}  // namespace rumple
