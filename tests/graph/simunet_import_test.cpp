// SimuNet's saved graphs.
#include "geometry/crossings.h"
#include "graph/import/simunet_scene.h"
#include "graph/scene_files.h"
#include "play.h"
#include "support/environment.h"

namespace rumple::graph {
namespace {

/// Nodes are numbered from 0, and a wire is {source, target, slot}.
Scene saved(const std::vector<std::pair<const char*, std::string>>& nodes,
            const std::vector<std::array<int, 3>>& wires = {}) {
    std::string text =
        R"({"nodePositions": [{"id": "0", "position": {"x": 12, "y": -34}}], "nodes": [)";
    for (std::size_t k = 0; k < nodes.size(); ++k)
        text += with(R"({"id": "$", "label": "$", "controls": {$}},)", k, nodes[k].first,
                     nodes[k].second) +
                "\n";
    text += R"(], "connections": [)";
    for (const auto& [source, target, slot] : wires)
        text += with(R"({"source": "$", "target": "$", "targetInput": "geometry$"},)", source,
                     target, slot);
    return import_simunet(parse_json(text + "]}", "saved"), "saved");
}

std::string control(const char* key, double value) {
    return with(R"("$": {"value": $},)", key, value);
}
std::string control(const char* key, const Vec3& value) {
    return with(R"("$": {"value": {"x": $, "y": $, "z": $}},)", key, value.x, value.y, value.z);
}

TEST(Simunet, ShowsTheLeavesWithTheOriginalsPointsAndKeepsTheLayout) {
    const Scene scene = saved({{"Cube", ""},
                               {"Icosphere", ""},
                               {"Torus", ""},
                               {"Plane", control("subdivision", 4.9)},
                               {"AttribRand", control("scaleMin", 2) + control("odd", 1)},
                               {"CopyToPoints", ""},
                               {"Merge", ""},
                               {"Noise", ""}},
                              {{3, 4, 0}, {4, 5, 1}, {0, 5, 0}, {6, 7, 0}});
    Graph graph(scene, 1);
    const Frame frame = graph.cook(0);
    ASSERT_EQ(frame.surfaces.size(), 3);
    EXPECT_EQ(points_of(frame, 0).size(), 162);
    EXPECT_EQ(points_of(frame, 1).size(), 561);
    EXPECT_EQ(points_of(frame, 2).size(), 25 * 36);
    EXPECT_NEAR(length(points_of(frame, 2)[0] - Vec3{-1, 0, -1}), 4 * std::sqrt(3), 1e-9);
    EXPECT_THAT(texts_of(graph.take_warnings()),
                ::testing::ElementsAre(::testing::HasSubstr("AttribRand.odd")));
    EXPECT_EQ(parse_scene(scene_text(scene), "converted").node("cube1").layout,
              (std::array{12.0, -34.0}));
}

TEST(Simunet, EachPinModeHoldsItsPoints) {
    for (int mode = 0; mode < 6; ++mode) {
        Graph graph(saved({{"Plane", control("subdivision", 4) + control("position", {0, 3, 0})},
                           {"Cloth", control("pinningMode", mode)}},
                          {{0, 1, 0}}),
                    1);
        const std::vector<Vec3> points = points_of(graph.cook(20));
        EXPECT_EQ(std::ranges::count_if(points,
                                        [](const Vec3& point) { return abs(point.y - 3) < 1e-9; }),
                  (std::array{5, 2, 16, 10, 4, 0}[mode]));
        EXPECT_EQ(points[4].y > 3 - 1e-9, mode < 5);
    }
}

TEST(Simunet, ClothLandsOnAHiddenColliderAndABodyOnTheFloor) {
    Graph graph(saved({{"Plane", control("subdivision", 8) + control("position", {0, 1.2, 0})},
                       {"Cube", ""},
                       {"Cloth", control("pinningMode", 5)},
                       {"Transform", control("translation", {0, 2, 0})},
                       {"Rigidbody", control("bounciness", 0.2)},
                       {"RecomputeNormals", ""}},
                      {{0, 2, 0}, {1, 2, 1}, {1, 3, 0}, {3, 4, 0}, {2, 5, 0}}),
                1);
    const Frame frame = graph.cook(120);
    ASSERT_EQ(frame.surfaces.size(), 2);
    EXPECT_NEAR(std::ranges::min(points_of(frame, 0), {}, &Vec3::y).y, 0, 0.005);
    EXPECT_NEAR(points_of(frame, 1).at(40).y, 1.06, 0.02);
}

TEST(Simunet, AFineSheetRidesOnAProxyWithItsPointsItsPinsAndNoCrossing) {
    const auto sheet = [](int cells, int pins) {
        return saved({{"Plane", control("subdivision", cells) + control("position", {0, 1.05, 0})},
                      {"Transform", control("rotation", {0, 20, 0})},
                      {"Material", ""},
                      {"Cube", control("scale", {0.5, 1, 0.5})},
                      {"Cloth", control("pinningMode", pins)}},
                     {{0, 1, 0}, {1, 2, 0}, {2, 4, 0}, {3, 4, 1}});
    };
    EXPECT_EQ(sheet(100, 5).node("cloth1").type, "pick");
    EXPECT_EQ(sheet(101, 5).node("cloth1").type, "pick");
    for (const int pins : {1, 5}) {
        Scene scene = sheet(102, pins);
        EXPECT_EQ(scene.node("cloth1").type, "wrap");
        scene.output = {"cloth1", "cube1", "material1"};
        Graph graph(std::move(scene), 1);
        const Frame first = graph.cook(0), last = graph.cook(40);
        const std::vector<Vec3> flat = points_of(first, 2), draped = points_of(last, 0);
        const std::vector<Vec3> start = points_of(first, 0);
        ASSERT_EQ(draped.size(), 103 * 103);
        for (std::size_t k = 0; k < flat.size(); ++k) ASSERT_LT(length(start[k] - flat[k]), 1e-6);
        EXPECT_EQ(length(draped[102] - flat[102]) < 1e-6, pins == 1);
        EXPECT_LT(draped.back().y, 0.8);
        const Mesh both = joined_mesh(surface_parts(std::span(last.surfaces).first(2)));
        EXPECT_THAT(find_crossings(both.points, both.faces->triangles), ::testing::IsEmpty());
    }
}

TEST(Simunet, FaultsAreNamed) {
    EXPECT_TRUE(fails_with("saved:2: nodes[1]: unknown type of SimuNet node \"Cub\"",
                           [] { saved({{"Cube", ""}, {"Cub", ""}}); }));
    EXPECT_TRUE(fails_with("Cube.scale", [] { saved({{"Cube", control("scale", 1)}}); }));
    EXPECT_TRUE(fails_with("Noise.noiseStyle", [] {
        saved({{"Cube", ""}, {"Noise", control("noiseStyle", 3)}}, {{0, 1, 0}});
    }));
    EXPECT_TRUE(
        fails_with("cycle", [] { saved({{"Noise", ""}, {"Noise", ""}}, {{0, 1, 0}, {1, 0, 0}}); }));
    EXPECT_TRUE(fails_with("no node has that id", [] { saved({{"Cube", ""}}, {{0, 1, 0}}); }));
    EXPECT_TRUE(
        fails_with("has no input", [] { saved({{"Cube", ""}, {"Noise", ""}}, {{0, 1, 1}}); }));
    EXPECT_TRUE(fails_with("shows nothing", [] { saved({{"Noise", ""}}); }));
}

TEST(Simunet, EverySampleStartsAndConvertsToTheSameFrames) {
    if (!rumple::testing::samples()) GTEST_SKIP() << "RUMPLE_SAMPLES is not set";
    for (const auto& entry :
         std::filesystem::directory_iterator(*rumple::testing::samples() / "simunet")) {
        if (entry.path().extension() != ".json") continue;
        const Scene scene = load_scene(entry.path().string());
        const auto points = [](Scene own) {
            return joined_points(surface_parts(Graph(std::move(own), 1).cook(1).surfaces));
        };
        EXPECT_TRUE(points(scene) == points(parse_scene(scene_text(scene), "converted"))) << entry;
    }
}

}  // namespace
}  // namespace rumple::graph
