#include "water/water_grid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "water/water_grid.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes.h"

#ifndef RUMPLE_WATER_SWEEP
#define RUMPLE_WATER_SWEEP
namespace rumple {

struct WaveStep {
    float decay;
    float push_x, push_z;    ///< 1/s: gravity * substep / spacing.
    float share_x, share_z;  ///< s/m: substep / spacing.
    float rounder;           ///< m: a sum with it is rounded to the quantum.
};

}  // namespace rumple
#endif

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

Wide read(const float* values) {
    return hn::LoadU(Floats(), values);
}
void write(Wide value, float* values) {
    hn::StoreU(value.raw, Floats(), values);
}

/// Updates the flow across one side, and returns the height (m) that it carries.
Wide pass_side(const float* level, const float* bed, std::size_t next, float* flow,
               const WaveStep& step, float push, float share, Wide& fastest) {
    const auto [kept, height] =
        cross_side<Wide>(read(flow), read(level), read(level + next), read(bed), read(bed + next),
                         step.decay, push, share);
    write(kept, flow);
    fastest = max(fastest, abs(kept));
    return (height + step.rounder) - step.rounder;
}

HWY_FLATTEN void cross_border(WaterGrid& grid, const WaveStep& step, std::size_t row, float* flux) {
    Wide fastest = 0.0F;
    for (std::size_t i = 0, cell = grid.cell(0, row); i < grid.nx; i += width, cell += width) {
        write(pass_side(&grid.level[cell], &grid.bed[cell], grid.stride, &grid.flow_z[cell], step,
                        step.push_z, step.share_z, fastest),
              flux + i);
    }
}

/// Each array is read once and written once. `scratch` has room for two rows.
HWY_FLATTEN std::array<float, 2> sweep_band(WaterGrid& grid, const WaveStep& given, Range rows,
                                            const float* before, const float* after,
                                            float* scratch) {
    const WaveStep step = given;
    const std::size_t count = grid.nx, stride = grid.stride;
    float* behind = scratch;
    float* along = scratch + stride + 1;
    std::copy_n(before, stride, behind);
    Wide deepest = 0.0F, fastest = 0.0F;
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
        const std::size_t first = grid.cell(0, row);
        float* level = &grid.level[first];
        const float* bed = &grid.bed[first];
        float* flow_x = &grid.flow_x[first];
        float* flow_z = &grid.flow_z[first];
        for (std::size_t i = 0; i < count; i += width) {
            write(pass_side(level + i, bed + i, 1, flow_x + i, step, step.push_x, step.share_x,
                            fastest),
                  along + i);
        }
        for (std::size_t i = 0; i < count; i += width) {
            const Wide ahead = row + 1 == rows.end
                                   ? read(after + i)
                                   : pass_side(level + i, bed + i, stride, flow_z + i, step,
                                               step.push_z, step.share_z, fastest);
            const Wide next = read(level + i) + ((read(along + i - 1) - read(along + i)) +
                                                 (read(behind + i) - ahead));
            write(ahead, behind + i);
            write(next, level + i);
            deepest = max(deepest, next - read(bed + i));
        }
    }
    return {greatest_of(deepest), greatest_of(fastest)};
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {

HWY_EXPORT(cross_border);
HWY_EXPORT(sweep_band);

// The spare cells are dry land, higher than any wave, which makes the walls.
WaterGrid::WaterGrid(std::size_t columns, std::size_t rows)
    : nx(columns),
      nz(rows),
      stride(blocks_for(columns + 1) * block_size),
      level(stride * (rows + 2), 1e15F),
      bed(level),
      flow_x(level.size()),
      flow_z(level.size()) {}

double WaterGrid::longest_substep(double gravity) const {
    // Stability ends at a Courant number of 1, counted over both axes.
    constexpr double courant = 0.7;
    const double wave = sqrt(gravity * deepest);
    return min(courant / ((wave + fastest) * std::hypot(1 / dx, 1 / dz)),
               0.2 * min(dx, dz) / fastest);
}

void Waves::advance(WaterGrid& grid, float gravity, float decay, float substep,
                    const Workers& workers) {
    constexpr std::size_t band = 64;
    const auto share_x = static_cast<float>(substep / grid.dx),
               share_z = static_cast<float>(substep / grid.dz);
    const WaveStep step{decay,   gravity * share_x, gravity * share_z,
                        share_x, share_z,           0x1.8p23F * grid.quantum};
    const std::size_t bands = blocks_for(grid.nz, band);
    const std::size_t room = 2 * grid.stride + 2 * block_size;
    borders_.resize((bands + 1) * grid.stride);
    scratch_.resize(bands * room);
    extremes_.resize(bands);
    workers.for_each(bands - 1, [&](std::size_t k) {
        HWY_DYNAMIC_DISPATCH(cross_border)(grid, step, (k + 1) * band - 1,
                                           &borders_[(k + 1) * grid.stride]);
    });
    workers.for_ranges(grid.nz, band, [&](Range rows) {
        const std::size_t k = rows.begin / band;
        extremes_[k] =
            HWY_DYNAMIC_DISPATCH(sweep_band)(grid, step, rows, &borders_[k * grid.stride],
                                             &borders_[(k + 1) * grid.stride], &scratch_[k * room]);
    });
    grid.deepest = grid.fastest = 0;
    for (const auto& [deepest, fastest] : extremes_) {
        grid.deepest = max(grid.deepest, deepest);
        grid.fastest = max(grid.fastest, fastest);
    }
}

}  // namespace rumple
#endif
