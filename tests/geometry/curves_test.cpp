// Chaining segments, and spreading places over a surface.
#include "geometry/curves.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "core/hash.h"
#include "geometry/divide.h"
#include "geometry/primitives.h"
#include "geometry/spread.h"

namespace rumple {
namespace {

using Chains = std::vector<std::vector<std::uint32_t>>;

Chains chains_of(const Curves& curves) {
    Chains chains;
    for (std::size_t k = 0; k < curves.size(); ++k)
        chains.emplace_back(curves[k].begin(), curves[k].end());
    return chains;
}

Chains chained(const std::vector<Segment>& segments) {
    return chains_of(chain_segments(segments));
}

TEST(Chains, StopAtBranchesCloseLoopsAndLeaveOutRepeats) {
    EXPECT_EQ(chained({}), Chains{});
    EXPECT_EQ(chained({{2, 3}, {0, 1}, {1, 2}, {2, 1}, {3, 3}}), (Chains{{0, 1, 2, 3}}));
    EXPECT_EQ(chained({{1, 2}, {3, 2}, {1, 0}}), (Chains{{3, 2, 1, 0}}));
    EXPECT_EQ(chained({{5, 6}, {7, 5}, {6, 7}}), (Chains{{5, 6, 7, 5}}));
    EXPECT_EQ(chained({{0, 1}, {1, 2}, {2, 3}, {2, 4}, {4, 5}}),
              (Chains{{0, 1, 2}, {2, 3}, {2, 4, 5}}));
    EXPECT_EQ(chained({{0, 1}, {2, 3}, {1, 2}, {3, 1}}), (Chains{{0, 1}, {1, 2, 3, 1}}));
}

TEST(Chains, ALongOneIsFoundInAnyOrder) {
    std::vector<std::uint32_t> whole(100'000);
    std::iota(whole.begin(), whole.end(), 0U);
    std::vector<Segment> segments;
    for (std::uint32_t k = 1; k < whole.size(); ++k)
        segments.push_back(k % 3 == 0 ? Segment{k, k - 1} : Segment{k - 1, k});
    std::ranges::sort(segments, {}, [](const Segment& one) { return hash(one[0] + one[1]); });
    EXPECT_EQ(chained(segments), Chains{whole});
}

TEST(Chains, GoWithThePiecesOfTheirMesh) {
    Faces faces;
    faces.curves.add(std::vector<std::uint32_t>{0, 1, 2, 3, 4});
    const std::vector<Mesh> pieces =
        divide_mesh(make_mesh(std::vector<Vec3>(5), faces), {{0, 0, 0, 1, 1}, 2});
    EXPECT_EQ(chains_of(pieces.at(0).faces->curves), (Chains{{0, 1, 2}}));
    EXPECT_EQ(chains_of(pieces.at(1).faces->curves), (Chains{{0, 1}}));
}

std::vector<Vec3> spread_on(const Mesh& mesh, std::uint32_t count, const auto& density) {
    const std::vector<Triangle>& triangles = mesh.faces->triangles;
    std::vector<double> densities;
    for (const Triangle& triangle : triangles) {
        for (const std::uint32_t point : triangle) densities.push_back(density(mesh.points[point]));
    }
    std::vector<Vec3> points;
    for (const SpreadPlace& place : spread_evenly(mesh.points, triangles, densities, count, 7)) {
        const auto [a, b, c] = triangles[place.triangle];
        points.push_back(point_at(place.weights, mesh.points[a], mesh.points[b], mesh.points[c]));
    }
    return points;
}

// In spacings, the nearest of random places is 0.5 away on average, and about 0.02 at the least.
TEST(Spread, PlacesDoNotClumpOnCoarseOrFineTriangles) {
    for (const std::uint32_t side : {2U, 90U}) {
        const std::vector<Vec3> points =
            spread_on(make_grid({1, 1}, {side, side}, {}), 900, [](const Vec3&) { return 1; });
        ASSERT_EQ(points.size(), 900U);
        double least = HUGE_VAL, mean = 0;
        for (const Vec3& point : points) {
            double nearest = HUGE_VAL;
            for (const Vec3& other : points) {
                if (&other != &point) nearest = min(nearest, 30 * length(point - other));
            }
            least = min(least, nearest);
            mean += nearest / 900;
        }
        EXPECT_GT(least, 0.15);
        EXPECT_GT(mean, 0.7);
    }
}

TEST(Spread, FollowsADensityWithinATriangle) {
    const Mesh square = make_grid({1, 1}, {2, 2}, {0.5, 0, 0});
    const std::vector<Vec3> points = spread_on(square, 2000, [](const Vec3& at) { return at.x; });
    for (const double x : {0.25, 0.5, 0.75}) {
        const auto below = std::ranges::count_if(points, [&](const Vec3& at) { return at.x < x; });
        EXPECT_NEAR(static_cast<double>(below), 2000 * x * x, 25);
    }
    EXPECT_TRUE(spread_on(square, 10, [](const Vec3&) { return 0; }).empty());
}

}  // namespace
}  // namespace rumple
