// What stays. The closed forms are in the checks soft.yield and cloth.crease.
#include "play.h"

namespace rumple::graph {
namespace {

using ::testing::IsEmpty;

RUMPLE_FOR_EACH_QUALITY(Plastic);

std::string clay_ball(const char* yield, const char* settings = "") {
    return with(R"(
        "ball": {"type": "icosphere", "radius": 0.1, "subdivisions": 2, "center": [0, 0.3, 0]},
        "body": {"type": "soft", "in": "ball", "young": 1e6, "cell": 0.034, "yield": $, "velocity": [0, -3, 0]},
        "floor": {"type": "ground"}, "sim": {"type": "simulate", $ "in": ["body", "floor"]})",
                yield, settings);
}

TEST_P(Plastic, ClayKeepsItsDentAndItsVolumeAndGainsNoEnergy) {
    for (const auto& [yield, most_height] : {std::pair{"1e4", 0.18}, {"500", 0.1}}) {
        Play shot = play(clay_ball(yield));
        const double energy = shot.energy(), volume = shot["body"].volume.value_or(0);
        shot.until(0.6, [&] { EXPECT_LE(shot.energy(), 1.01 * energy); });
        EXPECT_LT(shot.bounds("body").high.y, most_height) << yield;
        EXPECT_NEAR(shot["body"].volume.value_or(0), volume, 0.03 * volume) << yield;
        EXPECT_THAT(shot.warnings(), IsEmpty());
    }
}

TEST(PaintedYield, OnlyTheWeakHalfOfABarStaysLonger) {
    Play shot(scene_of(R"(
        "bar": {"type": "box", "size": [1, 0.1, 0.1], "points": [21, 2, 2]},
        "paint": {"type": "attribute", "in": "bar", "name": "weak", "value": "x > 0.01"},
        "pulled": {"type": "transform", "in": "paint", "scale": {"keys": [[0, [1, 1, 1]], [0.5, [1.1, 1, 1]]]}},
        "body": {"type": "soft", "in": "pulled", "young": 1e6, "yield": {"formula": "weak ? 3e4 : 1e6"},
                 "pin": {"where": "abs(x) > 0.499"}, "pin_release": 0.6},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "drag": 20})"));
    const std::vector<Vec3> first = shot.points("body");
    shot.until(1.2);
    const auto middle = std::ranges::find_if(first, [](const Vec3& p) { return abs(p.x) < 1e-9; });
    const double x = shot.points("body").at(middle - first.begin()).x;
    EXPECT_NEAR(x - shot.bounds("body").low.x, 0.5, 0.003);
    EXPECT_GT(shot.bounds("body").high.x - x, 0.55);
}

TEST(Wire, OneCellThickKeepsAllOfItsBendButTheElasticPart) {
    Play shot(scene_of(R"j(
        "wire": {"type": "box", "size": [0.4, 0.02, 0.02], "points": [21, 2, 2]},
        "bent": {"type": "expression", "in": "wire", "x": "(1 / (min(8 * t, 4) + 1e-3) - y) * sin((min(8 * t, 4) + 1e-3) * x)",
                 "y": "(1 - (1 - (min(8 * t, 4) + 1e-3) * y) * cos((min(8 * t, 4) + 1e-3) * x)) / (min(8 * t, 4) + 1e-3)"},
        "body": {"type": "soft", "in": "bent", "young": 1e7, "yield": 4e4, "cell": 0.02, "pin": {"where": "x < 1"}, "pin_release": 0.6},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "drag": 30})j"));
    shot.until(1.2);
    // A square section is wholly plastic under the moment of the curvature 3 yield / (E depth).
    const double kept = 4 - 3 * 4e4 / (1e7 * 0.02), rise = (1 - std::cos(0.2 * kept)) / kept;
    EXPECT_NEAR(shot.bounds("body").size().y - 0.017, rise, 0.1 * rise);
}

TEST(Creases, KeepPaperCrumpledThatWouldSpringOpen) {
    const auto width = [](const char* crease) {
        Play shot(verify::example("crumple", {"sheet.points=16", crease}));
        EXPECT_EQ(shot.judge_until(2.5), 0);
        return length(shot.bounds("paper").size());
    };
    EXPECT_LT(width("paper.crease=10"), 0.8 * width("paper.crease=1e9"));
}

TEST(OtherMethods, RefuseToYield) {
    EXPECT_TRUE(rumple::testing::fails_with("only the method newton can yield", [] {
        Play(scene_of(clay_ball("1e4", R"("method": "xpbd",)"))).next();
    }));
}

}  // namespace
}  // namespace rumple::graph
