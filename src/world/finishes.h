// Checks the friction of a definition, and turns it into what contact uses.
#pragma once

#include "collision/finish.h"

namespace rumple {

inline constexpr double greatest_friction = 1e3;

/// What every kind of body says about its surface.
struct FinishDef {
    std::string_view name, material_name;
    double friction = 0, restitution = 0;
    std::optional<Grain> grain;
    Pose start;  ///< Of the body, as it is added.
    /// The body's own mesh, in the world, for a painted grain that brings none.
    std::span<const Vec3> positions;
    std::span<const Triangle> triangles;
};

/// Fails, naming the field, on a bad value.
Finish checked_finish(FinishDef def);

}  // namespace rumple
