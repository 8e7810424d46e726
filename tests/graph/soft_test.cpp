// Soft bodies, against the theory of elasticity.
#include <numbers>

#include "play.h"
#include "support/environment.h"

namespace rumple::graph {
namespace {

using rumple::testing::full_size;
using rumple::testing::samples;
using ::testing::IsEmpty;

RUMPLE_FOR_EACH_QUALITY(Soft);

/// A draft takes longer steps, and solves them less closely.
double allowance() {
    return Soft::GetParam() == "final" ? 0.05 : 0.1;
}

constexpr const char* weightless =
    R"("sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0]})";

TEST_P(Soft, PaintedStiffnessActsInSeries) {
    Play shot = play(R"(
        "bar": {"type": "box", "size": [0.1, 1, 0.1], "points": [2, 41, 2]},
        "paint": {"type": "attribute", "in": "bar", "name": "e", "value": "6e5 + 8e5 * y"},
        "body": {"type": "soft", "in": "paint", "young": {"attribute": "e"}, "poisson": 0, "cell": 0.05, "pin": {"where": "y > 0.499"}},
        "sim": {"type": "simulate", "in": "body", "drag": 10})");
    shot.until(1.5);
    // The integral of density * gravity * s / (2e5 + 8e5 s), up from the tip.
    const double expected = 1000 * gravity / 8e5 * (1 - std::log(5.0) / 4);
    EXPECT_NEAR(-0.5 - shot.bounds("body").low.y, expected, allowance() * expected);
}

TEST_P(Soft, ItRecoversFromBeingFlatOrScrambled) {
    for (
        const char* harm :
        {R"("y": "0")", R"("y": "-y")",
         R"j("x": "0.2 * sin(i * 12.9)", "y": "0.2 * sin(i * i * 78.2)", "z": "0.2 * cos(i * 37.7)")j"}) {
        SCOPED_TRACE(harm);
        Play shot = play(with(R"(
            "cube": {"type": "box", "size": [0.4, 0.4, 0.4], "points": [7, 7, 7]},
            "harmed": {"type": "expression", "in": "cube", $},
            "body": {"type": "soft", "in": "harmed", "rest": "cube", "cell": 0.0666667},)",
                              harm) +
                         weightless);
        shot.until(3);
        EXPECT_NEAR(shot["body"].volume.value_or(0), 0.064, 0.0006);
        EXPECT_LT(shot["body"].elastic, 1e-4 * 1e5 * 0.064);
        EXPECT_EQ(shot.crossings(), 0);
    }
}

TEST_P(Soft, ItFallsAndSpinsFreely) {
    Play shot = play(R"(
        "ball": {"type": "icosphere", "radius": 0.2, "subdivisions": 2},
        "body": {"type": "soft", "in": "ball", "cell": 0.08, "damping": 0.05, "velocity": [30, 0, 0]},
        "sim": {"type": "simulate", "in": "body"})");
    const Vec3 first = shot["body"].center;
    shot.until(1);
    EXPECT_TRUE(near(shot["body"].center - first, {30, -gravity / 2, 0}, 2e-3));
    EXPECT_LT(shot["body"].elastic, 1e-3);
}

TEST(SoftFilling, MassFollowsTheSurface) {
    for (const double cell : {0.3, 0.13, 0.06}) {
        const Play shot(scene_of(with(R"(
            "ball": {"type": "icosphere", "radius": 0.5, "subdivisions": 4, "center": [3, 2, 1]},
            "body": {"type": "soft", "in": "ball", "cell": $},)",
                                      cell) +
                                 weightless));
        EXPECT_NEAR(shot["body"].mass, 1000 * std::numbers::pi / 6, 2);
        EXPECT_TRUE(near(shot["body"].center, {3, 2, 1}, 0.005));
    }
}

TEST(SoftFilling, ATurnedBoxIsFilledExactly) {
    const Play shot(scene_of(std::string(R"(
        "box": {"type": "box", "size": [0.4, 0.2, 0.3]},
        "turned": {"type": "transform", "in": "box", "rotate": [10, 20, 30]},
        "body": {"type": "soft", "in": "turned", "cell": 0.1},)") +
                             weightless));
    EXPECT_EQ(shot["body"].simulated_points, 5 * 3 * 4);
    EXPECT_NEAR(shot["body"].volume.value_or(0), 0.024, 1e-8);
    EXPECT_EQ(shot.points("body").size(), 8);
}

TEST(SoftFilling, StiffnessFollowsTheSurface) {
    // A round bar in a square lattice.
    Play shot(scene_of(R"(
        "rod": {"type": "cylinder", "radius": 0.05, "height": 1},
        "pulled": {"type": "transform", "in": "rod", "scale": {"keys": [[0, [1, 1, 1]], [0.2, [1, 1.005, 1]]]}},
        "body": {"type": "soft", "in": "pulled", "poisson": 0, "cell": 0.04, "pin": {"where": "abs(y) > 0.499"}},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "drag": 20})"));
    shot.until(0.8);
    EXPECT_NEAR(2 * shot["body"].elastic / (std::numbers::pi * square(0.05 * 0.005)), 1e5, 3e3);
}

TEST(SoftFilling, ALeakyOrCrossedSurfaceIsFilledAndKeepsItsPoints) {
    if (!samples()) GTEST_SKIP() << "RUMPLE_SAMPLES is not set";
    for (const char* file : {"messy/bunny_uv_split.obj", "stl_ply/sphere_ascii.stl",
                             "gltf/CesiumMilkTruck/CesiumMilkTruck.gltf"}) {
        SCOPED_TRACE(file);
        Play shot(scene_of(
            with(
                R"("mesh": {"type": "file", "path": "$", "play": false}, "body": {"type": "soft", "in": "mesh"},)",
                (*samples() / "meshes" / file).string()) +
            weightless));
        const std::vector<Vec3> first = shot.points("body");
        const Vec3 size = shot.bounds("body").size();
        EXPECT_GT(shot["body"].volume.value_or(0), 0.15 * size.x * size.y * size.z);
        shot.until(0.1);
        const std::vector<Vec3> last = shot.points("body");
        for (std::size_t k = 0; k < first.size(); ++k)
            ASSERT_TRUE(near(last.at(k), first[k], 1e-3 * length(size)));
    }
}

TEST(SoftFilling, FaultsAreNamed) {
    EXPECT_TRUE(
        refuses(R"("box": {"type": "box"}, "body": {"type": "soft", "in": "box", "cell": 1e-4})",
                "give a larger cell"));
}

TEST_P(Soft, BodiesStackWithNoCrossing) {
    Play shot = play(R"(
        "cube": {"type": "box", "size": [0.3, 0.15, 0.3], "center": [0, 0.08, 0], "points": [7, 4, 7]},
        "ball": {"type": "icosphere", "radius": 0.1, "subdivisions": 2, "center": [0, 0.6, 0]},
        "under": {"type": "soft", "in": "cube", "young": 2e4, "cell": 0.05},
        "over": {"type": "soft", "in": "ball", "young": 2e4, "cell": 0.05},
        "floor": {"type": "ground"},
        "sim": {"type": "simulate", "in": ["under", "over", "floor"]})");
    EXPECT_EQ(shot.judge_until(1), 0);
    // It still bounces by some centimetres, about four times a second.
    double height = 0;
    shot.until(1.5, [&] { height += shot["over"].center.y / 30; });
    EXPECT_GT(height, 0.2);
    EXPECT_GT(shot.bounds("under").low.y, 0);
    EXPECT_THAT(shot.warnings(), IsEmpty());
}

TEST_P(Soft, TheSamplesDropAndSettleWithNoCrossing) {
    if (!samples()) GTEST_SKIP() << "RUMPLE_SAMPLES is not set";
    for (const auto& [file, scale] : {std::pair{"tet/armadillo_4k.node", 0.15},
                                      {"tet/octopus_2k.vtk", 0.4},
                                      {"tet/shark_22_ascii.msh", 2},
                                      {"closed/spot.obj", 0.25}}) {
        SCOPED_TRACE(file);
        const std::string body = with(
            R"("mesh": {"type": "file", "path": "$", "scale": $}, "body": {"type": "soft", "in": "mesh"},)",
            (*samples() / "meshes" / file).string(), scale);
        const double floor = play(body + weightless).bounds("body").low.y - 0.1;
        Play shot = play(
            body +
            with(
                R"("floor": {"type": "ground", "height": $}, "sim": {"type": "simulate", "in": ["body", "floor"]})",
                floor));
        const RigidMeasures first = shot["body"];
        EXPECT_EQ(shot.judge_until(full_size() ? 6 : 0.4), 0);
        EXPECT_GT(shot.bounds("body").low.y, floor);
        EXPECT_NEAR(shot["body"].volume.value_or(0) / first.volume.value_or(0), 1, 0.05);
        if (full_size()) {
            EXPECT_LT(shot["body"].kinetic, 0.01 * (first.potential - shot["body"].potential));
        }
    }
}

}  // namespace
}  // namespace rumple::graph
