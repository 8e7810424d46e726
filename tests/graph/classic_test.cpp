// Networks of springs, what surrounds them, and the classic methods among other bodies.
#include "geometry/network.h"
#include "geometry/primitives.h"
#include "geometry/topology.h"
#include "play.h"
#include "support/instruction_sets.h"

namespace rumple::graph {
namespace {

using ::testing::ElementsAre;
using verify::example;

std::array<int, 3> kinds_of(const std::vector<Spring>& springs) {
    std::array<int, 3> counts{};
    for (const Spring& spring : springs) ++counts[static_cast<std::size_t>(spring.kind)];
    return counts;
}

TEST(Networks, HaveTheClassicCounts) {
    EXPECT_THAT(kinds_of(springs_along_rows({8, 8, 8}, 1)), ElementsAre(1344, 2352 + 1372, 1152));
    EXPECT_THAT(kinds_of(springs_along_rows({1, 33, 33}, 2)), ElementsAre(2112, 2048, 1056));
    EXPECT_THAT(kinds_of(springs_along_faces(make_grid({1, 1}, {21, 21}), unwelded(441))),
                ElementsAre(1240, 0, 1160));
    // A cube's bend springs would all be its faces' diagonals.
    EXPECT_THAT(kinds_of(springs_along_faces(make_box({1, 1, 1}), unwelded(8))),
                ElementsAre(12, 12, 0));
}

using Classic = ::testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(Method, Classic,
                         ::testing::Values("pbd", "fast_mass_spring", "jacobi_chebyshev", "euler",
                                           "symplectic_euler", "verlet", "rk4"),
                         [](const auto& test) { return test.param; });

Play play(const std::string& nodes, const std::string& inputs, const std::string& more = {}) {
    return Play(
        scene_of(nodes + with(R"(, "sim": {"type": "simulate", "in": [$], "method": "$" $})",
                              inputs, Classic::GetParam(), more)));
}

TEST_P(Classic, APenaltyPlaneBearsAWeightAndAFieldCancelsIt) {
    const std::string nodes = R"(
        "cube": {"type": "lattice", "points": 2, "center": [0, 0.5, 0]},
        "body": {"type": "springs", "in": "cube", "mass": 0.8, "damping": 1},
        "plane": {"type": "penalty_plane", "normal": [0, 3, 0], "stiffness": 100, "damping": 3},
        "lift": {"type": "force_field", "nodes": 2, "y": "0.981"})";
    Play resting = play(nodes, R"("body", "plane")");
    resting.until(2);
    EXPECT_NEAR(resting.bounds("body").low.y, -0.2 * gravity / 100, 1e-3);
    Play floating = play(nodes, R"("body", "lift")");
    floating.until(1);
    EXPECT_NEAR(floating["body"].center.y, 0.5, 1e-4);
}

TEST_P(Classic, FrictionHoldsOrLetsSlide) {
    for (const double friction : {0.2, 0.5}) {
        Play shot = play(with(R"(
            "sheet": {"type": "grid", "points": 5, "center": [0, 0.0005, 0]},
            "body": {"type": "springs", "in": "sheet", "damping": 0.5, "friction": $},
            "floor": {"type": "ground", "friction": $})",
                              friction, friction),
                         R"("body", "floor")", R"(, "gravity": [3, -9, 0])");
        shot.until(1);
        EXPECT_NEAR(shot["body"].center.x, max(0.0, (3 - 9 * friction) / 2), 0.02);
    }
}

TEST_P(Classic, ClothCatchesABallAndItsPinsFollow) {
    Play shot = play(R"(
        "sheet": {"type": "grid", "points": 9, "center": {"keys": [[0, [0, 0, 0]], [1, [0, 0.2, 0]]]}},
        "cloth": {"type": "cloth", "in": "sheet", "density": 1, "stretch": 300, "pin": {"where": "max(abs(x), abs(z)) > 0.49"}},
        "round": {"type": "sphere", "radius": 0.15, "center": [0, 0.25, 0]},
        "ball": {"type": "rigid", "in": "round", "density": 30})",
                     R"("cloth", "ball")");
    EXPECT_EQ(shot.judge_until(1), 0);
    EXPECT_NEAR(shot.points("cloth")[0].y, 0.2, 1e-6);
    EXPECT_NEAR(shot["ball"].center.y, 0.25, 0.15);
}

TEST_P(Classic, ItKeepsMomentumAndIsTheSameOnAnyThreadsAndLanes) {
    const Scene scene = scene_of(with(R"j(
        "ball": {"type": "icosphere", "subdivisions": 2},
        "bent": {"type": "expression", "in": "ball", "x": "x * (1.1 + y / 4)"},
        "body": {"type": "springs", "in": "bent", "rest": "ball", "stiffness": 10, "damping": 0.05, "velocity": [1, 0, 0]},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "method": "$", "pbd": {"bend": 0.5, "damping": 5}})j",
                                      GetParam()));
    Graph graph(scene, 1);
    const std::vector<Vec3> points = points_of(graph.cook(10));
    EXPECT_TRUE(near(measures_of(graph)[0].velocity, {1, 0, 0}, 1e-3));
    EXPECT_EQ(points, points_of(Graph(scene, 3).cook(10)));
    rumple::testing::for_each_instruction_set(
        [&] { EXPECT_TRUE(near(points_of(Graph(scene, 1).cook(10))[7], points[7], 1e-4)); });
}

TEST(Classics, ProvotsLimitHoldsAChain) {
    Play shot(scene_of(R"(
        "row": {"type": "lattice", "points": [1, 4, 1]},
        "body": {"type": "springs", "in": "row", "stiffness": [1, 0, 0], "pin": {"points": [3]}},
        "sim": {"type": "simulate", "in": "body", "strain_limit": 0.1, "drag": 5})"));
    shot.until(3);
    EXPECT_NEAR(shot.bounds("body").size().y, 3.3, 1e-3);
}

TEST(Classics, PbdBendsAlikeAtAnyCountOfIterations) {
    for (const int iterations : {1, 7, 40}) {
        Play shot(scene_of(with(R"j(
            "flat": {"type": "grid", "points": 2},
            "folded": {"type": "expression", "in": "flat", "y": "i == 1 ? 0.01 : 0"},
            "body": {"type": "springs", "in": "folded", "rest": "flat", "pin": {"points": [0, 2, 3]}},
            "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "method": "pbd", "substeps": 1, "iterations": $, "pbd.bend": 0.75})j",
                                iterations)));
        shot.next();
        EXPECT_NEAR(shot.points("body")[1].y, 0.0025, 2e-5);
    }
}

TEST(Classics, TheHangingDemosReachAsFarAsTheOriginals) {
    for (const auto& [name, lowest] : {std::pair{"ms-hang", -2.71}, {"pbd-hang", -2.43}}) {
        Play shot(example(name));
        shot.until(4.8);
        EXPECT_NEAR(shot.bounds("cloth").low.z, lowest, 0.12) << name;
    }
}

TEST(Classics, PairingsThatMakeNoSenseAreRefusedWithTheReason) {
    const auto refused = [](const char* name, const char* edit, const char* words) {
        return fails_with(words, [&] { Play(example(name, {edit})).until(1); });
    };
    EXPECT_TRUE(refused("jello", "sim.method=newton", "take only measured materials"));
    EXPECT_TRUE(refused("bar", "sim.method=pbd", "know only springs"));

    EXPECT_TRUE(refused("jello", "jello.velocities=[[1, 2, 3]]", "has 1 vectors, but needs 512"));
    EXPECT_TRUE(refused("jello", "swirl.x=t", "does not change in time"));
    EXPECT_TRUE(refused("jello", "slope.normal=[0, 0, 0]", "slope.normal"));
    EXPECT_TRUE(refused("jello", "cube.points=1", "cube.faces"));
}

TEST(Classics, AnUnstableStepIsAFailureOfTheSimulation) {
    EXPECT_FALSE(Play(example("jello", {"sim.substeps=1"})).survives(1));
}

TEST(Controls, KeysStepClampAndWaitForAReset) {
    Scene scene = example("pbd-drop-floor");
    const Controls in_force = scene.controls;
    for (const char key : std::string_view("WWq44444444444]000"))
        ASSERT_NE(scene.controls.press(key), nullptr);
    EXPECT_EQ(scene.controls.press('z'), nullptr);
    EXPECT_TRUE(scene.controls.press(']')->on_reset);
    EXPECT_EQ(scene.controls.evaluate("bend"), 0.0125);
    EXPECT_EQ(scene.controls.evaluate("contacts"), 12);
    EXPECT_EQ(scene.controls.evaluate("dt"), 0.006);
    EXPECT_THAT(scene.controls.lines_of(scene.overlay, in_force),
                ::testing::Contains("Pending mesh: 55x55, press R to apply"));
}

TEST(Controls, AnEditReachesOnlyTheNodesThatUseItAndIsSaved) {
    Scene scene = example("pbd-drop-floor");
    Graph graph(scene, 1);
    graph.cook(1);
    scene.assign("controls.friction=0.4");
    graph.update(scene);
    graph.cook(1);
    EXPECT_EQ(graph.cook_count("grid"), 1);
    EXPECT_EQ(graph.cook_count("level"), 2);
    scene.assign("controls.dt=0.005");
    const Scene saved = parse_scene(scene_text(scene), "saved");
    EXPECT_EQ(saved.fps, 200);
    EXPECT_TRUE(saved.z_up);
    EXPECT_EQ(saved.controls.all, scene.controls.all);
    EXPECT_EQ(saved.overlay, scene.overlay);
}

TEST(Controls, FaultsAreNamed) {
    const auto refused = [](const std::string& settings, const char* words) {
        return fails_with(words, [&] {
            frame_of(R"("a": {"type": "sphere", "radius": {"control": "size"}})", 0,
                     settings + ",");
        });
    };
    EXPECT_TRUE(refused(R"("controls": {"sise": 1})", "did you mean \"sise\""));
    EXPECT_TRUE(refused(R"("controls": {"size": -1})", "a.radius"));
    EXPECT_TRUE(refused(R"("controls": {"sin": 1})", "controls: sin"));
    EXPECT_TRUE(refused(R"("controls": {"size": {"keys": "12"}})", "needs a \"value\""));
    EXPECT_TRUE(refused(
        R"("controls": {"size": {"value": 1, "keys": "12"}, "b": {"value": 1, "keys": "23"}})",
        "another control"));
    EXPECT_TRUE(refused(R"("controls": {"size": 1}, "overlay": ["{size"])", "overlay"));
}

}  // namespace
}  // namespace rumple::graph
