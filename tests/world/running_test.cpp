// A world that is asked and changed between its steps.
#include <gmock/gmock.h>
#include <malloc.h>

#include "world/yard.h"

namespace rumple::testing {
namespace {

/// A sheet, a jelly, a rope and two stacked cubes, which lie apart on the ground.
struct Room : Yard {
    ColliderId floor = add_ground().collider;
    RigidId low = add_cube(0.2, {1, 0.1, 0}), high = add_cube(0.1, {1, 0.25, 0});
    ClothId sheet, rope;
    SoftId jelly;

    explicit Room(bool sleep = true) : Yard({}, sleep) {
        const std::vector<Vec3> corners{
            {-0.2, 0.002, -0.2}, {-0.2, 0.002, 0.2}, {0.2, 0.002, 0.2}, {0.2, 0.002, -0.2}};
        const std::vector<Triangle> halves{{0, 1, 2}, {0, 2, 3}};
        sheet =
            rumple::add_cloth(world, {.name = "sheet", .positions = corners, .triangles = halves})
                .value();
        const std::vector<Vec3> tips{
            {-1, 0.001, 0}, {-1, 0.001, 0.2}, {-0.8, 0.001, 0}, {-1, 0.2, 0}};
        const std::vector<Triangle> sides{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
        jelly = add_soft(world, {.name = "jelly",
                                 .mesh = fill_with_tetrahedra(
                                             {.positions = tips, .triangles = sides, .cell = 0.05})
                                             .value()})
                    .value();
        const std::vector<Vec3> line{{0, 0.011, 1}, {0.1, 0.011, 1}, {0.2, 0.011, 1}};
        const std::vector<std::uint32_t> order{0, 1, 2};
        rope = add_rod(world, {.name = "rope",
                               .positions = line,
                               .curve_points = order,
                               .material = {.radius = 0.01}})
                   .value();
    }

    /// N: that of `on` from `from`.
    [[nodiscard]] Vec3 force_between(BodyId on, BodyId from) const {
        Vec3 sum;
        for (const ContactForce& contact : contacts(world).value()) {
            if (contact.bodies[0].id == on && contact.bodies[1].id == from) sum += contact.force;
            if (contact.bodies[1].id == on && contact.bodies[0].id == from) sum -= contact.force;
        }
        return sum;
    }

    [[nodiscard]] std::vector<Vec3> centers() {
        return {(*this)[low].center, (*this)[high].center,
                rumple::measure(world, sheet).value().center,
                rumple::measure(world, jelly).value().center,
                rumple::measure(world, rope).value().center};
    }
};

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

TEST(Running, AMethodThatHasNoContactForcesSaysSo) {
    Yard yard({.rigid_method = RigidMethod::impulse});
    yard.add_cube(0.1, {});
    EXPECT_THAT(contacts(yard.world).error().message, ::testing::HasSubstr("soft_step or prox"));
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
    Yard yard;
    yard.add_ground();
    yard.add_cube(0.2, {0, 0.1, 0});
    const auto memory_after = [&](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            const RigidId id = yard.add_cube(0.1, {0, 0.25, 0});
            if (round % 10 == 0) yard.step();
            remove(yard.world, id).value();
        }
        return mallinfo2().uordblks + mallinfo2().hblkhd;
    };
    const std::size_t first = memory_after(100);
    EXPECT_LT(memory_after(10'000), first + 10'000);
}

}  // namespace
}  // namespace rumple::testing
