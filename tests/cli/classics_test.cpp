// `rumple demo` and `rumple verify`.
#include <gmock/gmock.h>

#include "formats/input_file.h"
#include "run.h"
#include "support/scratch_folder.h"

namespace rumple::cli {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

Outcome demo(const std::string& line) {
    std::vector<std::string> arguments{"demo"};
    std::istringstream words(line + " --headless --threads 1" +
                             (line.find("--frames") == std::string::npos ? " --frames 1" : ""));
    for (std::string word; words >> word;) arguments.push_back(word);
    return run(arguments);
}

TEST(Studio, AProgramWithoutOneSaysWhatToDoInstead) {
    EXPECT_EQ(run({"studio"}).status, 1);
    EXPECT_THAT(run({"studio", "drape"}).messages,
                AllOf(HasSubstr("without its studio"), HasSubstr("rumple run")));
    EXPECT_THAT(run({"demo"}).messages, HasSubstr("--headless"));
}

TEST(Demo, TakesEveryFormAndOptionOfTheOriginal) {
    for (const auto& [line, said] : std::initializer_list<std::pair<const char*, const char*>>{
             {"", "ms-hang: 1 frame"},
             {"mass-spring drop", "ms-drop: 1 frame"},
             {"mass-spring-hang --self-thickness 0.1 --debug", "ms-hang: 1 frame"},
             {"pbd hang --iters 80", "iterations 80"},
             {"pbd-hang_wind", "wind speed 5.000"},
             {"pbd hang_wind --wind-speed 0 --wind-dir 0 -4 -3",
              "normalised 0.000 -0.800 -0.600; Keep z"},
             {"pbd drop --radius 1.5 --radius 0.1", "radius 0.100"},
             {"pbd drop-floor --dt 0.0045 --self-thickness 0.002",
              "0.0045 Balanced; self stiffness 0.450  contacts 4  thickness 0.002"},
             {"pbd drop-floor --dt 0.01", "Steps above Stable"},
             {"pbd-drop-floor-dual --iters 1 --set controls.points=17", "mesh 17x17"}}) {
        const Outcome outcome = demo(line);
        EXPECT_EQ(outcome.status, 0) << line;
        EXPECT_THAT(outcome.messages, HasSubstr(said)) << line;
    }
}

TEST(Demo, RefusesTheRestInOneLine) {
    for (const char* line : {"pbd",
                             "ms drop-floor",
                             "pbd drop floor",
                             "pbd-drop floor",
                             "pbd hang --iters 0",
                             "pbd hang --iters 81",
                             "pbd hang --iters 2.5",
                             "pbd hang --iters 3x",
                             "pbd hang --iters 3 --iters 3",
                             "pbd hang-wind --iters 3",
                             "ms hang --iters 3",
                             "ms drop --radius 1",
                             "pbd drop --radius 1.6",
                             "pbd drop --radius nan",
                             "pbd drop --radius",
                             "pbd drop-floor-dual --dt 0.003",
                             "pbd drop-floor --dt 0.02",
                             "pbd hang-wind --wind-speed -1",
                             "pbd hang-wind --wind-speed 1 --wind-speed 1",
                             "pbd hang-wind --wind-dir 0 0 0",
                             "pbd hang-wind --wind-dir 1 0",
                             "pbd hang-wind --wind-dir 1 0 0 --wind-dir 1 0 0",
                             "ms hang --self-thickness 0",
                             "pbd hang --fast"}) {
        const Outcome outcome = demo(line);
        EXPECT_EQ(outcome.status, 2) << line;
        EXPECT_EQ(outcome.messages.find('\n'), outcome.messages.size() - 1) << outcome.messages;
    }
}

TEST(Demo, DebugPrintsTheSelfContactsOfEveryTwentiethFrame) {
    EXPECT_THAT(
        demo("pbd drop-floor --debug --frames 200 ").out,
        AllOf(HasSubstr("frame 20: self-contacts made 0,"),
              ContainsRegex("frame 200: self-contacts made [1-9]"), Not(HasSubstr("frame 21"))));
}

TEST(Verify, WritesATableAPageAndItsResults) {
    const rumple::testing::ScratchFolder folder;
    const Outcome outcome =
        run({"verify", "integrators", "springs.sph", "-o", (folder / "new").string()});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("rk4: order"), HasSubstr("3 of 3 checks pass")));
    EXPECT_THAT(read_text(folder / "new/index.html"),
                AllOf(HasSubstr("<svg"), Not(HasSubstr("http"))));
    EXPECT_THAT(read_text(folder / "new/results.json"), HasSubstr(R"("passed": true)"));
    EXPECT_EQ(run({"verify", "clot.strip"}).status, 2);
}

}  // namespace
}  // namespace rumple::cli
