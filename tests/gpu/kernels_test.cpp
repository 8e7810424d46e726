// Kernels on the device, against the CPU on equal input.
#include <rumple/gpu.h>

#include <numeric>

#include "geometry/noise.h"
#include "geometry/primitives.h"
#include "gpu/array.h"
#include "gpu/routine.h"
#include "gpu/waves.h"
#include "support/assertions.h"
#include "support/random.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// Collatz's sequence, with a pause before each number: in a loop, and in both arms of a branch.
template <class Integer>
Integer collatz_steps(Integer first, const auto& show) {
    Variable<Integer> number = first, steps = 0;
    repeat_while([&] { return number > 1; },
                 [&] {
                     const Integer half = number / 2;
                     const auto halve = [&] {
                         show(half);
                         number = half;
                     };
                     when_else(equal(number % 2, 0), halve, [&] {
                         number = number * 3 + 1;
                         show(number);
                     });
                     steps += 1;
                 });
    return steps;
}

}  // namespace
}  // namespace rumple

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

TEST(Traced, ThreadsGoOnBeyondOneRowOfGroups) {
    constexpr std::uint32_t count = 2'200'000;
    Compute gpu;
    const Counters counters(gpu, 1);
    gpu.run("count", count, [&](Word k) { counters.raise(0U, k); });
    EXPECT_EQ(counters.read(), std::vector{count - 1});
}

template <class Host>
std::vector<Host> read(Compute& gpu, const HeapArray& array) {
    std::vector<Host> items(array.size());
    const std::array all{array.download(items)};
    gpu.read(all);
    return items;
}

TEST(Traced, AGroupSumsRunsOfEveryLength) {
    Compute gpu;
    Heap heap(gpu);
    const Records<Real> found(heap, 4 * group_size);
    heap.allocate();
    for (std::uint32_t level = 1; level <= group_levels; ++level) {
        const auto add = [&](Word thread, Word own_level) {
            std::array<Real4, 4> values;
            for (std::uint32_t k = 0; k < 4; ++k) values[k].w = real_of(thread + k);
            GroupSums(thread).add(values, own_level,
                                  [&](Word run, std::uint32_t k, const Real4& sum) {
                                      found.set(run * 4U + k, sum.w);
                                  });
        };
        gpu.run_groups("sum", group_size, add, level);
        const std::vector<float> sums = read<float>(gpu, found);
        const std::uint32_t length = 1U << 2 * level;
        for (std::uint32_t run = 0; run < group_size / length; ++run) {
            for (std::uint32_t k = 0; k < 4; ++k)
                ASSERT_EQ(sums[4 * run + k],
                          length * (run * length + k) + length * (length - 1) / 2);
        }
    }
}

TEST(Traced, ASumTakesEachTermOnceWhateverItsLength) {
    constexpr std::uint32_t count = 20;
    Compute gpu;
    Heap heap(gpu);
    const Records<Real> found(heap, count);
    heap.allocate();
    gpu.run("sum", count, [&](Word length) {
        found.set(length, sum_over(3U, length + 3U, [](Word k) { return real_of(Word(1U) << k); }));
    });
    const std::vector<float> sums = read<float>(gpu, found);
    for (std::uint32_t length = 0; length < count; ++length)
        EXPECT_EQ(sums[length], (8U << length) - 8) << length;
}

TEST(Heap, LargeArraysGoThereAndBackOnSeveralThreads) {
    std::vector<std::uint32_t> first(300'001), second(200'003);
    std::iota(first.begin(), first.end(), 1);
    std::iota(second.begin(), second.end(), 1'000'000);
    std::vector<std::uint32_t> first_back(first.size()), second_back(second.size());
    Compute gpu;
    Heap heap(gpu);
    const Records<Word> one(heap, first.size()), other(heap, second.size());
    heap.allocate();
    const Workers workers(3);
    workers.run([&] {
        gpu.write(std::array{one.upload(first, {0, first.size()}),
                             other.upload(second, {0, second.size()})},
                  workers);
        gpu.read(std::array{other.download(second_back), one.download(first_back)}, workers);
    });
    EXPECT_EQ(first_back, first);
    EXPECT_EQ(second_back, second);
}

TEST(Routine, ItGoesOnFromEachPauseAsTheHostWouldAndThenStaysEnded) {
    std::vector<int> expected;
    const int steps = collatz_steps(7, [&](int number) { expected.push_back(number); });
    ASSERT_EQ(steps, 16);
    expected.insert(expected.end(), 2, -steps);

    Compute gpu;
    Heap heap(gpu);
    const Records<Word> memory(heap, routine_memory);
    const Records<Count> shown(heap, expected.size());
    heap.allocate();
    const auto resume = [&](Word, Word run) {
        std::optional<Var<Count>> latest;
        const auto body = [&] {
            latest.emplace();
            *latest = -collatz_steps<Count>(7, [&](Count number) {
                *latest = number;
                pause();
            });
        };
        run_routine(memory, body, [&] { shown.set(run, *latest); });
    };
    for (std::uint32_t run = 0; run < expected.size(); ++run) gpu.run("resume", 1, resume, run);
    EXPECT_EQ(read<int>(gpu, shown), expected);
}

TEST(Heap, ManyArraysOfEachLayoutFitOneKernelAndLieAsTheHostsDo) {
    Compute gpu;
    Heap heap(gpu);
    std::vector<Block<Vector3>> blocks(2);
    blocks[1].set(3, Vec3f{1, 2, 3});
    const Lanes<Real3> lanes(heap, blocks);
    std::deque<Quads<Real4>> quads;
    for (int k = 0; k < 20; ++k) quads.emplace_back(heap, std::vector<Float4>(16, {1, 0, 0, 0}));
    const Records<Real3> sums(heap, 16);
    heap.allocate();
    gpu.run("add", 16, [&](Word k) {
        Real3 sum = lanes[k];
        for (const Quads<Real4>& each : quads) sum += each[k].xyz;
        sums.set(k, sum);
    });
    std::vector<Vec3f> expected(16, {20, 0, 0});
    expected[11] = {21, 2, 3};
    EXPECT_EQ(read<Vec3f>(gpu, sums), expected);
}

TEST(Traced, TooLargeABufferAndALostDeviceAreErrors) {
    Compute gpu;
    EXPECT_TRUE(fails_with(
        "takes at most", [&] { const Array<Real4> huge(gpu, std::size_t{1} << 40U); },
        ErrorKind::system));
    const Counters counters(gpu, 1);
    gpu.run("count", 1, [&](Word k) { counters.raise(k, 1U); });
    wgpuDeviceDestroy(gpu.device.get());
    EXPECT_THROW(static_cast<void>(counters.read()), Failure);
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
    const DeviceWaves::Outcome outcome = waves.step(pool, 9.81, 0.15);
    std::vector<Download> downloads;
    waves.add_downloads(copy, downloads);
    gpu.read(downloads);
    const double substep = 0.15 / outcome.substeps;
    Waves host;
    for (int k = 0; k < outcome.substeps; ++k)
        host.advance(pool.grid, 9.81F, static_cast<float>(std::exp(-pool.damping * substep)),
                     static_cast<float>(substep), world.data().workers);
    double gained = 0;
    for (std::size_t cell = 0; cell < copy.level.size(); ++cell) {
        ASSERT_NEAR(copy.level[cell], pool.grid.level[cell], 1e-6);
        ASSERT_NEAR(copy.flow_z[cell], pool.grid.flow_z[cell], 1e-5);
        gained += double{copy.level[cell]} - pool.grid.level[cell];
    }
    EXPECT_EQ(gained, 0);
    EXPECT_GT(outcome.fastest, 0.01);
}

}  // namespace
}  // namespace rumple::gpu
