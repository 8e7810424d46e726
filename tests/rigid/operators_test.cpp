#include <numbers>

#include "rigid/prox_operators.h"
#include "rigid/tumble.h"
#include "support/assertions.h"

namespace rumple::testing {
namespace {

TEST(ProxOperators, GiveThePublishedValues) {
    using Friction = ProxSettings::Friction;
    const auto project = [](Friction kind, double load = 1) {
        return prox_friction(kind, {1, 4, 0.5}, {0.2, 3, 0.1}, load, {1, 1, 1});
    };
    EXPECT_TRUE(near(project(Friction::origin), {}));
    EXPECT_TRUE(near(project(Friction::infinity), {1, 4, 0.5}));
    EXPECT_TRUE(near(project(Friction::analytical_sphere), {0.04815, 0.19262, 0.02408}, 1e-5));
    EXPECT_TRUE(near(project(Friction::numerical_ellipsoid), {0.01304, 2.99321, 0.00165}, 1e-5));
    EXPECT_TRUE(near(project(Friction::analytical_ellipsoid), {0.04841, 0.19365, 0.00628}, 1e-5));
    EXPECT_TRUE(near(project(Friction::box_model), {0.2, 3, 0}));
    EXPECT_TRUE(near(project(Friction::numerical_ellipsoid, 0), {}));
    EXPECT_TRUE(
        near(prox_friction(Friction::numerical_ellipsoid, {1, 4, 0.5}, {0, 3, 0}, 1, {1, 1, 1}),
             {0, 3, 0}));

    EXPECT_EQ(prox_normal(ProxSettings::Normal::nonnegative, -2), 0);
    EXPECT_EQ(prox_normal(ProxSettings::Normal::infinity, -2), -2);
    EXPECT_EQ(prox_normal(ProxSettings::Normal::origin, 2), 0);
}

TEST(Tumble, ASymmetricTopPrecessesAtTheTextbookRate) {
    // Its axis goes round the momentum L at L / I, where I is the moment across the axis.
    const Vec3 moments{2, 1, 2};
    Vec3 spin{1.5, 4, 0};
    const Vec3 momentum = row_product(moments, spin);
    const double period = 2 * std::numbers::pi * moments.x / length(momentum);
    Turn<double> turn = as_turn<double>({});
    for (int step = 0; step < 500; ++step)
        turn = tumble(turn, euler_factors(moments), period / 1000, spin) * turn;
    const Vec3 axis = normalized(momentum);
    EXPECT_TRUE(near(turn * Vec3{0, 1, 0}, axis * (2 * axis.y) - Vec3{0, 1, 0}, 1e-4));
}

}  // namespace
}  // namespace rumple::testing
