// Making meshes: triangulation, primitives, merging and subdivision.
#include <algorithm>
#include <numbers>

#include "geometry/merge.h"
#include "geometry/primitives.h"
#include "geometry/subdivide.h"
#include "geometry/survey.h"
#include "support/assertions.h"

namespace rumple::testing {
namespace {

using std::numbers::pi;

Mesh polygon(std::vector<Vec3> points) {
    Faces faces;
    for (std::uint32_t k = 0; k < points.size(); ++k) faces.corners.push_back(k);
    faces.starts.push_back(static_cast<std::uint32_t>(points.size()));
    return make_mesh(std::move(points), std::move(faces));
}

Vec3 area_vector(const Mesh& mesh, const Triangle& triangle) {
    const auto [a, b, c] = triangle;
    return cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]) / 2.0;
}

/// Gives every corner a point of its own, as an STL file does.
Mesh split_apart(const Mesh& mesh) {
    Faces faces = *mesh.faces;
    std::vector<Vec3> points;
    for (std::uint32_t& corner : faces.corners) {
        points.push_back(mesh.points[corner]);
        corner = static_cast<std::uint32_t>(points.size() - 1);
    }
    return make_mesh(std::move(points), std::move(faces));
}

void expect_solid(const Mesh& mesh, double volume, double tolerance) {
    const Survey survey = survey_mesh(mesh);
    EXPECT_EQ(survey.welded_points, survey.points);
    EXPECT_EQ(survey.unused_points + survey.inward_faces + survey.degenerate_faces, 0U);
    EXPECT_TRUE(survey.crossings.empty());
    EXPECT_NEAR(survey.volume.value_or(0), volume, tolerance * volume);
}

TEST(MakeMesh, ConvexFacesAreFans) {
    const Mesh mesh = polygon({{0, 0, 0}, {2, 0, 0}, {3, 1, 0}, {1, 2, 0}, {-1, 1, 0}});
    EXPECT_EQ(mesh.faces->triangles, (std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}}));
}

TEST(MakeMesh, ConcaveFacesAndStraightCornersGiveNoFoldedOrFlatTriangle) {
    // A U with a corner in the middle of its base, started at each corner in turn.
    std::vector<Vec3> outline{{0, 0, 0}, {1.5, 0, 0}, {3, 0, 0}, {3, 3, 0}, {2, 3, 0},
                              {2, 1, 0}, {1, 1, 0},   {1, 3, 0}, {0, 3, 0}};
    for (std::size_t start = 0; start < outline.size(); ++start) {
        std::ranges::rotate(outline, outline.begin() + 1);
        const Mesh mesh = polygon(outline);
        ASSERT_EQ(mesh.faces->triangles.size(), outline.size() - 2);
        double area = 0;
        for (const Triangle& triangle : mesh.faces->triangles) {
            EXPECT_GT(area_vector(mesh, triangle).z, 0.01);
            area += area_vector(mesh, triangle).z;
        }
        EXPECT_DOUBLE_EQ(area, 7);
    }
}

TEST(MakeMesh, FacesWithNoAreaStillGiveAllTheirTriangles) {
    EXPECT_EQ(polygon(std::vector<Vec3>(6)).faces->triangles.size(), 4U);
    EXPECT_EQ(polygon({{0, 0, 0}, {1, 1, 0}, {1, 0, 0}, {0, 1, 0}}).faces->triangles.size(), 2U);
    EXPECT_TRUE(fails_with("face 0 needs three", [] { return polygon({{0, 0, 0}, {1, 0, 0}}); }));
}

TEST(Primitives, GridHasThePublishedOrder) {
    const Mesh grid = make_grid({2, 4}, {3, 5}, {10, 1, 0});
    ASSERT_EQ(grid.points.size(), 15U);
    EXPECT_EQ(grid.points[2 + 3 * 1], (Vec3{11, 1, -1}));
    EXPECT_EQ(grid.faces->size(), 16U);
    EXPECT_EQ(grid.faces->triangles[0], (Triangle{0, 3, 4}));
    EXPECT_EQ(grid.faces->triangles[1], (Triangle{0, 4, 1}));
    for (const Triangle& triangle : grid.faces->triangles) {
        EXPECT_TRUE(near(area_vector(grid, triangle), {0, 0.5, 0}));
    }
    EXPECT_EQ(grid.faces->uvs[2], (Vec2{1, 1}));
}

TEST(Primitives, SolidsAreClosedAndFaceOutward) {
    expect_solid(make_box({1, 2, 3}), 6, 1e-12);
    expect_solid(make_box({1, 2, 3}, {3, 4, 5}, {7, 8, 9}), 6, 1e-12);
    expect_solid(make_sphere(2), 32 * pi / 3, 0.01);
    expect_solid(make_icosphere(2, 4), 32 * pi / 3, 0.01);
    expect_solid(make_cylinder(0.5, 3), 0.75 * pi, 0.01);
    expect_solid(make_capsule(1, 2), 10 * pi / 3, 0.01);
    expect_solid(make_capsule(1, 0), 4 * pi / 3, 0.01);
    EXPECT_EQ(make_box({1, 1, 1}, {3, 4, 5}).points.size(), 3U * 4 * 5 - 1 * 2 * 3);
    EXPECT_EQ(make_icosphere(1, 3).points.size(), 642U);
}

TEST(Primitives, PointsLieOnTheTrueSurface) {
    const Vec3 center{1, 2, 3};
    for (const Mesh& ball : {make_sphere(2, center, 7), make_icosphere(2, 2, center)}) {
        for (const Vec3& point : ball.points) EXPECT_NEAR(length(point - center), 2, 1e-14);
    }
    for (const Vec3& point : make_capsule(0.5, 2).points) {
        EXPECT_NEAR(length(point - Vec3{0, std::clamp(point.y, -1.0, 1.0), 0}), 0.5, 1e-14);
    }
    for (const Vec3& point : make_cylinder(0.5, 2).points) {
        EXPECT_NEAR(max(std::hypot(point.x, point.z) - 0.5, abs(point.y) - 1), 0, 1e-14);
    }
}

TEST(Primitives, ImpossibleCountsAreRefused) {
    EXPECT_TRUE(fails_with("at least 2", [] { return make_grid({1, 1}, {1, 5}); }));
    EXPECT_TRUE(fails_with("limit", [] { return make_grid({1, 1}, {65536, 65536}); }));
    EXPECT_TRUE(fails_with("limit", [] { return make_sphere(1, {}, UINT32_MAX); }));
    EXPECT_TRUE(fails_with("limit", [] { return make_icosphere(1, 40); }));
    EXPECT_TRUE(fails_with("limit", [] { return Subdivision(make_box({1, 1, 1}), 20, true); }));
}

TEST(Merge, KeepsFacesUvsAndAttributes) {
    Mesh grid = make_grid({1, 1}, {2, 2});
    grid.attributes["hem"] = std::make_shared<std::vector<double>>(4, 0.5);
    const Mesh bare = polygon({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}});
    const Mesh merged = merge_meshes(std::array{bare, grid, bare});
    const Faces& faces = *merged.faces;
    EXPECT_EQ(faces.starts, (std::vector<std::uint32_t>{0, 4, 7, 10, 14}));
    EXPECT_EQ(faces.triangles[2], (Triangle{4, 6, 7}));
    EXPECT_EQ(faces.triangle_corners[5], (Triangle{10, 12, 13}));
    ASSERT_EQ(faces.corner_uvs.size(), faces.corners.size());
    EXPECT_EQ(std::ranges::count(faces.corner_uvs, no_index), 8);
    EXPECT_EQ(faces.corner_uvs[5], 2U);
    EXPECT_EQ(*merged.attributes.at("hem"),
              (std::vector<double>{0, 0, 0, 0, 0.5, 0.5, 0.5, 0.5, 0, 0, 0, 0}));
}

TEST(Subdivision, LinearKeepsTheShapeAndInterpolatesUvsAndAttributes) {
    Mesh grid = make_grid({1, 1}, {3, 3}, {0.5, 0, -0.5});
    std::vector<double> slope;
    slope.reserve(grid.points.size());
    for (const Vec3& point : grid.points) slope.push_back(3 * point.x);
    grid.attributes["slope"] = std::make_shared<std::vector<double>>(slope);
    const Subdivision subdivision(grid, 2, false);
    const Mesh fine = subdivision.apply(grid);
    ASSERT_EQ(fine.points.size(), 81U);
    EXPECT_TRUE(std::equal(grid.points.begin(), grid.points.end(), fine.points.begin()));
    for (std::size_t corner = 0; corner < fine.faces->corners.size(); ++corner) {
        const std::uint32_t point = fine.faces->corners[corner];
        const Vec2 uv = fine.faces->uvs[fine.faces->corner_uvs[corner]];
        EXPECT_TRUE(near(fine.points[point], {uv.x, 0, -uv.y}));
        EXPECT_DOUBLE_EQ(fine.attributes.at("slope")->at(point), 3 * uv.x);
        EXPECT_LT(length(grid.points[subdivision.parents()[point]] - fine.points[point]), 0.71);
    }
    const Mesh box = make_box({1, 2, 3});
    expect_solid(Subdivision(box, 2, false).apply(box), 6, 1e-12);
}

TEST(Subdivision, SmoothRulesGiveTheKnownPoints) {
    // Catmull-Clark takes a cube's corner to 5/9 of the way out, and its edges' middles to 3/4.
    const Mesh cube = make_box({2, 2, 2});
    const Mesh rounded = Subdivision(cube, 1, true).apply(cube);
    EXPECT_TRUE(near(rounded.points[7], Vec3{5, 5, 5} / 9.0));
    EXPECT_NEAR(length(rounded.points[8]), 0.75 * std::numbers::sqrt2, 1e-12);
    // Loop keeps 5/8 of an icosahedron's point; its neighbours are at a cosine of 1 / sqrt(5).
    const Mesh ball = make_icosphere(1, 0);
    EXPECT_TRUE(near(Subdivision(ball, 1, true).apply(ball).points[0],
                     ball.points[0] * (0.625 + 0.375 / sqrt(5.0))));
}

TEST(Subdivision, SheetsKeepTheirCorners) {
    const Mesh sheet = make_grid({2, 2}, {4, 4});
    EXPECT_NEAR(survey_mesh(Subdivision(sheet, 3, true).apply(sheet)).area, 4, 1e-12);
}

TEST(Subdivision, SplitSeamsStayShutAlsoOnMovedInput) {
    for (const Mesh& whole : {make_icosphere(1, 1), make_sphere(1, {}, 8)}) {
        for (const bool smooth : {false, true}) {
            Mesh joined = whole, split = split_apart(whole);
            const Subdivision of_joined(joined, 2, smooth), of_split(split, 2, smooth);
            for (Mesh* mesh : {&joined, &split}) {
                for (Vec3& point : mesh->points) point.x += 0.3 * square(point.y);
            }
            const Survey expected = survey_mesh(of_joined.apply(joined));
            const Survey actual = survey_mesh(of_split.apply(split));
            EXPECT_EQ(actual.welded_points, expected.points);
            EXPECT_TRUE(actual.crossings.empty());
            EXPECT_NEAR(actual.volume.value_or(0), expected.volume.value(), 1e-12);
        }
    }
}

}  // namespace
}  // namespace rumple::testing
