// One body of water on the device, as in water/water_grid.h.
#pragma once

#include "gpu/array.h"
#include "water/pool.h"

namespace rumple::gpu {

class DeviceWaves {
public:
    DeviceWaves(Compute& gpu, const WaterGrid& grid);

    void upload(const WaterGrid& grid);
    /// Queues equal substeps (s), under `gravity` (m/s^2).
    void advance(const Pool& pool, double gravity, double substep, int count);
    void download(WaterGrid& grid) const;

    /// The greatest depth (m) and flow (m/s) since the last call.
    [[nodiscard]] std::array<float, 2> take_extremes() const;

private:
    Compute& gpu_;
    Array<Real> bed_;
    std::array<Array<Real3>, 2>
        columns_;  ///< The level and the two flows. A substep reads one, and writes the other.
    std::size_t latest_ = 0;
    Counters extremes_;
    std::string name_;
};

}  // namespace rumple::gpu
