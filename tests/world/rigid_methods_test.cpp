// What sets the classic methods apart, and what they all must do.
#include "support/solids.h"
#include "world/yard.h"

namespace rumple::testing {
namespace {

class EachRigidMethod : public ::testing::TestWithParam<RigidMethod> {
protected:
    Yard yard{{.rigid_method = GetParam()}};
};
INSTANTIATE_TEST_SUITE_P(Method, EachRigidMethod,
                         ::testing::Values(RigidMethod::soft_step, RigidMethod::prox,
                                           RigidMethod::impulse, RigidMethod::shape_matching),
                         method_name);

TEST_P(EachRigidMethod, AThrownMeshBouncesOffAWallAndComesToRest) {
    yard.add_ground(0.4);
    yard.add_shape(box_shape({0.2, 4, 8}), {{2.1, 2, 0}});
    const Mesh mesh = mapped(
        make_bucket(), [](const Vec3& p) { return Vec3{0.5 * p.x, 0.3 * p.y + 0.6, 0.4 * p.z}; });
    const RigidId body =
        yard.add(mesh, {.restitution = 0.5, .velocity = {4.5, 2, 0}, .spin = {1, 0.5, 4}});
    const double start = yard.energy(body);
    double least = start;
    while (yard.time < 5) {
        yard.step();
        least = min(least, yard.energy(body));
        ASSERT_LT(yard.energy(body), least + 0.02 * start) << yard.time;
        for (const Vec3& point : mesh.points) {
            ASSERT_GT(yard.carried(body, point).y, -0.01) << yard.time;
            ASSERT_LT(yard.carried(body, point).x, 2.01) << yard.time;
        }
    }
    EXPECT_LT(yard[body].kinetic, 1e-4 * start);
}

TEST_P(EachRigidMethod, ABallBouncesToAQuarterOfItsHeight) {
    yard.add_ground();
    const RigidId ball = yard.add(sphere_shape(0.3), {{0, 1.3, 0}}, {.restitution = 0.5});
    yard.run(0.55);
    EXPECT_NEAR(yard[ball].center.y - 0.3 + square(yard[ball].velocity.y) / (2 * gravity), 0.25,
                0.025);
}

TEST_P(EachRigidMethod, ACollisionKeepsMomentum) {
    set_gravity(yard.world, {}).value();
    const RigidId a = yard.add_cube(0.5, {}, {.restitution = 0.5, .velocity = {3, 0, 0}});
    const RigidId b = yard.add_cube(0.5, {1, 0.2, 0.1}, {.density = 2000});
    yard.run(1);
    EXPECT_TRUE(near(yard[a].velocity + yard[b].velocity * 2, {3, 0, 0}, 1e-3));
    EXPECT_GT(yard[b].velocity.x, 0.8);
}

TEST_P(EachRigidMethod, ASmallStackStandsAndACubeSlidesToAStop) {
    yard.add_ground();
    yard.add_cube(0.5, {0, 0.25, 0});
    const RigidId upper = yard.add_cube(0.5, {0.05, 0.76, 0});
    const RigidId slider =
        yard.add(box_shape({0.5, 0.1, 0.5}), {{0, 0.05, 2}}, {.velocity = {3, 0, 0}});
    yard.run(2);
    EXPECT_TRUE(near(yard[upper].center, {0.05, 0.75, 0}, 0.02));
    // The impulse method bounds a point's change of speed, and not its force, so it grips too well.
    EXPECT_NEAR(yard[slider].center.x, 9 / gravity, GetParam() == RigidMethod::impulse ? 0.2 : 0.1);
}

/// A cube that starts `depth` into the ground, moving along it, after half a second.
std::pair<RigidMeasures, RigidReport> under_prox(const ProxSettings& settings, double depth = 0,
                                                 const Vec3& velocity = {}) {
    Yard yard({.rigid_method = RigidMethod::prox, .prox = settings});
    yard.add_ground();
    const RigidId cube =
        yard.add(box_shape({1, 0.2, 1}), {{0, 0.1 - depth, 0}}, {.velocity = velocity});
    yard.run(0.5 - frame_time);
    const RigidReport report = yard.step().rigid;
    return {yard[cube], report};
}

TEST(ProxOptions, OperatorsChangeTheLaw) {
    using Settings = ProxSettings;
    EXPECT_NEAR(under_prox({.normal = Settings::Normal::origin}).first.velocity.y, -gravity / 2,
                1e-6);
    EXPECT_NEAR(under_prox({.stepper = Settings::Stepper::semi_implicit,
                            .normal = Settings::Normal::infinity},
                           0, {0, 5, 0})
                    .first.center.y,
                0.1, 0.02);
    EXPECT_NEAR(under_prox({.friction = Settings::Friction::origin}, 0, {3, 0, 0}).first.velocity.x,
                3, 1e-6);
    EXPECT_NEAR(
        under_prox({.friction = Settings::Friction::infinity}, 0, {0.3, 0, 0}).first.center.x, 0,
        0.005);
    // A box holds along each axis at once, so on the diagonal it grips too well.
    EXPECT_NEAR(
        under_prox({.friction = Settings::Friction::box_model}, 0, {4, 0, 4}).first.velocity.x,
        4 - gravity / 4, 0.02);
    EXPECT_NEAR(under_prox({}, 0, {4, 0, 4}).first.velocity.x,
                4 - gravity / 4 / std::numbers::sqrt2, 0.02);
    EXPECT_NEAR(
        under_prox({.friction = Settings::Friction::origin, .linear_damping = 200}, 0, {3, 0, 0})
            .first.velocity.x,
        3 * std::exp(-0.5), 0.01);
    const auto [unmoved, report] =
        under_prox({.stepper = Settings::Stepper::empty}, 0.01, {3, 0, 0});
    EXPECT_EQ(unmoved.center.x, 0);
    EXPECT_EQ(report.contacts, 4);
}

TEST(ProxOptions, StabilisationUndoesOverlap) {
    EXPECT_NEAR(under_prox({.post_stabilization = false}, 0.05).first.center.y, 0.05, 1e-4);
    EXPECT_NEAR(under_prox({}, 0.05).first.center.y, 0.1, 1e-4);
    EXPECT_NEAR(under_prox({.pre_stabilization = true,
                            .post_stabilization = false,
                            .min_gap = 0.001,
                            .max_gap = 0.002},
                           0.05)
                    .first.center.y,
                0.1, 0.002);
}

TEST(ProxOptions, TolerancesEndASolveAndTheReportShowsIt) {
    const auto sweeps = [](double absolute, double relative) {
        return under_prox({.time_step = 0.01,
                           .max_iterations = 12,
                           .absolute_tolerance = absolute,
                           .relative_tolerance = relative,
                           .warm_start = false})
            .second.sweeps;
    };
    const std::vector<ProxSweep> all = sweeps(0, 0);
    ASSERT_EQ(all.size(), 12);
    EXPECT_LT(all.back().change, 1e-3 * all[0].change);
    const std::vector<ProxSweep> few = sweeps(0.1, 0);
    EXPECT_LT(few.size(), 12);
    EXPECT_LT(few.back().change, 0.1);
    EXPECT_EQ(sweeps(0, 1).size(), 2);
    EXPECT_EQ(under_prox({.time_step = 0.01}).second.substeps, 2);
}

}  // namespace
}  // namespace rumple::testing
