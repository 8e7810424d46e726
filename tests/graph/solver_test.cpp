// Ordinary shots at default settings: they gain no energy, and keep the motion that they should.
#include <hwy/targets.h>

#include <bit>

#include "core/hash.h"
#include "play.h"
#include "support/environment.h"
#include "support/scratch_folder.h"

namespace rumple::graph {
namespace {

using rumple::testing::full_size;

RUMPLE_FOR_EACH_QUALITY(Solver);

/// Adds the floor and the simulation to these nodes, and `others` to its inputs.
std::string on_floor(const std::string& nodes, const char* others = "", const char* settings = "") {
    return nodes + with(R"(, "floor": {"type": "ground"},
        "sim": {"type": "simulate", $ "in": ["body", $ "floor"]})",
                        settings, others);
}

/// The most that it has in any frame, over what it starts with.
double most_energy(Play& shot, double seconds) {
    const double first = shot.energy();
    double most = 0;
    shot.until(seconds, [&] { most = max(most, shot.energy() / first); });
    return most;
}

TEST_P(Solver, ARibbonWhosePointsAreCloserThanItsThicknessLiesFlat) {
    Play shot = play(on_floor(R"(
        "strip": {"type": "grid", "size": [0.8, 0.015], "center": [0, 0.25, 0]},
        "body": {"type": "cloth", "in": "strip"})"));
    EXPECT_LE(most_energy(shot, 0.5), 1.01);
    EXPECT_LT(shot.bounds("body").high.y, GetParam() == "final" ? 0.003 : 0.03);
    EXPECT_EQ(shot.crossings(), 0);
}

TEST_P(Solver, SteelThatFallsOnJellyGainsNoEnergy) {
    Play shot = play(on_floor(R"(
        "cube": {"type": "box", "size": 0.15, "points": 4, "center": [0, 0.076, 0]},
        "body": {"type": "soft", "in": "cube", "young": 8e3, "cell": 0.05},
        "block": {"type": "box", "size": 0.4, "center": [0, 0.6, 0]},
        "steel": {"type": "rigid", "in": "block", "density": 7800})",
                              R"("steel",)"));
    EXPECT_LE(most_energy(shot, 0.6), 1.01);
}

TEST_P(Solver, JellyRecoversFromAPress) {
    Play shot = play(on_floor(R"(
        "cube": {"type": "box", "size": 0.15, "points": 4, "center": [0, 0.076, 0]},
        "body": {"type": "soft", "in": "cube", "young": 3e4, "cell": 0.05},
        "plate": {"type": "box", "size": [2, 0.2, 2], "center":
                  {"keys": [[0, [0, 0.26, 0]], [0.2, [0, 0.102, 0]], [0.3, [0, 0.102, 0]], [0.5, [0, 1.5, 0]]]}},
        "press": {"type": "collider", "in": "plate"})",
                              R"("press",)"));
    shot.until(2);
    EXPECT_NEAR(shot["body"].volume.value_or(0) / std::pow(0.15, 3), 1, 0.1);
}

std::string rubber_ball(double height, double speed) {
    return on_floor(with(R"(
        "round": {"type": "icosphere", "radius": 0.12, "subdivisions": 3, "center": [0, $, 0]},
        "body": {"type": "soft", "in": "round", "young": 1e6, "cell": 0.03, "damping": 0, "velocity": [$, 0, 0]})",
                         0.1205 + height, speed));
}

TEST(Motion, ABallThatIsThrownRollsOnAtFiveSeventhsOfItsSpeed) {
    Play shot(scene_of(rubber_ball(0, 2.8)));
    shot.until(full_size() ? 2 : 1);
    EXPECT_NEAR(shot["body"].velocity.x, 2, 0.2);
}

TEST(Motion, ABallWithNoDampingBouncesMostOfTheWayBack) {
    Play shot(scene_of(rubber_ball(0.4, 0)));
    shot.until(0.4);
    double top = 0;
    shot.until(0.7, [&] { top = max(top, shot["body"].center.y - 0.1205); });
    EXPECT_GT(top, 0.86 * 0.4);
    EXPECT_LT(top, 0.4);
}

// A start that is late by a part of a step would give errors that only halve with the step.
TEST(Motion, ABodyThatIsLetGoFromStressConvergesAtSecondOrder) {
    for (const char* held :
         {"", R"(, "pin": {"where": "1"}, "pin_weight": {"formula": "t < 0.01 ? 1 : 0"})"}) {
        const auto length_with = [&](int substeps) {
            Play shot(scene_of(with(R"(
                "cube": {"type": "box", "size": 0.4},
                "pulled": {"type": "transform", "in": "cube", "scale": [1.05, 1, 1]},
                "body": {"type": "soft", "in": "pulled", "rest": "cube", "cell": 0.4, "young": 1e4, "poisson": 0, "damping": 0 $},
                "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "substeps": $})",
                                    held, substeps)));
            shot.until(0.1);
            return shot.bounds("body").size().x;
        };
        const double coarse = length_with(4), medium = length_with(8), fine = length_with(16);
        EXPECT_LT(fine, 0.41) << held;
        EXPECT_NEAR(std::log2((coarse - medium) / (medium - fine)), 2, 0.25) << held;
    }
}

std::string inflated_ball(double speed) {
    return on_floor(with(R"(
        "round": {"type": "icosphere", "radius": 0.15, "subdivisions": 3, "center": [0, 0.155, 0]},
        "body": {"type": "cloth", "in": "round", "fabric": "leather", "velocity": [$, 0, 0],
                 "pressure": {"keys": [[0, 0], [0.2, 8000]]}})",
                         speed));
}

TEST(Motion, AnInflatedShellRollsOnAtThreeFifthsOfItsSpeed) {
    Scene scene = scene_of(inflated_ball(3));
    scene.assign("sim.air=0");  // Air would take a seventh of its speed in a second.
    Play shot(scene);
    shot.until(full_size() ? 2 : 1);
    EXPECT_NEAR(shot["body"].velocity.x, 1.8, 0.18);
}

TEST_P(Solver, AnInflatedBallDoesNotDriveItself) {
    Play shot = play(inflated_ball(0));
    shot.until(full_size() ? 4 : 2);
    EXPECT_LT(std::hypot(shot["body"].center.x, shot["body"].center.z), 0.05);
}

/// TetGen's two files, for a cube of 6 by 6 by 6 cells that is blown out to a ball of radius 0.1 m.
std::filesystem::path write_ball(const rumple::testing::ScratchFolder& folder) {
    constexpr int side = 7;
    constexpr std::array steps{1, side, side * side};
    std::string points = fmt::format("{} 3 0 0\n", side * side * side), tetrahedra;
    int count = 0;
    for (int point = 0; point < side * side * side; ++point) {
        const std::array at{point % side, point / side % side, point / side / side};
        const Vec3 p = Vec3{at[0] - 3.0, at[1] - 3.0, at[2] - 3.0} / 30;
        const Vec3 round = p * (max(abs(p.x), max(abs(p.y), abs(p.z))) / (length(p) + 1e-30));
        points += fmt::format("{} {} {} {}\n", point, round.x, round.y + 0.1005, round.z);
        if (std::ranges::count(at, side - 1) > 0) continue;
        // Each cell is cut along the diagonal that leads away from the centre.
        int first = point;
        std::array<int, 3> out{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            out.at(axis) = at.at(axis) < 3 ? -steps.at(axis) : steps.at(axis);
            first -= std::min(out.at(axis), 0);
        }
        std::ranges::sort(out);
        do {
            tetrahedra += fmt::format("{} {} {} {} {}\n", count++, first, first + out[0],
                                      first + out[0] + out[1], first + out[0] + out[1] + out[2]);
        } while (std::ranges::next_permutation(out).found);
    }
    folder.write("ball.ele", fmt::format("{} 4 0\n{}", count, tetrahedra));
    return folder.write("ball.node", points);
}

TEST(Motion, ABallFromATetrahedralFileRollsDownASlopeAsItDoesWithShortSteps) {
    const rumple::testing::ScratchFolder folder;
    const std::string ball =
        with(R"("mesh": {"type": "file", "path": "$"}, "body": {"type": "soft", "in": "mesh"})",
             write_ball(folder).string());
    const auto distance = [&](const char* settings) {
        Play shot(scene_of(on_floor(ball, "", settings)));
        shot.until(full_size() ? 2 : 1);
        return shot["body"].center.x;
    };
    const double exact = distance(R"("gravity": [2.54, -9.48, 0], "substeps": 64,)");
    EXPECT_GT(exact, 0.5);
    EXPECT_NEAR(distance(R"("gravity": [2.54, -9.48, 0],)"), exact, 0.1 * exact);
}

/// Of the tip of a beam 0.4 m long, which is held level at its other end.
Vec3 sag_of(double depth, double breadth, double young) {
    Play shot(scene_of(with(R"(
        "beam": {"type": "box", "size": [0.45, $, $], "center": [0.175, 0, 0]},
        "body": {"type": "soft", "in": "beam", "young": $, "poisson": 0.3, "pin": {"where": "x < 0.001"}},
        "sim": {"type": "simulate", "in": "body", "drag": 25})",
                            depth, breadth, young)));
    const std::vector<Vec3> first = shot.points("body");
    shot.until(1);
    const std::vector<Vec3> now = shot.points("body");
    Vec3 sum;
    double count = 0;
    for (std::size_t k = 0; k < now.size(); ++k) {
        if (first[k].x < 0.399) continue;
        sum += now[k] - first[k];
        count += 1;
    }
    return sum / count;
}

TEST(ThinParts, ACordAndAPlateBendAsBeamsDoAndToNeitherSide) {
    for (const auto& [depth, breadth, young] : {std::array{0.02, 0.02, 5e7}, {0.008, 0.06, 3e8}}) {
        const double theory = 1.5 * 1000 * gravity * std::pow(0.4, 4) / (young * square(depth));
        const Vec3 sag = sag_of(depth, breadth, young);
        EXPECT_NEAR(-sag.y, theory, 0.1 * theory) << depth;
        EXPECT_NEAR(sag.z, 0, 0.01 * theory) << depth;
    }
}

TEST(ManyBodies, ClothHoldsUpTheLastOfThem) {
    Play shot(scene_of(on_floor(R"(
        "places": {"type": "grid", "size": 10, "points": 34, "center": [20, 0.05, 0]},
        "pebble": {"type": "sphere", "radius": 0.05, "segments": 4},
        "pebbles": {"type": "copy_to_points", "in": ["pebble", "places"]},
        "crowd": {"type": "rigid", "in": "pebbles"},
        "sheet": {"type": "grid", "points": 12, "center": [0, 1, 0]},
        "body": {"type": "cloth", "in": "sheet", "pin": {"where": "max(abs(x), abs(z)) > 0.499"}},
        "cube": {"type": "box", "size": 0.2, "center": [0, 1.15, 0]},
        "last": {"type": "rigid", "in": "cube"})",
                                R"("crowd", "last",)")));
    shot.until(0.6);
    EXPECT_GT(shot["last"].center.y, 0.7);
}

// This changes with any change to the solver's arithmetic. If you meant one, put in the new number.
TEST(PinnedHash, OfClothSoftAndRigidBodiesUnderAvx2) {
    if (__GNUC__ != 14) GTEST_SKIP() << "the number is that of the project's own compiler";
    if ((hwy::SupportedTargets() & HWY_AVX2) == 0) GTEST_SKIP() << "the processor has no AVX2";
    hwy::SetSupportedTargetsForTest(HWY_AVX2);
    Play shot(scene_of(on_floor(R"(
        "sheet": {"type": "grid", "size": 0.6, "points": 12, "center": [0, 0.45, 0]},
        "body": {"type": "cloth", "in": "sheet"},
        "cube": {"type": "box", "size": 0.2, "points": 3, "center": [0, 0.15, 0]},
        "jelly": {"type": "soft", "in": "cube", "cell": 0.05},
        "block": {"type": "box", "size": 0.1, "center": [0.03, 0.6, 0.01]},
        "brick": {"type": "rigid", "in": "block"})",
                                R"("jelly", "brick",)")));
    shot.until(0.5);
    hwy::SetSupportedTargetsForTest(0);
    std::uint32_t sum = 0;
    for (const char* body : {"body", "jelly", "brick"}) {
        for (const Vec3& point : shot.points(body)) {
            for (const std::uint32_t word : std::bit_cast<std::array<std::uint32_t, 6>>(point))
                sum = hash(sum + word);
        }
    }
    EXPECT_EQ(sum, 180162783U);
}

}  // namespace
}  // namespace rumple::graph
