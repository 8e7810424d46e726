// Cloth, soft bodies, rigid bodies and water, acting on one another.
#include "graph/scene_files.h"
#include "play.h"
#include "support/environment.h"

namespace rumple::graph {
namespace {

using rumple::testing::full_size;
using ::testing::IsEmpty;

RUMPLE_FOR_EACH_QUALITY(OneWorld);

/// A body of a few hundred grams, called `name`.
std::string small_body(const std::string& name, std::string_view kind, const Vec3& center,
                       double speed) {
    const std::string place = with("[$, $, $]", center.x, center.y, center.z);
    const char* shape = kind == "cloth" ? R"("grid", "size": [0.4, 0.4], "points": [13, 13])"
                                        : R"("box", "size": [0.1, 0.1, 0.1], "points": [5, 5, 5])";
    const char* material = kind == "cloth" ? R"("density": 1)" : R"("density": 400)";
    return with(
        R"("$_shape": {"type": $}, "$_placed": {"type": "transform", "in": "$_shape", "rotate": [$, 10, 0], "translate": $},
        "$": {"type": "$", "in": "$_placed", $, $ "velocity": [0, $, 0]},)",
        name, shape, name, name, speed == 0 ? 0 : 8, place, name, kind, name, material,
        kind == "soft" ? R"("cell": 0.025,)" : "", speed);
}

TEST_P(OneWorld, AHeavyBoxRestsInALightCloth) {
    Play shot = play(R"(
        "sheet": {"type": "grid", "size": [1, 1], "points": [33, 33]},
        "cloth": {"type": "cloth", "in": "sheet", "density": 0.2, "pin": {"where": "max(abs(x), abs(z)) > 0.499"}},
        "cube": {"type": "box", "size": [0.3, 0.3, 0.3], "center": [0, 0.2, 0]},
        "box": {"type": "rigid", "in": "cube", "density": 1851.85},
        "sim": {"type": "simulate", "in": ["cloth", "box"], "drag": 3})");
    EXPECT_EQ(shot.judge_until(full_size() ? 6 : 4), 0);
    EXPECT_LT(length(shot["box"].velocity), GetParam() == "final" ? 0.01 : 0.03);
    EXPECT_NEAR(shot.bounds("box").low.y, shot.bounds("cloth").low.y, 0.02);
    EXPECT_GT(shot.bounds("box").low.y, -0.35);
    EXPECT_THAT(shot.warnings(), IsEmpty());
}

TEST(Grip, ClothDoesNotCreepFromBetweenTwoPads) {
    // Each pad slides toward the cloth, driven by a motor that stalls at 1 N.
    std::string nodes = R"(
        "sheet": {"type": "grid", "size": [0.1, 0.2], "points": [11, 21]},
        "upright": {"type": "transform", "in": "sheet", "rotate": [90, 0, 0]},
        "cloth": {"type": "cloth", "in": "upright", "density": 0.2, "thickness": 0.001, "pin": {"where": "y > 0.099"}, "pin_release": 0.25},
        "sim": {"type": "simulate", "in": ["cloth", "rail-1", "rail1", "pad-1", "pad1"], "sleep": false})";
    for (const int side : {-1, 1}) {
        nodes +=
            with(R"(, "block$": {"type": "box", "size": [0.03, 0.03, 0.01], "center": [0, 0.08, $]},
            "pad$": {"type": "rigid", "in": "block$"},
            "rail$": {"type": "joint", "kind": "slider", "body": "pad$", "axis": [0, 0, $], "motor": {"speed": 0.05, "strength": 1}})",
                 side, 0.006 * side, side, side, side, side, -side);
    }
    Play shot(scene_of(nodes));
    shot.until(1);
    const double held = shot.points("cloth")[2 * 11 + 5].y;
    EXPECT_NEAR(held, 0.08, 2e-4);
    const double seconds = full_size() ? 60 : 12;
    EXPECT_EQ(shot.judge_until(1 + seconds), 0);
    EXPECT_NEAR(shot.points("cloth")[2 * 11 + 5].y, held, 1e-4 * seconds / 60);
}

TEST_P(OneWorld, ClothStaysBetweenAHeavyBodyAndTheGround) {
    for (const char* shape : {R"("box", "size": [0.2, 0.2, 0.2])", R"("sphere", "radius": 0.1)",
                              R"("icosphere", "radius": 0.1, "subdivisions": 1)"}) {
        SCOPED_TRACE(shape);
        Play shot = play(with(R"(
            "sheet": {"type": "grid", "size": [0.5, 0.5], "points": [21, 21], "center": [0, 0.001, 0]},
            "cloth": {"type": "cloth", "in": "sheet"},
            "shape": {"type": $, "center": [0.01, 0.15, 0.004]},
            "weight": {"type": "rigid", "in": "shape"},
            "floor": {"type": "ground"},
            "sim": {"type": "simulate", "in": ["cloth", "weight", "floor"]})",
                              shape));
        EXPECT_EQ(shot.judge_until(1), 0);
        EXPECT_GT(shot.bounds("cloth").low.y, 0);
        EXPECT_THAT(shot.warnings(), IsEmpty());
    }
}

TEST_P(OneWorld, AHammockFullOfCratesHitsTheGround) {
    Play shot = play(R"(
        "sheet": {"type": "grid", "size": [1.5, 1.5], "points": [30, 30], "center": [0, 0.6, 0]},
        "cloth": {"type": "cloth", "in": "sheet", "max_stretch": 100, "pin": {"where": "min(abs(x), abs(z)) > 0.74"}},
        "places": {"type": "box", "size": [0.6, 0.5, 0.6], "points": [4, 3, 4], "center": [0, 1, 0]},
        "cube": {"type": "box", "size": [0.1, 0.1, 0.1]},
        "cubes": {"type": "copy_to_points", "in": ["cube", "places"]},
        "crates": {"type": "rigid", "in": "cubes", "density": 300},
        "floor": {"type": "ground"},
        "sim": {"type": "simulate", "in": ["cloth", "crates", "floor"]})");
    EXPECT_EQ(shot.judge_until(full_size() ? 3 : 0.7), 0);
    EXPECT_LT(shot.bounds("cloth").low.y, 0.05);
    EXPECT_THAT(shot.warnings(), IsEmpty());
}

TEST(Threads, AllFourMaterialsGiveTheSameBitsOnAnyNumber) {
    const Scene scene = parse_scene(find_example("playground").text, "playground");
    EXPECT_EQ(joined_points(surface_parts(Graph(scene, 1).cook(60).surfaces)),
              joined_points(surface_parts(Graph(scene, 3).cook(60).surfaces)));
}

TEST_P(OneWorld, FrictionAndGrainActBetweenMaterials) {
    // A sled on a pinned sheet, under gravity that is tilted by 20 degrees.
    for (const char* kind : {R"("rigid")", R"("soft", "cell": 0.025)"}) {
        for (const bool along : {true, false}) {
            SCOPED_TRACE(with("$, $", kind, along));
            Play shot = play(with(R"(
                "sheet": {"type": "grid", "size": [1.2, 0.3], "points": [25, 7], "center": [0.4, 0, 0]},
                "cloth": {"type": "cloth", "in": "sheet", "stretch": 1e5, "pin": {"where": "abs(z) > 0.09"}},
                "slab": {"type": "box", "size": [0.15, 0.025, 0.15], "center": [0, 0.014, 0]},
                "sled": {"type": $, "in": "slab", "density": 200, "grain": {"direction": $, "along": 0.2, "across": 0.8}},
                "sim": {"type": "simulate", "in": ["cloth", "sled"], "air": 0, "gravity": [3.3552, -9.2184, 0]})",
                                  kind, along ? "[1, 0, 0]" : "[0, 0, 1]"));
            shot.until(0.3);
            const double speed = shot["sled"].velocity.x;
            shot.until(0.8);
            EXPECT_NEAR((shot["sled"].velocity.x - speed) / 0.5, along ? 3.3552 - 0.2 * 9.2184 : 0,
                        GetParam() == "final" ? 0.15 : 0.25);
        }
    }
}

TEST_P(OneWorld, ABodyThatTouchesNothingChangesNothing) {
    const std::string floor = R"("floor": {"type": "ground"},)";
    for (const char* kind : {"cloth", "soft", "rigid"}) {
        const std::string body = small_body("a", kind, {0, 0.2, 0}, -1) + floor;
        Play alone = play(body + R"("sim": {"type": "simulate", "in": ["a", "floor"]})");
        alone.until(0.2);
        for (const std::string other : {"cloth", "soft", "rigid", "water"}) {
            SCOPED_TRACE(with("$ beside $", kind, other));
            const std::string stranger =
                other == "water"
                    ? R"("surface": {"type": "grid", "center": [3, 0.3, 0]}, "b": {"type": "water", "in": "surface"},)"
                    : small_body("b", other, {3, 0.3, 0}, 1);
            Play beside =
                play(body + stranger + R"("sim": {"type": "simulate", "in": ["a", "b", "floor"]})");
            beside.until(0.2);
            double worst = 0;
            for (std::size_t k = 0; k < alone.points("a").size(); ++k)
                worst = max(worst, length(alone.points("a")[k] - beside.points("a")[k]));
            // Those that deform share an origin, and so their rounding.
            EXPECT_LT(worst, other == "rigid" || other == "water" ? 1e-6 : 5e-4);
        }
    }
}

TEST_P(OneWorld, AllThreeFloatOrSink) {
    for (const double density : {500, 2000}) {
        Play shot = play(with(R"(
            "surface": {"type": "grid", "size": [2, 0.8], "points": [51, 21]},
            "tank": {"type": "water", "in": "surface", "bed": -0.2, "damping": 2},
            "sheet": {"type": "grid", "size": [0.3, 0.3], "points": [9, 9], "center": [-0.6, 0.05, 0]},
            "cloth": {"type": "cloth", "in": "sheet", "thickness": 0.002, "density": $},
            "slab": {"type": "box", "size": [0.3, 0.1, 0.3], "center": [0, 0.1, 0]},
            "soft": {"type": "soft", "in": "slab", "cell": 0.05, "density": $},
            "beside": {"type": "transform", "in": "slab", "translate": [0.6, 0, 0]},
            "rigid": {"type": "rigid", "in": "beside", "density": $},
            "sim": {"type": "simulate", "in": ["tank", "cloth", "soft", "rigid"]})",
                              density * 0.002, density, density));
        shot.until(5);
        const double level = shot.points("tank")[0].y;
        for (const char* name : {"cloth", "soft", "rigid"}) {
            SCOPED_TRACE(with("$ of $", name, density));
            EXPECT_NEAR(
                density < 1000 ? shot[name].center.y - level : shot.bounds(name).low.y + 0.2, 0,
                0.002);
        }
    }
}

TEST_P(OneWorld, PinsPullOnTheBodyThatTheyRideOn) {
    for (const char* kind : {R"("rigid")", R"("soft", "cell": 0.05)"}) {
        SCOPED_TRACE(kind);
        Play shot = play(with(R"(
            "cube": {"type": "box", "size": [0.1, 0.1, 0.1], "center": [0.26, 0, 0]},
            "tug": {"type": $, "in": "cube", "density": 100, "velocity": [1, 0, 0]},
            "sheet": {"type": "grid", "size": [0.4, 0.1], "points": [9, 3]},
            "tail": {"type": "cloth", "in": "sheet", "density": 2.5, "pin": {"where": "x > 0.199"}, "pin_to": "tug"},
            "sim": {"type": "simulate", "in": ["tail", "tug"], "gravity": [0, 0, 0]})",
                              kind));
        shot.until(0.25);
        EXPECT_NEAR(shot.momentum().x, 0.1, 0.001);
        EXPECT_GT(shot["tail"].velocity.x, 0.3);
        // Of the middle pin. The two may have turned together.
        EXPECT_NEAR(length(shot.points("tail").at(17) - shot["tug"].center), 0.06, 0.002);
    }
}

TEST_P(OneWorld, TheExamplesPlayWithNoCrossing) {
    for (const char* name : {"jelly", "bar", "trampoline", "playground"}) {
        SCOPED_TRACE(name);
        const Scene scene = parse_scene(find_example(name).text, name);
        Play shot(scene, GetParam());
        EXPECT_EQ(shot.judge_until(full_size() ? scene.frames / scene.fps : 0.7), 0);
        EXPECT_THAT(shot.warnings(), IsEmpty());
    }
}

}  // namespace
}  // namespace rumple::graph
