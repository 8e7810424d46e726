// Places on a surface that are random, but neither clump nor leave gaps.
#pragma once

#include <span>
#include <vector>

#include "geometry/closest_point.h"
#include "geometry/mesh.h"

namespace rumple {

struct SpreadPlace {
    std::uint32_t triangle = 0;
    Barycentric weights{};
};

/// Exactly `count` places, whose number in any region goes as the integral of the density over it.
/// `densities` has one for each corner of each triangle, and is linear between them. The result is
/// empty if the whole integral is 0.
///
/// Many candidates are drawn, and halved again and again across their longest side, until there is
/// a compact cell for each place. The candidate that is nearest to its cell's mean is taken.
std::vector<SpreadPlace> spread_evenly(std::span<const Vec3> points,
                                       std::span<const Triangle> triangles,
                                       std::span<const double> densities, std::uint32_t count,
                                       std::uint32_t seed);

}  // namespace rumple
