// The matchstick model, and the projection on its cone.
#include <numbers>

#include "collision/finish.h"
#include "core/rotation.h"
#include "support/assertions.h"
#include "support/random.h"

namespace rumple::testing {
namespace {

// The values are those of PROX (Erleben et al., 2020).
TEST(Matchstick, GivesTheNineTestVectors) {
    struct Row {
        Vec3 a, b, normal, along, across, coefficients;
    };
    const std::vector<Row> rows{
        {{1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, -1}, {0.2, 3, 0.1}},
        {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, -1}, {0.2, 3, 0.1}},
        {{1, 0, 0},
         {1, 0, 1},
         {0, 1, 0},
         {0.92388, 0, 0.38268},
         {0.38268, 0, -0.92388},
         {0.2, 1.6, 0.15}},
        {{1, 0, 0},
         {0, 0, 1},
         {0, 1, 0},
         {0.70711, 0, 0.70711},
         {0.70711, 0, -0.70711},
         {0.2, 0.2, 0.2}},
        {{1, 0, 0},
         {-1, 0, std::numbers::sqrt3},
         {0, 1, 0},
         {0.86603, 0, -0.5},
         {-0.5, 0, -0.86603},
         {0.2, 1.13333, 0.16667}},
        {{1, 1, 0},
         {0, 1, 1},
         {0, 1, 0},
         {0.70711, 0, 0.70711},
         {0.70711, 0, -0.70711},
         {0.2, 1.13333, 0.16667}},
        {{0, 0, 1},
         {1, 0, 1},
         {-1, 1, 0},
         {0.19876, 0.19876, 0.95968},
         {0.67860, 0.67860, -0.28109},
         {0.2, 1.6, 0.15}},
        {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0.2, 3, 0.1}},
        {{0, 0, 1}, {0, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0.2, 0.2, 0.2}},
        {{0, 0, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.2, 0.2, 0.2}},
    };
    for (const Row& row : rows) {
        SCOPED_TRACE(&row - rows.data());
        const auto cone = matchstick_cone({0.2, 0, {{0.2, 3, 0.1}}}, normalized(row.a),
                                          normalized(row.b), normalized(row.normal));
        EXPECT_TRUE(near(cone.along, row.along, 1e-5));
        EXPECT_TRUE(near(cone.across, row.across, 1e-5));
        EXPECT_TRUE(near(cone.coefficients, row.coefficients, 1e-5));
    }
}

TEST(Matchstick, APlainSurfaceTakesTheOthersDirectionAndScalesItsTriple) {
    const Finish ski("ski", "", 0.4, 0, Grain{.direction = {0, 0, 1}, .along = 0.1, .across = 0.8});
    const Finish ice("ice", "", 0.025, 0.3);
    const PairLaw law = pair_law(ski, ice, {});
    const auto cone = matchstick_cone(law, grain_at(ski, {}, {}), grain_at(ice, {}, {}), {0, 1, 0});
    EXPECT_TRUE(near(cone.along, {0, 0, 1}));
    EXPECT_TRUE(near(cone.coefficients, {0.025, 0.2, 0}));
    EXPECT_EQ(law.restitution, 0.3);
}

TEST(ContactPairs, TheOneThatNamesMostWins) {
    const Finish brick("brick.7", "clay", 0.5, 0), floor("floor", "stone", 0.5, 0);
    std::vector<ContactPair> pairs;
    const auto friction_with = [&](std::string_view first, std::string_view second, double value) {
        pairs.emplace(pairs.begin(),
                      ContactPairDef{.first = first, .second = second, .friction = value});
        return pair_law(brick, floor, pairs).friction;
    };
    EXPECT_EQ(friction_with("clay", "clay", 9), 0.5);
    EXPECT_EQ(friction_with("stone", "clay", 1), 1);
    EXPECT_EQ(friction_with("brick", "stone", 2), 2);
    EXPECT_EQ(friction_with("brick", "floor", 3), 3);
    EXPECT_EQ(friction_with("floor", "brick.7", 4), 4);
    EXPECT_EQ(friction_with("floor", "brick.8", 5), 4);
}

TEST(GrainFields, SweepPaintAndDeform) {
    const GrainField funnel(Grain{.direction = {1, 1, 0}, .around = GrainSweep{}});
    EXPECT_TRUE(near(funnel.at({0, 5, 2}), normalized(Vec3{0, 1, 1})));
    const Pose turned{{3, 0, 0}, rotation_about({1, 0, 0}, std::numbers::pi / 2)};
    EXPECT_TRUE(near(funnel.at({2, 0, 0}, turned), normalized(Vec3{-1, 0, 1})));

    // Opposite signs are one direction, and must not cancel.
    const std::array<Vec3, 3> corners{{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}};
    const std::array<Vec3, 3> directions{{{1, 0, 0}, {-2, 0, 0}, {1, 0, 0}}};
    const std::vector<Triangle> triangles{{0, 1, 2}};
    const GrainField painted(Grain{.painted = {directions, corners, triangles}});
    EXPECT_TRUE(near(painted.at({0.5, 0, 0}), {1, 0, 0}));
    EXPECT_TRUE(near(painted.at({}, corners, {{{0, 0, 0}, {3, 4, 0}, {0, 0, 1}}}), {0.6, 0.8, 0}));
}

TEST(FrictionCone, TheFixedPointDissipatesMostWhateverTheMobilities) {
    Random random;
    for (int trial = 0; trial < 200; ++trial) {
        const Vec3 mu{0.2, 3, trial % 2 == 0 ? 0.1 : 0};
        const Vec3 slip = random.vector();
        const Vec3 mobility{std::exp(random.number(3)), std::exp(random.number(3)),
                            std::exp(random.number(3))};
        const Vec3 best = row_product(mu, normalized(row_product(mu, -slip)));
        const Vec3 stepped =
            best - Vec3{slip.x / mobility.x, slip.y / mobility.y, slip.z / mobility.z};
        EXPECT_TRUE(near(project_on_cone(stepped, mu, 1.0, mobility, 12), best, 1e-7));
    }
}

}  // namespace
}  // namespace rumple::testing
