// The columns of one body of water, and the waves on them. Theory: docs/water.md.
#pragma once

#include <vector>

#include "core/vector.h"
#include "core/workers.h"

namespace rumple {

/// Heights are in m from `origin`, which is at the starting level, so that floats keep small waves.
/// Cell i + stride * k is column i of row k. Each array has a spare row and more on either side.
struct WaterGrid {
    std::size_t nx = 0, nz = 0, stride = 0;
    Vec3 origin;            ///< m: the middle of column 0.
    double dx = 0, dz = 0;  ///< m.

    std::vector<float> level;  ///< The bed, and the water alone on top of it.
    std::vector<float> bed;
    /// m/s: across the side toward +X and toward +Z. They stay 0 at a wall.
    std::vector<float> flow_x, flow_z;
    float deepest = 0;  ///< m.
    float fastest = 0;  ///< m/s.

    /// m: a power of two. Heights, and what moves between columns, are whole multiples of it. So
    /// sums
    /// are exact, and rounding neither makes nor loses water.
    float quantum = 0;

    WaterGrid() = default;
    WaterGrid(std::size_t columns, std::size_t rows);

    [[nodiscard]] std::size_t cell(std::size_t i, std::size_t k) const {
        return i + stride * (k + 1);
    }
    [[nodiscard]] std::size_t column_of(std::size_t cell) const { return cell % stride; }
    [[nodiscard]] std::size_t row_of(std::size_t cell) const { return cell / stride - 1; }
    [[nodiscard]] double area() const { return dx * dz; }

    [[nodiscard]] float rounded(double height) const {
        return static_cast<float>(std::round(height / quantum) * quantum);
    }

    /// s: the longest substep that is safe under `gravity` (m/s^2).
    [[nodiscard]] double longest_substep(double gravity) const;
};

/// m: how deep the water is that crosses a side, from cell a to cell b if `flow` is positive. It is
/// what the upstream cell has above both beds, so no cell gives more than it holds.
template <class T>
RUMPLE_INLINE T side_depth(const T& flow, const T& level_a, const T& level_b, const T& bed_a,
                           const T& bed_b) {
    return max(select(flow > T(0.0F), level_a, level_b) - max(bed_a, bed_b), T(0.0F));
}

template <class T>
struct SideFlow {
    T flow;    ///< m/s.
    T height;  ///< m: what it carries in the substep.
};

/// `push` (1/s) is gravity * substep / spacing, and `share` (s/m) is substep / spacing. A cell has
/// four sides, so at a quarter of a cell in a substep it cannot run dry.
template <class T>
RUMPLE_INLINE SideFlow<T> cross_side(const T& flow, const T& here, const T& there,
                                     const T& bed_here, const T& bed_there, const T& decay,
                                     const T& push, const T& share) {
    const T limit = T(0.25F) / share;
    const T speed = min(max(flow * decay + (here - there) * push, -limit), limit);
    const T depth = side_depth(speed, here, there, bed_here, bed_there);
    const T kept = select(depth > T(0.0F), speed, T(0.0F));
    return {kept, kept * share * depth};
}

/// Holds the room to work in.
class Waves {
public:
    /// One substep (s): slopes speed up the flow, which keeps the part `decay`, and then moves
    /// water.
    void advance(WaterGrid& grid, float gravity, float decay, float substep,
                 const Workers& workers);

private:
    std::vector<float> borders_;  ///< m: for each band of rows, what leaves its last.
    std::vector<float> scratch_;
    std::vector<std::array<float, 2>> extremes_;
};

}  // namespace rumple
