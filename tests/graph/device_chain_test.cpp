// The procedural nodes as compute passes, against the same nodes on the host.
#include "gpu/kernel_clock.h"
#include "play.h"

namespace rumple::graph {
namespace {

/// Of a scene that is cooked on both devices.
struct Comparison {
    double farthest = 0;                        ///< m: between a point and its twin.
    std::map<std::string, std::size_t> passes;  ///< Those of the last frame, but the solver's.
    Frame frame;
};

Comparison compare(const std::string& nodes, int frame = 0) {
    const std::shared_ptr<gpu::Device> device = gpu::Device::shared();
    Graph graph(scene_of(nodes), 1, Device::gpu);
    if (frame > 0) graph.cook(frame - 1);
    const gpu::KernelClock clock(*device);
    Comparison found{.frame = graph.cook(frame)};
    for (const char* name : {"noise", "point normals", "transform", "copy to points"}) {
        if (clock.totals.contains(name)) found.passes[name] = clock.totals.at(name).dispatches;
    }
    const auto there = joined_points(surface_parts(found.frame.surfaces)),
               here = joined_points(surface_parts(frame_of(nodes, frame).surfaces));
    EXPECT_EQ(there.size(), here.size());
    for (std::size_t k = 0; k < here.size(); ++k)
        found.farthest = max(found.farthest, length(there.at(k) - here[k]));
    return found;
}

using Passes = std::map<std::string, std::size_t>;

TEST(DeviceChain, EachNoiseAgreesWithTheHost) {
    for (const char* kind : {"white", "worley", "perlin", "fractal"}) {
        for (const char* direction : {"z", "radial", "normal"}) {
            const Comparison found = compare(fmt::format(R"(
                "box": {{"type": "box", "points": [5, 6, 7], "center": [3, 1, 0]}},
                "cut": {{"type": "split", "in": "box"}}, "ring": {{"type": "torus"}},
                "bumps": {{"type": "noise", "in": ["cut", "ring"], "kind": "{}", "direction": "{}", "seed": 5}})",
                                                         kind, direction));
            EXPECT_LT(found.farthest, 1e-5) << kind << " " << direction;
            EXPECT_EQ(found.passes.contains("noise"), kind != std::string("white"));
        }
    }
}

TEST(DeviceChain, AChainIsReadBackOnlyAtItsEnd) {
    const Comparison found = compare(R"(
        "grid": {"type": "grid", "points": 5},
        "sized": {"type": "random_attribute", "in": "grid"},
        "hills": {"type": "noise", "in": "sized", "direction": "y"},
        "ring": {"type": "torus"}, "small": {"type": "transform", "in": "ring", "scale": 0.1},
        "copies": {"type": "copy_to_points", "in": ["small", "hills"]},
        "smooth": {"type": "normals", "in": "copies"},
        "rough": {"type": "noise", "in": "smooth", "strength": 0.01},
        "red": {"type": "material", "in": "rough", "color": "#ff0000"},
        "far": {"type": "transform", "in": "red", "scale": [1, -2, 1], "rotate": [10, 20, 30], "translate": [1e6, 0, 0]})");
    EXPECT_LT(found.farthest, 1e-5);
    // Had the points come back on the way, the later nodes would have worked on the host.
    EXPECT_EQ(
        found.passes,
        (Passes{{"noise", 2}, {"copy to points", 1}, {"point normals", 1}, {"transform", 1}}));
    const Part& last = found.frame.surfaces.at(0).parts.at(24);
    EXPECT_EQ(last.look.color, (Vec3{1, 0, 0}));
    EXPECT_EQ(last.mesh->normals, Normals::welded);
    EXPECT_EQ(last.mesh->on_device.first, 24 * last.mesh->points.size());
    EXPECT_FALSE(Mesh(*last.mesh).on_device.cloud);
}

TEST(DeviceChain, ItFollowsASimulation) {
    const Comparison found = compare(R"(
        "sheet": {"type": "grid", "points": 8}, "cloth": {"type": "cloth", "in": "sheet", "pin": {"points": [0, 7]}},
        "sim": {"type": "simulate", "in": "cloth"},
        "moved": {"type": "transform", "in": "sim", "translate": [0, 2, 0]},
        "bumps": {"type": "noise", "in": "moved"})",
                                     3);
    EXPECT_LT(found.farthest, 1e-4);
    EXPECT_EQ(found.passes, (Passes{{"point normals", 1}, {"noise", 1}}));
}

TEST(DeviceChain, WhatFloatsCannotHoldStaysOnTheHost) {
    const Comparison far = compare(R"(
        "grid": {"type": "grid", "center": [1e6, 0, 0]}, "bumps": {"type": "noise", "in": "grid"})");
    EXPECT_EQ(far.farthest, 0);
    const Comparison balls = compare(R"(
        "grid": {"type": "grid", "points": 3}, "hills": {"type": "noise", "in": "grid"},
        "ball": {"type": "sphere"}, "balls": {"type": "copy_to_points", "in": ["ball", "hills"]})");
    EXPECT_LT(balls.farthest, 1e-6);
    EXPECT_TRUE(balls.frame.surfaces.at(0).parts.at(8).exact);
}

}  // namespace
}  // namespace rumple::graph
