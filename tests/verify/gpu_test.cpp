// Whole shots on the GPU.
#include <gmock/gmock.h>
#include <rumple/gpu.h>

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

/// m: the mean distance between the CPU's points and the GPU's, which takes every frame.
double disagreement(const graph::Scene& scene, const char* body, int frames) {
    Play cpu = play(scene, Device::cpu), gpu = play(scene);
    const std::vector<Vec3> first = cpu.points(body);
    for (Play* shot : {&cpu, &gpu}) shot->until(frames / 60.0);
    EXPECT_EQ(gpu.gpu_frames(), frames);
    const std::vector<Vec3> a = cpu.points(body), b = gpu.points(body);
    EXPECT_NE(a, first);
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) sum += length(a[k] - b[k]);
    return sum / static_cast<double>(a.size());
}

TEST_P(OnGpu, ShortShotsAgreeWithTheCpu) {
    // Left to themselves, the two take steps of different lengths.
    const std::string steps = "sim.substeps=24";
    EXPECT_LT(disagreement(
                  example("hang", {"sheet.points=24", R"(cloth.pin={"points": [0, 47]})", steps}),
                  "cloth", 10),
              0.002);
    EXPECT_LT(disagreement(example("flag", {"sheet.points=[18, 12]", steps}), "flag", 6), 0.002);
    // A lattice is made of cells on the CPU, and of tetrahedra on the GPU.
    EXPECT_LT(disagreement(example("bar", {"bar.cell=0.08", "relaxed.points=[13, 4, 4]", steps}),
                           "bar", 6),
              0.006);
    EXPECT_LT(disagreement(example("ripples", {"surface.points=60"}), "pond", 30), 0.002);
}

TEST_P(OnGpu, AFineSheetAgreesWithTheCpu) {
    const graph::Scene scene = scene_with(R"(
        "sheet": {"type": "grid", "size": 0.3, "points": 33},
        "cloth": {"type": "cloth", "in": "sheet", "self_collision": false, "pin": {"where": "z < -0.149"}},
        "sim": {"type": "simulate", "in": "cloth", "gravity": [0, 0, 200]})");
    EXPECT_LT(disagreement(scene, "cloth", 3), 0.002);
}

TEST_P(OnGpu, AFineSheetUnderXpbdAgreesWithTheCpu) {
    const graph::Scene scene = scene_with(R"(
        "sheet": {"type": "grid", "size": 0.3, "points": 33},
        "cloth": {"type": "cloth", "in": "sheet", "self_collision": false, "pin": {"where": "z < -0.149"}},
        "sim": {"type": "simulate", "in": "cloth", "gravity": [0, 0, 200], "method": "xpbd"})");
    EXPECT_LT(disagreement(scene, "cloth", 3), 0.002);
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
    EXPECT_GT(once.gpu_frames(), 15);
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

TEST_P(OnGpu, ATangleIsUndoneOnTheCpuWhichThenHandsBack) {
    Play shot = play(scene_with(R"(
        "flat": {"type": "grid", "points": 6},
        "small": {"type": "transform", "in": "flat", "scale": 0.3, "rotate": [0, 0, 5], "translate": [0, 0.008, 0]},
        "cloth": {"type": "cloth", "in": ["flat", "small"]},
        "sim": {"type": "simulate", "in": "cloth", "gravity": [0, 0, 0]})"));
    EXPECT_GT(shot.crossings(), 0);
    shot.until(0.3);
    EXPECT_EQ(shot.crossings(), 0);
    EXPECT_THAT(shot.gpu_frames(), ::testing::AllOf(::testing::Gt(5), ::testing::Lt(18)));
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
INSTANTIATE_TEST_SUITE_P(Verify, PhysicsOnGpu, ::testing::ValuesIn(gpu_checks()));

TEST_P(PhysicsOnGpu, Holds) {
    const Check check = all_checks()[GetParam()];
    const bool is_long = check.name == "cloth.strip" || check.name == "cloth.cantilever" ||
                         check.name == "soft.stretch";
    if (is_long && !full_size()) GTEST_SKIP() << check.name << " takes minutes on software Vulkan";
    const Outcome outcome{check, run_check(check, {.device = Device::gpu})};
    EXPECT_TRUE(outcome.findings.passed()) << table_rows(outcome);
}

}  // namespace
}  // namespace rumple::verify
