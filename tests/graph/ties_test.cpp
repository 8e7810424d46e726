// What holds cloth: max_distance, rest_scale, attachments, and seams inside a piece.
#include "play.h"

namespace rumple::graph {
namespace {

RUMPLE_FOR_EACH_QUALITY(Tied);

/// A sheet of 0.5 m that hangs from y = 0.
const std::string upright = R"(
    "square": {"type": "grid", "size": 0.5, "points": 13},
    "sheet": {"type": "transform", "in": "square", "rotate": [90, 0, 0], "translate": [0, -0.25, 0]},)";
constexpr double sheet_mass = 0.25 * 0.15;

TEST_P(Tied, NoPointPassesItsMaxDistanceAtTenMetresASecond) {
    Play shot = play(upright + R"j(
        "paint": {"type": "attribute", "in": "sheet", "name": "low", "value": "-2 * y"},
        "flown": {"type": "transform", "in": "paint", "translate": {"formula": ["0.3 * sin(10 * t)", 0, "10 * t"]}},
        "cloth": {"type": "cloth", "in": "flown", "max_distance": {"attribute": "low", "range": [0.002, 0.1]}},
        "sim": {"type": "simulate", "in": "cloth"})j",
                     R"("output": ["sim", "flown"],)");
    const std::vector<Vec3> first = shot.points("flown");
    double most = 0;
    shot.until(0.6, [&] {
        const std::vector<Vec3> input = shot.points("flown"), now = shot.points("cloth");
        for (std::size_t k = 0; k < now.size(); ++k)
            most = max(most, length(now[k] - input[k]) / std::lerp(0.002, 0.1, -2 * first[k].y));
    });
    EXPECT_LT(most, 1.05);
    EXPECT_GT(most, 0.95);
    EXPECT_LT(shot.stretch("cloth"), 0.02);
}

TEST_P(Tied, AColliderComesBeforeMaxDistance) {
    Play shot = play(R"(
        "sheet": {"type": "grid", "size": 0.3, "points": 13}, "cloth": {"type": "cloth", "in": "sheet", "max_distance": 0.01},
        "ball": {"type": "icosphere", "radius": 0.3, "subdivisions": 3, "center": {"keys": [[0, [0, -0.32, 0]], [0.3, [0, -0.27, 0]]]}},
        "prop": {"type": "collider", "in": "ball"}, "sim": {"type": "simulate", "in": ["cloth", "prop"]})");
    EXPECT_EQ(shot.judge_until(0.8), 0);
    EXPECT_NEAR(shot.bounds("cloth").high.y, 0.03, 0.003);
    EXPECT_LT(shot["cloth"].kinetic, 1e-5);
}

TEST_P(Tied, RestScaleResizesAFreeSheetAndKeepsItsMass) {
    for (const char* scale : {"[0.7, 1]", R"({"keys": [[0.1, 1.2], [0.6, [0.7, 1]]]})"}) {
        Play shot = play(with(R"(
            "sheet": {"type": "grid", "points": 12}, "cloth": {"type": "cloth", "in": "sheet", "rest_scale": $},
            "sim": {"type": "simulate", "in": "cloth", "gravity": [0, 0, 0]})",
                              scale));
        shot.until(1.5);
        EXPECT_TRUE(near(shot.bounds("cloth").size(), {0.7, 0, 1}, 0.014)) << scale;
        EXPECT_NEAR(shot["cloth"].mass, 0.15, 1e-6);
    }
}

const std::array<std::string, 4> hosts{
    R"("bar": {"type": "box", "size": [1, 0.1, 0.1], "center": [0, 0.05, 0]}, "host": {"type": "collider", "in": "bar"},)",
    R"("bar": {"type": "grid", "points": 4, "center": [0, 0.01, 0]}, "host": {"type": "collider", "in": "bar"},)",
    R"("bar": {"type": "box", "size": [0.6, 0.1, 0.1], "center": [0, 0.052, 0]}, "host": {"type": "soft", "in": "bar", "cell": 0.05, "pin": {"where": "y > 0.1"}},)",
    R"("bar": {"type": "grid", "size": [0.7, 0.1], "points": [8, 3], "center": [0, 0.002, 0]}, "host": {"type": "cloth", "in": "bar", "pin": {"where": "abs(z) > 0.04"}},)"};

TEST_P(Tied, AnAttachmentHoldsASheetUpToItsStrength) {
    for (const std::string& host : hosts) {
        // Gravity is 0.95 of what it can hold at 0.95 s, and stays at 1.05 of it from 1.05 s.
        Play shot = play(upright + host +
                         with(R"(
            "cloth": {"type": "cloth", "in": "sheet"},
            "ties": {"type": "attach", "body": "cloth", "select": {"where": "y > -0.001"}, "to": "host", "strength": $},
            "sim": {"type": "simulate", "in": ["ties", "cloth", "host"], "gravity": {"keys": [[0, [0, 0, 0]], [1.05, [0, -10.5, 0]]]}})",
                              10 * sheet_mass));
        shot.until(0.95);
        EXPECT_NEAR(shot.bounds("cloth").high.y, 0, 0.005) << host;
        shot.until(1.4);
        EXPECT_LT(shot.bounds("cloth").high.y, -0.3) << host;
    }
}

TEST_P(Tied, AnAttachmentKeepsMomentumAndAddsNoEnergy) {
    for (const char* type :
         {R"("rigid", "density": 100)", R"("soft", "density": 100, "cell": 0.05)",
          R"("cloth", "density": 2)"}) {
        Play shot = play(upright + with(R"(
            "cloth": {"type": "cloth", "in": "sheet", "velocity": [0.5, -1, 0.3]},
            "box": {"type": "box", "size": 0.1, "center": [0.1, 0.053, 0]}, "host": {"type": $, "in": "box"},
            "ties": {"type": "attach", "body": "cloth", "select": {"box": [[0.06, -0.001, -1], [0.14, 1, 1]]}, "to": "host"},
            "sim": {"type": "simulate", "in": ["cloth", "host", "ties"], "gravity": [0, 0, 0], "air": 0})",
                                        type));
        const Vec3 momentum = shot.momentum();
        const double energy = shot.energy();
        shot.until(0.5, [&] { EXPECT_LT(shot.energy(), 1.01 * energy) << type; });
        EXPECT_TRUE(near(shot.momentum(), momentum, 1e-3 * length(momentum))) << type;
        EXPECT_LT(shot["host"].velocity.y, -0.1) << type;
    }
}

TEST_P(Tied, ARigidBodyHangsFromCloth) {
    Play shot = play(upright + R"(
        "cloth": {"type": "cloth", "in": "sheet", "pin": {"where": "y > -0.001"}},
        "box": {"type": "box", "size": [0.25, 0.05, 0.02], "center": [0, -0.527, 0]}, "weight": {"type": "rigid", "in": "box"},
        "ties": {"type": "attach", "body": "weight", "select": {"where": "y > -0.51"}, "to": "cloth"},
        "sim": {"type": "simulate", "in": ["cloth", "weight", "ties"]})");
    shot.until(1);
    EXPECT_NEAR(shot["weight"].center.y, -0.53, 0.01);
}

TEST_P(Tied, ACurtainSlidesFreelyAlongItsRail) {
    // An uneven scale makes it a mesh.
    for (const char* scale : {"1", "[1, 1.1, 1]"}) {
        Play shot = play(upright + with(R"(
            "cloth": {"type": "cloth", "in": "sheet"}, "rod": {"type": "cylinder", "radius": 0.02, "height": 4, "segments": 8},
            "laid": {"type": "transform", "in": "rod", "scale": $, "rotate": [0, 0, 90], "translate": [0, 0.025, 0]}, "rail": {"type": "collider", "in": "laid"},
            "rings": {"type": "attach", "body": "cloth", "select": {"where": "y > -0.001"}, "to": "rail", "slide": true},
            "sim": {"type": "simulate", "in": ["cloth", "rail", "rings"], "gravity": [1, -9.81, 0], "air": 0})",
                                        scale));
        shot.until(1);
        EXPECT_TRUE(near(shot["cloth"].center, {0.5, -0.25, 0}, 0.005)) << scale;
    }
}

TEST(Attach, CarriesAChainOfBodiesThroughACut) {
    Play shot(scene_of(upright + R"(
        "bar": {"type": "box", "size": [1, 0.1, 0.1], "center": {"formula": ["t > 0.3 ? 5 : 0", 0.3, 0]}}, "host": {"type": "collider", "in": "bar"},
        "cloth": {"type": "cloth", "in": "sheet"}, "lower": {"type": "transform", "in": "sheet", "translate": [0, -0.502, 0]}, "tail": {"type": "cloth", "in": "lower"},
        "box": {"type": "box", "size": 0.02, "center": [0, -1.014, 0]}, "weight": {"type": "rigid", "in": "box"},
        "a": {"type": "attach", "body": "cloth", "select": {"where": "y > -0.001"}, "to": "host"},
        "b": {"type": "attach", "body": "tail", "select": {"where": "y > -0.503"}, "to": "cloth"},
        "c": {"type": "attach", "body": "weight", "select": {"where": "y > -1.01"}, "to": "tail"},
        "sim": {"type": "simulate", "in": ["cloth", "tail", "weight", "host", "a", "b", "c"]})"));
    shot.until(0.5);
    EXPECT_TRUE(near(shot["weight"].center, {5, -1.014, 0}, 0.01));
}

TEST(Attach, FollowsAShapesSizeAndStaysInOneThatIsNotSolid) {
    const std::string nodes = upright + R"(
        "cloth": {"type": "cloth", "in": "sheet"}, "ball": {"type": "sphere", "center": [0, 0.21, 0], "radius": $}, "host": {"type": "collider", "in": "ball", "solid": $},
        "ties": {"type": "attach", "body": "cloth", "select": {"points": [6]}, "to": "host"}, "sim": {"type": "simulate", "in": ["cloth", "host", "ties"]})";
    EXPECT_TRUE(
        near(points_of(frame_of(with(nodes, R"({"keys": [[0, 0.2], [0.3, 0.1]]})", 1), 30))[6],
             {0, 0.1, 0}, 1e-3));
    EXPECT_TRUE(near(points_of(frame_of(with(nodes, 0.3, 0), 30))[6], {}, 1e-3));
}

TEST(Attach, SaysWhatIsWrong) {
    const auto tied = [](const std::string& ties, const std::string& settings = {}) {
        return upright + hosts[0] +
               with(R"("cloth": {"type": "cloth", "in": "sheet"}, "ties": {"type": "attach", $},
            "sim": {"type": "simulate", "in": ["cloth", "host", "ties"] $})",
                    ties, settings);
    };
    const std::string one = R"("select": {"points": [0]}, )";
    EXPECT_TRUE(
        refuses(tied(one + R"("body": "cloht", "to": "host")"),
                R"(ties.body: unknown body of this simulation "cloht"; did you mean "cloth"?)"));
    EXPECT_TRUE(
        refuses(tied(one + R"("body": "cloth", "to": "cloth")"), "cannot be tied to itself"));
    EXPECT_TRUE(refuses(tied(one + R"("body": "host", "to": "host")"), "tie these with a joint"));
    EXPECT_TRUE(refuses(tied(R"("select": {"where": "y > 9"}, "body": "cloth", "to": "host")"),
                        "ties.select: it holds no point"));
    EXPECT_TRUE(refuses(tied(one + R"("body": "cloth", "to": "host")", R"(, "method": "xpbd")"),
                        "only the method newton"));
}

TEST_P(Tied, APocketIsSewnOntoTheMiddleOfASheet) {
    Play shot = play(R"j(
        "small": {"type": "grid", "size": 0.2, "points": 5}, "patch": {"type": "transform", "in": "small", "rotate": [90, 0, 0], "translate": [0, 0, 0.05]},
        "large": {"type": "grid", "size": 0.5, "points": 11}, "sheet": {"type": "transform", "in": "large", "rotate": [90, 0, 0]},
        "rim": {"type": "group", "in": ["patch", "sheet"], "select": {"where": "abs(max(abs(x), -y) - 0.1) < 0.001 && y < 0.101"}},
        "cloth": {"type": "cloth", "in": "rim", "pin": {"where": "y > 0.249"}, "seams": [[{"where": "rim && z > 0.01"}, {"where": "rim && z < 0.01"}]]},
        "sim": {"type": "simulate", "in": "cloth"})j");
    shot.until(1.2);
    EXPECT_EQ(shot["cloth"].simulated_points, 25 + 121 - 13);
    EXPECT_EQ(shot.crossings(), 0);
    EXPECT_LT(shot.stretch("cloth"), 0.01);
    EXPECT_NEAR(shot.points("cloth")[12].y, 0, 0.01);
}

}  // namespace
}  // namespace rumple::graph
