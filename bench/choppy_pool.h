// The water that the benchmarks of one substep use.
#pragma once

#include "water/water_grid.h"

inline rumple::WaterGrid choppy_pool(std::size_t side) {
    rumple::WaterGrid grid(side, side);
    grid.dx = grid.dz = 0.1;
    grid.deepest = 1.1F;
    grid.quantum = 0x1p-22F;
    for (std::size_t k = 0; k < side; ++k) {
        for (std::size_t i = 0; i < side; ++i) {
            const double wave =
                std::sin(0.05 * static_cast<double>(i)) * std::cos(0.07 * static_cast<double>(k));
            grid.bed[grid.cell(i, k)] = grid.rounded(-1 + 0.05 * wave);
            grid.level[grid.cell(i, k)] = grid.rounded(0.02 * wave);
        }
    }
    return grid;
}
