// Cloth that tears, with all else that a cloth can have.
#include <algorithm>

#include "geometry/topology.h"
#include "play.h"
#include "support/scratch_folder.h"

namespace rumple::graph {
namespace {

/// 11 by 11 points, 0.5 m wide, whose sides are 0.8 m apart after 0.3 s. `weak` is 1 where x is
/// 0.1.
std::string ripped_sheet(const std::string& cloth, const std::string& more = {},
                         const std::string& inputs = {}) {
    return with(R"j(
        "sheet": {"type": "grid", "size": 0.5, "points": 11},
        "paint": {"type": "attribute", "in": "sheet", "name": "weak", "value": "abs(x - 0.1) < 0.01"},
        "pulled": {"type": "expression", "in": "paint", "x": "x * (1 + 2 * min(t, 0.3))"},
        "body": {"type": "cloth", "in": "pulled", "stretch": 500, "pin": {"where": "abs(x) > 0.249"}, $},
        "sim": {"type": "simulate", "in": ["body"$], "gravity": [0, 0, 0]}$)j",
                cloth, inputs, more);
}

const std::string weak_line = R"("tear": {"attribute": "weak", "range": [5, 0.1]})";

std::uint32_t count_pieces(const Mesh& mesh) {
    return find_pieces(mesh.points.size(), mesh.faces->triangles).count;
}

TEST(Tearing, ClothHoldsBelowItsTear) {
    Play shot(scene_of(ripped_sheet(R"("tear": 1)")));
    shot.until(0.4);
    EXPECT_EQ(shot.points("body").size(), 121U);
}

TEST(Tearing, PaintGuidesTheRipAndTheCopiesFollowTheInputsPoints) {
    Play shot(scene_of(ripped_sheet(weak_line)));
    const Mesh first = shot.mesh("body");
    EXPECT_EQ(shot.judge_until(0.5), 0);
    const Mesh torn = shot.mesh("body");
    ASSERT_EQ(torn.points.size(), 121U + 11);
    EXPECT_EQ(count_pieces(torn), 2U);
    EXPECT_EQ(torn.faces->starts, first.faces->starts);
    EXPECT_EQ(torn.faces->corner_uvs, first.faces->corner_uvs);
    for (std::size_t corner = 0; corner < first.faces->corners.size(); ++corner) {
        const std::uint32_t now = torn.faces->corners[corner], was = first.faces->corners[corner];
        EXPECT_TRUE(now == was || (now >= 121 && abs(first.points[was].x - 0.1) < 1e-9));
        EXPECT_EQ(torn.attributes.at("weak")->at(now), first.attributes.at("weak")->at(was));
    }
    EXPECT_NEAR(shot.bounds("body").size().x, 0.8, 1e-5);
}

TEST(Tearing, QuadsStayWhole) {
    Play shot(scene_of(R"j(
        "square": {"type": "mesh", "points": [[-0.25, 0, -0.25], [-0.25, 0, 0.25], [0.25, 0, 0.25], [0.25, 0, -0.25]], "faces": [[0, 1, 2, 3]]},
        "quads": {"type": "subdivide", "in": "square", "levels": 3, "smooth": false},
        "pulled": {"type": "expression", "in": "quads", "x": "x * (1 + 2 * min(t, 0.3))", "z": "z + 2 * x * min(t, 0.3)"},
        "body": {"type": "cloth", "in": "pulled", "stretch": 500, "tear": 0.2, "pin": {"where": "abs(x) > 0.249"}},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "drag": 20})j"));
    EXPECT_EQ(shot.judge_until(0.6), 0);
    const Mesh torn = shot.mesh("body");
    EXPECT_GE(count_pieces(torn), 2U);
    EXPECT_EQ(torn.faces->corners.size(), 4U * 64);
    EXPECT_NEAR(surface_area(torn), 0.25, 0.005);
}

TEST(Tearing, AFlyingSheetThatTearsKeepsItsMomentum) {
    // Its rim is stiff and its middle shrinks, so nothing but the cloth itself tears it.
    Play shot(scene_of(R"j(
        "sheet": {"type": "grid", "size": 0.5, "points": 13},
        "paint": {"type": "attribute", "in": "sheet", "name": "middle", "value": "max(abs(x), abs(z)) < 0.15"},
        "body": {"type": "cloth", "in": "paint", "stretch": 500, "bend": 0.1, "tear": 0.1, "velocity": [1, 2, 3], "rest_scale": {"attribute": "middle", "range": [1, 0.6]}},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "air": 0})j"));
    const Vec3 momentum = shot.momentum();
    shot.until(0.5);
    EXPECT_GT(shot.points("body").size(), 169U);
    EXPECT_TRUE(near(shot.momentum(), momentum, 2e-3 * length(momentum)));
}

TEST(Tearing, TheCopiesKeepWithinTheirMaxDistance) {
    Play shot(scene_of(ripped_sheet(weak_line + R"(, "max_distance": 0.1)")));
    const Mesh first = shot.mesh("body");
    shot.until(0.5);
    const Mesh torn = shot.mesh("body");
    ASSERT_GT(torn.points.size(), 121U);
    for (std::size_t corner = 0; corner < first.faces->corners.size(); ++corner) {
        const Vec3 center = row_product(first.points[first.faces->corners[corner]], {1.6, 1, 1});
        EXPECT_LT(length(torn.points[torn.faces->corners[corner]] - center), 0.105);
    }
}

TEST(Tearing, ATornClothFollowsItsRestShapeAndItsKeys) {
    Play shot(scene_of(ripped_sheet(
        weak_line +
            R"(, "rest": "grown", "crease": 50, "density": {"keys": [[0.3, 0.1], [0.4, 0.2]]})",
        R"j(, "grown": {"type": "expression", "in": "sheet", "x": "x * (1 + min(max(t - 0.3, 0), 0.1))"})j")));
    shot.until(0.6);
    EXPECT_EQ(count_pieces(shot.mesh("body")), 2U);
    EXPECT_NEAR(surface_area(shot.mesh("body")), 0.25 * 1.1, 0.005);
    EXPECT_NEAR(shot["body"].mass, 0.25 * 0.2, 1e-6);
}

/// A patch on each side of the rip, which lies on the triangles that the rip changes.
std::string patched_sheet() {
    return ripped_sheet(weak_line + R"(, "damping": 0.02)", R"(,
        "west": {"type": "grid", "size": 0.02, "points": 2, "center": [0.075, 0.003, 0.025]},
        "east": {"type": "grid", "size": 0.02, "points": 2, "center": [0.125, 0.003, 0.025]},
        "pinned_west": {"type": "cloth", "in": "west", "stretch": 1, "pin": {"where": "1"}, "pin_to": "body"},
        "pinned_east": {"type": "cloth", "in": "east", "stretch": 1, "pin": {"where": "1"}, "pin_to": "body"},
        "far": {"type": "transform", "in": "west", "translate": [0, 0, 0.1]}, "tied_west": {"type": "cloth", "in": "far", "stretch": 1},
        "yon": {"type": "transform", "in": "east", "translate": [0, 0, 0.1]}, "tied_east": {"type": "cloth", "in": "yon", "stretch": 1},
        "a": {"type": "attach", "body": "tied_west", "select": {"where": "1"}, "to": "body"},
        "b": {"type": "attach", "body": "tied_east", "select": {"where": "1"}, "to": "body"})",
                        R"(, "pinned_west", "pinned_east", "tied_west", "tied_east", "a", "b")");
}

TEST(Tearing, WhatRidesOnAClothStaysOnItsOwnSideOfTheRip) {
    Play shot(scene_of(patched_sheet()));
    const Mesh first = shot.mesh("body");
    std::map<std::string, Vec3> starts;
    for (const char* name : {"pinned_west", "pinned_east", "tied_west", "tied_east"})
        starts[name] = shot[name].center;
    shot.until(0.5);
    const Mesh torn = shot.mesh("body");
    EXPECT_EQ(count_pieces(torn), 2U);
    for (const auto& [name, start] : starts) {
        // The middle of the square that it lay on.
        Bounds square;
        for (std::size_t t = 0; t < first.faces->triangles.size(); ++t) {
            if (std::ranges::any_of(first.faces->triangles[t], [&](std::uint32_t point) {
                    return length(first.points[point] - start) > 0.04;
                }))
                continue;
            for (const std::uint32_t point : torn.faces->triangles[t])
                square.grow(torn.points[point]);
        }
        EXPECT_LT(length(shot[name].center - square.center()), 0.015) << name;
    }
}

TEST(Tearing, ASeamThatIsTornOpenNeedsNoCopies) {
    Play shot(scene_of(R"j(
        "west": {"type": "grid", "size": 0.2, "points": 5, "center": [-0.101, 0, 0]},
        "east": {"type": "grid", "size": 0.2, "points": 5, "center": [0.101, 0, 0]},
        "paint": {"type": "attribute", "in": ["west", "east"], "name": "seam", "value": "abs(x) < 0.01"},
        "pulled": {"type": "expression", "in": "paint", "x": "x * (1 + 2 * max(t - 0.2, 0))"},
        "body": {"type": "cloth", "in": "pulled", "stretch": 500, "pin": {"where": "abs(x) > 0.2"}, "sewing_time": 0.1,
                 "seams": [[{"where": "abs(x + 0.001) < 1e-4"}, {"where": "abs(x - 0.001) < 1e-4"}]], "tear": {"attribute": "seam", "range": [5, 0.1]}},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0]})j"));
    shot.until(0.2);
    EXPECT_EQ(shot["body"].simulated_points, 45U);
    EXPECT_EQ(shot.judge_until(0.5), 0);
    EXPECT_EQ(shot["body"].simulated_points, 50U);
    EXPECT_EQ(shot.points("body").size(), 50U);
    EXPECT_NEAR(surface_area(shot.mesh("body")), 0.08, 0.002);
}

TEST(Tearing, ABalloonThatBurstsLosesItsPressure) {
    Play shot(scene_of(R"(
        "ball": {"type": "icosphere", "radius": 0.1},
        "body": {"type": "cloth", "in": "ball", "stretch": 500, "tear": 0.1, "pressure": {"keys": [[0, 0], [0.2, 1500]]}},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0]})"));
    double whole = 0;
    shot.until(0.5, [&] { whole = shot["body"].volume ? shot.energy() : whole; });
    EXPECT_FALSE(shot["body"].volume);
    EXPECT_LT(shot.energy(), whole);
}

TEST(Tearing, APatternFromUvsShowsOnlyThePointsThatHaveParted) {
    Play shot(scene_of(R"(
        "can": {"type": "cylinder", "radius": 0.1, "height": 0.3}, "even": {"type": "remesh", "in": "can", "edge": 0.04},
        "body": {"type": "cloth", "in": "even", "stretch": 800, "rest_from_uvs": true, "tear": 0.6, "pressure": {"keys": [[0, 0], [0.3, 3000]]}},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0]})"));
    const std::size_t first = shot.points("body").size();
    EXPECT_EQ(first, shot["body"].simulated_points);
    EXPECT_EQ(shot.judge_until(0.4), 0);
    EXPECT_GT(shot.points("body").size(), first);
    EXPECT_EQ(shot.points("body").size(), shot["body"].simulated_points);
}

TEST(Tearing, SubdivideFollowsTheRip) {
    const Frame frame =
        frame_of(ripped_sheet(weak_line, R"(, "fine": {"type": "subdivide", "in": "sim"})"), 20);
    const Mesh& fine = *frame.surfaces.at(0).parts.at(0).mesh;
    EXPECT_EQ(fine.points.size(), 21U * 21 + 21);
    EXPECT_EQ(count_pieces(fine), 2U);
}

TEST(Tearing, WhatCannotFollowARipSaysSoAtTheStart) {
    for (const char* node : {R"("type": "remesh", "in": "sim", "edge": 0.1)",
                             R"("type": "wrap", "in": ["sheet", "sim"])",
                             R"("type": "copy_to_points", "in": ["sheet", "sim"])",
                             R"("type": "simulate", "in": "sim")"})
        EXPECT_TRUE(refuses(ripped_sheet(weak_line, with(R"(, "after": {$})", node)),
                            "gains points as it tears"));
    Scene scene = scene_of(ripped_sheet(weak_line));
    scene.assign("sim.method=xpbd");
    EXPECT_TRUE(fails_with("only the method newton can tear", [&] { Graph(scene, 1).cook(0); }));
}

TEST(Tearing, ACachePlaysItInAnyOrderAndGoesOnWithTheSameBits) {
    const rumple::testing::ScratchFolder folder;
    const Scene scene = scene_of(patched_sheet());
    Graph unbroken(scene, 1), first(scene, 1), resumed(scene, 2);
    first.use_cache(folder.path());
    first.cook(11);
    first.close_cache();
    resumed.use_cache(folder.path());
    for (const int frame : {11, 14, 1, 11}) {
        const Mesh got = joined_mesh(surface_parts(resumed.cook(frame).surfaces));
        const Mesh wanted = joined_mesh(surface_parts(unbroken.cook(frame).surfaces));
        EXPECT_EQ(resumed.simulations().at(0)->figures().is_cached, frame != 14);
        EXPECT_EQ(got.points.size(), 121U + 16 + (frame > 1 ? 11 : 0));
        EXPECT_TRUE(got.points == wanted.points) << frame;
        EXPECT_EQ(got.faces->corners, wanted.faces->corners) << frame;
        EXPECT_EQ(*got.attributes.at("weak"), *wanted.attributes.at("weak")) << frame;
    }
}

}  // namespace
}  // namespace rumple::graph
