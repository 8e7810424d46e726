// What every body node says of its surface: its grain and its material.
#pragma once

#include <rumple/friction.h>

#include "graph/arguments.h"
#include "graph/simulation/actor.h"

namespace rumple::graph {

/// Empty if there is none. It also tells the stage that a contact pair may name the material.
std::string_view material_name_of(const Arguments& arguments, Stage& stage);

/// A painted grain's directions for some of a body's points, and the triangles among those.
struct GrainPaint {
    std::vector<Vec3> directions, positions;
    std::vector<Triangle> triangles;
};

/// In the world. Empty unless the grain is painted.
GrainPaint paint_of(const Arguments& arguments, const Object& body, std::span<const Part> parts);

/// As it is in the world, after whatever has moved the body since its node. It refers to `paint`.
std::optional<Grain> grain_of(const Arguments& arguments, const Object& body, double friction,
                              const GrainPaint& paint);

}  // namespace rumple::graph
