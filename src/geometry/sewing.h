// From flat pattern pieces to what the solver needs: stitches, and the grain of the fabric.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace rumple {

/// Orders each selection along the mesh's border, and pairs each point with the nearest of the
/// other by its share of the arc length. Of the ways to lay one along the other, it takes that with
/// the shortest threads, which does not twist the seam; `reverse` takes the opposite direction.
/// Fails unless each selection is one run of border points, or both are whole loops.
/// If `weld_groups` is not empty, only points of one group count as being the same point.
std::vector<std::array<std::uint32_t, 2>> make_stitches(
    const Mesh& mesh, std::span<const std::uint32_t> first, std::span<const std::uint32_t> second,
    std::span<const std::uint32_t> weld_groups = {}, bool reverse = false);

/// For each triangle, the unit direction in which u grows and v stays, with the points at
/// `positions`. Zero where the triangle has no UVs, or they span no area.
std::vector<Vec3> warp_directions(const Faces& faces, std::span<const Vec3> positions);

}  // namespace rumple
