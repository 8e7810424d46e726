// Mass properties, hulls and the narrow phase.
#include "support/solids.h"

#include <algorithm>

#include "core/rotation.h"
#include "geometry/merge.h"
#include "geometry/primitives.h"
#include "solids/contact_finder.h"
#include "solids/mass.h"
#include "support/assertions.h"
#include "support/random.h"

namespace rumple::testing {
namespace {

using Kind = SolidPart::Kind;

PlacedSolid solid_of(const Mesh& mesh) {
    return make_solid({.positions = mesh.points, .triangles = mesh.faces->triangles});
}

PlacedSolid solid_of(const Shape& shape) {
    const PlacedShape placed{shape};
    return make_solid({.shapes = {&placed, 1}});
}

Vec3 sorted(const Vec3& v) {
    std::array all{v.x, v.y, v.z};
    std::ranges::sort(all);
    return {all[0], all[1], all[2]};
}

TEST(Mass, OfAConcaveMeshIsExactMirroredOrNot) {
    Mesh bucket = make_bucket();
    for (int mirror = 0; mirror < 2; ++mirror) {
        const auto [solid, pose] = solid_of(bucket);
        EXPECT_TRUE(solid.is(Kind::mesh));
        EXPECT_NEAR(solid.volume, 0.424, 1e-12);
        EXPECT_TRUE(near(pose.position, {0, (0.5 - 0.576 * 0.55) / 0.424, 0}));
        for (Vec3& point : bucket.points) point.x = -point.x;
    }
}

TEST(Mass, OfExactShapesAgreesWithFineMeshes) {
    const std::vector<std::pair<Shape, Mesh>> pairs{
        {{Shape::Kind::sphere, 0.4}, make_sphere(0.4, {}, 128)},
        {{Shape::Kind::capsule, 0.4, 0.6}, make_capsule(0.4, 0.6, {}, 128)},
        {{Shape::Kind::cylinder, 0.4, 0.3}, make_cylinder(0.4, 0.3, {}, 128)},
        {{.kind = Shape::Kind::box, .size = {1, 2, 3}},
         make_box({1, 2, 3}, {3, 3, 3}, {1e4, 0, 0})}};
    for (const auto& [shape, mesh] : pairs) {
        const Solid exact = solid_of(shape).solid, meshed = solid_of(mesh).solid;
        EXPECT_TRUE(meshed.is(Kind::hull));
        EXPECT_NEAR(meshed.volume / exact.volume, 1, 2e-3);
        EXPECT_TRUE(
            near(sorted(meshed.moments), sorted(exact.moments), 3e-3 * length(exact.moments)));
    }
    EXPECT_TRUE(near(solid_of(pairs[1].first).solid.moments * 2000, {173.05, 82.57, 173.05}, 0.01));
}

TEST(Mass, OfMeshesAsPeopleHaveThem) {
    Mesh inner = make_box({0.5, 0.5, 0.5});
    for (Vec3& point : inner.points) point.x = -point.x;
    EXPECT_NEAR(solid_of(merge_meshes(std::array{make_box({1, 1, 1}), inner})).solid.volume, 0.875,
                1e-12);

    const Mesh ball = make_icosphere(1, 2);
    std::vector<Triangle> spoilt(ball.faces->triangles.begin() + 1, ball.faces->triangles.end());
    for (std::size_t k = 0; k < spoilt.size(); k += 3) std::swap(spoilt[k][0], spoilt[k][1]);
    EXPECT_NEAR(make_solid({.positions = ball.points, .triangles = spoilt}).solid.volume,
                solid_of(ball).solid.volume, 1e-9);

    const Solid sheet = solid_of(make_grid({1, 1}, {3, 3})).solid;
    EXPECT_GT(sheet.volume, 0.005);
    EXPECT_LT(sheet.volume, 0.02);
}

TEST(Hulls, HoldTheirPointsAndFindTheFurthest) {
    Random random;
    for (int trial = 0; trial < 30; ++trial) {
        std::vector<Vec3> points(200);
        for (Vec3& point : points) {
            point = random.vector();
            // On a lattice many points share a plane.
            if (trial % 2 == 0)
                point = Vec3{std::round(point.x * 2), std::round(point.y * 2),
                             std::round(point.z * 2)} *
                        0.1;
        }
        const Hull hull = hull_of(points).value();
        for (int k = 0; k < 50; ++k) {
            const Vec3 direction = random.vector();
            const auto height = [&](const Vec3& point) { return dot(direction, point); };
            EXPECT_NEAR(height(hull.points[hull.furthest(direction)]),
                        height(std::ranges::max(points, {}, height)), 1e-6);
        }
    }
    EXPECT_EQ(hull_of(make_box({1, 2, 3}, {4, 4, 4}).points).value().normals.size(), 6);
    EXPECT_FALSE(hull_of(make_grid({1, 1}, {3, 3}).points));
}

double least_separation(std::span<const Manifold> manifolds) {
    double least = HUGE_VAL;
    for (const Manifold& manifold : manifolds) {
        for (std::size_t k = 0; k < manifold.count; ++k)
            least = min(least, double{manifold.separations[k]});
    }
    return least;
}

/// The best of all parting planes, by a search over directions that knows only support points.
double separation_by_search(const Convex& a, const Convex& b, Random& random) {
    Vec3 best;
    double most = -HUGE_VAL;
    for (int k = 0; k < 6000; ++k) {
        const Vec3 direction =
            normalized(best + random.vector(k < 500 ? 100 : std::exp(-k / 600.0)));
        const double separation = dot(direction, b.support(-direction) - a.support(direction));
        if (separation > most) best = direction;
        most = max(most, separation);
    }
    return most - a.skin() - b.skin();
}

TEST(Contacts, OfEveryPairOfConvexKindsHaveTheTrueSeparation) {
    const std::vector<Solid> solids{
        solid_of(Shape{Shape::Kind::sphere, 0.4}).solid,
        solid_of(Shape{Shape::Kind::capsule, 0.2, 0.7}).solid,
        solid_of(Shape{Shape::Kind::cylinder, 0.4, 0.5}).solid,
        solid_of(Shape{.kind = Shape::Kind::box, .size = {0.4, 0.6, 1}}).solid,
        solid_of(make_icosphere(0.5, 0)).solid};
    Random random;
    ContactFinder finder;
    for (const Solid& a : solids) {
        for (const Solid& b : solids) {
            for (int trial = 0; trial < (&a <= &b ? 24 : 4); ++trial) {
                const Placement at_a = placement_of({{}, rotation_by(random.vector(3))});
                Placement at_b =
                    placement_of({normalized(random.vector()) * 2, rotation_by(random.vector(3))});
                const auto truth = [&] {
                    return separation_by_search({a.parts[0], at_a * a.parts[0].place},
                                                {b.parts[0], at_b * b.parts[0].place}, random);
                };
                const double wanted = random.number(0.01);
                for (int round = 0; round < 4; ++round)
                    at_b.position -= normalized(at_b.position) * (truth() - wanted);
                const double expected = truth();
                EXPECT_NEAR(least_separation(finder.find(a, at_a, b, at_b, 0.1)), expected,
                            2e-3 + 0.3 * abs(expected))
                    << &a - solids.data() << " and " << &b - solids.data();
            }
        }
    }
}

TEST(Contacts, OfFacesSpanTheirOverlap) {
    const Solid cube = solid_of(Shape{.kind = Shape::Kind::box, .size = {1, 1, 1}}).solid;
    ContactFinder finder;
    const auto manifolds = finder.find(cube, {}, cube, {{0.5, 0.999, 0}}, 0.01);
    ASSERT_EQ(manifolds.size(), 1);
    ASSERT_EQ(manifolds[0].count, 4);
    EXPECT_EQ(manifolds[0].normal, (Vec3f{0, 1, 0}));
    Bounds bounds;
    for (const Vec3f& arm : manifolds[0].arms) bounds.grow(vector_cast<double>(arm));
    EXPECT_TRUE(near(bounds.size(), {0.5, 0, 1}, 1e-6));
    EXPECT_NEAR(least_separation(manifolds), -1e-3, 1e-7);
}

}  // namespace
}  // namespace rumple::testing
