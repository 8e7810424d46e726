// Water, and what floats in it.
#include "core/rotation.h"
#include "play.h"

namespace rumple::graph {
namespace {

/// 2 m square between its walls, and 0.5 m deep.
const char* const tank = R"(
    "surface": {"type": "grid", "size": [1.95, 1.95], "points": [40, 40]},
    "tank": {"type": "water", "in": "surface", "bed": -0.5},)";

Play float_in_tank(const std::string& body) {
    return Play(scene_of(tank + body + R"(, "sim": {"type": "simulate", "in": ["tank", "body"]})"));
}

double mean_height(const Play& shot) {
    double sum = 0;
    for (const Vec3& point : shot.points("tank")) sum += point.y / 1600;
    return sum;
}

TEST(Water, ADenseBodySinksToTheBed) {
    Play shot = float_in_tank(
        R"("cube": {"type": "box", "size": [0.3, 0.3, 0.3], "center": [0, 0.3, 0]}, "body": {"type": "rigid", "in": "cube", "density": 1500})");
    shot.until(6);
    EXPECT_NEAR(shot.bounds("body").low.y, -0.5, 0.002);
    EXPECT_LT(length(shot["body"].velocity), 0.01);
    EXPECT_NEAR(mean_height(shot), 0.027 / 4, 1e-4);
}

TEST(Water, ALightBodyComesUpFromTheBed) {
    Play shot = float_in_tank(
        R"("ball": {"type": "sphere", "radius": 0.1, "center": [0, -0.39, 0]}, "body": {"type": "rigid", "in": "ball", "density": 500})");
    shot.until(8);
    EXPECT_NEAR(shot["body"].center.y, 0, 0.01);
}

TEST(Water, ATiltedRaftRightsItself) {
    Play shot = float_in_tank(R"(
        "slab": {"type": "box", "size": [0.6, 0.1, 0.6]},
        "tilted": {"type": "transform", "in": "slab", "rotate": [0, 0, 35]},
        "body": {"type": "rigid", "in": "tilted", "density": 500})");
    shot.until(10);
    EXPECT_LT(shot.bounds("body").size().y, 0.12);
}

TEST(Water, AKeyedColliderMakesABowWaveAndAWake) {
    Play shot = float_in_tank(R"(
        "hull": {"type": "box", "size": [0.2, 0.4, 0.3], "center": {"keys": [[0, [-0.3, 0, 0]], [1, [0.7, 0, 0]]]}},
        "body": {"type": "collider", "in": "hull"})");
    double ahead = 0, behind = 0;
    shot.until(0.3, [&] {
        const auto column = static_cast<std::size_t>(20 * 40 + 14 + 20 * shot.time());
        ahead += shot.points("tank")[column + 4].y / 18;
        behind += shot.points("tank")[column - 4].y / 18;
    });
    EXPECT_GT(ahead, 0.005);
    EXPECT_LT(behind, -0.005);
}

TEST(Water, AStillWallHoldsWavesBack) {
    Play shot(scene_of(tank + std::string(R"(
        "slab": {"type": "box", "size": [0.02, 1, 3], "center": [0.01, -0.1, 0]},
        "wall": {"type": "collider", "in": "slab"},
        "drop": {"type": "drop", "center": [-0.7, 0, 0], "time": 0.25},
        "sim": {"type": "simulate", "in": ["tank", "wall", "drop"]})")));
    shot.until(0.25);
    EXPECT_EQ(shot["tank"].kinetic, 0);
    shot.until(2);
    EXPECT_GT(shot["tank"].kinetic, 1e-4);
    for (const Vec3& point : shot.points("tank"))
        ASSERT_TRUE(point.x < 0.05 || abs(point.y) < 1e-7);
}

TEST(Water, ADamBreaksOverDryLandAtAnyFrameRate) {
    for (const char* fps : {R"("fps": 2,)", R"("fps": 60,)"}) {
        Play shot(scene_of(R"(
            "surface": {"type": "grid", "size": [4, 0.2], "points": [200, 10]},
            "dam": {"type": "expression", "in": "surface", "y": "x < -1 ? 0.4 : 0"},
            "tank": {"type": "water", "in": "dam", "bed": 0, "damping": 2},
            "sim": {"type": "simulate", "in": "tank"})",
                           fps));
        shot.until(15);
        EXPECT_NEAR(shot.bounds("tank").low.y, 0.1, 0.002);
        EXPECT_NEAR(shot.bounds("tank").high.y, 0.1, 0.002);
    }
}

TEST(Water, FaultsAreNamed) {
    const std::string sim = R"(, "sim": {"type": "simulate", "in": "body"})";
    EXPECT_TRUE(
        refuses(R"("ball": {"type": "sphere"}, "body": {"type": "water", "in": "ball"})" + sim,
                "give it a grid"));
    EXPECT_TRUE(refuses(
        R"("flat": {"type": "grid"}, "body": {"type": "water", "in": "flat", "bed": 1})" + sim,
        "body.bed"));
    EXPECT_TRUE(refuses(R"("body": {"type": "drop"})" + sim, "there is no water"));
}

}  // namespace
}  // namespace rumple::graph
