// The protocol, spoken as a page would speak it.
#include "studio/session/session.h"

#include <random>
#include <thread>

#include "../graph/scenes.h"
#include "core/cancel.h"
#include "formats/input_file.h"
#include "formats/output_file.h"
#include "studio/editing/other_words.h"
#include "studio/editing/values.h"
#include "support/scratch_folder.h"

namespace rumple::studio {
namespace {

using graph::Value;
using ::testing::HasSubstr;

constexpr const char* draped = R"("sheet": {"type": "grid", "points": 5, "size": 1},
    "cloth": {"type": "cloth", "in": "sheet"}, "sim": {"type": "simulate", "in": "cloth"})";

/// From straight above, with +x to the right and +z down.
const render::Camera overhead{.eye = {0, 6, 0}, .up = {0, 0, -1}};

class Page : public ::testing::Test {
public:
    rumple::testing::ScratchFolder folder;
    Session session{{.cooking = {.threads = 1, .device = graph::Device::cpu},
                     .recovery_folder = folder / "kept"}};
    Workbench& bench = session.desk().bench;
    std::map<std::string, Value> topics;
    std::vector<Value> pictures;
    Value answer;

    void open(const std::string& nodes) {
        session.desk().open(Document(graph::scene_of(nodes), folder / "scene.json"));
        session.greet();
        settle();
    }

    void settle() {
        for (bool is_done = false; !is_done; std::this_thread::yield()) {
            const bool was_idle = !bench.cooker().state().is_busy && !session.desk().dressing_job;
            const std::optional<std::string> news = session.tick(1);
            is_done = was_idle && !news;
            if (!news) continue;
            const Value head = unpack(*news).head;
            for (const auto& [name, value] : *member_of(head, "topics")->as<Value::Members>())
                topics[name] = value;
            for (const Value& one : *member_of(head, "answers")->as<Value::List>()) answer = one;
            if (const Value* picture = member_of(head, "picture")) {
                pictures.push_back(*picture);
                session.receive(pack(R"({"do": "drawn"})"));
            }
        }
    }

    /// Returns its answer, as JSON.
    std::string send(const char* name, const std::string& members = "",
                     std::string_view body = {}) {
        session.receive(pack(fmt::format(R"({{"id": 1, "do": "{}", {}}})", name, members), body));
        settle();
        const Value* value = member_of(answer, "value");
        return *member_of(answer, "isDone") != Value{true} ? "failed"
               : value                                     ? to_json(*value)
                                                           : "";
    }

    void stroke(const char* tool, const Vec3& place, bool removes = false) {
        const Vec2 pixel = Lens(overhead, {800, 600}).pixel_of(place).value();
        EXPECT_EQ(send("stroke", fmt::format(R"("tool": "{}", "pixel": [{}, {}], "removes": {},
            "camera": {{"eye": [0, 6, 0], "target": [0, 0, 0], "up": [0, 0, -1], "fov": 30}},
            "size": [800, 600], "corner": [0, 0], "radius": 60, "value": 1)",
                                             tool, pixel.x, pixel.y, removes)),
                  "");
    }

    [[nodiscard]] std::string given(const char* node, const char* parameter) const {
        const Value* value = given_value(node_called(bench.scene(), node), parameter);
        return value ? to_json(*value) : "";
    }

    /// Whether the first surface of the last picture came with that.
    [[nodiscard]] bool was_sent(const char* part) const {
        return member_of(member_of(pictures.back(), "surfaces")->as<Value::List>()->at(0), part) !=
               nullptr;
    }
};

TEST_F(Page, FacesTravelOnceAndPointsWhenTheyMoveAndANewPageGetsAll) {
    open(draped);
    EXPECT_TRUE(was_sent("faces") && was_sent("points"));
    send("seek", R"("frame": 3)");
    EXPECT_TRUE(!was_sent("faces") && was_sent("points"));
    send("toggle", R"("name": "boxes")");
    EXPECT_TRUE(!was_sent("faces") && !was_sent("points"));
    send("seek", R"("frame": 0)");
    send("enter", R"("node": "sheet", "parameter": "size", "text": "3")");
    EXPECT_TRUE(!was_sent("faces") && was_sent("points"));
    send("enter", R"("node": "sheet", "parameter": "points", "text": "6")");
    EXPECT_TRUE(was_sent("faces"));
    const auto before = std::exchange(topics, {});
    session.greet();
    settle();
    EXPECT_TRUE(was_sent("faces") && was_sent("points"));
    EXPECT_EQ(topics, before);
}

TEST_F(Page, APageThatIsStillDrawingIsSentNoMorePictures) {
    open(draped);
    int sent = 0;
    for (int frame = 1; frame < 5; ++frame) {
        bench.seek(frame);
        while (bench.shown()->frame.number != frame) {
            const auto news = session.tick(1);
            if (news && member_of(unpack(*news).head, "picture")) ++sent;
        }
    }
    EXPECT_EQ(sent, 1);
}

TEST_F(Page, WithoutAGpuAFineMeshComesRoughUntilItsDetailIsAskedFor) {
    open(R"("sheet": {"type": "grid", "points": 130})");
    send("drawsSlowly");
    send("enter", R"("node": "sheet", "parameter": "size", "text": "3")");
    EXPECT_EQ(*member_of(pictures.back(), "isRough"), Value{true});
    send("detail");
    EXPECT_EQ(*member_of(pictures.back(), "isRough"), Value{false});
}

TEST_F(Page, ASlipChangesNothingAndSaysWhyAndADragIsOneStep) {
    open(draped);
    const auto enter = [&](const std::string& text, const char* more = "") {
        send("enter", R"("node": "cloth", "parameter": "density", "text": ")" + text + "\"" + more);
    };
    for (const char* text : {"0.3", "0.4"}) enter(text, R"(, "dragging": true)");
    for (const char* slip : {"0.0.4", "0,04", "-3"}) {
        const std::size_t count = bench.message_count();
        enter(slip);
        EXPECT_EQ(bench.message_count(), count + 1);
        EXPECT_EQ(given("cloth", "density"), "0.4");
    }
    send("undo");
    EXPECT_EQ(given("cloth", "density"), "");
}

TEST_F(Page, EveryParameterOfEveryTypeHasARowAndOtherWordsNameRealTypes) {
    open(draped);
    for (const graph::NodeType& type : graph::node_types()) {
        send("add", fmt::format(R"("type": "{}", "place": [0, 0])", type.name));
        EXPECT_EQ(member_of(topics["details"], "rows")->as<Value::List>()->size(),
                  type.parameters.size());
        send("undo");
    }
    for (const OtherWords& entry : other_words())
        EXPECT_NO_THROW(graph::find_node_type(entry.type));
}

TEST_F(Page, KeysAreListedMovedAndRemoved) {
    open(R"("box": {"type": "box", "center": {"keys": [[0, [0, 0, 0]], [1, [1, 2, 3]]]}})");
    EXPECT_THAT(to_json(topics["keys"]), HasSubstr(R"({"time": 1, "owners": ["box.center"]})"));
    send("moveKeys", R"("time": 1, "frame": 30)");
    EXPECT_EQ(given("box", "center"), R"({"keys": [[0, [0, 0, 0]], [0.5, [1, 2, 3]]]})");
    send("moveKeys", R"("time": 0)");
    send("moveKeys", R"("time": 0.5)");
    EXPECT_EQ(given("box", "center"), "[1, 2, 3]");
}

TEST_F(Page, HandlesAddOneTransformBeforeABodyAndTurnItAboutItsMiddle) {
    open(R"("box": {"type": "box", "center": [3, 0, 0]}, "crate": {"type": "rigid", "in": "box"})");
    send("select", R"("nodes": ["crate"])");
    send("showHandles", R"("shows": true)");
    EXPECT_EQ(to_json(*member_of(topics["handles"], "place")), "[3, 0, 0]");
    send("moveHandles", R"("place": [3, 1, 0], "rotate": [0, 0, 0], "scale": [1, 1, 1])");
    send("moveHandles", R"("place": [3, 2, 0], "rotate": [0, 0, 90], "scale": [2, 1, 1])");
    EXPECT_EQ(node_called(bench.scene(), "crate").inputs, std::vector<std::string>{"transform"});
    const Bounds moved = bounds_of(bench.shown()->frame.surfaces.at(0).parts);
    EXPECT_TRUE(graph::near(moved.center(), {3, 2, 0}, 1e-9) &&
                graph::near(moved.size(), {1, 2, 1}, 1e-9));
    send("undo");
    EXPECT_EQ(bench.scene().nodes.size(), 2);
}

TEST_F(Page, HandlesLeaveAFormulaAloneAndAddATransformAfterIt) {
    open(R"("box": {"type": "box"},
        "spun": {"type": "transform", "in": "box", "rotate": {"formula": [0, "90 * t", 0]}})");
    send("select", R"("nodes": ["spun"])");
    send("moveHandles", R"("place": [0, 2, 0], "rotate": [0, 0, 0], "scale": [1, 1, 1])");
    EXPECT_EQ(node_called(bench.scene(), "transform").inputs, std::vector<std::string>{"spun"});
    EXPECT_EQ(given("transform", "translate"), "[0, 2, 0]");
}

TEST_F(Page, AFormulaAndAPaintedRangeAreEditedPartByPart) {
    open(draped);
    send("reform", R"("node": "sheet", "parameter": "center", "form": "formula")");
    const std::string second = R"("node": "sheet", "parameter": "center", "index": 1, "text": )";
    EXPECT_EQ(send("enter", second + R"x("sin(t")x"), "false");
    EXPECT_EQ(send("enter", second + R"x("sin(t)")x"), "true");
    EXPECT_EQ(given("sheet", "center"), R"x({"formula": ["0 + 0 * t", "sin(t)", "0 + 0 * t"]})x");

    send("beginPainting", R"("node": "cloth", "parameter": "stretch")");
    send("enter", R"("node": "cloth", "parameter": "stretch", "index": 3, "text": "70")");
    EXPECT_EQ(given("cloth", "stretch"),
              R"({"attribute": "stretch", "range": [[2000, 1500], [20000, 70]]})");
    EXPECT_EQ(given("cloth", "shear"), "60") << "cotton's, which a stretch of its own would drop";
}

TEST_F(Page, AFileOffersItsClipsAndAnAttachmentTheBodies) {
    for (const int frame : {1, 2}) {
        write_file(folder / fmt::format("wave{}.obj", frame),
                   fmt::format("v 0 0 0\nv 1 0 0\nv 0 {} 0\nf 1 2 3\n", frame));
    }
    open(draped + std::string(R"(, "tie": {"type": "attach"},
        "wave": {"type": "file", "path": "wave#.obj", "clip": "none such"})"));
    send("chooseFile", fmt::format(R"("node": "wave", "parameter": "path", "path": {})",
                                   to_json(Value{(folder / "wave#.obj").generic_string()})));
    send("select", R"("nodes": ["wave"])");
    EXPECT_THAT(to_json(topics["details"]), HasSubstr(R"("offers": [")"));
    send("select", R"("nodes": ["tie"])");
    EXPECT_THAT(to_json(topics["details"]), HasSubstr(R"("offers": ["cloth"])"));
}

TEST_F(Page, PinsArePickedByPointBrushSideBorderAndHeight) {
    open(draped);
    send("beginPicking", R"("node": "cloth")");
    const auto picked = [&] { return session.desk().picker->marks(bench).picked.size(); };
    stroke("point", {-0.49, 0, -0.49});
    EXPECT_EQ(given("cloth", "pin"), R"({"places": [[0, 0, 0]]})");
    stroke("brush", {0, 0, 0});
    EXPECT_EQ(picked(), 1 + 5);
    stroke("brush", {0, 0, 0}, true);
    EXPECT_EQ(picked(), 1);
    stroke("side", {0.1, 0, 0.45});
    EXPECT_EQ(given("cloth", "pin"), R"({"sides": [[0.5, 0, 1]]})");
    stroke("border", {0.1, 0, 0.45});
    send("enter", R"("node": "sheet", "parameter": "points", "text": "11")");
    EXPECT_EQ(picked(), 40);
    stroke("above", {0, 0, 0});
    EXPECT_EQ(given("cloth", "pin"), R"({"where": "y >= 0"})");
}

TEST_F(Page, TwoClicksSewTwoSidesAndAThirdTakesTheSeamOut) {
    open(R"("a": {"type": "grid", "points": 4, "size": 1, "center": [-0.6, 0, 0]},
        "b": {"type": "grid", "points": 4, "size": 1, "center": [0.6, 0, 0]},
        "cloth": {"type": "cloth", "in": ["a", "b"]})");
    send("beginPicking", R"("node": "cloth", "parameter": "seams")");
    stroke("side", {-0.15, 0, 0.1});
    stroke("side", {0.15, 0, -0.1});
    EXPECT_EQ(given("cloth", "seams"),
              R"([[{"sides": [[1, 0, 0.5]]}, {"sides": [{"mesh": 1, "at": [0, 0, 0.5]}]}]])");
    EXPECT_EQ(session.desk().picker->marks(bench).threads.size(), 4);
    stroke("side", {0.15, 0, 0}, true);
    EXPECT_EQ(given("cloth", "seams"), "");
}

TEST_F(Page, ABrushPaintsAParameterThroughOnePaintNode) {
    open(draped);
    for (int time = 0; time < 2; ++time)
        send("beginPainting", R"("node": "cloth", "parameter": "density")");
    stroke("brush", {0, 0, 0});
    send("endPicking");
    EXPECT_EQ(bench.scene().nodes.size(), 4);
    EXPECT_THAT(given("cloth", "density"), HasSubstr(R"("attribute": "density", "range")"));
    const std::vector<double> painted = graph::joined_attribute(
        bench.shown()->frame.surfaces.at(0).parts, "attribute", "density", -1);
    EXPECT_EQ(std::pair(painted.at(12), painted.at(0)), std::pair(1.0, 0.0));
}

TEST_F(Page, NothingIsClosedUnaskedAndWorkIsKeptWhenThePageGoes) {
    open(draped);
    send("add", R"("type": "box", "place": [0, 0])");
    for (const char* name : {"new", "quit"}) EXPECT_EQ(send(name), "\"unsaved\"");
    session.part();
    EXPECT_THAT(read_text(*std::filesystem::directory_iterator(folder / "kept")), HasSubstr("box"));
    session.greet();
    send("quit", R"("discards": true)");
    EXPECT_TRUE(session.desk().has_quit && is_empty(folder / "kept"));
}

TEST_F(Page, ADroppedFileReplacesNothingAndStaysInItsFolder) {
    open(draped);
    const auto drop = [&](const std::string& name, const std::string& bytes) {
        return send("keepFiles",
                    fmt::format(R"("files": [{{"name": {}, "size": {}}}])", graph::quote(name),
                                bytes.size()),
                    bytes);
    };
    write_file(folder / "a.obj", "v 0 0 0");
    EXPECT_THAT(drop("a.obj", "v 0 0 0"), HasSubstr((folder / "a.obj").string()));
    for (int time = 0; time < 2; ++time)
        EXPECT_THAT(drop("a.obj", "v 1 1 1"), HasSubstr("/dropped/a.obj"));
    EXPECT_THAT(drop("a.obj", "v 2 2 2"), HasSubstr("/dropped-2/a.obj"));
    EXPECT_EQ(read_text(folder / "a.obj"), "v 0 0 0");
    for (const char* name : {"../b.obj", "/b.obj", "in/../../b.obj", "in//b.obj", "notes.txt"})
        EXPECT_EQ(drop(name, "v"), "failed") << name;
    create_directory_symlink(folder / ".", folder / "dropped/in");
    EXPECT_THAT(drop("in/b.obj", "v 3 3 3"), HasSubstr("/dropped-2/in/b.obj"));
}

TEST_F(Page, InABrowserASceneLeavesWithItsFilesAndNothingElseIsTouched) {
    const auto at = [&](const char* name) { return graph::quote((folder / name).string()); };
    write_file(folder / "files/deep/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_file(folder / "files/spare.obj", "");
    open(fmt::format(R"("a": {{"type": "file", "path": {}}})", at("files/deep/a.obj")));
    EXPECT_EQ(send("delete", "\"path\": " + at("files/spare.obj")), "failed");

    session.desk().host.browser = {folder / "files", folder / "out"};
    EXPECT_EQ(send("sceneText"), "failed");
    EXPECT_EQ(send("download"), "");
    EXPECT_THAT(read_text(folder / "out/scene/scene.json"), HasSubstr(R"("path": "a.obj")"));
    EXPECT_EQ(read_text(folder / "out/scene/a.obj"), read_text(folder / "files/deep/a.obj"));
    for (const char* name : {"files", "files/", "files/deep", "out", "files/../out"})
        EXPECT_EQ(send("delete", "\"path\": " + at(name)), "failed") << name;
    EXPECT_EQ(send("delete", "\"path\": " + at("files/spare.obj")), "");
    EXPECT_FALSE(exists(folder / "files/spare.obj"));
    EXPECT_THAT(send("look", R"("name": "/", "listed": "all")"), HasSubstr(at("files")));
}

TEST(Jobs, AreStoppedWhereverTheyCheck) {
    Job job(
        [](const std::atomic<bool>&, const OnProgress& on_progress) -> Job::Outcome {
            on_progress("Spinning", 1, 2);
            for (;;) check_cancelled();
        },
        "It was stopped");
    while (job.progress().done == 0) std::this_thread::yield();
    job.stop();
    while (!job.progress().outcome) std::this_thread::yield();
    EXPECT_EQ(attempt(job.progress().outcome).error().message, "It was stopped");
}

TEST_F(Page, ACharacterInCentimetresWithZUpIsDressedInMetresAndUpright) {
    open(draped);
    write_file(folder / "giant.obj", "v 0 0 0\nv 40 0 0\nv 0 0 170\nf 1 2 3\n");
    write_file(folder / "bib.obj", "v 0 0.1 1\nv 0.4 0.1 1\nv 0 0.1 1.4\nf 1 2 3\n");
    send("dress", fmt::format(R"("character": {}, "garment": {})",
                              graph::quote((folder / "giant.obj").string()),
                              graph::quote((folder / "bib.obj").string())));
    EXPECT_NEAR(bounds_of(graph::surface_parts(bench.shown()->frame.surfaces)).high.y, 1.7, 1e-6);
    EXPECT_TRUE(bench.has_unsaved_work() && bench.state().notes->faults.empty());
}

TEST_F(Page, NoCommandIsUpsetByMembersThatMakeNoSense) {
    open(draped);
    std::mt19937 random(1);
    const std::array values{"-1",      "0",           "2",         "1e300", "\"cloth\"",
                            "\"pin\"", "\"density\"", "\"key\"",   "\"\"",  "true",
                            "[]",      "[1, 2]",      "[1, 2, 3]", "[{}]",  "{}"};
    for (const auto some : {node_commands, value_commands, time_commands, view_commands}) {
        for (const auto& [name, perform] : some()) {
            for (int tried = 0; tried < 40; ++tried) {
                std::string members;
                for (const char* key :
                     {"node", "nodes", "notes", "note", "parameter", "text", "form", "index",
                      "place", "size", "user", "source", "input", "cut", "time", "name", "camera"})
                    members += fmt::format(", \"{}\": {}", key, values[random() % values.size()]);
                session.receive(pack(fmt::format(R"({{"do": "{}"{}}})", name, members)));
                session.tick(0);
            }
        }
    }
    for (const char* bytes : {"", "abc", "\xff\xff\xff\xff{}"}) session.receive(bytes);
    EXPECT_THAT(bench.messages.back().text, HasSubstr("cut short"));
    open(draped);
    EXPECT_TRUE(was_sent("points"));
}

}  // namespace
}  // namespace rumple::studio
