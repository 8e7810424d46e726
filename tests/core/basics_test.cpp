#include <gmock/gmock.h>

#include <limits>
#include <numbers>

#include "core/disjoint_sets.h"
#include "core/lists.h"
#include "core/rotation.h"
#include "core/symmetric.h"
#include "core/workers.h"
#include "support/assertions.h"
#include "support/random.h"

namespace rumple::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

TEST(Symmetric, TheInverseUndoesAPositiveMatrix) {
    Random random;
    for (int round = 0; round < 200; ++round) {
        const Symmetric<double> matrix =
            outer(random.vector(30)) + outer(random.vector()) + scaled_identity(0.01);
        const Vec3 vector = random.vector();
        ASSERT_TRUE(near(inverse(matrix, 0.0) * (matrix * vector), vector, 1e-9));
    }
}

TEST(Symmetric, TheInverseOfASingularMatrixStaysFiniteAndPositive) {
    Random random;
    for (int round = 0; round < 200; ++round) {
        const Symmetric<double> inverted = inverse(outer(random.vector()), 1e-6);
        const Vec3 vector = random.vector();
        ASSERT_TRUE(is_finite(inverted * vector));
        ASSERT_GT(dot(vector, inverted * vector), 0);
    }
}

TEST(Rotation, ComposesAndInterpolatesTheShortWay) {
    constexpr double quarter = std::numbers::pi / 2;
    const Quat about_y = rotation_about({0, 1, 0}, quarter);
    EXPECT_TRUE(near(rotate(about_y, {1, 0, 0}), {0, 0, -1}));
    EXPECT_TRUE(near(rotate(rotation_about({1, 0, 0}, quarter) * about_y, {1, 0, 0}), {0, 1, 0}));
    EXPECT_TRUE(near(rotate(inverse(about_y), {0, 0, -1}), {1, 0, 0}));
    const Quat third = slerp({}, rotation_about({0, 1, 0}, 3 * quarter), 1.0 / 3);
    EXPECT_TRUE(near(rotate(third, {1, 0, 0}), {std::cos(quarter / 3), 0, 0.5}));
}

TEST(Lists, KeepTheirItemsInOrder) {
    const Lists lists(3, [](const auto& add) {
        add(2, 7);
        add(0, 8);
        add(2, 1);
    });
    EXPECT_THAT(lists[0], ElementsAre(8));
    EXPECT_THAT(lists[1], ElementsAre());
    EXPECT_THAT(lists[2], ElementsAre(7, 1));
}

TEST(DisjointSets, AreNamedAfterTheirLeastMembers) {
    DisjointSets sets(5);
    EXPECT_TRUE(sets.join(4, 3));
    EXPECT_TRUE(sets.join(1, 4));
    EXPECT_FALSE(sets.join(3, 1));
    EXPECT_EQ(sets.find(3), 1);
    EXPECT_EQ(sets.find(2), 2);
}

TEST(Workers, RunEachTaskOnceAndAllRoundAlike) {
    for (const int threads : {1, 3, 8}) {
        const Workers workers(threads);
        std::vector<int> visits(1000);
        std::vector<float> tiny(1000, std::numeric_limits<float>::min());
        workers.run([&] {
            workers.for_ranges(visits.size(), 64, [&](Range range) {
                for (std::size_t k = range.begin; k < range.end; ++k) ++visits[k];
            });
            workers.for_each_uneven(visits.size(), [&](std::size_t k) {
                ++visits[k];
                tiny[k] /= 4;
            });
        });
        EXPECT_THAT(visits, Each(2));
        EXPECT_THAT(tiny, Each(tiny[0]));
    }
}

TEST(Workers, LeaveTheCallersRoundingAsItWasEvenAfterAFailure) {
    const Workers workers(2);
    EXPECT_TRUE(fails_with("spoilt", [&] { workers.run([] { fail("spoilt"); }); }));
    const volatile float least = std::numeric_limits<float>::min();
    EXPECT_GT(least / 4, 0);
}

}  // namespace
TEST(Workers, HandOnAnyTasksFailureAndThenWorkAsBefore) {
    const Workers workers(3);
    for (std::size_t bad = 0; bad < 300; ++bad) {
        std::vector<int> visits(2 * (2 + bad % 7));
        workers.run([&] {
            EXPECT_TRUE(fails_with("spoilt", [&] {
                workers.for_each(9, [&](std::size_t k) {
                    if (k == bad % 9) fail("spoilt");
                });
            }));
            workers.for_each(visits.size() / 2, [&](std::size_t outer) {
                workers.for_each(2, [&](std::size_t inner) { ++visits[2 * outer + inner]; });
            });
        });
        ASSERT_THAT(visits, Each(1));
    }
}

}  // namespace rumple::testing
