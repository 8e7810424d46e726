// Flight, bounces, rest and sleep.
#include "geometry/primitives.h"
#include "support/environment.h"
#include "support/instruction_sets.h"
#include "support/random.h"
#include "support/solids.h"
#include "world/yard.h"

namespace rumple::testing {
namespace {

TEST(RigidFlight, IsExactAtAnyFrameRateAndDistance) {
    for (const double rate : {24.0, 60.0, 500.0}) {
        Yard yard;
        const Vec3 start{1e6, 0, -1e6};
        const RigidId ball = yard.add(sphere_shape(0.1), {start}, {.velocity = {1, 2, 3}});
        for (int frame = 0; frame < rate; ++frame) yard.step(1 / rate);
        EXPECT_TRUE(near(yard[ball].center - start, {1, 2 - gravity / 2, 3}, 1e-4)) << rate;
    }
}

TEST(RigidFlight, DragDecaysSpeedAndSpin) {
    Yard yard({.gravity = {}, .drag = 2});
    const RigidId cube = yard.add_cube(1, {}, {.velocity = {3, 0, 0}, .spin = {0, 1, 0}});
    yard.run(1);
    EXPECT_NEAR(yard[cube].velocity.x, 3 * std::exp(-2), 1e-4);
    EXPECT_NEAR(yard[cube].spin.y, std::exp(-2), 1e-4);
}

TEST(RigidBounce, AHalfBallDecaysAndRests) {
    Yard yard;
    yard.add_ground();
    const RigidId ball = yard.add(sphere_shape(0.3), {{0, 1.3, 0}}, {.restitution = 0.5});
    yard.run(0.5);
    const RigidMeasures rising = yard[ball];
    EXPECT_NEAR(rising.center.y - 0.3 + square(rising.velocity.y) / (2 * gravity), 0.25, 1e-3);
    yard.run(2);
    EXPECT_LT(length(yard[ball].velocity), 1e-4);
    EXPECT_NEAR(yard[ball].center.y, 0.3, 5e-4);
}

TEST(RigidBounce, TwoBallsTradeVelocitiesByNewtonsRule) {
    Yard yard({.gravity = {}});
    const RigidId light =
        yard.add(sphere_shape(0.1), {}, {.restitution = 0.8, .velocity = {4, 0, 0}});
    const RigidId heavy = yard.add(sphere_shape(0.1), {{1, 0, 0}}, {.density = 3000});
    yard.run(0.5);
    EXPECT_TRUE(near(yard[light].velocity, {1 - 0.75 * 3.2, 0, 0}, 1e-4));
    EXPECT_TRUE(near(yard[heavy].velocity, {1 + 0.25 * 3.2, 0, 0}, 1e-4));
}

TEST(RigidRest, AHeavyStackStands) {
    Yard yard;
    yard.add_shape(box_shape({100, 2, 100}), {{0, -1, 0}});
    RigidId top;
    for (int k = 0; k < 10; ++k)
        top = yard.add_cube(1, {0.01 * (k % 2), 0.5 + k, 0}, {.density = k == 9 ? 1e6 : 1e3});
    const RigidId apart = yard.add_cube(1, {5, 0.5, 0});
    yard.run(5);
    EXPECT_TRUE(near(yard[top].center, {0.01, 9.5, 0}, 0.01));
    EXPECT_TRUE(near(yard[apart].center, {5, 0.5, 0}, 1e-3));
}

TEST(RigidRest, AHeavyCubeLandsOnALightOne) {
    for (const double mass : {5.0, 100.0, 1e4}) {
        Yard yard;
        yard.add_ground();
        yard.add_cube(0.5, {0, 0.25, 0}, {.density = 8});
        const RigidId upper = yard.add_cube(0.5, {0, 1.25, 0}, {.density = 8 * mass});
        yard.run(0.35);
        EXPECT_LT(abs(yard[upper].velocity.y), 0.2) << mass << " bounces";
        yard.run(1.65);
        while (yard.time < 10) {
            const Vec3 center = yard[upper].center;
            ASSERT_NEAR(center.y, 0.75, 1e-3) << mass << " at " << yard.time;
            ASSERT_LT(std::hypot(center.x, center.z), 1e-3) << mass << " at " << yard.time;
            yard.step();
        }
    }
}

TEST(RigidRest, ADroppedTileDoesNotJitter) {
    for (const double fall : {gravity, 30.0}) {
        Yard yard({.gravity = {0, -fall, 0}});
        yard.add_shape(box_shape({10, 1, 10}), {{0, -0.5, 0}});
        const RigidId tile =
            yard.add(box_shape({1, 0.05, 1}),
                     {{0, 0.5, 0}, rotation_about({0.6, 0, 0.8}, 5 * degree)}, {.density = 20});
        yard.run(3);
        const Vec3 start = yard[tile].center;
        while (yard.time < 30) {
            yard.step();
            ASSERT_LT(length(yard[tile].velocity), 1e-4) << yard.time;
            ASSERT_LT(length(yard[tile].spin), 1e-3) << yard.time;
            ASSERT_TRUE(near(yard[tile].center, start, 1e-4));
        }
    }
}

TEST(RigidRest, StacksStandAtEverySize) {
    for (const double side : {0.002, 0.05, 1.0, 30.0}) {
        Yard yard;
        yard.add_ground();
        RigidId top;
        for (int k = 0; k < 6; ++k)
            top = yard.add_cube(side, Vec3{0.05 * (k % 2), 0.55 + 1.05 * k, 0} * side);
        yard.run(4 * sqrt(side));
        EXPECT_TRUE(near(yard[top].center / side, {0.05, 5.5, 0}, 0.01)) << side;
        EXPECT_LT(length(yard[top].velocity), 2e-3 * sqrt(gravity * side)) << side;
    }
}

TEST(RigidRest, EveryKindOfBodySettlesOnEveryKindOfFloor) {
    const std::vector<Mesh> meshes{make_icosphere(0.2, 0),
                                   mapped(make_bucket(), [](const Vec3& p) { return p * 0.4; })};
    const std::vector<Shape> shapes{box_shape({0.2, 0.3, 0.5}),
                                    box_shape({0.02, 0.02, 0.8}),
                                    {Shape::Kind::cylinder, 0.2, 0.1},
                                    {Shape::Kind::capsule, 0.05, 0.4}};
    Random random;
    for (int floor = 0; floor < 3; ++floor) {
        for (std::size_t kind = 0; kind < 4 * (meshes.size() + shapes.size()); ++kind) {
            SCOPED_TRACE(fmt::format("floor {}, body {}", floor, kind / 4));
            Yard yard({.drag = 0.5});
            if (floor == 0) yard.add_ground();
            if (floor == 1) yard.add_shape(box_shape({40, 1, 40}), {{0, -0.5, 0}});
            if (floor == 2) yard.add_mesh(make_grid({16, 16}, {61, 61}));
            const Pose pose{{0, 1.5, 0}, rotation_by(random.vector(3))};
            const RigidDef def{.spin = random.vector(5)};
            const RigidId body =
                kind / 4 < shapes.size()
                    ? yard.add(shapes[kind / 4], pose, def)
                    : yard.add(mapped(meshes[kind / 4 - shapes.size()],
                                      [&](const Vec3& p) { return to_world(pose, p); }),
                               def);
            const double start = yard.energy(body);
            double least = start, deepest = 0;
            while (yard.time < 6) {
                deepest = max(deepest, yard.step().rigid.deepest_overlap);
                least = min(least, yard.energy(body));
                ASSERT_LT(yard.energy(body), least + 0.02 * start) << yard.time;
            }
            EXPECT_LT(deepest, 0.01);
            EXPECT_GT(yard[body].center.y, 0.009);
            EXPECT_LT(abs(yard[body].velocity.y), 2e-3);
            EXPECT_LT(yard.step().rigid.deepest_overlap, 3e-4);
        }
    }
}

TEST(RigidSleep, ComesAtRestAndEndsAtATouch) {
    Yard yard({}, true);
    Shot::Body& floor = yard.add_shape(box_shape({10, 1, 10}), {{0, -0.5, 0}});
    const RigidId lower = yard.add_cube(0.5, {0, 0.25, 0});
    const RigidId upper = yard.add_cube(0.5, {0, 0.75, 0});
    const RigidId apart = yard.add_cube(0.5, {3, 0.25, 0});
    yard.add(sphere_shape(0.1), {{0, 21, 0}});
    yard.run(1.5);
    EXPECT_EQ(yard.step().rigid.awake, 1);
    const Vec3 asleep_at = yard[apart].center;
    yard.run(0.6);
    EXPECT_FALSE(yard[lower].asleep);
    EXPECT_EQ(yard[apart].center, asleep_at);
    yard.run(2);
    EXPECT_TRUE(yard[upper].asleep);

    yard.move(floor, Pose{{0, -5.5, 0}});
    yard.run(2);
    EXPECT_NEAR(yard[apart].center.y, -4.75, 1e-3);
    ASSERT_TRUE(yard[apart].asleep);
    set_gravity(yard.world, {0, 1, 0}).value();
    yard.run(1);
    EXPECT_NEAR(yard[apart].center.y, -4.25, 0.01);
}

std::vector<Vec3> pour(int threads) {
    Yard yard({.threads = threads}, true);
    yard.add_ground();
    Random random;
    std::vector<RigidId> ids;
    const std::array shapes{box_shape({0.3, 0.3, 0.3}), sphere_shape(0.15),
                            Shape{Shape::Kind::capsule, 0.1, 0.2}};
    for (int k = 0; k < 1200; ++k) {
        const Vector3<int> cell{k % 16, k / 256, k / 16 % 16};
        ids.push_back(yard.add(
            shapes[k % 3],
            {vector_cast<double>(cell) * 0.4 + Vec3{0, 0.3, 0}, rotation_by(random.vector(0.3))},
            {.restitution = k % 7 == 0 ? 0.5 : 0}));
        if (k % 5 == 1)
            yard.join({.body = ids[k], .other = ids[k - 1], .anchor = yard[ids[k]].center});
    }
    yard.run(full_size() ? 1.5 : 0.5);
    std::vector<Vec3> centers;
    centers.reserve(ids.size());
    for (const RigidId id : ids) centers.push_back(yard[id].center);
    return centers;
}

TEST(RigidThreads, GiveTheSameBits) {
    const std::vector<Vec3> alone = pour(1);
    for (const int threads : {2, 5}) EXPECT_TRUE(pour(threads) == alone) << threads;
}

TEST(RigidKernels, AgreeOnEveryInstructionSet) {
    for_each_instruction_set([] {
        Yard yard;
        yard.add_ground();
        // A tray with more contacts than there are colours.
        yard.add(box_shape({4, 0.2, 4}), {{0, 0.1, 0}});
        RigidId last;
        for (int k = 0; k < 100; ++k)
            last =
                yard.add_cube(0.2, {0.3 * (k % 10) - 1.5, 0.35, 0.3 * std::floor(k / 10.0) - 1.5});
        yard.run(0.5);
        EXPECT_TRUE(near(yard[last].center, {1.2, 0.3, 1.2}, 1e-3));
    });
}

TEST(RigidApi, RefusesBadDefinitionsByName) {
    Yard yard;
    EXPECT_TRUE(fails_with("rigid: it has no shape", [&] { add_rigid(yard.world, {}).value(); }));
    EXPECT_TRUE(fails_with("density", [&] { yard.add_cube(1, {}, {.density = 0}); }));
    EXPECT_TRUE(fails_with("restitution", [&] { yard.add_cube(1, {}, {.restitution = 2}); }));
    EXPECT_TRUE(fails_with("no thickness", [&] { yard.add(box_shape({1, 0, 1}), {}); }));
    EXPECT_TRUE(fails_with("the ground", [&] { yard.add(Shape{}, {}); }));
    EXPECT_TRUE(fails_with("handle", [&] { yard[RigidId{}]; }));
    const RigidId cube = yard.add_cube(1, {});
    EXPECT_TRUE(fails_with("to itself", [&] { yard.join({.body = cube, .other = cube}); }));
    EXPECT_TRUE(fails_with("axis", [&] { yard.join({.body = cube, .axis = {}}); }));
    EXPECT_TRUE(fails_with("limit", [&] { yard.join({.body = cube, .limit = {1, -1}}); }));
}

}  // namespace
}  // namespace rumple::testing
