// A world that is asked and changed between its steps.
#include <gmock/gmock.h>
#include <malloc.h>

#include "geometry/primitives.h"
#include "world/room.h"

namespace rumple::testing {
namespace {

TEST(Running, TheFloorBearsTheWeightOfEachKindOfBodyAwakeOrAsleep) {
    for (const bool sleep : {false, true}) {
        Room room(sleep);
        const Vec3 gravity{1, -9.81, 0};
        set_gravity(room.world, gravity).value();
        room.run(3);
        const auto expect_weight = [&](BodyId on, BodyId from, double mass) {
            EXPECT_TRUE(near(room.force_between(on, from) / mass, -gravity, 0.02 * 9.81))
                << on.index() << sleep;
        };
        expect_weight(room.high, room.low, room[room.high].mass);
        expect_weight(room.low, room.floor, room[room.low].mass + room[room.high].mass);
        expect_weight(room.sheet, room.floor, measure(room.world, room.sheet).value().mass);
        expect_weight(room.rope, room.floor, measure(room.world, room.rope).value().mass);
        expect_weight(room.jelly, room.floor, measure(room.world, room.jelly).value().mass);
    }
}

TEST(Running, EachRigidMethodGivesItsContactForcesAwakeOrAsleep) {
    for (const RigidMethod method :
         {RigidMethod::prox, RigidMethod::impulse, RigidMethod::shape_matching}) {
        for (const bool sleep : {false, true}) {
            Room room(sleep, {.gravity = {1, -9.81, 0}, .rigid_method = method});
            for (const BodyId body : {BodyId(room.sheet), BodyId(room.jelly), BodyId(room.rope)})
                remove(room.world, body).value();
            room.run(2);
            const double upper = room[room.high].mass, both = upper + room[room.low].mass;
            const Vec3 weight{-1, 9.81, 0};
            EXPECT_TRUE(near(room.force_between(room.high, room.low) / upper, weight, 0.02 * 9.81))
                << static_cast<int>(method) << sleep;
            EXPECT_TRUE(near(room.force_between(room.low, room.floor) / both, weight, 0.02 * 9.81))
                << static_cast<int>(method) << sleep;
        }
    }
}

TEST(Running, WhatRestedOnARemovedBodyFallsAndItsHandleIsStale) {
    Room room;
    room.run(2);
    ASSERT_TRUE(room[room.high].asleep);
    remove(room.world, room.low).value();
    room.run(1);
    EXPECT_NEAR(room[room.high].center.y, 0.05, 1e-3);
    const RigidId next = room.add_cube(0.1, {3, 0.05, 0});
    EXPECT_FALSE(exists(room.world, room.low));
    EXPECT_THAT(measure(room.world, room.low).error().message, ::testing::HasSubstr("stale"));
    EXPECT_FALSE(remove(room.world, room.low));
    EXPECT_EQ(room[next].center.x, 3);

    remove(room.world, room.sheet).value();
    remove(room.world, room.floor).value();
    room.run(0.5);
    EXPECT_NEAR(room[room.high].velocity.y, -9.81 / 2, 0.05);
    EXPECT_NEAR(measure(room.world, room.jelly).value().velocity.y, -9.81 / 2, 0.05);
    EXPECT_NEAR(measure(room.world, room.rope).value().velocity.y, -9.81 / 2, 0.05);
}

TEST(Running, JointsAndTiesGoWithABodyAndTheOthersHold) {
    Room room;
    const RigidId first = room.add_cube(0.1, {0, 2, 3}), second = room.add_cube(0.1, {0, 2, 4});
    const JointId gone = room.join({.body = first, .anchor = {0, 2.5, 3}});
    const JointId kept = room.join({.body = second, .anchor = {0, 2.5, 4}});
    const auto hang = [&](RigidId from, double z) {
        const std::vector<Vec3> line{{0, 1.94, z}, {0, 1.8, z}};
        const std::vector<std::uint32_t> order{0, 1};
        const ClothId cord =
            add_rod(room.world, {.positions = line, .curve_points = order}).value();
        const AnyBodyId host = from;
        return std::pair(cord, add_attachment(room.world, {.body = cord,
                                                           .points = std::span(order).first(1),
                                                           .to = {&host, 1}})
                                   .value());
    };
    const auto [falling, lost] = hang(first, 3);
    const auto [hanging, tie] = hang(second, 4);
    room.run(0.2);
    remove(room.world, first).value();
    remove(room.world, room.sheet).value();
    room.run(0.5);
    EXPECT_FALSE(exists(room.world, gone) || exists(room.world, lost));
    EXPECT_LT(measure(room.world, falling).value().center.y, 1);
    EXPECT_NEAR(measure(room.world, hanging).value().center.y, 1.87, 0.01);
    EXPECT_NEAR(room[kept].force.y, 9.81, 0.2);

    remove(room.world, tie).value();
    remove(room.world, kept).value();
    room.run(0.3);
    EXPECT_LT(room[second].center.y, 1.7);
}

TEST(Running, ARayMeetsEachKindOfBody) {
    Room room;
    const RigidId ball = room.add(sphere_shape(0.1), {{2, 0.1, 0}});
    const auto from_above = [&](double x, double z) {
        return raycast(room.world, {x, 5, z}, {0, -2, 0}).value().value();
    };
    const auto expect_hit = [&](double x, double z, BodyId body, double height,
                                const Vec3& normal) {
        const RayHit hit = from_above(x, z);
        EXPECT_EQ(hit.body.id, body) << hit.body.name;
        EXPECT_NEAR(hit.distance, 5 - height, 1e-6) << hit.body.name;
        EXPECT_TRUE(near(hit.normal, normal, 1e-4)) << hit.body.name;
    };
    expect_hit(0, 0, room.sheet, 0.002, {0, 1, 0});
    expect_hit(1, 0, room.high, 0.3, {0, 1, 0});
    expect_hit(1.08, 0, room.low, 0.2, {0, 1, 0});
    expect_hit(2.06, 0, ball, 0.18, {0.6, 0.8, 0});
    expect_hit(0.05, 1.006, room.rope, 0.019, {0, 0.8, 0.6});
    expect_hit(9, 9, room.floor, 0, {0, 1, 0});
    EXPECT_EQ(from_above(-0.95, 0.05).body.name, "jelly");
    EXPECT_FALSE(raycast(room.world, {0, 5, 0}, {0, 1, 0}).value());
    EXPECT_FALSE(raycast(room.world, {0, 5, 0}, {}));

    set_pose(room.world, ball, {9, 1, 9}, {}).value();
    expect_hit(9, 9, ball, 1.1, {0, 1, 0});
    room.run(1);
    EXPECT_NEAR(from_above(9, 9).point.y, 0.2, 2e-3);
}

TEST(Running, ARestoredWorldRepeatsItsBits) {
    Room room, twin;
    for (const double seconds : {0.0, 0.1}) {
        set_velocity(room.world, room.high, {-3, 1, 0}, {0, 0, 5}).value();
        room.run(seconds);
        const std::string state = save(room.world).value();
        room.run(0.5);
        const std::vector<Vec3> first = room.centers();
        for (Room* again : {&room, &twin}) {
            restore(again->world, state).value();
            again->run(0.5);
            EXPECT_EQ(again->centers(), first);
        }
    }
}

TEST(Running, AStateBringsBackWhatWasRemovedAndTakesOutWhatWasAdded) {
    Room room;
    const Mesh torus = make_torus(0.1, 0.04, {12, 6}, {2, 0.3, 0});
    const std::vector<Vec3> directions(torus.points.size(), {1, 0, 1});
    const RigidId ring = room.add(
        torus, {.grain = Grain{.along = 0.1, .painted = {directions}}, .velocity = {1, 0, 0}});
    const RigidId stone = room.add(make_icosphere(0.05, 0, {0, 0.2, 0}), {.spin = {3, 0, 0}});
    const ColliderId ledge =
        room.add_mesh(make_box({0.2, 0.1, 0.2}, {2, 2, 2}, {3, 0, 0})).collider;
    const JointId hinge = room.join({.body = room.high, .other = ledge, .anchor = {1, 0.4, 0.1}});
    const Mesh surface = make_grid({0.5, 0.5}, {8, 8}, {2.2, 0.1, 0});
    const WaterId pool = add_water(room.world, {.positions = surface.points, .bed = 0.01}).value();
    const std::vector<std::uint32_t> corner{0};
    const AnyBodyId host = stone;
    const AttachmentId tie =
        add_attachment(room.world, {.body = room.sheet, .points = corner, .to = {&host, 1}})
            .value();
    room.run(0.1);
    const auto outcome = [&] {
        room.run(0.3);
        std::vector<Vec3> all = room.centers();
        all.insert(all.end(), {room[ring].center, room[stone].center, room[hinge].force,
                               measure(room.world, pool).value().center,
                               measure(room.world, tie).value().force});
        return all;
    };
    const std::string state = save(room.world).value();
    const std::vector<Vec3> wanted = outcome();
    for (const BodyId body : std::vector<BodyId>{ring, stone, ledge, pool, room.floor, room.low,
                                                 room.sheet, room.jelly, room.rope})
        remove(room.world, body).value();
    const RigidId late = room.add_cube(0.1, {0, 1, 0});
    room.step();
    const std::string later = save(room.world).value();

    restore(room.world, state).value();
    EXPECT_EQ(outcome(), wanted);
    EXPECT_NE(room.add_cube(0.1, {0, 2, 0}), late);
    EXPECT_THAT(measure(room.world, late).error().message, ::testing::HasSubstr("stale"));
    restore(room.world, later).value();
    EXPECT_TRUE(exists(room.world, late));
    EXPECT_FALSE(exists(room.world, ring));
}

TEST(Running, AStateOfATwinCanBeTakenAgainAfterARemoval) {
    Room room, twin;
    remove(twin.world, twin.high).value();
    twin.high = twin.add_cube(0.1, {1, 0.25, 0});
    room.run(0.1);
    const std::string state = save(room.world).value();
    restore(twin.world, state).value();
    remove(twin.world, twin.high).value();
    restore(twin.world, state).value();
    EXPECT_EQ(twin.centers(), room.centers());
}

TEST(Running, AStateThatIsDamagedOrAnotherWorldsIsRefused) {
    Room room, twin, other;
    other.add_cube(0.1, {5, 1, 0});
    const std::string state = save(room.world).value();
    for (Room* each : {&room, &twin}) each->run(0.1);
    std::string flipped = state;
    flipped[state.size() / 2] ^= 1;
    for (const auto& [bytes, cause] : {std::pair<std::string, const char*>{flipped, "damaged"},
                                       {state.substr(0, state.size() - 1), "cut short"},
                                       {state.substr(0, 14), "cut short"},
                                       {"", "not a state"},
                                       {save(other.world).value(), "another world"}})
        EXPECT_THAT(restore(room.world, bytes).error().message, ::testing::HasSubstr(cause));
    for (Room* each : {&room, &twin}) each->run(0.1);
    EXPECT_EQ(room.centers(), twin.centers());
}

TEST(Running, AddingAndRemovingLeavesMemoryFlat) {
    Room room;
    Yard yard;
    yard.add_ground();
    yard.add_cube(0.2, {1, 0.1, 0});
    for (Yard* each : {&yard, static_cast<Yard*>(&room)}) {
        each->run(1);
        const auto memory_after = [&](int rounds) {
            for (int round = 0; round < rounds; ++round) {
                const RigidId id = each->add_cube(0.02, {1.08, 0.21, 0});
                if (round % 25 == 0) prepare(each->world).value();
                if (round % 50 == 0) each->step();
                remove(each->world, id).value();
            }
            return mallinfo2().uordblks + mallinfo2().hblkhd;
        };
        const std::size_t first = memory_after(200);
        EXPECT_LT(memory_after(10'000), first + 10'000);
    }
}

}  // namespace
}  // namespace rumple::testing
