// Fast bodies, meshes and moving colliders.
#include "geometry/primitives.h"
#include "support/solids.h"
#include "world/yard.h"

namespace rumple::testing {
namespace {

TEST(Tunnelling, NoShotPassesAThinWall) {
    for (const bool meshed : {false, true}) {
        for (const double speed : {10.0, 100.0, 500.0}) {
            for (int offset = 0; offset < 20; ++offset) {
                Yard yard({.gravity = {}});
                const Vec3 size{0.01, 10, 10}, center{5.005, 0, 0};
                meshed ? yard.add_mesh(make_box(size, {2, 2, 2}, center))
                       : yard.add_shape(box_shape(size), {center});
                const double x = -speed * frame_time * offset / 20;
                const Shape cube = box_shape({0.05, 0.05, 0.05});
                const std::array shapes{
                    PlacedShape{cube, {{x, 0, 0}}},
                    PlacedShape{cube,
                                {Vec3{x, 0, 0} +
                                 (offset % 2 == 0 ? Vec3{0, 0.05, 0} : Vec3{-0.05, 0, 0})}}};
                const RigidId shot =
                    add_rigid(yard.world, {.shapes = shapes, .velocity = {speed, 0, 0}}).value();
                while (yard.time < 5 / speed + 0.1) {
                    yard.step();
                    ASSERT_LT(yard[shot].center.x + 0.025, 5.001)
                        << meshed << ", " << speed << ", " << offset;
                }
                EXPECT_GT(yard[shot].center.x, 4.9) << meshed << ", " << speed << ", " << offset;
            }
        }
    }
}

TEST(Tunnelling, ABallStaysInABoxWhateverItsBounces) {
    Yard yard;
    yard.add_mesh(make_box({1, 1, 1}));
    const RigidId ball = yard.add(sphere_shape(0.03), {},
                                  {.friction = 0, .restitution = 1, .velocity = {200, 130, 70}});
    const RigidId cube =
        yard.add_cube(0.05, {0.2, 0, 0}, {.restitution = 0.9, .velocity = {-150, 30, 220}});
    while (yard.time < 2) {
        yard.step();
        for (const RigidId body : {ball, cube}) {
            const Vec3 center = yard[body].center;
            ASSERT_LT(max(abs(center.x), max(abs(center.y), abs(center.z))), 0.49) << yard.time;
        }
    }
}

TEST(Tunnelling, BulletsMeetEachOtherAndPassWhatTheyMiss) {
    Yard yard({.gravity = {}});
    yard.add_shape(box_shape({0.5, 0.5, 0.5}), {{-3, 0.28, 0}});
    const RigidId left = yard.add(sphere_shape(0.02), {{-7, 0, 0}}, {.velocity = {300, 0, 0}});
    const RigidId right = yard.add(sphere_shape(0.02), {{7, 0, 0}}, {.velocity = {-300, 0, 0}});
    yard.run(0.1);
    EXPECT_TRUE(near(yard[left].center, {-0.02, 0, 0}, 1e-3));
    EXPECT_TRUE(near(yard[right].center, {0.02, 0, 0}, 1e-3));
}

TEST(Tunnelling, AKnockedBodyHitsAThinMovingOneInItsWay) {
    const Shape ball = sphere_shape(0.02), plate = box_shape({0.004, 0.4, 0.4});
    for (const bool plate_is_knocked : {false, true}) {
        for (const double speed : {20.0, 60.0, 200.0}) {
            for (int offset = 0; offset < 12; ++offset) {
                SCOPED_TRACE(fmt::format("{}, {} m/s, {}", plate_is_knocked, speed, offset));
                Yard yard({.gravity = {}});
                const double start = -0.2 - speed * frame_time * offset / 48;
                const std::array row{
                    yard.add(sphere_shape(0.1), {{start, 0, 0}},
                             {.density = 8000, .restitution = 0.5, .velocity = {speed, 0, 0}}),
                    yard.add(plate_is_knocked ? plate : ball, {}, {.restitution = 0.5}),
                    yard.add(plate_is_knocked ? ball : plate, {{0.05, 0, 0}})};
                const auto sum = [&](const auto& of) {
                    return of(row[0]) + of(row[1]) + of(row[2]);
                };
                const auto energy = [&](RigidId id) { return yard.energy(id); };
                const double before = sum(energy);
                for (int frame = 0; frame < 3; ++frame) {
                    yard.step();
                    ASSERT_LT(yard[row[0]].center.x, yard[row[1]].center.x);
                    ASSERT_LT(yard[row[1]].center.x, yard[row[2]].center.x);
                    ASSERT_LT(sum(energy), 1.01 * before);
                }
                EXPECT_GT(yard[row[2]].velocity.x, speed / 2);
            }
        }
    }
}

TEST(InnerEdges, AreNotFeltOnAMeshOrOnTiles) {
    const std::vector<Shape> shapes{box_shape({0.3, 0.2, 0.3}),
                                    sphere_shape(0.1),
                                    {Shape::Kind::cylinder, 0.15, 0.2},
                                    {Shape::Kind::capsule, 0.1, 0}};
    const Mesh bucket = mapped(make_bucket(), [](const Vec3& p) { return p * 0.2; });
    for (const bool tiles : {false, true}) {
        for (std::size_t kind = 0; kind <= shapes.size(); ++kind) {
            for (const double speed : {0.5, 3.0, 20.0}) {
                SCOPED_TRACE(fmt::format("tiles {}, body {}, speed {}", tiles, kind, speed));
                Yard yard;
                for (int k = 0; tiles && k < 48; ++k)
                    yard.add_shape(box_shape({0.5, 1, 8}), {{0.5 * k, -0.5, 0}}, 0);
                if (!tiles) yard.add_mesh(make_grid({24, 8}, {181, 41}, {11, 0, 0}), 0);
                const RigidDef def{.velocity = Vec3{1, 0, 0.13} * speed};
                const RigidId body = kind < shapes.size()
                                         ? yard.add(shapes[kind], {{0, 0.1, 0}}, def)
                                         : yard.add(bucket, def);
                const double height = yard[body].center.y;
                while (yard.time < 1) {
                    yard.step();
                    ASSERT_NEAR(yard[body].center.y, height, 3e-4) << yard.time;
                }
                EXPECT_TRUE(near(yard[body].velocity, def.velocity, (tiles ? 5e-3 : 2e-3) * speed));
                EXPECT_LT(length(yard[body].spin), 0.02);
            }
        }
    }
}

TEST(InnerEdges, AreNotFeltOnTilesThatAreMeshesOrOnLanding) {
    const Shape puck{Shape::Kind::cylinder, 0.15, 0.2};
    for (const bool meshed : {false, true}) {
        for (const double drop : {0.0, 0.01, 0.03}) {
            for (const double speed : {1.0, 3.0, 8.0}) {
                SCOPED_TRACE(fmt::format("meshed {}, drop {}, speed {}", meshed, drop, speed));
                Yard yard;
                for (int k = 0; k < 10; ++k) {
                    for (const double z : {0.0, 0.5, 1.0, 1.5, 2.0}) {
                        const Vec3 size{0.5, 0.2, 0.5}, center{0.5 * k, -0.1, z};
                        meshed ? yard.add_mesh(make_box(size, {2, 2, 2}, center), 0)
                               : yard.add_shape(box_shape(size), {center}, 0);
                    }
                }
                const Vec3 velocity = Vec3{1, 0, 0.37} * speed;
                const RigidId body = yard.add(puck, {{0, 0.1 + drop, 0}}, {.velocity = velocity});
                yard.run(0.5);
                EXPECT_NEAR(yard[body].center.y, 0.1, 3e-4);
                EXPECT_TRUE(near(yard[body].velocity, velocity, 5e-3 * speed));
            }
        }
    }
}

TEST(InnerEdges, ARealStepStillStopsABody) {
    Yard yard;
    yard.add_shape(box_shape({1, 1, 1}), {{0, -0.5, 0}}, 0);
    yard.add_shape(box_shape({1, 1, 1}), {{1, -0.497, 0}}, 0);
    const RigidId puck =
        yard.add({Shape::Kind::cylinder, 0.15, 0.1}, {{0, 0.05, 0}}, {.velocity = {0.5, 0, 0}});
    yard.run(1);
    EXPECT_LT(yard[puck].center.x, 0.351);
}

TEST(ConcaveBodies, HoldWhatFallsIntoThem) {
    Yard yard;
    yard.add_ground();
    const Mesh bucket = make_bucket();
    const RigidId outer = yard.add(bucket);
    const RigidId inner = yard.add(mapped(turned(bucket, {0, 1, 0}, 10),
                                          [](const Vec3& p) { return p * 0.6 + Vec3{0, 1.2, 0}; }));
    const RigidId ball = yard.add(sphere_shape(0.1), {{0, 2.5, 0}});
    const RigidId wrapped = yard.add(moved(bucket, {3, 0, 0}), {.hull = true});
    const RigidId on_top = yard.add_cube(0.2, {3, 1.5, 0});
    yard.run(2.5);
    EXPECT_NEAR(yard.carried(outer, {}).y, 0, 1e-3);
    EXPECT_NEAR(yard.carried(inner, {0, 1.2, 0}).y, 0.1, 2e-3);
    EXPECT_LT(length(yard[inner].velocity), 2e-3);
    EXPECT_NEAR(yard[ball].center.y, 0.26, 2e-3);
    EXPECT_NEAR(yard[wrapped].mass, 1000, 1e-6);
    EXPECT_NEAR(yard[on_top].center.y, 1.1, 2e-3);
}

TEST(MovingColliders, LiftAndCarryByFriction) {
    for (const bool meshed : {false, true}) {
        Yard yard({}, true);
        const Vec3 size{4, 0.2, 4};
        Shot::Body& table =
            meshed ? yard.add_mesh(make_box(size, {5, 2, 5})) : yard.add_shape(box_shape(size), {});
        const RigidId cube = yard.add_cube(0.2, {1, 0.2, 0});
        yard.run(1);
        Pose pose;
        for (int frame = 1; frame <= 120; ++frame) {
            const double eased = square(frame * frame_time) / 4;
            pose = {{eased, 2 * eased, 0}, rotation_about({0, 1, 0}, eased)};
            meshed ? yard.move(table, [&](const Vec3& p) { return to_world(pose, p); })
                   : yard.move(table, pose);
            yard.step();
        }
        EXPECT_TRUE(near(yard[cube].center, to_world(pose, {1, 0.2, 0}), 0.02)) << meshed;
    }
}

TEST(MovingColliders, AThinBatHitsABallAndAGrowingOneLifts) {
    for (const bool meshed : {false, true}) {
        Yard yard({.gravity = {}}, true);
        Shot::Body& bat = meshed ? yard.add_mesh(make_grid({1, 1}, {2, 2}))
                                 : yard.add_shape(box_shape({1, 0.01, 1}), {});
        const RigidId ball = yard.add(sphere_shape(0.03), {{0.1, 0.8, 0}}, {.restitution = 0.5});
        yard.run(1);
        for (int frame = 1; frame <= 4; ++frame) {
            const Vec3 up{0, 0.5 * frame, 0};
            meshed ? yard.move(bat, [&](const Vec3& p) { return p + up; })
                   : yard.move(bat, Pose{up});
            yard.step();
        }
        EXPECT_TRUE(near(yard[ball].velocity, {0, 45, 0}, 0.01)) << meshed;
    }
    Yard yard;
    const ColliderId jack = yard.add_shape(box_shape({1, 1, 1}), {}).collider;
    const RigidId cube = yard.add_cube(0.2, {0, 0.6, 0});
    for (int frame = 1; frame <= 60; ++frame) {
        move_collider(yard.world, jack, box_shape({1, 1 + frame / 60.0, 1}), {}).value();
        yard.step();
    }
    EXPECT_NEAR(yard[cube].center.y, 1.1, 1e-3);
}

TEST(Overlap, AtTheStartIsUndoneGently) {
    Yard yard({.gravity = {}});
    const RigidId a = yard.add_cube(1, {});
    const RigidId b = yard.add_cube(1, {0.3, 0.1, 0});
    const RigidId c = yard.add(sphere_shape(0.5), {{5, 0, 0}});
    const RigidId d = yard.add(sphere_shape(0.5), {{5, 0, 0}});
    yard.run(1.5);
    EXPECT_GT(length(yard[a].center - yard[b].center), 0.99);
    EXPECT_GT(length(yard[c].center - yard[d].center), 0.99);
    EXPECT_LT(length(yard[a].velocity) + length(yard[c].velocity), 0.1);
}

}  // namespace
}  // namespace rumple::testing
