// Questions about meshes: crossings, the survey, binding and sewing.
#include <algorithm>
#include <numbers>
#include <random>

#include "core/rotation.h"
#include "geometry/binding.h"
#include "geometry/merge.h"
#include "geometry/primitives.h"
#include "geometry/sewing.h"
#include "geometry/survey.h"
#include "support/assertions.h"

namespace rumple::testing {
namespace {

using Indices = std::vector<std::uint32_t>;
using Stitches = std::vector<std::array<std::uint32_t, 2>>;

Mesh from_faces(std::vector<Vec3> points, const std::vector<Indices>& lists) {
    Faces faces;
    for (const Indices& face : lists) faces.add(face);
    return make_mesh(std::move(points), std::move(faces));
}

Mesh mirrored(Mesh mesh) {
    for (Vec3& point : mesh.points) point.x = -point.x;
    return mesh;
}

Mesh both(const Mesh& a, const Mesh& b) {
    return merge_meshes(std::array{a, b});
}

/// Two rings of points about Y, at `y` and one above it, joined by quads.
Mesh tube(std::uint32_t around, double y, double start_angle) {
    std::vector<Vec3> points;
    std::vector<Indices> faces;
    for (std::uint32_t k = 0; k < 2 * around; ++k) {
        const double angle = start_angle + 2 * std::numbers::pi * k / around;
        points.push_back({std::sin(angle), k < around ? y : y + 1, std::cos(angle)});
        const std::uint32_t next = (k + 1) % around;
        if (k < around) faces.push_back({k, next, next + around, k + around});
    }
    return from_faces(points, faces);
}

Indices range(std::uint32_t first, std::uint32_t count, std::uint32_t step = 1) {
    Indices indices(count);
    for (std::uint32_t k = 0; k < count; ++k) indices[k] = first + k * step;
    return indices;
}

Stitches sorted(Stitches stitches) {
    std::ranges::sort(stitches);
    return stitches;
}

TEST(Crossings, NamesTheEdgeTheTriangleAndThePlace) {
    const Mesh floor = from_faces({{0, 0, 0}, {4, 0, 0}, {0, 0, 4}}, {{0, 1, 2}});
    const Mesh spike = from_faces({{1, -1, 1}, {1, 1, 1}, {2, 1, 1}}, {{0, 1, 2}});
    const auto crossings =
        find_crossings(std::array{Surface{floor.points, floor.faces->triangles},
                                  Surface{spike.points, spike.faces->triangles}});
    ASSERT_EQ(crossings.size(), 2U);
    EXPECT_EQ(crossings[0].edge_surface, 1U);
    EXPECT_EQ(crossings[0].edge, (std::array<std::uint32_t, 2>{0, 1}));
    EXPECT_EQ(crossings[0].triangle_surface, 0U);
    EXPECT_TRUE(near(crossings[0].place, {1, 0, 1}));
    EXPECT_TRUE(near(crossings[1].place, {1.5, 0, 1}));
}

TEST(Crossings, TouchingDoesNotCountButTheLeastDepthDoes) {
    const auto count = [](double tip_height) {
        const std::vector<Vec3> points{{0, 0, 0},          {4, 0, 0}, {0, 0, 4},
                                       {1, tip_height, 1}, {1, 1, 1}, {2, 1, 1}};
        return find_crossings(points, std::array{Triangle{0, 1, 2}, Triangle{3, 4, 5}}).size();
    };
    EXPECT_EQ(count(0), 0U);
    EXPECT_EQ(count(-1e-12), 2U);
    EXPECT_TRUE(fails_with("point 3 of surface 0 is not finite", [&] { return count(NAN); }));
}

TEST(Crossings, FindsEveryEdgeThroughAPlane) {
    const Mesh ball = make_icosphere(1, 3);
    const Mesh plane = from_faces({{-9, 0.1, -9}, {9, 0.1, -9}, {0, 0.1, 9}}, {{0, 1, 2}});
    std::size_t rising = 0;  // Each edge is met once going up, and once going down.
    for (const Triangle& triangle : ball.faces->triangles) {
        for (std::size_t k = 0; k < 3; ++k) {
            if (ball.points[triangle[k]].y < 0.1 && ball.points[triangle[(k + 1) % 3]].y > 0.1)
                ++rising;
        }
    }
    const Mesh scene = both(ball, plane);
    EXPECT_GT(rising, 50U);
    EXPECT_EQ(find_crossings(scene.points, scene.faces->triangles).size(), rising);
}

TEST(Survey, CountsTheFaultsOfAMessySheet) {
    // A square cut along its diagonal, a repeated face, a collapsed one and a stray point.
    const Survey survey = survey_mesh(from_faces(
        {{0, 0, 0}, {50, 0, 0}, {50, 50, 0}, {0, 0, 0}, {50, 50, 0}, {0, 50, 0}, {1, 2, 3}},
        {{0, 1, 2}, {3, 4, 5}, {1, 2, 0}, {0, 1, 1}}));
    EXPECT_EQ(survey.welded_points, 5U);
    EXPECT_EQ(survey.unused_points, 1U);
    EXPECT_EQ(survey.split_points, 2U);
    EXPECT_EQ(survey.pieces, 2U);
    EXPECT_EQ(survey.welded_pieces, 1U);
    EXPECT_EQ(survey.repeated_faces, 1U);
    EXPECT_EQ(survey.degenerate_faces, 1U);
    EXPECT_EQ(survey.open_edges, 4U);
    EXPECT_EQ(survey.holes, 1U);
    EXPECT_EQ(survey.shortest_edge, 50);
    EXPECT_EQ(survey.area, 2500);
    EXPECT_FALSE(survey.volume);
    ASSERT_EQ(survey.hints.size(), 1U);
    EXPECT_NE(survey.hints[0].find("centimetres"), std::string::npos);
}

TEST(Survey, FindsHolesFinsSeamsAndOneSidedSurfaces) {
    const Mesh band = tube(8, 0, 0);
    EXPECT_EQ(survey_mesh(band).holes, 2U);
    EXPECT_TRUE(survey_mesh(band).orientable);
    Faces twisted = *band.faces;
    std::swap(twisted.corners[29], twisted.corners[30]);
    EXPECT_FALSE(survey_mesh(make_mesh(band.points, twisted)).orientable);

    const Mesh fin = from_faces({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}},
                                {{0, 1, 2}, {1, 0, 3}, {0, 1, 4}});
    EXPECT_EQ(survey_mesh(fin).non_manifold_edges, 1U);
    EXPECT_EQ(survey_mesh(make_sphere(1, {}, 8)).uv_seam_points, 5U);
    EXPECT_EQ(survey_mesh(Mesh{}).hints.size(), 1U);
}

TEST(Survey, TellsInwardFacesFromCavities) {
    const Mesh box = make_box({2, 2, 2});
    EXPECT_EQ(survey_mesh(mirrored(box)).inward_faces, 12U);

    Faces dented = *box.faces;
    std::swap(dented.corners[1], dented.corners[3]);
    const Survey one_face = survey_mesh(make_mesh(box.points, dented));
    EXPECT_EQ(one_face.inward_faces, 2U);
    EXPECT_DOUBLE_EQ(one_face.volume.value_or(0), 8);

    const Survey hollow = survey_mesh(both(box, mirrored(make_box({1, 1, 1}))));
    EXPECT_EQ(hollow.inward_faces, 0U);
    EXPECT_DOUBLE_EQ(hollow.volume.value_or(0), 7);

    const Survey apart =
        survey_mesh(both(box, mirrored(make_box({1, 1, 1}, {2, 2, 2}, {5, 0, 0}))));
    EXPECT_EQ(apart.inward_faces, 12U);
    EXPECT_DOUBLE_EQ(apart.volume.value_or(0), 9);
}

TEST(ClosestPoint, ReachesTheFaceTheEdgesAndTheCorners) {
    const Vec3 a{0, 0, 0}, b{2, 0, 0}, c{0, 2, 0};
    EXPECT_EQ(closest_on_triangle({0.5, 1, 7}, a, b, c), (Barycentric{0.25, 0.25, 0.5}));
    EXPECT_EQ(closest_on_triangle({3, 3, 1}, a, b, c), (Barycentric{0, 0.5, 0.5}));
    EXPECT_EQ(closest_on_triangle({5, -1, 0}, a, b, c), (Barycentric{0, 1, 0}));
    EXPECT_EQ(closest_on_triangle({1, 1, 0}, a, b, b), (Barycentric{0.5, 0.5, 0}));
    EXPECT_EQ(closest_on_triangle({1, 1, 0}, a, a, a), (Barycentric{1, 0, 0}));
}

TEST(Binding, TakesTheNearestPointAndFollowsRigidMotion) {
    const Mesh box = make_box({2, 2, 2}, {6, 5, 4});
    std::mt19937 random(1);
    std::uniform_real_distribution<double> coordinate(-2, 2);
    std::vector<Vec3> points(200);
    for (Vec3& point : points) point = {coordinate(random), coordinate(random), coordinate(random)};
    const auto bindings = bind_to_surface(points, box.points, box.faces->triangles);

    const Pose pose{{5, -3, 100}, rotation_about(normalized(Vec3{1, 2, 3}), 2.5)};
    std::vector<Vec3> moved = box.points;
    for (Vec3& point : moved) point = to_world(pose, point);
    const std::vector<Vec3> followed = bound_points(bindings, moved, box.faces->triangles);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec3 out = max(points[i], -points[i]) - Vec3{1, 1, 1};
        const double distance =
            length(max(out, Vec3{})) - min(std::max({out.x, out.y, out.z}), 0.0);
        EXPECT_NEAR(length(bindings[i].offset), distance, 1e-12);
        EXPECT_TRUE(near(followed[i], to_world(pose, points[i])));
    }
    EXPECT_TRUE(is_finite(bound_point(bindings[0], {}, {}, {})));
    EXPECT_TRUE(fails_with("no triangle", [&] { return bind_to_surface(points, points, {}); }));
}

TEST(Sewing, PairsFacingEdgesWhicheverWayThePanelsFace) {
    const Mesh front = make_grid({1, 1}, {3, 3}), back = make_grid({1, 1}, {3, 3}, {0, 0.3, 0});
    const Indices shuffled{6, 0, 3};
    EXPECT_EQ(sorted(make_stitches(both(front, back), shuffled, range(9, 3, 3))),
              (Stitches{{0, 9}, {3, 12}, {6, 15}}));
    EXPECT_EQ(sorted(make_stitches(both(front, mirrored(back)), shuffled, range(11, 3, 3))),
              (Stitches{{0, 11}, {3, 14}, {6, 17}}));
    EXPECT_EQ(sorted(make_stitches(both(front, back), shuffled, range(9, 3, 3), {}, true)),
              (Stitches{{0, 15}, {3, 12}, {6, 9}}));
}

TEST(Sewing, TwoPointsMakeOneStitch) {
    const Mesh panel = make_grid({1, 1}, {3, 3});
    EXPECT_EQ(make_stitches(panel, range(7, 1, 1), range(2, 1, 1)), (Stitches{{7, 2}}));
    EXPECT_TRUE(fails_with("the same points",
                           [&] { make_stitches(panel, range(2, 1, 1), range(2, 1, 1)); }));
    EXPECT_TRUE(
        fails_with("only 9 points", [&] { make_stitches(panel, range(2, 1, 1), range(9, 1, 1)); }));
}

TEST(Sewing, OnePanelBecomesATubeOrACone) {
    const Mesh panel = make_grid({1, 1}, {3, 3});
    EXPECT_EQ(sorted(make_stitches(panel, range(0, 3, 3), range(2, 3, 3))),
              (Stitches{{0, 2}, {3, 5}, {6, 8}}));
    EXPECT_EQ(sorted(make_stitches(panel, range(0, 3), range(0, 3, 3))),
              (Stitches{{1, 3}, {2, 6}}));
}

TEST(Sewing, UnequalCountsPairByArcLength) {
    const Mesh mesh = both(make_grid({1, 1}, {2, 2}), make_grid({3, 1}, {4, 2}, {0, 0, 2}));
    EXPECT_EQ(sorted(make_stitches(mesh, range(2, 2), range(4, 4))),
              (Stitches{{2, 4}, {2, 5}, {3, 6}, {3, 7}}));
}

TEST(Sewing, LoopsMeetWithoutATwist) {
    const Mesh mesh = both(tube(12, 0, 0), mirrored(tube(24, 1.5, std::numbers::pi / 2)));
    for (const std::uint32_t count : {12U, 11U}) {  // A loop, and a run that nearly closes.
        const Stitches stitches = make_stitches(mesh, range(12, count), range(24, 24));
        EXPECT_GE(stitches.size(), 24U);
        for (const auto& [a, b] : stitches) {
            EXPECT_LT(length(mesh.points[a] - mesh.points[b]), count == 12 ? 0.57 : 0.95);
        }
    }
}

TEST(Sewing, BadSelectionsAreNamed) {
    const Mesh panel = make_grid({1, 1}, {5, 5});
    const auto refuses = [&](const Indices& second, const char* words) {
        return fails_with(words, [&] { return make_stitches(panel, range(0, 5), second); });
    };
    EXPECT_TRUE(refuses({}, "second side of the seam has no points"));
    EXPECT_TRUE(refuses({20, 21, 23, 24}, "not one connected run"));
    EXPECT_TRUE(refuses({12, 11, 13, 17}, "branches at point 12"));
    EXPECT_TRUE(refuses({25}, "only 25 points"));
    EXPECT_TRUE(refuses(range(0, 5), "the same points"));
}

TEST(Warp, FollowsUAlsoOnMirroredUvs) {
    Mesh sheet = make_grid({2, 1}, {3, 3});
    const Quat turn = rotation_about(normalized(Vec3{1, 1, 0}), 1);
    for (Vec3& point : sheet.points) point = rotate(turn, point);
    Faces faces = *sheet.faces;
    EXPECT_TRUE(near(warp_directions(faces, sheet.points)[3], rotate(turn, {1, 0, 0})));
    for (Vec2& uv : faces.uvs) std::swap(uv.x, uv.y);
    EXPECT_TRUE(near(warp_directions(faces, sheet.points)[3], rotate(turn, {0, 0, -1})));
    std::ranges::fill(faces.uvs, Vec2{});
    EXPECT_EQ(warp_directions(faces, sheet.points)[3], Vec3{});
    faces.corner_uvs.clear();
    EXPECT_EQ(warp_directions(faces, sheet.points), std::vector<Vec3>(8));
}

}  // namespace
}  // namespace rumple::testing
