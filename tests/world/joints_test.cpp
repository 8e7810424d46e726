#include "geometry/primitives.h"
#include "world/yard.h"

namespace rumple::testing {
namespace {

class Joints : public ::testing::TestWithParam<RigidMethod> {
protected:
    Yard yard{{.rigid_method = GetParam()}};
    Yard weightless{{.gravity = {}, .rigid_method = GetParam()}};
};
INSTANTIATE_TEST_SUITE_P(Method, Joints,
                         ::testing::Values(RigidMethod::soft_step, RigidMethod::prox,
                                           RigidMethod::impulse, RigidMethod::shape_matching),
                         method_name);

TEST_P(Joints, ARodOnAHingeHasThePeriodOfAPhysicalPendulum) {
    const Quat aside = rotation_about({0, 0, 1}, 3 * degree);
    const RigidId rod = yard.add(box_shape({0.1, 1, 0.1}), {rotate(aside, {0, -0.5, 0}), aside});
    const JointId hinge = yard.join({.kind = JointKind::hinge, .body = rod, .axis = {0, 0, 1}});
    const double period = 2 * std::numbers::pi * sqrt((1.01 / 12 + 0.25) / (0.5 * gravity));
    for (int step = 0; step < 250; ++step) yard.step(period / 100);
    EXPECT_NEAR(yard[hinge].coordinate / degree, -6, 0.05);
    EXPECT_TRUE(near(yard[hinge].force, {0, 10 * gravity, 0}, 5));
    EXPECT_TRUE(near(yard.carried(rod, {}), {}, 1e-3));
}

TEST_P(Joints, AHingeStopsAtItsLimit) {
    const RigidId lid = yard.add(box_shape({1, 0.05, 0.5}), {{0.5, 0, 0}});
    const JointId hinge = yard.join({.kind = JointKind::hinge,
                                     .body = lid,
                                     .anchor = {0, 0, 0.25},
                                     .axis = {0, 0, 1},
                                     .limit = {-30 * degree, 0}});
    while (yard.time < 1) {
        yard.step();
        ASSERT_GT(yard[hinge].coordinate / degree, -30.5);
    }
    EXPECT_TRUE(near(yard[lid].center, {0.5 * std::cos(30 * degree), -0.25, 0}, 2e-3));
}

TEST_P(Joints, AMotorHasItsStrengthItsSpeedAndItsTarget) {
    const RigidId wheel = weightless.add({Shape::Kind::cylinder, 0.5, 0.1}, {});
    const double inertia = weightless[wheel].mass * 0.125;
    const JointId axle =
        weightless.join({.kind = JointKind::hinge, .body = wheel, .motor = {6, 4 * inertia}});
    weightless.run(1);
    EXPECT_NEAR(weightless[wheel].spin.y, 4, 0.04);
    weightless.run(2);
    EXPECT_NEAR(weightless[axle].coordinate, 4.5 + 9, 0.05);
    set_motor(weightless.world, axle, {.strength = 100 * inertia, .target = 1}).value();
    weightless.run(2);
    EXPECT_NEAR(weightless[axle].coordinate, 1, 1e-3);
}

TEST_P(Joints, ASliderRunsDownItsRailToItsEnd) {
    const Vec3 rail = normalized(Vec3{1, -1, 0});
    const RigidId cart = yard.add_cube(0.2, {0, 0, 0.3});
    const JointId slider =
        yard.join({.kind = JointKind::slider, .body = cart, .axis = rail, .limit = {0, 2}});
    yard.run(0.5);
    EXPECT_NEAR(yard[slider].coordinate, -rail.y * gravity / 8, 0.01);
    yard.run(1);
    EXPECT_TRUE(near(yard[cart].center, rail * 2 + Vec3{0, 0, 0.3}, 2e-3));
    EXPECT_NEAR(yard[cart].orientation.w, 1, 1e-5);
}

TEST_P(Joints, ARodKeepsItsLengthAndARopeGoesSlack) {
    const RigidId on_rod = yard.add(sphere_shape(0.1), {{1, 0, 0}});
    const RigidId on_rope = yard.add(sphere_shape(0.1), {{0, -0.5, 3}});
    const JointId rod =
        yard.join({.kind = JointKind::distance, .body = on_rod, .anchor = {1, 0, 0}});
    const JointId rope = yard.join({.kind = JointKind::distance,
                                    .body = on_rope,
                                    .anchor = {0, -0.5, 3},
                                    .other_anchor = {0, 0, 3},
                                    .limit = {0, 2}});
    yard.run(0.4);
    EXPECT_NEAR(yard[rope].coordinate, 0.5 + gravity * 0.08, 0.01);
    yard.run(2);
    EXPECT_NEAR(yard[rope].coordinate, 2, 1e-3);
    EXPECT_NEAR(yard[rod].coordinate, 1, 2e-3);
    EXPECT_NEAR(yard.energy(on_rod), 0, 0.03 * yard[on_rod].mass * gravity);
}

TEST_P(Joints, AFixedPairMovesAsOneAndKeepsItsMomentum) {
    const RigidId a = weightless.add_cube(0.4, {}, {.velocity = {0, 1, 0}});
    const RigidId b = weightless.add_cube(0.4, {0.3, 0, 0.1});
    weightless.join({.kind = JointKind::fixed, .body = a, .other = b, .anchor = {0.2, 0, 0}});
    weightless.run(2);
    EXPECT_TRUE(near(weightless[a].velocity + weightless[b].velocity, {0, 1, 0}, 1e-4));
    EXPECT_TRUE(near(weightless.carried(a, {1, 1, 1}), weightless.carried(b, {1, 1, 1}), 2e-3));
    EXPECT_GT(length(weightless[a].spin), 1);
}

TEST_P(Joints, ABallJointKeepsToItsConeAndItsTwist) {
    const RigidId arm = yard.add(box_shape({1, 0.1, 0.1}), {{0.5, 0, 0}}, {.spin = {3, 0, 0}});
    const JointId shoulder =
        yard.join({.body = arm, .axis = {1, 0, 0}, .limit = {-0.2, 0.2}, .cone = 40 * degree});
    yard.run(1.5);
    EXPECT_NEAR(std::acos(normalized(yard[arm].center).x) / degree, 40, 0.5);
    EXPECT_LT(abs(yard[shoulder].coordinate), 0.21);
}

TEST_P(Joints, RideOnColliders) {
    for (const bool meshed : {false, true}) {
        Yard own({.rigid_method = GetParam()}, true);
        Shot::Body& hand =
            meshed ? own.add_mesh(make_box({1, 1, 1})) : own.add_shape(box_shape({1, 1, 1}), {});
        const RigidId sword = own.add_cube(0.3, {0.6, 0, 0});
        own.join({.kind = JointKind::fixed,
                  .body = sword,
                  .other = hand.collider,
                  .anchor = {0.5, 0.1, 0}});
        own.run(1);
        Pose pose;
        for (int frame = 1; frame <= 60; ++frame) {
            pose = {{0, frame * frame_time, 0}, rotation_about({0, 0, 1}, frame * frame_time)};
            meshed ? own.move(hand, [&](const Vec3& p) { return to_world(pose, p); })
                   : own.move(hand, pose);
            own.step();
        }
        EXPECT_TRUE(near(own[sword].center, to_world(pose, {0.6, 0, 0}), 2e-3)) << meshed;
    }
}

TEST(Chains, HoldABallAThousandTimesALinksMass) {
    Yard yard;
    JointDef def;
    for (int k = 0; k < 20; ++k) {
        def.body = yard.add(box_shape({0.1, 0.03, 0.03}), {{0.1 * k + 0.05, 0, 0}},
                            {.density = k == 19 ? 1e6 : 1e3});
        def.anchor = {0.1 * k, 0, 0};
        yard.join(def);
        def.other = def.body;
    }
    double furthest = 0;
    while (yard.time < 2) {
        yard.step();
        furthest = max(furthest, length(yard[def.body].center));
    }
    EXPECT_LT(furthest, 1.95 * 1.01);
    EXPECT_LT(yard.energy(def.body), 0.02 * yard[def.body].mass * gravity);
}

}  // namespace
}  // namespace rumple::testing
