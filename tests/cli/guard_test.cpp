// No output replaces an input, and what is sure to fail does so before the simulation.
#include <gmock/gmock.h>

#include <map>

#include "cli/forecast.h"
#include "formats/input_file.h"
#include "formats/shot/glb_size.h"
#include "graph/scene_files.h"
#include "run.h"
#include "support/scratch_folder.h"

namespace rumple::cli {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr, ::testing::Not;

constexpr const char* triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

class Guard : public ::testing::Test {
protected:
    Guard() {
        for (const char* name : {"in/walk_10.obj", "in/walk_11.obj", "in/idle.obj"})
            folder.write(name, triangle);
        fs::create_directory_symlink("in", folder / "linked");
        fs::create_directories(folder / "deep/down");
        fs::create_directory_symlink("deep/down", folder / "shortcut");
        fs::create_symlink("../in/walk_11.obj", folder / "deep/f_1.obj");
        fs::create_hard_link(folder / "in/walk_10.obj", folder / "same.obj");
    }

    [[nodiscard]] Outcome write(const std::string& output, const std::string& option = "-o",
                                const std::string& frames = "12") const {
        return run({"run", scene, "--frames", frames, "--cache", folder / "cache", option,
                    folder / output});
    }

    [[nodiscard]] std::map<fs::path, std::string> contents() const {
        std::map<fs::path, std::string> all;
        for (const fs::path& path : fs::recursive_directory_iterator(folder.path()))
            all[path] = is_directory(path) ? "" : read_bytes(path);
        return all;
    }

    rumple::testing::ScratchFolder folder;
    std::string scene = folder.write("shot.json", R"({"nodes": {
        "walk": {"type": "file", "path": "in\\walk_##.obj"},
        "idle": {"type": "file", "path": "in/idle.obj", "bypass": true},
        "prop": {"type": "collider", "in": "walk"}, "sim": {"type": "simulate", "in": "prop"}}})");
};

TEST_F(Guard, AModelsTextureIsNotReplacedByAPictureOfIt) {
    folder.write("in/truck.png", "paint");
    folder.write("in/truck.gltf", R"({"asset": {"version": "2.0"},
        "images": [{"uri": "truck.png"}, {"bufferView": 0}]})");
    scene = folder.write("truck.json", R"({"nodes": {"sheet": {"type": "grid"},
        "truck": {"type": "file", "path": "in/truck.gltf", "bypass": true},
        "all": {"type": "merge", "in": ["sheet", "truck"]}}})");
    EXPECT_EQ(write("in/truck.png").status, 2);
    EXPECT_EQ(read_bytes(folder / "in/truck.png"), "paint");
    EXPECT_EQ(write("in/truck.obj").status, 0);
}

TEST_F(Guard, NoSpellingOfAnInputIsWrittenAndNothingElseEither) {
    const auto before = contents();
    for (const char* output :
         {"in/walk_##.obj", "in/walk_#.obj", "in/walk_1#.obj", "in/walk_11.obj",
          "./in//walk_##.obj", "linked/walk_##.obj", "new/../in/walk_##.obj",
          "new/../shortcut/../../in/walk_10.obj", "deep/f_#.obj", "same.obj", "in/idle.obj"}) {
        const Outcome outcome = write(output);
        EXPECT_EQ(outcome.status, 2) << output;
        EXPECT_THAT(outcome.messages, HasSubstr("would write over it")) << output;
    }
    EXPECT_EQ(write("deep/../shot.json", "--report").status, 2);
    EXPECT_EQ(write("in/walk_10.obj", "--report").status, 2);
    EXPECT_EQ(contents(), before);
}

TEST_F(Guard, NoFrameIsAddedToASequenceThatIsRead) {
    for (const char* output : {"in/walk_##.obj", "linked/walk_99.obj"})
        EXPECT_THAT(write(output, "-o", "2").messages, HasSubstr("would become a frame of it"));
}

TEST_F(Guard, NamesThatOnlyLookAlikeAreWrittenAndWrittenAgain) {
    for (const char* output :
         {"in/walk_###.obj", "in/walk_##.ply", "walk_##.obj", "in/walk_1.obj"}) {
        for (int time = 0; time < 2; ++time) EXPECT_EQ(write(output).status, 0) << output;
    }
    EXPECT_EQ(write("deep/f_#.obj", "-o", "0").status, 0);
}

TEST_F(Guard, TwoOutputsShareNoFile) {
    const Outcome outcome =
        run({"run", scene, "-o", folder / "linked/a#.obj", "-o", folder / "in/a7.obj"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.messages, HasSubstr("two outputs have the name a7.obj"));
}

class LongShot : public ::testing::Test {
protected:
    [[nodiscard]] Outcome write(const std::string& nodes, int frames) const {
        return run({"run", folder.write("shot.json", R"({"nodes": {)" + nodes + "}}"), "--frames",
                    std::to_string(frames), "-o", folder / "shot.glb", "-o", folder / "f#.obj",
                    "--only", "it"});
    }

    rumple::testing::ScratchFolder folder;
};

TEST_F(LongShot, AGlbThatMustPassItsLimitIsRefusedBeforeTheFirstFrame) {
    const std::string sheet = R"("sheet": {"type": "grid", "points": 100}, )",
                      end = R"(, "sim": {"type": "simulate", "in": "it"})";
    const std::initializer_list<std::pair<std::string, int>> shots{
        {sheet + R"("it": {"type": "cloth", "in": "sheet"})", 18'000},
        {sheet +
             R"("waves": {"type": "expression", "in": "sheet", "y": "0.01 * t * x * x"}, "it": {"type": "collider", "in": "waves"})",
         18'000},
        {R"("box": {"type": "box"}, "sites": {"type": "lattice", "points": 8, "spacing": 2},
            "all": {"type": "copy_to_points", "in": ["box", "sites"]}, "it": {"type": "rigid", "in": "all"})",
         300'000}};
    for (const auto& [nodes, frames] : shots) {
        const Outcome outcome = write(nodes + end, frames);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.messages, HasSubstr("at most 4 GB"));
        EXPECT_FALSE(exists(folder / "f0.obj"));
    }
}

TEST_F(LongShot, ManyMorphTargetsAreWarnedOf) {
    const auto said = [&](const std::string& motion, int frames) {
        return write(
                   R"("sheet": {"type": "grid", "points": 2}, "it": {"type": "transform", "in": "sheet", )" +
                       motion + "}",
                   frames)
            .messages;
    };
    const std::string swells = R"("scale": {"formula": "1 + t"})";
    EXPECT_THAT(said(swells, 257), HasSubstr("257 morph targets"));
    EXPECT_THAT(said(swells, 256), Not(HasSubstr("warning")));
    EXPECT_THAT(said(R"("rotate": {"formula": [0, "t", 0]})", 257), Not(HasSubstr("warning")));
}

TEST_F(LongShot, TheForecastOfAGlbIsJustUnderItsSize) {
    for (const char* example : {"playground", "drape"}) {
        constexpr int frames = 12;
        ASSERT_EQ(run({"run", example, "--frames", std::to_string(frames), "-o", folder / "a.glb"})
                      .status,
                  0);
        graph::Scene scene = graph::load_scene(example);
        scene.frames = frames;
        const graph::Frame first = graph::Graph(scene).cook(0);
        const double least = least_glb_size(forecast_parts({scene, first, std::nullopt}), frames);
        const auto size = static_cast<double>(file_size(folder / "a.glb"));
        EXPECT_LE(least, size);
        EXPECT_GT(least, 0.95 * size);
    }
}

}  // namespace
}  // namespace rumple::cli
