// Adding water, and reading it back.
#include <algorithm>

#include "water/drop.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// The walls stand this part of the greatest depth above the highest water.
constexpr double freeboard = 0.25;

WaterGrid grid_of(const WaterDef& def) {
    const std::span<const Vec3> points = def.positions;
    check_points(def.name, "positions", points);
    std::size_t nx = 1;
    while (nx < points.size() && points[nx].x > points[nx - 1].x) ++nx;
    const std::size_t nz = points.size() / nx;
    if (nx < 2 || nz < 2 || nx * nz != points.size() || points.back().z <= points[0].z) {
        fail(
            "{}: its points are not in rows along X, one after another along Z; give it a grid "
            "that has not been turned",
            def.name);
    }
    WaterGrid grid(nx, nz);
    grid.origin = {points[0].x, 0, points[0].z};
    grid.dx = (points[nx - 1].x - points[0].x) / static_cast<double>(nx - 1);
    grid.dz = (points.back().z - points[0].z) / static_cast<double>(nz - 1);
    for (const Vec3& point : points) grid.origin.y += point.y / static_cast<double>(points.size());
    for (std::size_t index = 0; index < points.size(); ++index) {
        const std::size_t i = index % nx, k = index / nx;
        const Vec3 place = points[index] - grid.origin;
        if (abs(place.x / grid.dx - static_cast<double>(i)) > 0.01 ||
            abs(place.z / grid.dz - static_cast<double>(k)) > 0.01) {
            fail("{}: point {} is off the even grid; change only the points' heights", def.name,
                 index);
        }
        const double bed = def.painted_bed.empty() ? def.bed : def.painted_bed[index];
        check_range(def.name, "bed", bed, -greatest_coordinate, greatest_coordinate);
        const std::size_t cell = grid.cell(i, k);
        grid.bed[cell] = static_cast<float>(bed - grid.origin.y);
        grid.level[cell] = max(static_cast<float>(place.y), grid.bed[cell]);
        grid.deepest = max(grid.deepest, grid.level[cell] - grid.bed[cell]);
    }
    if (grid.deepest == 0) fail("{}.bed: it is nowhere below the surface; lower it", def.name);
    // Sums are exact for heights up to twice the depth, or in the deep, up to 32 cells.
    grid.quantum = std::ldexp(1.0F, std::ilogb(min(double{grid.deepest}, 16 * grid.dx)) - 22);
    for (auto* heights : {&grid.level, &grid.bed}) {
        for (float& height : *heights) height = grid.rounded(height);
    }
    return grid;
}

/// The bed, out to the walls, and then up them. An uneven one has at most 128 cells a side.
ClosedSurface basin_of(const WaterGrid& grid, bool even, double top) {
    const auto lines = [&](std::size_t count) {
        return even ? std::size_t{2} : std::min<std::size_t>(count, 129);
    };
    const std::size_t across = lines(grid.nx) + 2, down = lines(grid.nz) + 2;
    const auto pick = [](std::size_t line, std::size_t all, std::size_t count) {
        const std::size_t index =
            (std::clamp<std::size_t>(line, 1, all - 2) - 1) * (count - 1) / (all - 3);
        return std::pair(index, static_cast<double>(index) + (line <= 1 ? -0.5 : 0) +
                                    (line >= all - 2 ? 0.5 : 0));
    };
    ClosedSurface basin;
    for (std::size_t row = 0; row < down; ++row) {
        for (std::size_t line = 0; line < across; ++line) {
            const auto [i, x] = pick(line, across, grid.nx);
            const auto [k, z] = pick(row, down, grid.nz);
            const bool rim = row == 0 || line == 0 || row + 1 == down || line + 1 == across;
            const double bed = grid.bed[grid.cell(i, k)];
            basin.points.push_back(grid.origin +
                                   Vec3{x * grid.dx, rim ? max(top, bed) : bed, z * grid.dz});
            if (row == 0 || line == 0) continue;
            const auto last = static_cast<std::uint32_t>(basin.points.size() - 1);
            const auto above = static_cast<std::uint32_t>(last - across);
            basin.triangles.insert(basin.triangles.end(),
                                   {{above - 1, last - 1, last}, {above - 1, last, above}});
        }
    }
    return basin;
}

Water& find_water(const World& world, WaterId id) {
    return find_body(id, world.data().handles, world.data().waters);
}

}  // namespace

Result<WaterId> add_water(World& world, const WaterDef& def) {
    return attempt([&] {
        check_range(def.name, "density", def.density, 1e-3, 1e8);
        check_range(def.name, "damping", def.damping, 0, 1e6);
        if (!def.painted_bed.empty())
            check_count(def.name, "painted_bed", def.painted_bed.size(), def.positions.size());
        Water water{.name = std::string(def.name)};
        const WaterGrid& grid = water.pool.grid = grid_of(def);
        water.pool.density = def.density;
        water.pool.damping = def.damping;
        water.first_heights.reserve(def.positions.size());
        for (const Vec3& point : def.positions) water.first_heights.push_back(point.y);
        const ClosedSurface basin = basin_of(
            grid, def.painted_bed.empty(),
            std::ranges::max(water.first_heights) - grid.origin.y + freeboard * grid.deepest);
        const ColliderId walls = add_collider(world, MeshColliderDef{.name = def.name,
                                                                     .positions = basin.points,
                                                                     .triangles = basin.triangles,
                                                                     .friction = def.friction})
                                     .value();
        water.basin = world.data().handles.index_of(walls);
        world.data().waters.push_back(std::move(water));
        world.data().wake();
        return world.data().handles.issue<WaterId>();
    });
}

Result<void> add_drop(World& world, WaterId id, const Drop& drop) {
    return attempt([&] {
        Water& water = find_water(world, id);
        check_vector(water.name, "a drop's center", drop.center);
        check_range(water.name, "a drop's radius", drop.radius, 0, greatest_coordinate);
        check_range(water.name, "a drop's height", drop.height, -greatest_coordinate,
                    greatest_coordinate);
        ++world.data().revision;
        add_drop(water.pool.grid, drop.center - water.pool.grid.origin, drop.radius, drop.height);
    });
}

Result<void> set_damping(World& world, WaterId id, double damping) {
    return attempt([&] {
        Water& water = find_water(world, id);
        check_range(water.name, "damping", damping, 0, 1e6);
        water.pool.damping = damping;
    });
}

Result<void> read_heights(const World& world, WaterId id, std::span<double> heights) {
    return attempt([&] {
        const Water& water = find_water(world, id);
        const WaterGrid& grid = water.pool.grid;
        check_count(water.name, "heights", heights.size(), water.first_heights.size());
        for (std::size_t k = 0, index = 0; k < grid.nz; ++k) {
            for (std::size_t cell = grid.cell(0, k); cell < grid.cell(grid.nx, k);
                 ++cell, ++index) {
                // A dry column stays hidden in the land, and does not climb it.
                const double head = water.pool.head(cell);
                const bool dry = head - grid.bed[cell] < 1e-4 * grid.deepest;
                heights[index] = dry ? min(grid.origin.y + head, water.first_heights[index])
                                     : grid.origin.y + head;
            }
        }
    });
}

Result<BodyMeasures> measure(World& world, WaterId id) {
    return attempt([&] {
        const Pool& pool = find_water(world, id).pool;
        settle_waters(world.data());
        const WaterGrid& grid = pool.grid;
        BodyMeasures measures{.simulated_points = grid.nx * grid.nz};
        for (std::size_t k = 0; k < grid.nz; ++k) {
            for (std::size_t i = 0; i < grid.nx; ++i) {
                const std::size_t cell = grid.cell(i, k);
                const double depth = double{grid.level[cell]} - grid.bed[cell];
                const double mass = pool.density * grid.area() * depth;
                measures.mass += mass;
                measures.center +=
                    Vec3{static_cast<double>(i) * grid.dx, grid.bed[cell] + depth / 2,
                         static_cast<double>(k) * grid.dz} *
                    mass;
                measures.velocity += pool.flow(cell) * mass;
                measures.kinetic +=
                    mass * (square(grid.flow_x[cell]) + square(grid.flow_z[cell])) / 2;
            }
        }
        measures.center = grid.origin + measures.center / max(measures.mass, 1e-300);
        measures.velocity = measures.velocity / max(measures.mass, 1e-300);
        measures.potential = -measures.mass * dot(world.data().def.gravity, measures.center);
        measures.volume = measures.mass / pool.density;
        return measures;
    });
}

}  // namespace rumple
