// Worlds on the GPU, through the library. Whole scenes are in tests/verify/gpu_test.cpp.
#include <rumple/gpu.h>
#include <rumple/running.h>

#include "geometry/primitives.h"
#include "support/assertions.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// A box of tetrahedra of 2 cm, which is pinned at its least x.
struct Bar {
    World world = World::create({.threads = 1}).value();
    SoftMesh mesh;
    SoftId id;

    Bar(const Vec3& size, const SoftMaterial& material) {
        const Mesh box = make_box(size, {2, 2, 2});
        mesh = fill_with_tetrahedra(
                   {.positions = box.points, .triangles = box.faces->triangles, .cell = 0.02})
                   .value();
        mesh.cells.clear();
        std::vector<Pin> pins;
        for (std::uint32_t k = 0; k < mesh.points.size(); ++k) {
            if (mesh.points[k].x < 0.011 - size.x / 2) pins.push_back({k});
        }
        id = add_soft(world, {.mesh = mesh, .material = material, .pins = pins}).value();
    }

    /// Returns how many frames the GPU took.
    int play(int frames) {
        int count = 0;
        for (int frame = 0; frame < frames; ++frame)
            count += step(world, 1.0 / 60).value().gpu.steps;
        return count;
    }
    [[nodiscard]] std::vector<Vec3> points() const {
        std::vector<Vec3> now(mesh.points.size());
        read_positions(world, id, now).value();
        return now;
    }
};

double mean_distance(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) sum += length(a[k] - b[k]);
    return sum / static_cast<double>(a.size());
}

void expect_agreement(const Vec3& size, const SoftMaterial& material, bool is_thin) {
    constexpr double tolerance = 1e-3;  // m.
    Bar cpu(size, material), gpu(size, material);
    use_gpu(gpu.world).value();
    EXPECT_EQ(cpu.play(12), 0);
    EXPECT_EQ(gpu.play(12), 12);
    const Volumes& volumes = gpu.world.data().engine->model.volumes;
    ASSERT_EQ(volumes.quadratics.blocks.empty(), !is_thin);
    ASSERT_GT(mean_distance(cpu.mesh.points, cpu.points()), 20 * tolerance);
    EXPECT_LT(mean_distance(cpu.points(), gpu.points()), tolerance);
}

TEST(Tetrahedra, LinearOnesAgreeWithTheCpu) {
    expect_agreement({0.24, 0.16, 0.16}, {.young = 8e3}, false);
    expect_agreement({0.24, 0.16, 0.16}, {.young = 3e4, .yield = 2e3}, false);
}

TEST(Tetrahedra, QuadraticOnesAgreeWithTheCpu) {
    expect_agreement({0.3, 0.04, 0.04}, {.young = 3e5}, true);
    expect_agreement({0.3, 0.04, 0.04}, {.young = 1e6, .yield = 2e4}, true);
}

TEST(RunningOnAGpu, ItGivesContactForcesAndTakesNewBodiesAndRepeatsItsBits) {
    World world = World::create({.sleep = false, .threads = 1}).value();
    const Mesh grid = make_grid({0.3, 0.3}, {6, 6}, {0, 0.002, 0});
    const ClothId sheet =
        add_cloth(world, {.positions = grid.points, .triangles = grid.faces->triangles}).value();
    add_collider(world, ShapeColliderDef{}).value();
    use_gpu(world).value();
    const auto play = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame)
            EXPECT_EQ(step(world, 1.0 / 60).value().gpu.steps, 1);
        return measure(world, sheet).value().center;
    };
    play(20);
    double borne = 0;
    for (const ContactForce& contact : contacts(world).value()) borne += abs(contact.force.y);
    const double weight = 9.81 * measure(world, sheet).value().mass;
    EXPECT_NEAR(borne, weight, 0.02 * weight);

    const Mesh above = make_grid({0.2, 0.2}, {4, 4}, {0.01, 0.005, 0});
    add_cloth(world, {.positions = above.points, .triangles = above.faces->triangles}).value();
    const std::string state = save(world).value();
    const Vec3 first = play(4);
    restore(world, state).value();
    EXPECT_EQ(play(4), first);
}

}  // namespace
}  // namespace rumple
