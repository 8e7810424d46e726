// The commands from end to end: in this process, and as the real program.
#include "cli/program.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "formats/input_file.h"
#include "formats/mesh_source.h"
#include "graph/value.h"
#include "run.h"
#include "support/scratch_folder.h"

#ifndef _WIN32
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>
#endif

namespace rumple::cli {
namespace {

namespace fs = std::filesystem;
using graph::Value;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

Value member(const Value& object, std::string_view key) {
    for (const auto& [name, value] : std::get<Value::Members>(object.data)) {
        if (name == key) return value;
    }
    ADD_FAILURE() << "no member " << key;
    return {};
}

double number(const Value& object, std::string_view key) {
    return std::get<double>(member(object, key).data);
}

class Program : public ::testing::Test {
protected:
    [[nodiscard]] std::string path(std::string_view name) const { return (folder / name).string(); }

    Outcome run_scene(std::vector<std::string> options, bool is_terminal = false) const {
        options.insert(options.begin(), {"run", scene});
        return run(std::move(options), is_terminal);
    }

    [[nodiscard]] std::vector<std::string> files() const {
        std::vector<std::string> names;
        for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
            if (entry.is_directory() || entry.path() == scene) continue;
            names.push_back(entry.path().lexically_relative(folder.path()).generic_string());
        }
        std::ranges::sort(names);
        return names;
    }

    rumple::testing::ScratchFolder folder;
    std::string scene = folder
                            .write("my shot.json", R"({"rumple": 1, "frames": 2, "nodes": {
        "sheet": {"type": "grid", "points": 4, "center": [0, 2, 0]},
        "cloth": {"type": "cloth", "in": "sheet", "density": 0.2},
        "box": {"type": "box"}, "prop": {"type": "collider", "in": "box"}, "floor": {"type": "ground"},
        "sim": {"type": "simulate", "in": ["prop", "floor", "cloth"]}}})")
                            .string();
};

TEST_F(Program, WritesEveryFrameOrTheLast) {
    const Outcome outcome =
        run_scene({"-o", path("a/b/f_##.obj"), "-o", path("last.PLY"), "--set", "sheet.points=3"});
    ASSERT_EQ(outcome.status, 0) << outcome.messages;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.messages, AllOf(HasSubstr("2 frames of 17 points"), Not(HasSubstr("\r"))));
    EXPECT_THAT(files(), ElementsAre("a/b/f_00.obj", "a/b/f_01.obj", "a/b/f_02.obj", "last.PLY"));
    const std::string text = read_text(folder / "a/b/f_02.obj");
    EXPECT_LT(text.find("o prop\n"), text.find("o cloth\n"));
    EXPECT_THAT(text, Not(HasSubstr("floor")));
    EXPECT_EQ(read_mesh(folder / "a/b/f_00.obj").mesh.points.back().y, 2);
    EXPECT_NEAR(read_mesh(folder / "last.PLY").mesh.points.back().y, 2 - 9.81 / 1800, 1e-4);
}

TEST_F(Program, ConvertsAProxFileAndReportsItsBodiesAndSweeps) {
    folder.write(
        "a.cfg",
        "procedural_scene = stack\nmax_iteration = 7\nlog_file = log.txt\nprofiling = true");
    EXPECT_THAT(run({"convert", path("a.cfg"), "-o", path("a.obj")}).messages,
                HasSubstr("end the name in .json"));
    ASSERT_EQ(run({"convert", path("a.cfg"), "-o", path("a.json")}).status, 0);
    ASSERT_EQ(run({"run", path("a.json"), "--frames", "1", "--report", path("report.json")}).status,
              0);
    EXPECT_THAT(files(), ElementsAre("a.cfg", "a.json", "report.json"));

    const Value frame =
        std::get<Value::List>(
            member(graph::parse_json(read_text(folder / "report.json")), "frames").data)
            .at(1);
    EXPECT_EQ(std::get<Value::List>(member(member(frame, "rigid"), "convergence").data).size(), 7);
    EXPECT_EQ(number(frame, "contacts"), 20);
    const Value ball = member(member(frame, "bodies"), "ball");
    EXPECT_EQ(to_json(member(ball, "orientation")), "[0, 0, 0, 1]");
    EXPECT_EQ(to_json(member(ball, "angular_momentum")), to_json(member(ball, "spin")));
    EXPECT_NEAR(number(member(member(frame, "bodies"), "cube.4"), "volume"), 1, 1e-12);
}

TEST_F(Program, ReportsEachFrame) {
    ASSERT_EQ(
        run_scene({"--report", path("r.json"), "--frames", "010", "--threads", "1", "--device",
                   "cpu", "--set", "sim.air=0", "--set", R"(cloth.pin={"points": []})"})
            .status,
        0);
    const Value report = graph::parse_json(read_text(folder / "r.json"));
    EXPECT_EQ(number(report, "rumple"), 1);
    EXPECT_EQ(number(report, "threads"), 1);
    EXPECT_THAT(to_json(member(report, "device")), StartsWith("\"cpu"));
    EXPECT_THAT(to_json(member(report, "warnings")), HasSubstr("cloth.pin"));
    const auto frames = std::get<Value::List>(member(report, "frames").data);
    ASSERT_EQ(frames.size(), 11);
    EXPECT_EQ(number(frames[0], "solve_ms"), 0);
    const Value& last = frames.back();
    EXPECT_DOUBLE_EQ(number(last, "time"), 10.0 / 60);
    EXPECT_NEAR(number(last, "kinetic") + number(last, "potential"), 0.2 * 9.81 * 2, 0.01);
    EXPECT_GT(number(last, "substeps"), 0);
    EXPECT_EQ(member(last, "bodies").as<Value::Members>()->size(), 1);
    EXPECT_NEAR(number(member(member(last, "bodies"), "cloth"), "mass"), 0.2, 1e-6);
}

TEST_F(Program, DrawsPictures) {
    const Outcome outcome =
        run_scene({"-o", path("f#.png"), "-o", path("shot.gif"), "--size", "64x48"});
    ASSERT_EQ(outcome.status, 0) << outcome.messages;
    EXPECT_THAT(files(), ElementsAre("f0.png", "f1.png", "f2.png", "shot.gif"));
    EXPECT_THAT(read_bytes(folder / "shot.gif"), StartsWith(std::string("GIF89a\x40\0\x30\0", 10)));
    EXPECT_NE(read_bytes(folder / "f0.png"), read_bytes(folder / "f2.png"));
}

TEST_F(Program, ShowsProgressOnlyOnATerminal) {
    EXPECT_THAT(run_scene({}, true).messages, HasSubstr("left"));
    EXPECT_THAT(run_scene({"--quiet"}, true).messages, Not(HasSubstr("\r")));
}

TEST_F(Program, PrintsProgressForAnotherProgram) {
    EXPECT_EQ(run_scene({"--progress", "--frames", "1"}).out, "Simulating 0/1\nSimulating 1/1\n");
    EXPECT_EQ(run_scene({}).out, "");
}

TEST_F(Program, BadArgumentsExitTwoAndWriteNothing) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"-o", path("a.fbx")}, "cannot write this kind of file"},
        {{"-o", path("f#.obj")}, "two outputs"},
        {{"--report", scene}, "would write over it"},
        {{"--frames", "-1"}, "--frames"},
        {{"--frames", "1.5"}, "--frames"},
        {{"--threads", "0"}, "--threads"},
        {{"--size", "640"}, "WIDTHxHEIGHT"},
        {{"--size", "99999x2"}, "WIDTHxHEIGHT"},
        {{"--device", "tpu"}, "--device"},
        {{"--colour"}, "--colour"},
        {{"--set", "cloth.bnd=1"}, R"(did you mean "bend"?)"},
        {{"--set", "cloht.bend=1"}, R"(did you mean "cloth"?)"},
        {{"--set", "cloth.density=-1"}, "cloth.density: -1 is out of range"},
    };
    for (auto [options, words] : cases) {
        options.insert(options.end(), {"-o", path("f#.obj")});
        const Outcome outcome = run_scene(options);
        EXPECT_EQ(outcome.status, 2) << words;
        EXPECT_THAT(outcome.messages, HasSubstr(words));
    }
    EXPECT_THAT(files(), ElementsAre());
    EXPECT_EQ(run({}).status, 2);
    EXPECT_EQ(run({"run", path("absent.json")}).status, 2);
    EXPECT_THAT(run({"rnu"}).messages, HasSubstr(R"(did you mean "run"?)"));
}

TEST_F(Program, ChecksAllOutputsBeforeItWritesOne) {
    EXPECT_NE(run_scene({"-o", path("f#.obj"), "-o", scene + "/inside.obj"}).status, 0);
    EXPECT_THAT(files(), ElementsAre());
}

TEST_F(Program, AFailedSimulationExitsThreeWithTheFrameAndTheBody) {
    const Outcome outcome =
        run_scene({"--set", "sheet.points=8", "--set", "cloth.density=1e-6", "--set",
                   "cloth.pressure=1e9", "--set", "sim.in=cloth", "--set", "output=sim", "--frames",
                   "60", "--report", path("r.json")});
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.messages, AllOf(HasSubstr("sim: frame "), HasSubstr("cloth")));
    EXPECT_THAT(files(), ElementsAre());
}

TEST_F(Program, InspectsAMesh) {
    const std::string mesh =
        folder.write("two.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 9 9 9\nf 1 2 3\n").string();
    const Value survey = graph::parse_json(run({"inspect", mesh, "--json"}).out);
    EXPECT_EQ(number(survey, "points"), 4);
    EXPECT_EQ(number(survey, "unused_points"), 1);
    EXPECT_EQ(number(survey, "area"), 1);
    EXPECT_THAT(run({"inspect", mesh}).out, HasSubstr("1, with 3 open edges"));
    EXPECT_EQ(run({"inspect", scene}).status, 2);
}

TEST(Reference, ComesFromTheRegistry) {
    const Value nodes = graph::parse_json(run({"nodes", "--json"}).out);
    const Value damping = member(member(member(nodes, "cloth"), "parameters"), "damping");
    EXPECT_EQ(number(damping, "default"), 0.002);
    EXPECT_EQ(member(damping, "unit"), Value{"s"});
    EXPECT_EQ(number(member(member(member(nodes, "cloth"), "fabrics"), "denim"), "density"), 0.4);
    EXPECT_THAT(run({"nodes"}).out, HasSubstr("\nsimulate "));
    EXPECT_THAT(run({"nodes", "cloth"}).out, HasSubstr("self_collision"));
    EXPECT_EQ(run({"nodes", "clot"}).status, 2);
    EXPECT_THAT(run({"examples"}).out, HasSubstr("drape "));
    EXPECT_EQ(run({"examples", "drape"}).out, read_text(RUMPLE_SOURCE_DIR "/examples/drape.json"));
    EXPECT_THAT(run({"run", "--help"}).out, HasSubstr("--frames"));
    EXPECT_THAT(run({"--version"}).out, StartsWith("rumple "));
}

TEST(Reference, ThePageIsCurrent) {
    EXPECT_TRUE(run({"nodes", "--markdown"}).out == read_text(RUMPLE_SOURCE_DIR "/docs/nodes.md"))
        << "run: ./rumple nodes --markdown > docs/nodes.md";
}

#ifndef _WIN32
TEST_F(Program, CtrlCKeepsFinishedFramesAndNothingElse) {
    std::vector<std::string> words{RUMPLE_PROGRAM, "run",      scene,
                                   "--frames",     "1000000",  "-o",
                                   path("f#.obj"), "--report", path("r.json")};
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    std::array<char*, 1> no_environment{};
    pid_t child = 0;
    ASSERT_EQ(posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(),
                          no_environment.data()),
              0);
    int status = 0;
    while (!fs::exists(folder / "f2.obj")) {
        ASSERT_EQ(waitpid(child, &status, WNOHANG), 0) << "it ended early, with " << status;
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    kill(child, SIGINT);
    waitpid(child, &status, 0);
    ASSERT_TRUE(WIFEXITED(status));
    EXPECT_EQ(WEXITSTATUS(status), 130);
    for (const std::string& name : files()) {
        ASSERT_THAT(name, ::testing::MatchesRegex("f[0-9]+\\.obj"));
        EXPECT_EQ(read_mesh(folder / name).mesh.faces->size(), 24);
    }
}
#endif

}  // namespace
}  // namespace rumple::cli
