// Water: a height field over a level grid, in which bodies float or sink. Theory: docs/water.md.
#pragma once

#include <rumple/world.h>

#include <span>
#include <string_view>

namespace rumple {

using WaterId = Handle<struct WaterTag>;

/// Its edges are walls, half a cell beyond the outer columns. They and the bed also stop bodies.
struct WaterDef {
    std::string_view name = "water";  ///< For messages.
    /// m: the starting surface, one point for each column. They must be in even rows along X, one
    /// row after another along Z.
    std::span<const Vec3> positions;
    double bed = 0;                       ///< m: the bottom's y.
    std::span<const double> painted_bed;  ///< For each point; if given, replaces `bed`.
    double density = 1000;                ///< kg/m^3.
    double damping = 0.1;                 ///< 1/s: the flow decays as exp(-damping * t).
    double friction = 0.5;                ///< Of the bed and the walls.
};

/// A bump in the surface, whose water comes from a ring round it.
struct Drop {
    Vec3 center;           ///< m; its y is not used.
    double radius = 0.05;  ///< m: the bump's standard deviation.
    double height = 0.02;  ///< m; negative for a dent.
};

/// Fails, naming the fault and leaving the world unchanged, on a bad definition.
Result<WaterId> add_water(World& world, const WaterDef& def);

Result<void> add_drop(World& world, WaterId id, const Drop& drop);
Result<void> set_damping(World& world, WaterId id, double damping);

/// m: the surface's y at each point. Under a floating body it is that of the water's pressure head.
Result<void> read_heights(const World& world, WaterId id, std::span<double> heights);

Result<BodyMeasures> measure(World& world, WaterId id);

}  // namespace rumple
