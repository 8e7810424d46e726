// One body of water on the device, as in water/water_grid.h.
#pragma once

#include "gpu/array.h"
#include "water/pool.h"

namespace rumple::gpu {

class DeviceWaves {
public:
    /// From the grid as it is.
    DeviceWaves(Compute& gpu, const WaterGrid& grid);

    struct Outcome {
        float deepest = 0, fastest = 0;  ///< As in WaterGrid.
        int substeps = 0;
    };
    /// Under `gravity` (m/s^2). It leaves the pool's grid alone, which must have the last outcome
    /// and columns.
    Outcome step(Pool& pool, double gravity, double seconds, int passes = 1);
    /// Appends what brings the columns to a grid.
    void add_downloads(WaterGrid& grid, std::vector<Download>& downloads) const;
    /// Only queues equal substeps (s).
    void advance(const Pool& pool, double gravity, double substep, int count);

private:
    void upload(const WaterGrid& grid);

    Compute& gpu_;
    Array<Real> bed_;
    std::array<Array<Real3>, 2>
        columns_;  ///< The level and the two flows. A substep reads one, and writes the other.
    std::size_t latest_ = 0;
    Counters extremes_;
    std::string name_;
};

}  // namespace rumple::gpu
