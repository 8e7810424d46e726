// The colours of a mesh's points, which are its attributes red, green and blue.
#pragma once

#include <array>

#include "geometry/mesh.h"

namespace rumple {

/// The attributes that a point's colour becomes, each from 0 to 1. A point with no colour, in a
/// mesh where others have one, is white and opaque.
inline constexpr std::array<const char*, 4> color_names{"red", "green", "blue", "alpha"};

/// By the transfer function of IEC 61966-2-1.
Vec3 convert_color(const Vec3& color, ColorSpace from, ColorSpace to);

/// Whether it has all of red, green and blue.
bool has_colors(const Mesh& mesh);

/// Empty if it has none.
std::vector<Vec3> point_colors(const Mesh& mesh, ColorSpace space);

/// Makes its attributes hold the same colours in another space.
void set_color_space(Mesh& mesh, ColorSpace space);

}  // namespace rumple
