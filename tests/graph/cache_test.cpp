// A shot that is taken up from a cache has the very bits of one that never stopped.
#include <fstream>

#include "formats/input_file.h"
#include "graph/cache/entry.h"
#include "graph/cache/folder_lock.h"
#include "graph/scene_files.h"
#include "graph/simulation/devices.h"
#include "scenes.h"
#include "support/environment.h"
#include "support/scratch_folder.h"

namespace rumple::graph {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre, ::testing::HasSubstr, ::testing::IsEmpty;

std::vector<Vec3> all_points(const Frame& frame) {
    return joined_points(surface_parts(frame.surfaces));
}

bool is_cached(const Graph& graph) {
    return graph.simulations().at(0)->figures().is_cached;
}

/// Stops at `stop`, and goes on to `last` in another graph, on other threads.
void expect_exact_resume(const Scene& scene, int stop, int last, Device device = Device::cpu) {
    const rumple::testing::ScratchFolder folder;
    Graph unbroken(scene, 1, device), resumed(scene, 3, device);
    {
        Graph first(scene, 1, device);
        first.use_cache(folder.path());
        first.cook(stop);
    }
    resumed.use_cache(folder.path());
    for (int frame = stop; frame <= last; ++frame) {
        ASSERT_TRUE(all_points(resumed.cook(frame)) == all_points(unbroken.cook(frame)))
            << "frame " << frame;
        ASSERT_EQ(is_cached(resumed), frame == stop);
    }
    EXPECT_EQ(measures_of(resumed).at(0).velocity, measures_of(unbroken).at(0).velocity);
}

TEST(ResumeAsleep, GivesTheSameBitsAfterWaking) {
    const Scene scene = scene_of(R"(
        "sheet": {"type": "grid", "size": 0.3, "points": 6, "center": [0, 0.002, 0]}, "cloth": {"type": "cloth", "in": "sheet"},
        "floor": {"type": "ground"},
        "sim": {"type": "simulate", "in": ["cloth", "floor"], "gravity": {"formula": ["t > 1.3 ? 20 : 0", -9.81, 0]}})");
    expect_exact_resume(scene, 71, 85);
}

TEST(ResumeDirected, GivesTheSameBitsWithEveryControlAtWork) {
    const Scene scene = scene_of(R"j(
        "cut": {"type": "panel", "outline": [[-0.2, 0], [0.2, 0], [0.2, 0.4], [-0.2, 0.4]], "edge": 0.06, "sides": ["", "", "top", ""]},
        "flown": {"type": "transform", "in": "cut", "translate": {"formula": [0, 0, "0.5 * t"]}},
        "cloth": {"type": "cloth", "in": "flown", "max_distance": {"formula": "0.1 + t * top"}, "rest_scale": [0.9, 1]},
        "bar": {"type": "box", "size": [0.5, 0.02, 0.02], "center": [0, 0.411, 0]}, "rail": {"type": "rigid", "in": "bar", "density": 50},
        "rings": {"type": "attach", "body": "cloth", "select": {"group": "top"}, "to": "rail", "strength": {"keys": [[0.3, 9], [0.45, 0]]}},
        "table": {"type": "grid", "points": 6, "center": [0, -0.03, 0]}, "paint": {"type": "attribute", "in": "table", "name": "side", "value": "x"},
        "prop": {"type": "collider", "in": "paint", "offset": {"formula": "0.01 + 0.01 * t"}, "solid": {"formula": "side > t - 0.5"}, "friction": {"attribute": "side", "range": [0.1, 1]}},
        "sim": {"type": "simulate", "in": ["cloth", "rail", "rings", "prop"], "preroll": 0.1, "time_scale": {"keys": [[0.1, 1], [0.15, 0], [0.2, 0], [0.25, 1]]}},
        "fine": {"type": "remesh", "in": "cut", "edge": 0.03}, "worn": {"type": "wrap", "in": ["fine", "sim"]})j");
    for (const int stop : {11, 21, 31}) expect_exact_resume(scene, stop, stop + 12);
}

struct Case {
    const char* example;
    int stop;
    std::vector<std::string> edits;
    Device device = Device::cpu;
};

class Resume : public ::testing::TestWithParam<Case> {};

TEST_P(Resume, GivesTheSameBits) {
    Scene scene = load_scene(GetParam().example);
    for (const std::string& edit : GetParam().edits) scene.assign(edit);
    const int stop = GetParam().stop;
    if (GetParam().device == Device::gpu && adapters().empty()) GTEST_SKIP() << "there is no GPU";
    expect_exact_resume(scene, stop, stop + (rumple::testing::full_size() ? 20 : 3),
                        GetParam().device);
}

INSTANTIATE_TEST_SUITE_P(EveryMaterial, Resume,
                         ::testing::ValuesIn(std::vector<Case>{
                             {"playground", 51},
                             {"playground", 21, {"sim.quality=final"}},
                             {"drape", 31, {"sheet.points=24"}},
                             {"drape", 31, {"sheet.points=24", "sim.quality=draft"}},
                             {"hang", 11, {"sim.quality=draft"}},
                             {"dress", 11, {"sim.quality=draft"}},
                             {"dress", 71, {"sim.quality=draft"}},
                             {"tee", 21, {"sim.quality=draft"}},
                             {"flag", 11},
                             {"balloon", 11},
                             {"twist", 11},
                             {"curtain", 11},
                             {"trampoline", 31},
                             {"tear", 21, {"even.edge=0.06", "sim.time_scale=1"}},
                             {"jelly", 21},
                             {"jelly", 21, {"jelly.yield=1000"}},
                             {"crumple", 41, {"sheet.points=16"}},
                             {"bar", 11, {"sim.quality=draft"}},
                             {"pool", 31},
                             {"ripples", 21},
                             {"chain", 21},
                             {"pyramid", 41},
                             {"skis", 21},
                             {"hopper", 41},
                             {"arch", 11},
                             {"house", 21},
                             {"bunny", 21},
                             {"bunny", 21, {"sim.rigid_method=shape_matching"}},
                             {"jello", 41},
                             {"jello", 11, {"sim.method=verlet"}},
                             {"ms-drop", 51},
                             {"ms-hang", 11, {"sim.method=jacobi_chebyshev"}},
                             {"pbd-drop-floor", 101},
                             {"pbd-hang-wind", 21},
                             {"drape", 21, {"sheet.points=8"}, Device::gpu},
                             {"drape", 21, {"sheet.points=8", "sim.quality=draft"}, Device::gpu},
                             {"jelly", 21, {}, Device::gpu},
                             {"knot", 3, {}, Device::gpu},
                             {"ripples", 11, {}, Device::gpu}}),
                         [](const auto& test) {
                             std::string name = test.param.example + std::to_string(test.index);
                             std::erase(name, '-');
                             return name;
                         });

TEST(ResumeFromASavedState, FiftyCubesOnACloth) {
    const bool full = rumple::testing::full_size();
    expect_exact_resume(scene_of(R"(
        "sheet": {"type": "grid", "size": [1, 1], "points": 33},
        "cloth": {"type": "cloth", "in": "sheet", "pin": {"points": [0, 32, 1056, 1088]}},
        "low": {"type": "grid", "size": [0.6, 0.6], "points": 5, "center": [0, 0.1, 0]},
        "high": {"type": "transform", "in": "low", "translate": [0.02, 0.15, 0.01]},
        "spots": {"type": "merge", "in": ["low", "high"]}, "cube": {"type": "box", "size": 0.1},
        "copies": {"type": "copy_to_points", "in": ["cube", "spots"]},
        "cubes": {"type": "rigid", "in": "copies", "density": 100},
        "sim": {"type": "simulate", "in": ["cloth", "cubes"]})"),
                        full ? 100 : 20, full ? 200 : 24);
}

TEST(ResumeFromASavedState, WithDentsACutAndARestShapeThatMoves) {
    expect_exact_resume(scene_of(R"json(
        "trunk": {"type": "icosphere", "radius": 0.3},
        "limb": {"type": "icosphere", "radius": 0.05, "subdivisions": 2, "center": {"keys": [[0, [0, 0.37, 0]], [0.3, [0.05, 0.32, 0]]]}},
        "moved": {"type": "transform", "in": ["trunk", "limb"], "translate": {"keys": [[0.32, [0, 0, 0]], [0.35, [2, 0, 0]]]}},
        "body": {"type": "collider", "in": "moved"},
        "sheet": {"type": "grid", "size": 0.3, "points": 10, "center": [0, 0.305, 0]},
        "small": {"type": "transform", "in": "sheet", "scale": {"keys": [[0, 1], [1, 0.8]]}},
        "cloth": {"type": "cloth", "in": "sheet", "rest": "small", "pin": {"points": [44]}, "pin_to": "body"},
        "sim": {"type": "simulate", "in": ["cloth", "body"]})json"),
                        21, 26);
}

TEST(ResumeFromASavedState, WithKeysMovingMeshesAndASimulationAfterAnother) {
    expect_exact_resume(scene_of(R"json(
        "sheet": {"type": "grid", "points": 8, "center": {"formula": ["0.2 * t", 0.4, 0]}},
        "cloth": {"type": "cloth", "in": "sheet", "pin": {"points": [0, 7]}, "pin_release": 0.9,
                  "bend": {"keys": [[0, 1e-5], [0.4, 1e-3], [0.875, 1e-5]]}},
        "ring": {"type": "torus"},
        "wavy": {"type": "expression", "in": "ring", "y": "y * 0.3 + 0.1 * sin(4 * t + x)"},
        "prop": {"type": "collider", "in": "wavy", "friction": {"keys": [[0, 0.1], [1, 0.9]]}},
        "rock": {"type": "icosphere", "radius": 0.1, "center": [0.1, 0.6, 0]},
        "stone": {"type": "rigid", "in": "rock", "density": 50},
        "floor": {"type": "ground", "height": -0.3},
        "first": {"type": "simulate", "in": ["cloth", "prop", "stone", "floor"],
                  "gravity": {"keys": [[0, [0, -5, 0]], [1, [1, -9, 0]]]}},
        "patch": {"type": "grid", "size": 0.4, "points": 5, "center": [0, 0.9, 0]},
        "veil": {"type": "cloth", "in": "patch"},
        "second": {"type": "simulate", "in": ["first", "veil"]})json",
                                 R"("fps": 24,)"),
                        21, 26);
}

class Cache : public ::testing::Test {
protected:
    Cache() {
        folder.write("sheet.obj", "v 0 1 0\nv 1 1 0\nv 1 1 1\nv 0 1 1\nf 1 2 3 4\n");
        scene.folder = folder.path();
    }

    /// Checks every frame against a run with no cache, and returns those that were simulated.
    std::vector<int> run() {
        Graph cached(scene), plain(scene);
        cached.use_cache(cache);
        std::vector<int> simulated;
        for (int frame = 0; frame <= scene.frames; ++frame) {
            EXPECT_EQ(all_points(cached.cook(frame)), all_points(plain.cook(frame)));
            EXPECT_EQ(measures_of(cached).at(0).kinetic, measures_of(plain).at(0).kinetic);
            if (frame > 0 && !is_cached(cached)) simulated.push_back(frame);
        }
        warnings = texts_of(cached.take_warnings());
        return simulated;
    }

    [[nodiscard]] fs::path shot() const { return *fs::directory_iterator(cache); }

    rumple::testing::ScratchFolder folder;
    fs::path cache = folder / "my cache";
    Scene scene = scene_of(R"("sheet": {"type": "file", "path": "sheet.obj"},
        "cloth": {"type": "cloth", "in": "sheet", "pin": {"points": [0]}}, "sim": {"type": "simulate", "in": "cloth"},
        "moved": {"type": "transform", "in": "sim"})",
                           R"("frames": 25,)");
    std::vector<std::string> warnings;
};

TEST_F(Cache, IsExtendedAndOutlastsWhatFollowsTheSimulation) {
    EXPECT_EQ(run().size(), 25);
    scene.assign("moved.scale=2");
    scene.node("cloth").layout = {1, 2};
    EXPECT_THAT(run(), IsEmpty());
    scene.frames = 27;
    EXPECT_THAT(run(), ElementsAre(26, 27));
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Cache, NoticesAChangeAndKeepsTheOldShot) {
    run();
    const Scene first = scene;
    for (const char* edit : {"cloth.density=1", "fps=30"}) {
        scene.assign(edit);
        EXPECT_EQ(run().size(), 25);
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("has changed")));
    }
    scene = first;
    EXPECT_THAT(run(), IsEmpty());
    folder.write("sheet.obj", "v 0 1 0\nv 1 1 0\nv 1 1 1\nv 0 2 1\nf 1 2 3 4\n");
    EXPECT_EQ(run().size(), 25);
}

TEST_F(Cache, RecomputesWhatIsDamagedAndLeavesOtherFilesAlone) {
    run();
    const fs::path own = shot();
    std::string bytes = read_bytes(own / "0000013.frame");
    bytes[bytes.size() / 2] ^= 4;
    std::ofstream(own / "0000013.frame", std::ios::binary) << bytes;
    fs::resize_file(own / "0000020.restart", 30);
    fs::copy_file(own / "0000001.frame", own / "0000022.frame",
                  fs::copy_options::overwrite_existing);
    fs::remove(own / "0000003.frame");
    for (const fs::path& file : {own / ".partial-1.frame", own / "notes.txt", cache / ".partial-2"})
        std::ofstream(file) << "text";
    EXPECT_THAT(run(), ElementsAre(3, 13, 22));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("13.frame: this part of the cache is damaged"),
                                      HasSubstr("22.frame"), HasSubstr("20.restart")));
    EXPECT_THAT(run(), IsEmpty());
    EXPECT_TRUE(exists(own / "notes.txt") && exists(cache / ".partial-2") &&
                !exists(own / ".partial-1.frame"));
}

TEST_F(Cache, ASecondRunOnlyReads) {
    run();
    const FolderLock other_run(shot());
    scene.frames = 26;
    EXPECT_THAT(run(), ElementsAre(26));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("another run")));
    EXPECT_FALSE(exists(shot() / "0000026.frame"));
}

TEST_F(Cache, AnotherBuildsIsPlayedButNotContinued) {
    run();
    fs::rename(shot(), shot().string() + "-elsewhere");
    EXPECT_THAT(run(), IsEmpty());
    scene.frames = 26;
    EXPECT_EQ(run().size(), 26);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("only the build")));
}

TEST_F(Cache, OfABuildThatReadOtherPointsIsPassedOver) {
    scene.frames = 1;
    const auto label = [&] { return shot().filename().string().substr(5, 16) + "0000001.frame"; };
    run();
    const std::string frame = unpack_entry(read_bytes(shot() / "0000001.frame"), label());
    fs::remove_all(cache);
    folder.write("sheet.obj", "v 0 1 0\nv 1 1 0\nv 1 1 1\nf 1 2 3\n");
    run();
    write_entry(shot() / "0000001.frame", label(), frame);
    fs::rename(shot(), shot().string() + "-elsewhere");
    EXPECT_THAT(run(), ElementsAre(1));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("read other points")));
}

TEST_F(Cache, IsLeftBehindByAHand) {
    run();
    Graph cached(scene), plain(scene);
    cached.use_cache(cache);
    for (Graph* graph : {&cached, &plain}) {
        graph->cook(20);
        graph->cook(14);
        graph->leave_cache();
        graph->simulations()[0]->touch(
            {.kind = Touch::Kind::fling, .body = "cloth", .velocity = {0, 3, 0}});
    }
    EXPECT_EQ(all_points(cached.cook(18)), all_points(plain.cook(18)));
    EXPECT_THAT(run(), IsEmpty());
}

}  // namespace
}  // namespace rumple::graph
