// Remeshing, panels and wrapping.
#include "geometry/remesh/remesh.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "core/rotation.h"
#include "geometry/panel.h"
#include "geometry/primitives.h"
#include "geometry/sewing.h"
#include "geometry/topology.h"
#include "geometry/wrap.h"
#include "support/assertions.h"
#include "support/random.h"

namespace rumple {
namespace {

using testing::fails_with;
using testing::near;

Mesh even(const Mesh& mesh, double edge) {
    return remesh(mesh, edge).apply(mesh);
}

struct EdgeCounts {
    double mean = 0, shortest = HUGE_VAL, longest = 0, border = 0, shared = 0;  // m.
    std::ptrdiff_t euler = 0;
};

EdgeCounts count_edges(const Mesh& mesh) {
    const std::vector<Edge> edges = find_edges(mesh.faces->triangles);
    EdgeCounts counts{.euler = std::ssize(mesh.points) - std::ssize(edges) +
                               std::ssize(mesh.faces->triangles)};
    for (const Edge& edge : edges) {
        const double own = length(mesh.points[edge.points[0]] - mesh.points[edge.points[1]]);
        counts.mean += own / static_cast<double>(edges.size());
        counts.shortest = min(counts.shortest, own);
        counts.longest = max(counts.longest, own);
        if (edge.side_count != 2) (edge.side_count == 1 ? counts.border : counts.shared) += own;
    }
    return counts;
}

void expect_even(const Mesh& mesh, double edge) {
    const EdgeCounts counts = count_edges(mesh);
    EXPECT_NEAR(counts.mean / edge, 1, 0.1);
    EXPECT_GT(counts.shortest / edge, 0.4);
    EXPECT_LT(counts.longest / edge, 1.7);
}

void paint(Mesh& mesh, const std::string& name, double (*value)(const Vec3&)) {
    std::vector<double> values(mesh.points.size());
    std::ranges::transform(mesh.points, values.begin(), value);
    mesh.attributes[name] = std::make_shared<std::vector<double>>(std::move(values));
}

/// A grid, whose points are placed by two numbers from 0 to 1.
Mesh sweep(std::uint32_t along, std::uint32_t across, Vec3 (*place)(double, double)) {
    const Mesh grid = make_grid({1, 1}, {along, across}, {0.5, 0, 0.5});
    Mesh mesh = grid;
    for (Vec3& point : mesh.points) point = place(point.x, point.z);
    return mesh;
}

TEST(Remesh, KeepsASheetsBorderUvsAndPaintFromAnyResolution) {
    for (const std::uint32_t count : {2U, 7U, 90U}) {
        Mesh sheet = make_grid({1, 0.6}, {count, count}, {});
        paint(sheet, "slope", [](const Vec3& p) { return p.x - 2 * p.z; });
        paint(sheet, "corner", [](const Vec3& p) { return p.x + p.z > 0.7999 ? 1.0 : 0.0; });
        const Mesh mesh = even(sheet, 0.05);
        expect_even(mesh, 0.05);
        EXPECT_NEAR(surface_area(mesh), 0.6, 1e-9);
        EXPECT_NEAR(count_edges(mesh).border, 3.2, 1e-9);
        EXPECT_EQ(std::ranges::count(*mesh.attributes.at("corner"), 1), 1);
        const Faces& faces = *mesh.faces;
        EXPECT_EQ(faces.uvs.size(), mesh.points.size());
        for (std::size_t corner = 0; corner < faces.corners.size(); ++corner) {
            const Vec3& point = mesh.points[faces.corners[corner]];
            ASSERT_NEAR(faces.uvs[faces.corner_uvs[corner]].x, point.x + 0.5, 1e-9);
            ASSERT_NEAR((*mesh.attributes.at("slope"))[faces.corners[corner]],
                        point.x - 2 * point.z, 1e-9);
        }
    }
}

TEST(Remesh, KeepsTheSeamOfATubesUvs) {
    const Mesh tube = sweep(41, 30, [](double s, double v) {
        return Vec3{0.2 * std::cos(2 * std::numbers::pi * s), v,
                    0.2 * std::sin(2 * std::numbers::pi * s)};
    });
    for (const double edge : {0.012, 0.08}) {
        const Mesh mesh = even(tube, edge);
        expect_even(mesh, edge);
        EXPECT_EQ(count_edges(mesh).euler, 0);
        const Faces& faces = *mesh.faces;
        for (const auto& [a, b, c] : faces.triangle_corners) {
            const auto u = [&](std::uint32_t corner) {
                return faces.uvs[faces.corner_uvs[corner]].x;
            };
            ASSERT_LT(max(abs(u(a) - u(b)), abs(u(a) - u(c))), 2 * edge);
        }
    }
}

TEST(Remesh, KeepsALineThatIsAGroup) {
    Mesh sheet = make_grid({1, 1}, {101, 101}, {});
    paint(sheet, "line",
          [](const Vec3& p) { return abs(p.z - 0.1) < 1e-6 && abs(p.x) < 0.301 ? 1.0 : 0.0; });
    const Mesh mesh = even(sheet, 0.06);
    Bounds bounds;
    for (std::size_t k = 0; k < mesh.points.size(); ++k) {
        if ((*mesh.attributes.at("line"))[k] == 1) bounds.grow(mesh.points[k]);
    }
    EXPECT_EQ(std::ranges::count(*mesh.attributes.at("line"), 1), 11);
    EXPECT_TRUE(near(bounds.size(), {0.6, 0, 0}, 1e-9));
}

TEST(Remesh, KeepsGroupsThatAreNarrowerThanItsEdges) {
    Mesh sheet = make_grid({1, 1}, {101, 101}, {});
    paint(sheet, "band", [](const Vec3& p) { return abs(p.z - 0.2) < 0.011 ? 1.0 : 0.0; });
    paint(sheet, "spot", [](const Vec3& p) { return length(p) < 0.015 ? 1.0 : 0.0; });
    const Mesh mesh = even(sheet, 0.1);
    EXPECT_GE(std::ranges::count(*mesh.attributes.at("band"), 1), 11);
    EXPECT_GE(std::ranges::count(*mesh.attributes.at("spot"), 1), 1);
}

TEST(Remesh, TakesASoupWithRepeatsReversalsSliversAndAFin) {
    const Mesh sheet = make_grid({1, 1}, {9, 9}, {});
    std::vector<Vec3> points;
    Faces faces;
    const auto add = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        const auto first = static_cast<std::uint32_t>(points.size());
        points.insert(points.end(), {a, b, c});
        faces.add(Triangle{first, first + 1, first + 2});
    };
    testing::Random random;
    for (const auto& [a, b, c] : sheet.faces->triangles) {
        const double dice = random.number();
        if (dice < 0.7) add(sheet.points[a], sheet.points[b], sheet.points[c]);
        if (dice > 0.4) add(sheet.points[a], sheet.points[c], sheet.points[b]);
        if (dice < -0.8) add(sheet.points[a], sheet.points[a], sheet.points[b]);
    }
    add({0, 0, 0}, {0.125, 0, 0}, {0, 0.125, 0});
    points.push_back({9, 9, 9});
    const Mesh mesh = even(make_mesh(points, faces), 0.03);
    EXPECT_NEAR(surface_area(mesh), 1 + square(0.125) / 2, 1e-9);
    EXPECT_NEAR(count_edges(mesh).shared, 0.125, 1e-9);
    EXPECT_EQ(count_edges(mesh).euler, 1);
    for (const auto& [a, b, c] : mesh.faces->triangles)
        ASSERT_GE(cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]).y, 0);
}

TEST(Remesh, NeverJumpsBetweenCloseLayers) {
    const Mesh folded = sweep(201, 40, [](double s, double v) {
        return Vec3{abs(2 * s - 1), 0.002 * s + 0.03 * std::sin(9 * abs(2 * s - 1)), v};
    });
    const Resampling plan = remesh(folded, 0.08);
    // Unfolded, a point on the wrong layer would be far from its neighbours.
    const Mesh open =
        plan.apply(sweep(201, 40, [](double s, double v) { return Vec3{2 * s, 0, v}; }));
    EXPECT_LT(count_edges(open).longest, 2 * 0.08);
    EXPECT_NEAR(surface_area(open), 2, 0.02);
}

TEST(Remesh, KeepsTheTopologyOfRandomSurfacesAtAnySize) {
    testing::Random random;
    for (int trial = 0; trial < 12; ++trial) {
        Mesh sheet = make_grid({1, 1}, {14, 14}, {});
        for (Vec3& point : sheet.points) point += random.vector(0.02 * (trial % 4));
        std::vector<std::uint32_t> kept;
        for (std::uint32_t face = 0; face < sheet.faces->size(); ++face) {
            if (random.number() < 0.8) kept.push_back(face);
        }
        const Mesh holed = keep_faces(sheet, kept).apply(sheet);
        const Mesh mesh = even(holed, 0.15 * std::exp(random.number(2)));
        EXPECT_EQ(count_edges(mesh).euler, count_edges(holed).euler) << trial;
        EXPECT_EQ(count_edges(mesh).shared, 0) << trial;
    }
}

TEST(Remesh, RefusesTooManyPoints) {
    EXPECT_TRUE(
        fails_with("the limit is 5000000", [] { remesh(make_grid({1, 1}, {2, 2}, {}), 1e-4); }));
}

TEST(Panel, FillsAnOutlineEitherWayRoundAndNamesItsSides) {
    std::vector<Vec2> ell{{0, 0}, {0.5, 0}, {1, 0}, {1, 0.3}, {0.4, 0.3}, {0.4, 1}, {0, 1}, {0, 0}};
    for (const bool is_reversed : {false, true}) {
        std::vector<std::string> names{"a", "", "b", "", "b", "", ""};
        if (is_reversed) {
            std::ranges::reverse(ell);
            std::ranges::reverse(names);
        }
        const Mesh mesh = make_panel(Outline(ell), names, 0.05);
        expect_even(mesh, 0.05);
        double area = 0;
        for (const auto& [a, b, c] : mesh.faces->triangles)
            area += cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]).z / 2;
        EXPECT_NEAR(area, 0.58, 1e-9);
        for (std::size_t k = 0; k < mesh.points.size(); ++k) {
            const auto [x, y, z] = mesh.points[k];
            ASSERT_EQ((*mesh.attributes.at("a"))[k] == 1, y < 1e-9 && x < 0.5 + 1e-9);
            ASSERT_EQ((*mesh.attributes.at("b"))[k] == 1,
                      x > 1 - 1e-9 || (abs(x - 0.4) < 1e-9 && y > 0.3 - 1e-9));
        }
    }
}

TEST(Panel, RefusesAnOutlineThatIsNone) {
    const auto refuses = [](std::string_view words, const std::vector<Vec2>& points) {
        return fails_with(words, [&] { Outline{points}; });
    };
    EXPECT_TRUE(refuses("point 0 meets the side from point 2", {{0, 0}, {1, 1}, {1, 0}, {0, 1}}));
    EXPECT_TRUE(refuses("meets", {{0, 0}, {1, 0}, {2, 0}}));
    EXPECT_TRUE(refuses("three or more", {{0, 0}, {1, 0}, {1, 0}}));
    EXPECT_TRUE(refuses("three or more", {}));
    EXPECT_TRUE(refuses("the limit is 5000", std::vector<Vec2>(5001)));
}

TEST(Wrap, FollowsARigidMotionExactly) {
    testing::Random random;
    Mesh driver = make_grid({1, 1}, {8, 8}, {});
    for (Vec3& point : driver.points) point += random.vector(0.04);
    std::vector<Vec3> detail(500);
    for (Vec3& point : detail) point = random.vector(0.8);
    const Wrap wrap(detail, driver.points, driver.faces->triangles, {});
    const Pose pose{{30, -2, 5}, rotation_by({1, 2, -2})};
    for (Vec3& point : driver.points) point = to_world(pose, point);
    const std::vector<Vec3> moved = wrap.follow(driver.points);
    for (std::size_t k = 0; k < detail.size(); ++k)
        ASSERT_TRUE(near(moved[k], to_world(pose, detail[k]), 1e-12));
}

// Flat facets of 4 cm would be 1 mm inside a tube of 20 cm.
TEST(Wrap, ShowsNoFacetsInABend) {
    Mesh driver = make_grid({1, 1}, {26, 26}, {});
    const std::vector<Vec3> detail = make_grid({0.8, 0.8}, {77, 5}, {0, 0.005, 0}).points;
    const Wrap wrap(detail, driver.points, driver.faces->triangles, {});
    for (Vec3& p : driver.points) p = {0.2 * std::sin(5 * p.x), 0.2 * std::cos(5 * p.x), p.z};
    for (const Vec3& point : wrap.follow(driver.points))
        ASSERT_NEAR(std::hypot(point.x, point.y), 0.205, 2e-4);
}

TEST(Wrap, KeepsTheFacetsIfItIsNotSmooth) {
    for (const double height : {0.0, 0.01}) {
        Mesh driver = make_grid({1, 1}, {2, 2}, {});
        const Wrap wrap(std::array{Vec3{0.5, height, 0}}, driver.points, driver.faces->triangles,
                        {}, false);
        // A saddle, which leaves that side straight.
        for (Vec3& p : driver.points) p.y = p.x * p.z;
        EXPECT_NEAR(length(wrap.follow(driver.points)[0] - Vec3{0.5, 0, 0}), height,
                    height / 5 + 1e-12);
    }
}

TEST(Seams, TakeOneWayThroughABandOfAnUnevenMesh) {
    const Mesh panel =
        make_panel(Outline(std::vector<Vec2>{{0, 0}, {0.4, 0}, {0.4, 0.4}, {0, 0.4}}), {}, 0.02);
    std::vector<std::uint32_t> hem, band;
    for (std::uint32_t k = 0; k < panel.points.size(); ++k) {
        if (panel.points[k].y < 1e-9) hem.push_back(k);
        if (abs(panel.points[k].y - 0.2) < 0.02) band.push_back(k);
    }
    const auto stitches = make_stitches(panel, hem, band);
    EXPECT_LT(stitches.size(), 3 * hem.size() / 2);
    for (const auto& [a, b] : stitches) EXPECT_NEAR(panel.points[a].x, panel.points[b].x, 0.03);
}

TEST(Seams, FollowALineRoundCornersInsideAPiece) {
    const Mesh sheet = make_grid({1, 1}, {11, 11}, {});
    const std::vector<std::uint32_t> first{12, 23, 34, 35, 36, 25, 14},
        second{62, 73, 84, 85, 86, 75, 64};
    const auto stitches = make_stitches(sheet, first, second);
    ASSERT_EQ(stitches.size(), first.size());
    for (const auto& [a, b] : stitches) EXPECT_EQ(b, a + 50);
    const std::vector<std::uint32_t> patch{12, 13, 14, 23, 24, 25, 34, 35, 36};
    EXPECT_TRUE(fails_with("branches", [&] { make_stitches(sheet, patch, second); }));
}

}  // namespace
}  // namespace rumple
