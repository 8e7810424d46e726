// Kernels on the device, against the CPU on equal input.
#include <rumple/gpu.h>

#include "geometry/noise.h"
#include "geometry/primitives.h"
#include "gpu/solver/device_waves.h"
#include "gpu/solver/elements.h"
#include "support/assertions.h"
#include "support/random.h"
#include "world/world_data.h"

namespace rumple::gpu {
namespace {

using rumple::testing::fails_with;

TEST(Traced, NoiseAndDistancesAreTheHosts) {
    rumple::testing::Random random;
    std::vector<std::array<Vec3f, 4>> inputs(300);
    for (auto& points : inputs)
        std::ranges::generate(points, [&] { return vector_cast<float>(random.vector() * 3); });
    Compute gpu;
    const Array<PairPoints<Real>> given(gpu, inputs);
    const Array<std::array<Real, 5>> found(gpu, inputs.size());
    const auto work = [](const auto& points, auto seed) {
        return std::array{worley_noise(points[0], seed), perlin_noise(points[1], seed),
                          length(point_triangle_proximity(points).apart),
                          length(edge_edge_proximity(points).apart),
                          hinge_angle(points[0], points[1], points[2])};
    };
    gpu.run(
        "work", inputs.size(), [&](Word k, Word seed) { found.set(k, work(given[k], seed)); }, 7U);
    std::vector<std::array<float, 5>> results(inputs.size());
    found.read(results);
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        PairPoints<double> points;
        std::ranges::transform(inputs[k], points.begin(), vector_cast<double, float>);
        for (std::size_t part = 0; part < 5; ++part)
            ASSERT_NEAR(results[k][part], work(points, 7U)[part], 1e-4) << k << " " << part;
    }
}

TEST(Traced, GroupsSumAndThreadsCountBeyondOneRowOfGroups) {
    constexpr std::uint32_t count = 2'200'000;
    Compute gpu;
    const Counters counters(gpu, 2);
    const Array<Real> sums(gpu, 2);
    gpu.run("count", count, [&](Word k) {
        when(equal(k % 1000U, 999U), [&] { counters.count(0U); });
        counters.raise(1U, k);
    });
    gpu.run_groups("sum", 300, [&](Word k) {
        sums.set(k / group_size, group_sum(k % group_size, one_if(k < 300U)));
    });
    EXPECT_EQ(counters.read(), (std::vector{count / 1000, count - 1}));
    std::vector<float> results(2);
    sums.read(results);
    EXPECT_EQ(results, (std::vector<float>{256, 44}));
}

TEST(Traced, TooLargeABufferAndALostDeviceAreErrors) {
    Compute gpu;
    EXPECT_TRUE(fails_with(
        "takes at most", [&] { const Array<Real4> huge(gpu, std::size_t{1} << 40U); },
        ErrorKind::system));
    const Counters counters(gpu, 1);
    gpu.run("count", 1, [&](Word k) { counters.count(k); });
    wgpuDeviceDestroy(gpu.device.get());
    EXPECT_THROW(static_cast<void>(counters.read()), Failure);
}

/// A bent sheet and a squeezed block, in the middle of a pass.
TEST(Passes, ElementsGiveTheHostsForces) {
    World world = World::create({.threads = 1}).value();
    const Mesh sheet = make_icosphere(0.3, 2), block = make_icosphere(0.2, 1, {2, 0, 0});
    add_cloth(world, {.positions = sheet.points,
                      .triangles = sheet.faces->triangles,
                      .material = {.fabric = {.bend = 1e-2}, .pressure = 30}})
        .value();
    SoftMesh tetrahedra =
        fill_with_tetrahedra(
            {.positions = block.points, .triangles = block.faces->triangles, .cell = 0.15})
            .value();
    tetrahedra.cells.clear();
    add_soft(world, {.mesh = tetrahedra}).value();
    use_gpu(world).value();
    prepare(world).value();
    const ModelView view = world.data().view();
    Particles& particles = view.particles;
    rumple::testing::Random random;
    for (std::size_t k = 0; k < particles.size(); ++k) {
        particles.shift[k].set(vector_cast<float>(random.vector() * 0.003));
        particles.velocity[k].set(vector_cast<float>(random.vector()));
    }
    set_bending_response(view, 1.0 / 480);
    Compute gpu;
    Points points(gpu, particles.size(), view.model.mass);
    points.anchor.write(particles.anchor);
    points.remainder.write(particles.remainder);
    points.shift.write(particles.shift);
    points.velocity.write(particles.velocity);
    const Elements elements(points, view, true);
    const Air air = air_at({{3, 1, 0}, 0.2, 0.3}, 1, {});
    elements.begin_pass();
    elements.find_forces(480);
    elements.find_air(air);
    const Array<std::array<Real4, 2>> found(gpu, points.count);
    gpu.run("gather", points.count,
            [&](Word k) { found.set(k, {Real4{elements.force_on(k)}, elements.air_on(k)}); });
    std::vector<std::array<Float4, 2>> results(points.count);
    found.read(results);

    std::vector<Float4> forces(points.count), blown(points.count);
    add_all_forces(view, 480, forces.data());
    add_air_forces(view, view.model.tasks, air, blown.data());
    float total = 0;
    for (std::size_t k = 0; k < points.count; ++k) {
        ASSERT_LT(length((results[k][0] - forces[k]).xyz()), 1e-3 * (1 + length(forces[k].xyz())))
            << k;
        ASSERT_LT(length((results[k][1] - blown[k]).xyz()), 1e-6) << k;
        total += length(forces[k].xyz());
    }
    EXPECT_GT(total, 1000);
}

TEST(Passes, WavesAreTheHostsAndKeepTheirVolumeExactly) {
    World world = World::create({.threads = 1}).value();
    Mesh surface = make_grid({1, 1}, {21, 13});
    for (Vec3& point : surface.points) point.y = 0.05 * point.x * point.z;
    add_water(world, {.positions = surface.points, .bed = -0.1}).value();
    Pool& pool = world.data().waters[0].pool;
    WaterGrid copy = pool.grid;
    Compute gpu;
    DeviceWaves waves(gpu, copy);
    waves.upload(copy);
    waves.advance(pool, 9.81, 0.01, 15);
    waves.download(copy);
    Waves host;
    for (int k = 0; k < 15; ++k)
        host.advance(pool.grid, 9.81F, static_cast<float>(std::exp(-pool.damping * 0.01)), 0.01F,
                     world.data().workers);
    double gained = 0;
    for (std::size_t cell = 0; cell < copy.level.size(); ++cell) {
        ASSERT_NEAR(copy.level[cell], pool.grid.level[cell], 1e-6);
        ASSERT_NEAR(copy.flow_z[cell], pool.grid.flow_z[cell], 1e-5);
        gained += double{copy.level[cell]} - pool.grid.level[cell];
    }
    EXPECT_EQ(gained, 0);
    EXPECT_GT(waves.take_extremes()[1], 0.01);
}

}  // namespace
}  // namespace rumple::gpu
