// Selections by place: the same points of a shape at any resolution, and wherever it is put.
#include <random>

#include "graph/dabs.h"
#include "graph/scene_files.h"
#include "graph/selection.h"
#include "scenes.h"
#include "support/scratch_folder.h"

namespace rumple::graph {
namespace {

using Indices = std::vector<std::uint32_t>;
using ::testing::ElementsAre;

std::vector<Part> sheet(int across, int along, const std::string& moved = R"("scale": 1)") {
    return surface_parts(frame_of(fmt::format(R"("sheet": {{"type": "grid", "points": [{}, {}]}},
        "moved": {{"type": "transform", "in": "sheet", {}}})",
                                              across, along, moved))
                             .surfaces);
}

/// By way of its text, as a saved scene would have it.
Selection saved(std::span<const Part> parts, const Indices& points) {
    return Selection(parse_json(to_json(selection_of_points(parts, points))));
}

TEST(Places, CornersAndEdgesStayWhenTheMeshIsRefinedMovedOrTurned) {
    const std::vector<Part> coarse = sheet(4, 4);
    EXPECT_EQ(to_json(selection_of_points(coarse, Indices{0, 3})),
              R"({"places": [[0, 0, 0], [1, 0, 0]]})");
    const std::string turned =
        R"("rotate": [80, 30, 0], "translate": [5, 1, 0], "scale": [3, 1, 2])";
    EXPECT_THAT(saved(coarse, {0, 3}).pick(sheet(9, 2, turned)), ElementsAre(0, 8));
    EXPECT_THAT(saved(coarse, {12, 13, 14, 15}).pick(sheet(6, 3, turned)),
                ElementsAre(12, 13, 14, 15, 16, 17));
    // No row is a third of the way along any more, so the nearest one takes over.
    EXPECT_THAT(saved(coarse, {4, 5, 6, 7}).pick(sheet(3, 5)), ElementsAre(3, 4, 5));
}

TEST(Places, ASideRunsFromCornerToCornerAndABorderAllTheWayRound) {
    const std::string turned = R"("rotate": [80, 30, 0], "translate": [5, 1, 0])";
    const std::vector<Part> coarse = sheet(2, 2, turned);
    const Vec3 clicked = lerp(coarse[0].point(0), coarse[0].point(1), 0.1);
    const std::string place = to_json(place_value(place_of_border(coarse, clicked, Run::side)));
    EXPECT_EQ(place, "[0.5, 0, 0]");
    EXPECT_THAT(Selection(parse_json(R"({"sides": [)" + place + "]}")).pick(sheet(5, 3, turned)),
                ElementsAre(0, 1, 2, 3, 4));
    EXPECT_THAT(Selection(parse_json(R"({"borders": [)" + place + "]}")).pick(sheet(3, 3)),
                ElementsAre(0, 1, 2, 3, 5, 6, 7, 8));
    EXPECT_TRUE(refuses(R"("box": {"type": "box"},
        "rim": {"type": "group", "in": "box", "select": {"sides": [[0, 0, 0]]}})",
                        "mesh 0 has no border"));
}

TEST(Places, ADabKeepsItsPlaceAndSizeAtAnyResolutionAndScale) {
    const std::vector<Part> coarse = sheet(3, 3, R"("scale": 4, "rotate": [0, 45, 0])");
    const double side = length(coarse[0].point(0) - coarse[0].point(2));
    const std::string dabs = to_json({Value::List{dab_at(coarse, 0, 0.4 * side, 3)}});
    const auto painted = [](const std::string& given) {
        return R"("sheet": {"type": "grid", "points": 11},
            "stiff": {"type": "paint", "in": "sheet", "base": 1, "dabs": )" +
               given + "}";
    };
    const std::vector<double> values =
        joined_attribute(frame_of(painted(dabs)).surfaces.at(0).parts, "attribute", "stiff", 0);
    for (const auto& [point, value] : {std::pair(0, 3), {2, 3}, {3, 2}, {33, 2}, {4, 1}, {60, 1}})
        EXPECT_NEAR(values.at(point), value, 0.01) << point;
    EXPECT_TRUE(refuses(painted("[[0, 0, 0]]"), "dab 0 is not"));
    EXPECT_TRUE(refuses(painted("[[2, 0, 0, 0, 1, 1]]"), "there is no mesh 2"));
}

TEST(Places, TheyGoWithTheirPointsWhateverDeformsTheMesh) {
    const auto after = [](const std::string& node) {
        return surface_parts(frame_of(R"("sheet": {"type": "grid", "points": 21},
            "turned": {"type": "transform", "in": "sheet", "rotate": [0, 45, 0]},
            "last": {"in": "turned", )" +
                                      node + "}")
                                 .surfaces);
    };
    const Selection corners = saved(after(R"("type": "noise", "strength": 0.001)"), {0, 20});
    for (const char* node :
         {R"("type": "noise", "strength": 0.001, "seed": 1)", R"("type": "subdivide")",
          R"("type": "expression", "x": "z", "y": "x * x", "z": "-x")"})
        EXPECT_THAT(corners.pick(after(node)), ElementsAre(0, 20)) << node;
}

TEST(Places, AFilesOwnAxesAndProportionsCount) {
    const rumple::testing::ScratchFolder folder;
    // A square with a millimetre of relief, whose lowest point is near the first corner.
    const std::string path = folder.write("scan.obj", R"(v 0 0.001 0
        v 1 0.001 0
        v 1 0.001 1
        v 0 0.001 1
        v 0.2 0 0.2
        f 1 2 5
        f 2 3 5
        f 3 4 5
        f 4 1 5)");
    const Selection corners(parse_json(R"({"places": [[0, 0, 0], [1, 0, 1]]})"));
    for (const char* up : {"y", "z"}) {
        const std::string node =
            fmt::format(R"("scan": {{"type": "file", "path": "{}", "up": "{}"}})", path, up);
        EXPECT_THAT(corners.pick(surface_parts(frame_of(node).surfaces)), ElementsAre(0, 2));
    }
}

TEST(Places, AnyPointsOfSeveralMeshesComeBackExactly) {
    const std::vector<Part> parts = surface_parts(frame_of(R"("ball": {"type": "icosphere"},
        "sheet": {"type": "grid", "points": 30}, "rough": {"type": "noise", "in": "sheet"},
        "both": {"type": "merge", "in": ["ball", "rough", "sheet"]})")
                                                      .surfaces);
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same in every run.
    for (const unsigned percent : {1U, 50U, 99U, 100U}) {
        Indices points;
        for (std::uint32_t point = 0; point < count_points(parts); ++point) {
            if (random() % 100 < percent) points.push_back(point);
        }
        EXPECT_THAT(saved(parts, points).pick(parts), ::testing::UnorderedElementsAreArray(points));
    }
}

TEST(Places, FaultsAreNamed) {
    const auto pick = [](const std::string& places) {
        return Selection(parse_json(R"({"places": )" + places + "}")).pick(sheet(2, 2));
    };
    EXPECT_THAT(pick("[[1, 0.5, 1], [0, 1, 0]]"), ElementsAre(3, 0));
    EXPECT_TRUE(fails_with("a place is [x, y, z]", [&] { return pick("[0, 0, 0]"); }));
    EXPECT_TRUE(fails_with("for metres, use \"box\"", [&] { return pick("[[0, 1.4, 0]]"); }));
    EXPECT_TRUE(fails_with("there is no mesh 1",
                           [&] { return pick(R"([{"mesh": 1, "at": [0, 0, 0]}])"); }));
}

TEST(Places, NoExamplePicksByIndex) {
    for (const auto& [name, text] : examples()) {
        EXPECT_THAT(text, ::testing::Not(::testing::AnyOf(::testing::HasSubstr(R"({"points": [)"),
                                                          ::testing::HasSubstr("mod(i,"))))
            << name;
    }
}

}  // namespace
}  // namespace rumple::graph
