// Which parts of a lattice's cells lie inside a surface.
#pragma once

#include <span>
#include <vector>

#include "core/vector.h"

namespace rumple {

using Cell = std::array<int, 3>;

/// Samples along each side of a cell.
inline constexpr int samples_in_side = 4;

/// Where a cell's sample is within it, from 0 to 1. None lies on the diagonal of an aligned face.
inline Vec3 sample_place(int sample) {
    constexpr int n = samples_in_side;
    const Vector3<int> index{sample % n, sample / n % n, sample / (n * n)};
    return (vector_cast<double>(index) + Vec3{0.5137, 0.4871, 0.5003}) / n;
}

/// For each cell, x fastest, a bit for each sample that the triangles wind round. Their corners are
/// in cells. Rays along the three axes vote, so a leak or a crossing spoils none.
std::vector<std::uint64_t> find_occupancy(std::span<const std::array<Vec3, 3>> triangles,
                                          const Cell& counts);

}  // namespace rumple
