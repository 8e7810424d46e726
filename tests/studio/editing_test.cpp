// The document and its commands, with no window.
#include <gmock/gmock.h>

#include "../graph/scenes.h"
#include "formats/input_file.h"
#include "formats/output_file.h"
#include "graph/parts.h"
#include "graph/scene_files.h"
#include "studio/editing/faults.h"
#include "studio/editing/layout.h"
#include "studio/editing/nodes.h"
#include "studio/editing/platform.h"
#include "studio/editing/recovery.h"
#include "studio/editing/values.h"
#include "support/assertions.h"
#include "support/scratch_folder.h"

namespace rumple::studio {
namespace {

using graph::Scene, graph::scene_of, graph::Value;
using rumple::testing::fails_with, rumple::testing::ScratchFolder;
using ::testing::ElementsAre, ::testing::HasSubstr, ::testing::IsEmpty, ::testing::Key;

void set(Scene& scene, const std::string& node, std::string_view name, std::string_view json) {
    const auto& parameters = type_of(scene.node(node))->parameters;
    set_value(scene, node, *std::ranges::find(parameters, name, &graph::Parameter::name),
              graph::parse_json(json));
}

std::string parameters_of(Scene& scene, const std::string& node) {
    return graph::to_json({scene.node(node).parameters});
}

Scene hanging_scene() {
    return scene_of(R"(
        "sheet": {"type": "grid", "points": 4}, "flat": {"type": "grid", "points": 4},
        "cloth": {"type": "cloth", "in": "sheet", "rest": "flat"},
        "sim": {"type": "simulate", "in": "cloth"}, "one": {"type": "pick", "in": "sim", "body": "cloth"})",
                    R"("output": "one",)");
}

TEST(Document, UndoesAndRedoesEveryKindOfEdit) {
    Document document(hanging_scene());
    const std::vector<std::function<void(Scene&)>> edits{
        [](Scene& scene) { add_node(scene, "ground", {5, 5}); },
        [](Scene& scene) { connect(scene, "ground", "sim"); },
        [](Scene& scene) { set(scene, "cloth", "bend", "0.1"); },
        [](Scene& scene) { rename_node(scene, "cloth", "flag"); },
        [](Scene& scene) { scene.node("one").bypass = true; },
        [](Scene& scene) { toggle_display(scene, "flag", false); },
        [](Scene& scene) { paste_nodes(scene, copy_nodes(scene, {"sheet"}), {}); },
        [](Scene& scene) { lay_out_all(scene); },
        [](Scene& scene) { disconnect(scene, "sim", 0); },
        [](Scene& scene) { remove_nodes(scene, {"flat"}); }};
    std::vector texts{graph::scene_text(*document.scene())};
    for (const auto& edit : edits) {
        document.edit(edit);
        texts.push_back(graph::scene_text(*document.scene()));
        EXPECT_NE(texts.back(), texts[texts.size() - 2]);
    }
    for (std::size_t k = edits.size(); k-- > 0;) {
        document.undo();
        EXPECT_EQ(graph::scene_text(*document.scene()), texts[k]);
    }
    EXPECT_FALSE(document.can_undo() || document.is_modified());
    while (document.can_redo()) document.redo();
    EXPECT_EQ(graph::scene_text(*document.scene()), texts.back());
}

TEST(Document, AGestureIsOneStepAndAFailedOrIdleEditIsNone) {
    Document document(hanging_scene());
    for (const int frames : {1, 2, 3})
        document.edit([&](Scene& scene) { scene.frames = frames; }, "drag");
    document.edit([](Scene&) {});
    EXPECT_THROW(document.edit([](Scene& scene) {
        scene.frames = 9;
        connect(scene, "sim", "cloth");
    }),
                 Failure);
    EXPECT_EQ(document.scene()->frames, 3);
    document.undo();
    EXPECT_FALSE(document.can_undo());
    for (int frames = 1; frames <= 300; ++frames)
        document.edit([&](Scene& scene) { scene.frames = frames; });
    while (document.can_undo()) document.undo();
    EXPECT_EQ(document.scene()->frames, 300 - Document::most_undo_steps);
}

TEST(Commands, RefuseCyclesAndWhatDoesNotFit) {
    Scene scene = hanging_scene();
    EXPECT_TRUE(fails_with("cycle", [&] { connect(scene, "one", "cloth"); }));
    EXPECT_TRUE(fails_with("cycle", [&] { connect(scene, "sim", "sim"); }));
    EXPECT_TRUE(fails_with("cycle", [&] { set(scene, "cloth", "pin_to", R"("sim")"); }));
    EXPECT_TRUE(fails_with("takes no input", [&] { connect(scene, "flat", "sheet"); }));
    EXPECT_TRUE(fails_with("cloth.density: ", [&] { set(scene, "cloth", "density", "-1"); }));
    EXPECT_TRUE(fails_with("another node", [&] { rename_node(scene, "cloth", "sim"); }));
    EXPECT_EQ(scene, hanging_scene());
}

TEST(Commands, AnAttachmentPicksFromItsBodyAndFollowsBothNames) {
    Scene scene = hanging_scene();
    add_node(scene, "attach", {});
    EXPECT_TRUE(selected_from(scene, scene.node("attach")).empty());
    set(scene, "attach", "body", R"("cloth")");
    set(scene, "attach", "to", R"("flat")");
    rename_node(scene, "cloth", "flag");
    rename_node(scene, "flat", "pole");
    EXPECT_THAT(selected_from(scene, scene.node("attach")), ElementsAre("flag"));
    EXPECT_EQ(*given_value(scene.node("attach"), "to")->as<std::string>(), "pole");
    EXPECT_EQ(selected_from(scene, scene.node("flag")), scene.node("flag").inputs);
}

TEST(Commands, NamesFollowTheirNodes) {
    Scene scene = hanging_scene();
    for (const std::string name : {"flat", "cloth", "one"})
        rename_node(scene, name, name + R"( "%s##é")");
    EXPECT_EQ(graph::Graph(graph::parse_scene(graph::scene_text(scene), "again"))
                  .cook(1)
                  .surfaces.at(0)
                  .name,
              R"(cloth "%s##é")");

    scene = hanging_scene();
    EXPECT_THAT(paste_nodes(scene, copy_nodes(scene, {"flat", "cloth"}), {7, 8}),
                ElementsAre("cloth2", "flat2"));
    EXPECT_THAT(scene.node("cloth2").inputs, ElementsAre("sheet"));
    EXPECT_THAT(references_of(scene.node("cloth2")), ElementsAre("flat2"));
    Scene other;
    paste_nodes(other, copy_nodes(scene, {"cloth"}), {7, 8});
    EXPECT_EQ(graph::to_json({other.node("cloth").parameters}), "{}");
    EXPECT_EQ(other.node("cloth").layout, (Place{7, 8}));
    remove_nodes(scene, {"flat", "one"});
    EXPECT_THAT(scene.output, IsEmpty());
    EXPECT_NO_THROW(graph::Graph{scene});
}

TEST(Commands, ValuesKeepAStableOrderAndNestInGroups) {
    Scene scene = scene_of(R"("c": {"type": "cloth", "grain.along": 1, "friction": 1})");
    set(scene, "c", "grain.around.axis", "[1, 0, 0]");
    set(scene, "c", "density", "2");
    set(scene, "c", "grain.along", "3");
    set(scene, "c", "density", "4");
    EXPECT_EQ(
        parameters_of(scene, "c"),
        R"({"density": 4, "grain": {"along": 3, "around": {"axis": [1, 0, 0]}}, "friction": 1})");
    EXPECT_EQ(*given_value(scene.node("c"), "grain.along"), Value{3.0});
    set(scene, "c", "grain", "null");
    EXPECT_EQ(parameters_of(scene, "c"), R"({"density": 4, "friction": 1})");
}

TEST(Commands, WhatIsTypedCountsOnlyIfAllOfItMakesSense) {
    EXPECT_EQ(typed_number(" 4e-2 "), 0.04);
    for (const char* slip : {"0.0.4", "4 cm", "1e", "", "nan", "1e999", "--1"})
        EXPECT_TRUE(fails_with("is not a number", [&] { return typed_number(slip); })) << slip;
    EXPECT_TRUE(fails_with("decimal comma", [] { return typed_number("0,04"); }));
    const graph::Parameter pair{.size = 2, .one_for_all = true};
    EXPECT_EQ(graph::to_json(typed_value(pair, "1, 5")), "[1, 5]");
    EXPECT_TRUE(fails_with("is not a number", [&] { return typed_value(pair, "0.0.4"); }));
    EXPECT_TRUE(fails_with("one number or two", [&] { return typed_value(pair, "1,5"); }));
}

TEST(Commands, KeysAreSetReplacedAndRemoved) {
    Value value = with_key(nullptr, 2, {5.0});
    value = with_key(&value, 0.5, {1.0});
    value = with_key(&value, 2 + 1e-9, {6.0});
    EXPECT_EQ(key_times(&value).size(), 2);
    EXPECT_NEAR(std::get<graph::Curve>(graph::read_argument({.keyed = true}, value)).at(1.25).x,
                3.5, 1e-6);
    EXPECT_TRUE(has_key_at(&value, 0.5) && !has_key_at(&value, 1));
    EXPECT_EQ(without_key(without_key(value, 0.5), 2), Value{6.0});
}

TEST(Commands, ABypassedNodePassesItsInputsOn) {
    const graph::Frame frame = graph::frame_of(R"(
        "box": {"type": "box"}, "gone": {"type": "file", "bypass": true},
        "moved": {"type": "transform", "in": ["box", "gone"], "translate": [9, 0, 0], "bypass": true})");
    EXPECT_EQ(graph::points_of(frame),
              graph::points_of(graph::frame_of(R"("box": {"type": "box"})")));
}

TEST(Layout, WiresRunRightwardAndNoNodesOverlap) {
    for (const graph::Example& example : graph::examples()) {
        const Scene scene = *Document::open(std::string(example.name)).scene();
        for (const graph::SceneNode& node : scene.nodes) {
            const auto [x, y] = node.layout.value();
            for (const std::string& input : node.inputs)
                EXPECT_LT(find_node(scene, input)->layout->at(0) + node_width, x);
            for (const graph::SceneNode& other : scene.nodes)
                EXPECT_TRUE(&other == &node || abs(other.layout->at(0) - x) > node_width ||
                            abs(other.layout->at(1) - y) > node_height)
                    << example.name;
        }
    }
}

TEST(Layout, AFrameStaysRoundItsNodesAndNoNoteIsCovered) {
    Scene scene = scene_of(R"("a": {"type": "box", "layout": [900, 900]},
        "b": {"type": "noise", "in": "a", "layout": [500, 500]})");
    scene.notes = {{"frame", {490, 480}, {200, 100}, true}, {"note", {10, 10}}};
    lay_out_all(scene);
    EXPECT_EQ(scene.notes[0].layout, (Place{column_pitch - 10, -26}));
    EXPECT_GT(scene.notes[1].layout[1], node_height);
}

TEST(Commands, RemovedModifiersLeaveTheirChainWiredAndARemovedBodyDoesNot) {
    Scene scene = scene_of(R"("cloth": {"type": "cloth", "in": "moved"}, "sheet": {"type": "grid"},
        "moved": {"type": "transform", "in": "bumps"}, "bumps": {"type": "noise", "in": "sheet"},
        "sim": {"type": "simulate", "in": "cloth"})");
    remove_nodes(scene, {"bumps", "moved"});
    EXPECT_EQ(scene.node("cloth").inputs, std::vector<std::string>{"sheet"});
    remove_nodes(scene, {"cloth"});
    EXPECT_TRUE(scene.node("sim").inputs.empty());
}

TEST(Faults, WhatCannotWorkIsNamedAndTheRestStays) {
    Faults faults;
    const Scene working = working_part(scene_of(R"(
        "sheet": {"type": "grid"}, "loose": {"type": "cloth"}, "after": {"type": "simulate", "in": "loose"},
        "odd": {"type": "box", "sise": 1}, "lost": {"type": "merge", "in": "nothing"})",
                                                R"("output": "after",)"),
                                       faults);
    EXPECT_THAT(faults, ElementsAre(Key("loose"), Key("lost"), Key("odd")));
    EXPECT_THAT(faults["odd"], ::testing::StartsWith("odd.sise: unknown"));
    EXPECT_EQ(graph::Graph(working).cook(0).surfaces.at(0).name, "sheet");
    faults.clear();
    const Document cycle(
        scene_of(R"("a": {"type": "merge", "in": "b"}, "b": {"type": "merge", "in": "a"})"));
    EXPECT_THAT(working_part(*cycle.scene(), faults).nodes, IsEmpty());
    EXPECT_THAT(faults["a"], HasSubstr("cycle"));
}

TEST(Files, ASavedSceneGivesTheSameFramesAndSavesTheSameText) {
    const ScratchFolder folder;
    for (const char* name : {"playground", "pbd-drop-floor", "chain"}) {
        Document document = Document::open(name);
        EXPECT_TRUE(document.path().empty());
        document.save(folder / "a.json");
        Document again = Document::open((folder / "a.json").string());
        again.save(folder / "b.json");
        EXPECT_EQ(read_text(folder / "a.json"), read_text(folder / "b.json"));
        EXPECT_EQ(graph::points_of(graph::Graph(*again.scene()).cook(3)),
                  graph::points_of(graph::Graph(graph::load_scene(name)).cook(3)));
    }
}

TEST(Files, MeshesAreStillFoundAndCommentsAreNotLost) {
    const ScratchFolder folder;
    write_file(folder / "meshes/tri.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    Document document = Document::open((folder / "meshes/tri.obj").string());
    document.edit([](Scene& scene) { add_node(scene, "cloth", {}); });
    EXPECT_EQ(document.save(folder / "shots/a.json"), "");
    EXPECT_FALSE(document.is_modified());
    EXPECT_THAT(read_text(folder / "shots/a.json"), HasSubstr(R"("../meshes/tri.obj")"));
    document.undo();
    const std::string noted = "// mine\n" + read_text(folder / "shots/a.json");
    write_file(folder / "b.json", noted);
    EXPECT_EQ(read_text(document.save(folder / "b.json")), noted);
    EXPECT_EQ(
        graph::points_of(graph::Graph(graph::load_scene((folder / "b.json").string())).cook(0))
            .size(),
        3);
    std::filesystem::create_symlink("meshes/tri.obj", folder / "link.json");
    EXPECT_TRUE(fails_with("would write over it", [&] { document.save(folder / "link.json"); }));
    EXPECT_TRUE(
        fails_with("end the name in .json", [&] { document.save(folder / "meshes/tri.obj"); }));
}

TEST(Files, UnsavedWorkIsRecoveredOnlyFromAProgramThatHasEnded) {
    const ScratchFolder folder;
    Document document(hanging_scene());
    document.save(folder / "shot.json");
    document.edit([](Scene& scene) { scene.frames = 7; });
    Recovery living(folder / "kept", getppid()), ended(folder / "kept", INT_MAX),
        next(folder / "kept", process_number());
    living.keep(document);
    EXPECT_THAT(next.orphans(), IsEmpty());
    ended.keep(document);
    write_file(folder / "kept/2147483647.1.json", "junk");
    ASSERT_EQ(next.orphans().size(), 1);
    Document recovered = next.recover(next.orphans()[0]);
    EXPECT_THAT(next.orphans(), IsEmpty());
    EXPECT_EQ(recovered.scene()->frames, 7);
    EXPECT_EQ(recovered.path(), folder / "shot.json");
    EXPECT_TRUE(recovered.is_modified());
}

}  // namespace
}  // namespace rumple::studio
