// Cloth and soft bodies that have come to rest sleep, and whatever should move them wakes them.
#include "play.h"

namespace rumple::graph {
namespace {

RUMPLE_FOR_EACH_QUALITY(Sleep);

/// A sheet and a jelly lie apart on a table. The parameters are of the table's transform and of its
/// collider, more nodes, and more of the simulation's inputs and parameters.
std::string on_a_table(const char* place, const char* top, const char* nodes, const char* rest) {
    return with(R"(
        "slab": {"type": "box", "size": [3, 0.1, 3], "center": [0, -0.05, 0]}, "placed": {"type": "transform", "in": "slab" $},
        "table": {"type": "collider", "in": "placed" $},
        "sheet": {"type": "grid", "size": 0.3, "points": 9, "center": [0, 0.005, 0]}, "cloth": {"type": "cloth", "in": "sheet"},
        "cube": {"type": "box", "size": 0.1, "center": [0.5, 0.052, 0]}, "jelly": {"type": "soft", "in": "cube", "cell": 0.05, "damping": 0.02},
        $ "sim": {"type": "simulate", "in": ["cloth", "jelly", "table" $})",
                place, top, nodes, rest);
}

/// Both sleep at 1.9 s. Returns how far the one that is named has moved by 2.5 s.
double moved_after_sleep(Play shot, const char* name) {
    shot.until(1.9);
    EXPECT_EQ(shot["cloth"].kinetic + shot["jelly"].kinetic, 0);
    const Vec3 before = shot[name].center;
    shot.until(2.5);
    EXPECT_EQ(shot.crossings(), 0);
    return length(shot[name].center - before);
}

TEST_P(Sleep, ComesAtRestAndLeavesTheBodiesWhereTheyWouldBe) {
    Play asleep = play(on_a_table("", "", "", "]"));
    Play awake = play(on_a_table("", "", "", R"(], "sleep": false)"));
    asleep.until(2);
    awake.until(2);
    for (const char* name : {"cloth", "jelly"}) {
        EXPECT_EQ(asleep[name].kinetic, 0) << name;
        EXPECT_GT(awake[name].kinetic, 0) << name;
        EXPECT_LT(length(asleep[name].center - awake[name].center), 1e-4) << name;
    }
}

TEST_P(Sleep, EndsWhenTheSupportGoesOrCreeps) {
    for (const char* name : {"cloth", "jelly"}) {
        const auto moved = [&](const char* place) {
            return moved_after_sleep(play(on_a_table(place, "", "", "]")), name);
        };
        EXPECT_GT(moved(R"(, "translate": {"formula": [0, "t > 2 ? 4 * (2 - t) : 0", 0]})"), 0.1);
        EXPECT_NEAR(moved(R"j(, "translate": {"formula": ["max(t - 2, 0) / 2000", 0, 0]})j"),
                    2.5e-4, 5e-5);
    }
}

TEST_P(Sleep, EndsWhenGravityOrFrictionChanges) {
    const char* upward = R"(], "gravity": {"formula": [0, "t > 2 ? 1 : -9.81", 0]})";
    EXPECT_GT(moved_after_sleep(play(on_a_table("", "", "", upward)), "jelly"), 0.1);
    const char* slippery = R"(, "friction": {"formula": "t > 2 ? 0 : 1"})";
    EXPECT_GT(moved_after_sleep(
                  play(on_a_table("", slippery, "", R"(], "gravity": [1, -9.81, 0])")), "jelly"),
              0.1);
}

TEST_P(Sleep, EndsInAWindOrAtABlow) {
    const char* wind =
        R"("wind": {"type": "wind", "velocity": {"formula": [0, "t > 2 ? 5 : 0", 0]}},)";
    EXPECT_GT(moved_after_sleep(play(on_a_table("", "", wind, R"(, "wind"])")), "cloth"), 0.1);
    const char* ball = R"(
        "globe": {"type": "sphere", "radius": 0.05, "center": [0.5, 0.05, -2.1]},
        "lane": {"type": "ground", "friction": 0},
        "ball": {"type": "rigid", "in": "globe", "velocity": [0, 0, 1], "friction": 0},)";
    EXPECT_GT(moved_after_sleep(play(on_a_table("", "", ball, R"(, "ball", "lane"])")), "jelly"),
              0.005);
}

TEST_P(Sleep, EndsWhenSoftPinsSlacken) {
    Play shot = play(R"(
        "sheet": {"type": "grid", "size": 0.3, "points": 5},
        "cloth": {"type": "cloth", "in": "sheet", "pin": {"where": "x < 1"}, "pin_weight": {"formula": "t > 2 ? 0.2 : 0.8"}},
        "sim": {"type": "simulate", "in": "cloth"})");
    shot.until(1.9);
    EXPECT_EQ(shot["cloth"].kinetic, 0);
    shot.until(3);
    EXPECT_NEAR(shot["cloth"].center.y, -0.04, 0.002);
}

TEST(SleepOfADrape, IsNotKeptOffByAFewContactsThatChatter) {
    Play shot(verify::example("drape"));
    do shot.next();
    while (shot["cloth"].kinetic > 0 && shot.time() < 30);
    EXPECT_EQ(shot["cloth"].kinetic, 0);
    EXPECT_GT(shot.time(), 2);
}

TEST_P(Sleep, NeverStopsASlowFall) {
    Play shot = play(R"(
        "sheet": {"type": "grid", "size": 0.3, "points": 5}, "cloth": {"type": "cloth", "in": "sheet"},
        "sim": {"type": "simulate", "in": "cloth", "drag": 1e5})");
    shot.until(2);
    EXPECT_NEAR(shot["cloth"].center.y, -2 * gravity / 1e5, 2e-5);
}

}  // namespace
}  // namespace rumple::graph
