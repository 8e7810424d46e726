// Rods, with all that holds them and all that they meet. Their closed forms are in verify.
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "dice.h"
#include "play.h"
#include "support/environment.h"
#include "support/scratch_folder.h"
#include "verify/curve_measures.h"

namespace rumple::graph {
namespace {

using std::numbers::pi;

/// 0.2 m along x, stiff, and with no gravity. Its input is turned about the origin in half a
/// second.
std::string turned_rod(const std::string& turn, const std::string& rod,
                       const std::string& through = "[0.2, 0, 0]") {
    return with(R"j(
        "line": {"type": "curve", "through": [[0, 0, 0], $], "points": 11},
        "turned": {"type": "transform", "in": "line", "rotate": {"formula": [$]}},
        "cube": {"type": "box", "size": 0.1, "center": [-0.05, 0, 0]},
        "moved": {"type": "transform", "in": "cube", "rotate": {"formula": [$]}},
        "post": {"type": "collider", "in": "moved"},
        "body": {"type": "rod", "radius": 0.002, "young": 1e9, $},
        "sim": {"type": "simulate", "in": ["body", "post"], "gravity": [0, 0, 0], "drag": 20})j",
                through, turn, turn, rod);
}

const std::string about_x = R"j("90 * smoothstep(0, 0.5, t)", 0, 0)j";
const std::string about_z = R"j(0, 0, "90 * smoothstep(0, 0.5, t)")j";
const std::string on_input = R"("in": "turned", "pin": {"points": [0]})";
const std::string on_post = R"("in": "line", "pin": {"points": [0]}, "pin_to": "post")";

TEST(Rods, AClampTurnsWithTheInputOrWithWhatItRidesOn) {
    for (const std::string& held : {on_input, on_post}) {
        Play swung(scene_of(turned_rod(about_z, held)));
        swung.until(1);
        EXPECT_TRUE(near(swung.points("body").back(), {0, 0.2, 0}, 1e-3)) << held;
        EXPECT_THAT(swung.warnings(), ::testing::IsEmpty());

        Play rolled(scene_of(turned_rod(about_x, held, "[0.1, 0, 0], [0.1, 0.1, 0]")));
        rolled.until(1);
        EXPECT_TRUE(near(rolled.points("body").back(), {0.1, 0, 0.1}, 1e-3)) << held;
    }
}

TEST(Rods, WithoutAClampItSwivels) {
    Play shot(scene_of(
        turned_rod(about_x, on_input + R"(, "clamp": false)", "[0.1, 0, 0], [0.1, 0.1, 0]")));
    shot.until(1);
    EXPECT_TRUE(near(shot.points("body").back(), {0.1, 0.1, 0}, 1e-4));
}

TEST(Rods, TwistStaysBetweenTwoClampsAndLeavesByAFreeEnd) {
    const double stiffness = 1e9 * pi * std::pow(0.002, 4) / 4 / 1.3 / 0.2;
    const auto energy_with = [](const char* pins) {
        Play shot(scene_of(turned_rod(
            "0, 0, 0", with(R"("in": "line", "twist": 180, "pin": {"points": [$]})", pins))));
        shot.until(0.3);
        return shot["body"].elastic;
    };
    EXPECT_NEAR(energy_with("0, 10") / (stiffness * square(pi) / 2), 1, 1e-3);
    EXPECT_LT(energy_with("0"), 1e-6 * stiffness);
}

TEST(Rods, ARigidBodyFeelsTheMomentOfAClamp) {
    Play shot(scene_of(R"(
        "cube": {"type": "box", "size": 0.05, "center": [0, 0.025, 0]},
        "box": {"type": "rigid", "in": "cube", "density": 200},
        "line": {"type": "curve", "through": [[0, 0.05, 0], [0, 0.08, 0], [0.3, 0.08, 0]], "points": 23},
        "body": {"type": "rod", "in": "line", "radius": 0.003, "young": 1e10, "pin": {"points": [0]}, "pin_to": "box"},
        "floor": {"type": "ground"},
        "sim": {"type": "simulate", "in": ["box", "body", "floor"]})"));
    shot.until(1.5);
    EXPECT_NEAR(shot.points("body").back().y, 0.003, 0.002);
    EXPECT_GT(abs(shot["box"].orientation.z), 0.1);
}

RUMPLE_FOR_EACH_QUALITY(RodContact);

TEST_P(RodContact, ALineHoldsAClothAndSagsUnderIt) {
    const auto scene = [](const char* more) {
        return with(R"(
            "line": {"type": "curve", "through": [[-0.4, 1, 0], [0.4, 1, 0]], "points": 12},
            "rope": {"type": "rod", "in": "line", "pin": {"points": [0, 11]}},
            "sheet": {"type": "grid", "size": 0.5, "points": 15, "center": [0, 1.1, 0.01]},
            "cloth": {"type": "cloth", "in": "sheet", "velocity": [0, -3, 0]},
            "sim": {"type": "simulate", "in": ["rope"$]})",
                    more);
    };
    Play bare = play(scene("")), hung = play(scene(R"(, "cloth")"));
    bare.until(1.5);
    EXPECT_EQ(hung.judge_until(1.5), 0);
    EXPECT_GT(hung.bounds("cloth").low.y, 0.6);
    EXPECT_LT(hung.bounds("rope").low.y, bare.bounds("rope").low.y - 0.01);
}

TEST_P(RodContact, OneThatStartsThroughAClothComesOut) {
    Play shot = play(R"(
        "line": {"type": "curve", "through": [[0.01, -0.03, 0.02], [0.01, 0.2, 0.05]], "points": 12},
        "rope": {"type": "rod", "in": "line"},
        "sheet": {"type": "grid", "size": 0.5, "points": 9},
        "cloth": {"type": "cloth", "in": "sheet", "pin": {"where": "abs(x) > 0.249"}},
        "sim": {"type": "simulate", "in": ["rope", "cloth"], "gravity": [0, 0, 0]})");
    EXPECT_EQ(shot.crossings(), 1U);
    shot.until(0.5);
    EXPECT_EQ(shot.crossings(), 0U);
}

TEST_P(RodContact, AFastThinRodDoesNotPassThroughAnother) {
    Play shot = play(R"(
        "low": {"type": "curve", "through": [[-0.2, 0, 0], [0.2, 0, 0]], "points": 8},
        "wire": {"type": "rod", "in": "low", "radius": 1e-4, "young": 2e11, "pin": {"points": [0, 7]}},
        "high": {"type": "curve", "through": [[0.01, 0.13, -0.1], [0.01, 0.13, 0.1]], "points": 6},
        "dart": {"type": "rod", "in": "high", "radius": 1e-4, "young": 2e11, "velocity": [0, -10, 0]},
        "sim": {"type": "simulate", "in": ["wire", "dart"], "gravity": [0, 0, 0], "air": 0})");
    shot.until(0.1);
    EXPECT_GT(shot["dart"].center.y, 0);
}

TEST_P(RodContact, ANetOfCurvesThatSharePointsHoldsABall) {
    std::vector<std::string> points, curves;
    for (int i = 0; i < 6; ++i) {
        std::vector<int> row, column;
        for (int j = 0; j < 6; ++j) {
            points.push_back(with("[$, 0, $]", 0.1 * i - 0.25, 0.1 * j - 0.25));
            row.push_back(6 * i + j);
            column.push_back(6 * j + i);
        }
        curves.push_back(fmt::format("{}, {}", row, column));
    }
    Play shot =
        play(with(R"j(
        "lines": {"type": "mesh", "points": [$], "curves": [$]},
        "net": {"type": "rod", "in": "lines", "radius": 0.002, "pin": {"where": "max(abs(x), abs(z)) > 0.249"}},
        "round": {"type": "sphere", "radius": 0.1, "center": [0, 0.2, 0]},
        "ball": {"type": "rigid", "in": "round", "density": 100},
        "sim": {"type": "simulate", "in": ["net", "ball"], "drag": 3})j",
                  fmt::to_string(fmt::join(points, ",")), fmt::to_string(fmt::join(curves, ","))));
    shot.until(1.5);
    EXPECT_EQ(shot.points("net").size(), 36U);
    EXPECT_NEAR(shot["ball"].center.y, 0.04, 0.04);
}

std::string groomed_head(const std::string& head, const std::string& rod) {
    return with(R"j(
        "ball": {"type": "sphere", "radius": 0.1, "segments": 16},
        "shake": {"type": "transform", "in": "ball", "rotate": {"formula": [0, "30 * t * t", 0]}},
        "skin": {"type": "transform", "in": "shake", "scale": $},
        "head": {"type": "collider", "in": "skin"},
        "groom": {"type": "strands", "in": "shake", "count": 60, "length": 0.12, "points": 12},
        "hair": {"type": "rod", "in": "groom", "pin": {"group": "root"}, $},
        "sim": {"type": "simulate", "in": ["hair", "head"]})j",
                head, rod);
}

TEST_P(RodContact, RootsMayLieOnTheScalpOrUnderIt) {
    for (const char* scale : {"1", "1.05", "[1.05, 1.06, 1.05]", "[1, 1.0001, 1]"}) {
        Play shot = play(groomed_head(scale, R"("young": 2e6)"));
        const Mesh first = shot.mesh("hair");
        shot.until(0.6);
        EXPECT_THAT(shot.warnings(), ::testing::IsEmpty()) << scale;
        EXPECT_LT(verify::greatest_stretch(first, shot.mesh("hair")), 0.01) << scale;
        for (const Vec3& point : shot.points("hair")) EXPECT_GT(length(point), 0.097) << scale;
    }
}

TEST_P(RodContact, AGroomThatOverlapsDoesNotBurst) {
    Scene scene = scene_of(groomed_head("1", R"("radius": 0.03, "young": 1e5)"));
    scene.assign("sim.gravity=[0, 0, 0]");
    scene.assign("shake.rotate=[0, 0, 0]");
    Play shot(scene, GetParam());
    const Mesh first = shot.mesh("hair");
    double fastest = 0;
    shot.until(0.8,
               [&] { fastest = max(fastest, sqrt(2 * shot["hair"].kinetic / shot["hair"].mass)); });
    EXPECT_LT(fastest, 0.05);
    EXPECT_LT(verify::greatest_stretch(first, shot.mesh("hair")), 0.01);
}

TEST_P(RodContact, ItsGrainRunsAlongIt) {
    const auto slide = [](const char* pull) {
        Play shot = play(with(R"(
            "line": {"type": "curve", "through": [[0, 0.001, 0], [0.1, 0.001, 0]], "points": 6},
            "rope": {"type": "rod", "in": "line", "grain": {"along": 0.1, "across": 0.8}},
            "floor": {"type": "ground", "grain": {"along": 0.1, "across": 0.8}},
            "sim": {"type": "simulate", "in": ["rope", "floor"], "air": 0, "gravity": [$]})",
                              pull));
        shot.until(0.5);
        return length(shot["rope"].velocity);
    };
    EXPECT_NEAR(slide("4, -10, 0"), (4 - 1) * 0.5, 0.05);
    EXPECT_LT(slide("0, -10, 4"), 1e-3);
}

class RodDrop : public ::testing::TestWithParam<int> {};

/// Bent rods of any stiffness fall on each other, and on a cloth, a soft body or a rigid one.
TEST_P(RodDrop, GainsNoEnergyAndCrossesNothing) {
    Dice dice(GetParam());
    std::string nodes = with(
        R"("floor": {"type": "ground"}, "shape": {"type": $}, "under": {"in": "shape", "type": $})",
        R"("box", "size": [0.2, 0.05, 0.15], "center": [0, 0.03, 0])",
        dice.one_of({R"("cloth")", R"("soft", "cell": 0.025)", R"("rigid")", R"("collider")"}));
    for (int k = 0; k < 2; ++k) {
        const std::string a = dice.vector(-0.15, 0.15), b = dice.vector(-0.15, 0.15),
                          c = dice.vector(-0.15, 0.15);
        const std::size_t points = 5 + dice.below(50);
        const double radius = dice.of_any_order(1e-4, 1e-2), young = dice.of_any_order(1e6, 2e11);
        nodes +=
            fmt::format(R"(,
            "line{0}": {{"type": "curve", "through": [{1}, {2}, {3}], "points": {4}}},
            "placed{0}": {{"type": "transform", "in": "line{0}", "translate": [0, {5}, 0]}},
            "rod{0}": {{"type": "rod", "in": "placed{0}", "radius": {6}, "young": {7}, "friction": {8}}})",
                        k, a, b, c, points, 0.25 + 0.35 * k, radius, young, dice.between(0, 1));
    }
    nodes += R"(, "sim": {"type": "simulate", "in": ["floor", "under", "rod0", "rod1"]})";
    const std::string quality = dice.one_of({"final", "draft"});
    SCOPED_TRACE(quality + ": " + nodes);
    Play shot(scene_of(nodes), quality);
    const double first = shot.energy();
    double most = 0, lowest = HUGE_VAL;
    std::size_t crossings = 0;
    shot.until(1, [&] {
        most = max(most, shot.energy() / first);
        crossings += shot.crossings();
        lowest = std::min({lowest, shot.bounds("rod0").low.y, shot.bounds("rod1").low.y});
    });
    EXPECT_LE(most, 1.01);
    EXPECT_EQ(crossings, 0U);
    EXPECT_GT(lowest, 0);
    EXPECT_THAT(shot.warnings(), ::testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Random, RodDrop,
                         ::testing::Range(0, rumple::testing::full_size() ? 300 : 8));

TEST(Rods, ACacheGoesOnWithTheSameBitsOnAnyThreads) {
    const rumple::testing::ScratchFolder folder;
    const Scene scene = scene_of(groomed_head("[1, 1.01, 1]", R"("young": 2e6)"));
    Graph unbroken(scene, 1), first(scene, 1), resumed(scene, 2);
    first.use_cache(folder.path());
    first.cook(15);
    first.close_cache();
    resumed.use_cache(folder.path());
    EXPECT_TRUE(points_of(resumed.cook(20)) == points_of(unbroken.cook(20)));
}

TEST(Rods, HairGoesWithItsHeadAtACut) {
    Scene scene = scene_of(groomed_head("1", R"("young": 5e7)"));
    scene.assign(R"j(shake.rotate={"formula": [0, "t > 0.51 ? 150 : 0", 0]})j");
    scene.assign(R"j(shake.translate={"formula": ["t > 0.51 ? 3 : 0", 0, 0]})j");
    scene.assign("sim.drag=20");
    Play shot(scene);
    shot.until(0.5);
    const double stored = shot["hair"].elastic, height = shot["hair"].center.y;
    shot.until(0.6);
    EXPECT_NEAR(shot["hair"].center.x, 3, 0.01);
    EXPECT_NEAR(shot["hair"].center.y, height, 1e-3);
    EXPECT_NEAR(shot["hair"].elastic / stored, 1, 0.05);
}

TEST(Rods, ARepeatedPointChangesNothing) {
    const auto tip = [](const char* through) {
        Play shot(scene_of(with(R"(
            "line": {"type": "curve", "through": [$]},
            "body": {"type": "rod", "in": "line", "pin": {"points": [0]}},
            "sim": {"type": "simulate", "in": "body"})",
                                through)));
        shot.until(0.2);
        return shot.points("body").back();
    };
    const Vec3 clean = tip("[0, 0, 0], [0.1, 0, 0], [0.2, 0, 0]");
    EXPECT_LT(clean.y, -0.01);
    EXPECT_EQ(tip("[0, 0, 0], [0, 0, 0], [0.1, 0, 0], [0.1, 0, 0], [0.2, 0, 0], [0.2, 0, 0]"),
              clean);
}

TEST(Rods, WhatCannotBeDoneIsRefusedByName) {
    const std::string line =
        R"("line": {"type": "curve", "through": [[0, 0, 0], [1, 0, 0]], "points": 5},)";
    EXPECT_TRUE(
        refuses(R"("g": {"type": "grid"}, "r": {"type": "rod", "in": "g"})", "has no curves"));
    EXPECT_TRUE(refuses(
        line +
            R"("r": {"type": "rod", "in": "line"}, "sim": {"type": "simulate", "in": "r", "method": "xpbd"})",
        "only the method newton takes a rod"));
    EXPECT_TRUE(refuses(
        line +
            R"("r": {"type": "rod", "in": "line", "twist": 3600}, "sim": {"type": "simulate", "in": "r"})",
        "cannot hold so much twist"));
    EXPECT_TRUE(refuses(line + R"("r": {"type": "rod", "in": "line"}, "g": {"type": "grid"},
        "c": {"type": "cloth", "in": "g", "pin": {"points": [0]}, "pin_to": "r"}, "sim": {"type": "simulate", "in": ["r", "c"]})",
                        "tie them with an attachment"));
}

}  // namespace
}  // namespace rumple::graph
