// Whole shots on the GPU.
#include <rumple/gpu.h>

#include <algorithm>

#include "graph/simulation/devices.h"
#include "support/assertions.h"
#include "support/environment.h"
#include "verify/play.h"
#include "verify/reports.h"

namespace rumple::verify {
namespace {

using graph::Device;
using rumple::testing::fails_with;
using rumple::testing::full_size;

template <class Parameter>
class WithAdapter : public ::testing::TestWithParam<Parameter> {
protected:
    void SetUp() override {
        if (graph::adapters().empty()) GTEST_SKIP() << "there is no adapter";
    }
};

using OnGpu = WithAdapter<std::string>;
INSTANTIATE_TEST_SUITE_P(Quality, OnGpu, ::testing::Values("final", "draft"),
                         [](const auto& test) { return test.param; });

Play play(const graph::Scene& scene, Device device = Device::gpu) {
    return Play(scene, OnGpu::GetParam(), device);
}

double mean_distance(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) sum += length(a[k] - b.at(k));
    return sum / static_cast<double>(a.size());
}

/// A scene that is not chaotic, with a body called "body".
struct Calm {
    const char* name;
    std::string nodes;
};

constexpr const char* ground = R"("floor": {"type": "ground", "friction": 0.3})";

std::vector<Calm> calm_scenes() {
    const auto sim = [](const std::string& inputs, const std::string& more = "") {
        return with(R"(, "sim": {"type": "simulate", "in": ["body"$]$})", inputs, more);
    };
    const std::string on_floor = std::string(", ") + ground + sim(R"(, "floor")");
    const std::string cube = R"("cube": {"type": "box", "size": 0.2, "center": [0, 0.15, 0]}, )";
    const std::string sheet = R"("sheet": {"type": "grid", "size": 0.5, "points": 18}, )";
    const std::string line =
        R"("line": {"type": "curve", "through": [[0, 0, 0], [0.5, 0, 0]], "points": 20}, )";
    return {
        {"SlidingPatch",
         R"("sheet": {"type": "grid", "size": 0.3, "points": 8, "center": [0, 0.0005, 0]},
            "body": {"type": "cloth", "in": "sheet", "friction": 0.3, "velocity": [1.5, 0, 0]})" +
             on_floor},
        {"StiffSheetOverABar",
         R"("sheet": {"type": "grid", "size": [0.8, 0.3], "points": [25, 10], "center": [0, 0.0512, 0]},
            "body": {"type": "cloth", "in": "sheet", "fabric": "leather", "bend": 0.05},
            "rod": {"type": "cylinder", "radius": 0.05, "height": 1}, "level": {"type": "transform", "in": "rod", "rotate": [90, 0, 0]},
            "bar": {"type": "collider", "in": "level"})" +
             sim(R"(, "bar")")},
        {"JellysBounce",
         cube + R"("body": {"type": "soft", "in": "cube", "young": 50000, "cell": 0.05})" +
             on_floor},
        {"ClampedRod",
         line +
             R"("body": {"type": "rod", "in": "line", "radius": 0.002, "young": 1e8, "pin": {"points": [0]}})" +
             sim("")},
        {"Ripples", R"j("flat": {"type": "grid", "size": 1, "points": 40},
            "hump": {"type": "expression", "in": "flat", "y": "0.1 * cos(6 * x) * cos(4 * z)"},
            "body": {"type": "water", "in": "hump", "bed": -0.3})j" +
                        sim("")},

        // Between them, these have every other term and every part of the preconditioner, but for
        // the tetrahedra of tests/gpu/solver_test.cpp.
        {"FineSheetInWind", R"("sheet": {"type": "grid", "size": 0.5, "points": 36},
            "body": {"type": "cloth", "in": "sheet", "self_collision": false, "pin": {"where": "z < -0.249"}},
            "wind": {"type": "wind", "velocity": [0, 0, 2]})" +
                                sim(R"(, "wind")")},
        {"ThrownBalloon",
         R"("ball": {"type": "icosphere", "radius": 0.15, "subdivisions": 3, "center": [0, 0.17, 0]},
            "body": {"type": "cloth", "in": "ball", "fabric": "rubber", "pressure": 2000, "velocity": [1, 0, 0]})" +
             sim("")},
        {"TautKnit",
         sheet +
             R"("body": {"type": "cloth", "in": "sheet", "fabric": "jersey", "max_stretch": 0.02, "pin": {"where": "z < -0.249"}})" +
             sim("", R"(, "gravity": [0, -20, 300])")},
        {"ShrinkingSheet",
         sheet +
             R"("body": {"type": "cloth", "in": "sheet", "rest_scale": {"keys": [[0, 1], [0.3, 0.7]]}})" +
             sim("", R"(, "gravity": [0, 0, 0])")},
        {"SoftPins",
         sheet +
             R"("body": {"type": "cloth", "in": "sheet", "pin": {"where": "z < -0.249"}, "pin_weight": 0.5})" +
             sim("")},
        {"Leashed",
         sheet + R"("body": {"type": "cloth", "in": "sheet", "max_distance": 0.08})" + sim("")},
        {"Grain", R"("sheet": {"type": "grid", "size": 0.3, "points": 6, "center": [0, 0.0005, 0]},
            "body": {"type": "cloth", "in": "sheet", "grain": {"along": 0.1, "across": 0.8}, "velocity": [1, 0, 1]})" +
                      on_floor},
        {"Clay",
         cube +
             R"("body": {"type": "soft", "in": "cube", "young": 1e5, "yield": 3000, "cell": 0.05, "velocity": [0, -1, 0]})" +
             on_floor},
    };
}

using Agreement = WithAdapter<std::tuple<Calm, std::string>>;
INSTANTIATE_TEST_SUITE_P(Scenes, Agreement,
                         ::testing::Combine(::testing::ValuesIn(calm_scenes()),
                                            ::testing::Values("final", "draft")),
                         [](const auto& test) {
                             return std::get<0>(test.param).name + ("_" + std::get<1>(test.param));
                         });

TEST_P(Agreement, After18FramesTheMeanGapToTheCpuIsUnderAMillimetre) {
    constexpr double tolerance = 1e-3;  // m.
    const auto& [calm, quality] = GetParam();
    const graph::Scene scene = scene_with(calm.nodes);
    Play cpu(scene, quality, Device::cpu), gpu(scene, quality, Device::gpu);
    const std::vector<Vec3> first = cpu.points("body");
    for (Play* shot : {&cpu, &gpu}) shot->until(18 / 60.0);
    const double moved = mean_distance(first, cpu.points("body"));
    const double gap = mean_distance(cpu.points("body"), gpu.points("body"));
    RecordProperty("mm", fmt::format("moved {:.1f}, gap {:.4f}", 1e3 * moved, 1e3 * gap));
    ASSERT_GT(moved, 20 * tolerance);
    EXPECT_LT(gap, tolerance);
    EXPECT_EQ(gpu.gpu_frames(), 18);
}

graph::Scene small_drape() {
    return scene_with(R"(
        "sheet": {"type": "grid", "size": [2, 2], "points": 20, "center": [0, 1.05, 0]},
        "cloth": {"type": "cloth", "in": "sheet", "density": 0.2, "stretch": 7000, "thickness": 0.005},
        "round": {"type": "sphere", "radius": 0.4, "center": [0, 0.6, 0]},
        "ball": {"type": "collider", "in": "round"}, "floor": {"type": "ground"},
        "sim": {"type": "simulate", "in": ["cloth", "ball", "floor"]})");
}

TEST_P(OnGpu, ADrapeHasNoCrossing) {
    Play shot = play(small_drape());
    const int frames = full_size() ? 120 : 40;
    EXPECT_EQ(shot.judge_until(frames / 60.0), 0);
    EXPECT_EQ(shot.gpu_frames(), frames);
    EXPECT_GT(shot.bounds("cloth").low.y, 0);
    EXPECT_NEAR(shot.bounds("cloth").high.y, 1.02, 0.03);
    EXPECT_LT(shot.stretch("cloth"), 0.015);
}

TEST_P(OnGpu, AHeapHasNoCrossingAndTheSameBitsTwice) {
    const graph::Scene scene = scene_with(R"(
        "flat": {"type": "grid", "size": [0.3, 0.6], "points": [7, 13]},
        "sheet": {"type": "transform", "in": "flat", "rotate": [83, 0, 4], "translate": [0, 0.35, 0]},
        "cloth": {"type": "cloth", "in": "sheet", "velocity": [0, -3, 0]}, "floor": {"type": "ground"},
        "sim": {"type": "simulate", "in": ["cloth", "floor"]})");
    Play once = play(scene), twice = play(scene);
    EXPECT_EQ(once.judge_until(0.3), 0);
    twice.until(0.3);
    EXPECT_EQ(once.points("cloth"), twice.points("cloth"));
    EXPECT_EQ(once.gpu_frames(), 18);
}

TEST_P(OnGpu, AMovingMeshCarriesOrLosesClothByCoulombsLaw) {
    for (const double friction : {0.2, 0.6}) {
        Play shot = play(scene_with(with(R"(
            "sheet": {"type": "grid", "size": [0.3, 0.3], "points": 4, "center": [0, 0.0005, 0]},
            "cloth": {"type": "cloth", "in": "sheet", "friction": $, "velocity": [0, 1, 0]},
            "flat": {"type": "grid", "size": [4, 4], "points": 5, "center": {"formula": [0, "t", 0]}},
            "lift": {"type": "collider", "in": "flat", "friction": $},
            "sim": {"type": "simulate", "in": ["cloth", "lift"], "air": 0, "gravity": [4, -9, 0]})",
                                         friction, friction)));
        shot.until(0.5);
        EXPECT_TRUE(rumple::testing::near(shot["cloth"].velocity,
                                          {max(0.0, 4 - 9 * friction) / 2, 1, 0}, 0.03));
        EXPECT_EQ(shot.gpu_frames(), 30);
    }
}

TEST_P(OnGpu, ATangleIsUndoneThere) {
    Play shot = play(scene_with(R"(
        "flat": {"type": "grid", "points": 6},
        "small": {"type": "transform", "in": "flat", "scale": 0.3, "rotate": [0, 0, 5], "translate": [0, 0.008, 0]},
        "cloth": {"type": "cloth", "in": ["flat", "small"]},
        "sim": {"type": "simulate", "in": "cloth", "gravity": [0, 0, 0]})"));
    EXPECT_GT(shot.crossings(), 0);
    shot.until(0.3);
    EXPECT_EQ(shot.crossings(), 0);
    EXPECT_EQ(shot.gpu_frames(), 18);
}

/// The greatest strain of the 99% of a grid's edges that have least.
double p99_strain(const std::vector<Vec3>& first, const std::vector<Vec3>& now, std::size_t row) {
    std::vector<double> strains;
    for (std::size_t a = 0; a < now.size(); ++a) {
        for (const std::size_t b : {a + 1, a + row}) {
            if (b < now.size() && (b != a + 1 || b % row != 0))
                strains.push_back(length(now[a] - now[b]) / length(first[a] - first[b]) - 1);
        }
    }
    std::ranges::sort(strains);
    return strains[strains.size() * 99 / 100];
}

TEST_P(OnGpu, AGarmentIsWornThereThroughAPinch) {
    Play shot = play(scene_with(R"(
        "trunk": {"type": "icosphere", "radius": 0.3, "subdivisions": 3},
        "ball": {"type": "icosphere", "radius": 0.05, "subdivisions": 2, "center": {"keys": [[0.1, [0, 0.38, 0]], [0.2, [0, 0.315, 0]], [0.4, [0, 0.315, 0]], [0.5, [0, 0.4, 0]]]}},
        "limb": {"type": "transform", "in": "ball", "rotate": {"keys": [[0.2, [0, 0, 8]], [0.4, [0, 0, -8]]]}},
        "body": {"type": "collider", "in": ["trunk", "limb"]},
        "sheet": {"type": "grid", "size": 0.4, "points": 17, "center": [0, 0.305, 0]},
        "cloth": {"type": "cloth", "in": "sheet"}, "sim": {"type": "simulate", "in": ["cloth", "body"]})"));
    const std::vector<Vec3> first = shot.points("cloth");
    double lowest = HUGE_VAL, strain = 0;
    shot.until(0.6, [&] {
        const std::vector<Vec3> now = shot.points("cloth");
        for (const Vec3& point : now) lowest = min(lowest, length(point));
        strain = max(strain, p99_strain(first, now, 17));
    });
    EXPECT_GT(lowest, 0.295);  // The trunk's faces lie 1.3 mm inside its points.
    EXPECT_LT(strain, 0.25);
    EXPECT_EQ(shot.crossings(), 0);
    EXPECT_EQ(shot.gpu_frames(), 36);
}

TEST_P(OnGpu, PanelsAreSewnThere) {
    Play shot = play(scene_with(R"(
        "half": {"type": "grid", "size": [0.3, 0.2], "points": [9, 7], "center": [0.15, 0, 0]},
        "far": {"type": "transform", "in": "half", "translate": [0.4, 0, 0]},
        "cloth": {"type": "cloth", "in": ["half", "far"],
                  "seams": [[{"where": "abs(x - 0.3) < 1e-6"}, {"where": "abs(x - 0.4) < 1e-6"}]]},
        "sim": {"type": "simulate", "in": "cloth", "air": 0})"));
    EXPECT_EQ(shot.judge_until(0.6), 0);
    EXPECT_LT(shot.bounds("cloth").size().x, 0.61);  // It was 0.7 m.
    EXPECT_EQ(shot.gpu_frames(), 36);
}

TEST_P(OnGpu, WaterFillsThePlaceOfAPostThatVanishes) {
    const graph::Scene scene = scene_with(R"(
        "flat": {"type": "grid", "points": 16}, "pond": {"type": "water", "in": "flat", "bed": -0.1},
        "pile": {"type": "cylinder", "radius": 0.2, "height": 0.4, "center": [0, 0.05, 0]},
        "post": {"type": "collider", "in": "pile", "solid": {"keys": [[0.1, 1], [0.11, 0]]}},
        "sim": {"type": "simulate", "in": ["pond", "post"]})");
    Play cpu = play(scene, Device::cpu), gpu = play(scene);
    for (Play* shot : {&cpu, &gpu}) shot->until(0.5);
    ASSERT_GT(cpu.bounds("pond").size().y, 0.02);
    EXPECT_LT(mean_distance(cpu.points("pond"), gpu.points("pond")), 1e-3);
    EXPECT_GE(gpu.gpu_frames(), 28);
}

TEST_P(OnGpu, WhatNeedsTheCpuIsNamed) {
    EXPECT_TRUE(
        fails_with("bunny: rigid bodies run only on the CPU", [] { play(example("bunny")); }));
    EXPECT_TRUE(fails_with("jello: the classic methods run only on the CPU",
                           [] { play(example("jello")); }));
    Play shot = play(example("bunny"), Device::automatic);
    shot.next();
    EXPECT_EQ(shot.gpu_frames(), 0);
}

std::vector<std::size_t> gpu_checks() {
    std::vector<std::size_t> indices;
    const std::vector<Check> checks = all_checks();
    for (std::size_t k = 0; k < checks.size(); ++k) {
        if (checks[k].on_gpu) indices.push_back(k);
    }
    return indices;
}

using PhysicsOnGpu = WithAdapter<std::size_t>;
INSTANTIATE_TEST_SUITE_P(Verify, PhysicsOnGpu, ::testing::ValuesIn(gpu_checks()),
                         [](const auto& test) {
                             std::string name(all_checks()[test.param].name);
                             std::ranges::replace(name, '.', '_');
                             return name;
                         });

TEST_P(PhysicsOnGpu, Holds) {
    const Check check = all_checks()[GetParam()];
    constexpr std::array<std::string_view, 10> quick{
        "cloth.cantilever", "cloth.fall",  "cloth.air", "soft.hang",   "soft.release",
        "rod.ring",         "rod.capstan", "rod.air",   "water.speed", "water.interference"};
    const bool is_long = std::ranges::count(quick, check.name) == 0;
    if (is_long && !full_size()) GTEST_SKIP() << check.name << " is slow on software Vulkan";
    const Outcome outcome{check, run_check(check, {.device = Device::gpu})};
    EXPECT_TRUE(outcome.findings.passed()) << table_rows(outcome);
}

}  // namespace
}  // namespace rumple::verify
