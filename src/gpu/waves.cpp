#include "gpu/waves.h"

#include <fmt/format.h>

namespace rumple::gpu {

DeviceWaves::DeviceWaves(Compute& gpu, const WaterGrid& grid)
    : gpu_(gpu),
      bed_(gpu, grid.bed.size()),
      columns_{{{gpu, grid.bed.size()}, {gpu, grid.bed.size()}}},
      extremes_(gpu, 2),
      name_(fmt::format("waves #{}", fmt::ptr(&grid))) {
    upload(grid);
}

void DeviceWaves::upload(const WaterGrid& grid) {
    std::vector<Vec3f> columns(grid.level.size());
    for (std::size_t cell = 0; cell < columns.size(); ++cell)
        columns[cell] = {grid.level[cell], grid.flow_x[cell], grid.flow_z[cell]};
    bed_.write(grid.bed);
    for (const Array<Real3>& each : columns_) each.write(columns);
}

// Each column works out all four of its sides, and its neighbours get the same bits for theirs.
void DeviceWaves::advance(const Pool& pool, double gravity, double substep, int count) {
    const WaterGrid& grid = pool.grid;
    const Vec3f shares = vector_cast<float>(Vec3{substep / grid.dx, 0, substep / grid.dz});
    for (int done = 0; done < count; ++done, latest_ ^= 1U) {
        const Array<Real3>&before = columns_[latest_], &after = columns_[latest_ ^ 1U];
        gpu_.run(
            name_ + "ab"[latest_], grid.stride * grid.nz,
            [&](Word index, Word stride, const Real3& share, Real pull, Real decay, Real quantum) {
                const Word cell = index + stride;
                Var<Real> gained;
                Var<Real3> next(before[cell]);
                // One loop for all, so that no compiler can round two of them differently.
                repeat(0U, 4U, [&](Word side) {
                    const Truth along_x = side < 2U, ahead = equal(side % 2U, 1U);
                    const Word step = select(along_x, Word(1U), stride),
                               from = select(ahead, cell, cell - step);
                    const Real part = select(along_x, share.x, share.z);
                    const Real3 own = before[from];
                    const SideFlow<Real> crossing =
                        cross_side(select(along_x, own.y, own.z), own.x, before[from + step].x,
                                   bed_[from], bed_[from + step], decay, pull * part, part);
                    const Real carried = round(crossing.height / quantum) * quantum;
                    gained += select(ahead, -carried, carried);
                    next.set({(*next).x, select(ahead && along_x, crossing.flow, (*next).y),
                              select(ahead && !along_x, crossing.flow, (*next).z)});
                });
                const Real3 column = *next + Real3{*gained, 0.0F, 0.0F};
                after.set(cell, column);
                extremes_.raise(0U, bits_of(abs(column.x - bed_[cell])));
                extremes_.raise(1U, bits_of(max(abs(column.y), abs(column.z))));
            },
            static_cast<std::uint32_t>(grid.stride), shares, static_cast<float>(gravity),
            static_cast<float>(std::exp(-pool.damping * substep)), grid.quantum);
    }
}

// The substep is chosen for the waves as the step begins, and checked against them afterwards.
DeviceWaves::Outcome DeviceWaves::step(Pool& pool, double gravity, double seconds, int passes) {
    // A step is taken again if its waves came this near to the limit of stability.
    constexpr double most_overrun = 1.3;
    WaterGrid& grid = pool.grid;
    Outcome outcome;
    const double in_pass = max(std::ceil(seconds / passes / grid.longest_substep(gravity)), 1.0);
    for (int count = passes * static_cast<int>(in_pass);; count *= 2) {
        extremes_.clear();
        advance(pool, gravity, seconds / count, count);
        const std::vector<std::uint32_t> bits = extremes_.read();
        outcome = {std::bit_cast<float>(bits[0]), std::bit_cast<float>(bits[1]),
                   outcome.substeps + count};
        const std::pair before(std::exchange(grid.deepest, outcome.deepest),
                               std::exchange(grid.fastest, outcome.fastest));
        const double longest = grid.longest_substep(gravity);
        std::tie(grid.deepest, grid.fastest) = before;
        if (!(seconds / count > most_overrun * longest)) break;
        upload(grid);
    }
    return outcome;
}

void DeviceWaves::add_downloads(WaterGrid& grid, std::vector<Download>& downloads) const {
    const Array<Real3>& columns = columns_[latest_];
    downloads.insert(downloads.end(), {columns.plane(0, grid.level), columns.plane(1, grid.flow_x),
                                       columns.plane(2, grid.flow_z)});
}

}  // namespace rumple::gpu
