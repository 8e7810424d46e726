// What is added to a running world, or removed from it, disturbs only what it touches.
#include "core/hash.h"
#include "geometry/primitives.h"
#include "world/room.h"
#include "world/world_data.h"

namespace rumple::testing {
namespace {

using Undo = std::function<void()>;
using Change = std::function<Undo(Yard&)>;

Undo removal_of(Yard& yard, auto id) {
    return [&yard, id] { remove(yard.world, id).value(); };
}

ColliderId add_block(Yard& yard, const Vec3& center) {
    const Mesh box = make_box({0.2, 0.2, 0.2}, {2, 2, 2}, center);
    return add_collider(yard.world,
                        MeshColliderDef{.positions = box.points, .triangles = box.faces->triangles})
        .value();
}

ClothId add_patch(Yard& yard, const Vec3& center, const std::vector<Pin>& pins = {}) {
    const Mesh grid = make_grid({0.2, 0.2}, {5, 5}, center);
    return add_cloth(yard.world,
                     {.positions = grid.points, .triangles = grid.faces->triangles, .pins = pins})
        .value();
}

/// Each puts something at a place.
std::vector<Change> solid_arrivals(const Vec3& at) {
    return {
        [=](Yard& yard) { return removal_of(yard, yard.add_cube(0.1, at)); },
        [=](Yard& yard) { return removal_of(yard, yard.add(make_icosphere(0.05, 0, at))); },
        [=](Yard& yard) { return removal_of(yard, add_block(yard, at)); },
        [=](Yard& yard) {
            const ShapeColliderDef ball{.shape = sphere_shape(0.1), .pose = {at}};
            return removal_of(yard, add_collider(yard.world, ball).value());
        },
        [=](Yard& yard) {
            const RigidId bob = yard.add_cube(0.1, at);
            const JointId joint = yard.join({.body = bob, .anchor = at + Vec3{0.3, 0, 0}});
            return Undo([&yard, bob, joint] {
                remove(yard.world, joint).value();
                remove(yard.world, bob).value();
            });
        },
    };
}

std::vector<Change> all_arrivals(const Vec3& at) {
    std::vector<Change> all = solid_arrivals(at);
    all.emplace_back([=](Yard& yard) { return removal_of(yard, add_patch(yard, at)); });
    return all;
}

bool sleeps(Room& room, auto id) {
    return measure(room.world, id).value().kinetic == 0;
}

TEST(ComingAndGoing, SleepersThatItDoesNotTouchStayAsleep) {
    Room room;
    room.run(3);
    const std::vector<Vec3> centers = room.centers();
    const std::size_t borne = contacts(room.world).value().size();
    const auto expect_asleep = [&] {
        room.step();
        EXPECT_TRUE(room[room.low].asleep && room[room.high].asleep);
        EXPECT_TRUE(sleeps(room, room.sheet) && sleeps(room, room.jelly) &&
                    sleeps(room, room.rope));
        EXPECT_EQ(room.centers(), centers);
    };
    for (const Change& arrive : all_arrivals({5, 1, 5})) {
        const Undo leave = arrive(room);
        EXPECT_EQ(contacts(room.world).value().size(), borne);
        expect_asleep();
        leave();
        expect_asleep();
    }
}

TEST(ComingAndGoing, RigidBodiesKeepTheirBits) {
    const auto tumble = [](const Change& arrive) {
        Yard yard;
        yard.add_ground();
        const RigidId early = yard.add_cube(0.1, {-5, 0.05, 0});
        std::vector<RigidId> heap;
        heap.reserve(70);
        for (int k = 0; k < 70; ++k)
            heap.push_back(yard.add_cube(0.1, {0.07 * (k % 4), 0.06 + 0.11 * k, 0.03 * (k % 3)}));
        yard.run(0.3);
        const Undo leave = arrive ? arrive(yard) : Undo();
        yard.run(0.1);
        if (leave) leave();
        if (leave) remove(yard.world, early).value();
        yard.run(0.2);
        std::vector<Vec3> centers;
        centers.reserve(heap.size());
        for (const RigidId id : heap) centers.push_back(yard[id].center);
        return centers;
    };
    const std::vector<Vec3> wanted = tumble({});
    for (const Change& arrive : solid_arrivals({5, 0.1, 5})) EXPECT_EQ(tumble(arrive), wanted);
}

/// On a slope, so that friction must hold what lies still, and with a flag that swings.
std::vector<Vec3> centers_after(const Change& arrive, const void** tables = nullptr) {
    Room room(false, {.gravity = {2, -9.81, 0}});
    const ClothId flag = add_patch(room, {0, 1, -2}, {{0}, {4}});
    room.run(0.2);
    const auto run = [&] {
        room.run(0.1);
        const Model& model = room.world.data().engine->model;
        const void* was = tables != nullptr ? std::exchange(*tables, &model) : nullptr;
        EXPECT_TRUE(was == nullptr || was == &model);
    };
    run();
    const Undo leave = arrive ? arrive(room) : Undo();
    run();
    if (leave) leave();
    run();
    std::vector<Vec3> centers = room.centers();
    centers.push_back(measure(room.world, flag).value().center);
    return centers;
}

TEST(ComingAndGoing, DeformablesKeepTheirTablesAndTheirBitsAsSolidsDo) {
    const std::vector<Vec3> wanted = centers_after({});
    for (const Change& arrive : solid_arrivals({5, 1, 5})) {
        const void* tables = nullptr;
        EXPECT_EQ(centers_after(arrive, &tables), wanted);
    }
}

// Strains are then worked out anew, and round otherwise, so what moves differs as much as a solve
// may. What friction holds still would slip by a micrometre if that were forgotten.
TEST(ComingAndGoing, DeformablesKeepTheirHistoryAndFrictionAsAClothDoes) {
    const std::vector<Vec3> wanted = centers_after({});
    const std::vector<Vec3> found = centers_after(all_arrivals({5, 1, 5}).back());
    const std::array tolerances{0.0, 0.0, 1e-8, 1e-5, 1e-8, 1e-5};
    for (std::size_t k = 0; k < wanted.size(); ++k)
        EXPECT_LE(length(found[k] - wanted[k]), tolerances.at(k)) << k;
}

TEST(ComingAndGoing, ANewColliderWakesWhatItMeetsAndOneThatGoesWakesWhatItBore) {
    Room room;
    const ColliderId ledge = add_block(room, {3, 0, 0});
    const ClothId draped = add_patch(room, {3.02, 0.102, 0}, {{0}});
    room.run(4);
    ASSERT_TRUE(sleeps(room, draped) && sleeps(room, room.sheet) && room[room.low].asleep);
    const double height = measure(room.world, draped).value().center.y;
    remove(room.world, ledge).value();
    for (const double x : {0, 1}) {
        const ShapeColliderDef mat{.shape = box_shape({0.6, 0.2, 0.6}), .pose = {{x, -0.09, 0}}};
        add_collider(room.world, mat).value();
    }
    room.step();
    EXPECT_TRUE(sleeps(room, room.jelly));
    room.run(1);
    EXPECT_LT(measure(room.world, draped).value().center.y, height - 0.02);
    EXPECT_NEAR(measure(room.world, room.sheet).value().center.y, 0.01, 0.002);
    EXPECT_NEAR(room[room.high].center.y, 0.26, 0.002);
}

TEST(ComingAndGoing, ABodyThatIsPutElsewhereWakesOnlyWhatItBore) {
    Room room;
    const RigidId apart = room.add_cube(0.1, {3, 0.05, 0});
    room.run(3);
    set_pose(room.world, room.low, {2, 0.1, 0}, {}).value();
    room.step();
    EXPECT_TRUE(room[apart].asleep && sleeps(room, room.sheet));
    room.run(1);
    EXPECT_NEAR(room[room.high].center.y, 0.05, 1e-3);
}

TEST(ComingAndGoing, ANewJointEndsTheContactOfItsTwoBodies) {
    Room room;
    room.run(2);
    room.join({.kind = JointKind::slider, .body = room.high, .other = room.low});
    room.run(1);
    EXPECT_NEAR(room[room.high].center.y, 0.05, 1e-3);
}

TEST(ComingAndGoing, AColliderThatMovedWhileThereWasNoBodyStrikesNone) {
    Yard yard;
    yard.add_ground();
    Shot::Body& ball = yard.add_shape(sphere_shape(0.2), {{-1, 0.1, 0}});
    const RigidId first = yard.add_cube(0.1, {0, 0.05, 0});
    yard.step();
    remove(yard.world, first).value();
    yard.move(ball, Pose{{1, 0.1, 0}});
    yard.run(0.1);
    const RigidId second = yard.add_cube(0.1, {0, 0.05, 0});
    yard.run(0.1);
    EXPECT_TRUE(near(yard[second].center, {0, 0.05, 0}, 1e-3));
}

// A restored world has tables that were built afresh, so this compares the refitted ones with
// those.
TEST(ComingAndGoing, AWorldThatWasChangedAtRandomRepeatsItsBitsWhenRestored) {
    for (const Method method : {Method::newton, Method::xpbd}) {
        Yard yard({.method = method}, true);
        yard.add_ground();
        add_patch(yard, {0, 0.3, 0}, {{0}, {4}, {20}, {24}});
        const std::vector<Vec3> line{{-0.2, 0.4, 0}, {0, 0.4, 0}, {0.2, 0.4, 0}};
        const std::vector<std::uint32_t> order{0, 1, 2};
        if (method == Method::newton)
            add_rod(yard.world, {.positions = line, .curve_points = order}).value();
        std::vector<Undo> present;
        for (std::uint32_t round = 0; round < 30; ++round) {
            const auto dice = [&](std::uint32_t seed, std::size_t count) {
                return static_cast<int>(random_fraction(seed, round) * static_cast<double>(count));
            };
            const Vec3 place{0.05 * dice(1, 5) - 0.1, 0.55 + 0.22 * (round % 3), 0};
            present.push_back(all_arrivals(place)[dice(2, 6)](yard));
            while (present.size() > 1 + static_cast<std::size_t>(dice(3, 5))) {
                const auto leaving = present.begin() + dice(4, present.size());
                (*leaving)();
                present.erase(leaving);
            }
            yard.run(0.05);
            const std::string state = save(yard.world).value();
            const auto outcome = [&] {
                yard.run(0.05);
                const Particles& particles = yard.world.data().engine->particles;
                std::vector<Vec3> all;
                all.reserve(particles.size());
                for (std::size_t k = 0; k < yard.world.data().engine->model.first_body_point; ++k)
                    all.push_back(particles.start(k));
                for (const RigidBody& body : yard.world.data().rigids.bodies)
                    all.push_back(body.pose.position);
                return all;
            };
            const std::vector<Vec3> wanted = outcome();
            restore(yard.world, state).value();
            ASSERT_EQ(outcome(), wanted) << static_cast<int>(method) << " " << round;
        }
    }
}

}  // namespace
}  // namespace rumple::testing
