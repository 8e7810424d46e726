// The scene file, its values and its errors.
#include <fmt/format.h>

#include <numbers>

#include "graph/node_type.h"
#include "graph/scene_files.h"
#include "scenes.h"
#include "support/scratch_folder.h"

namespace rumple::graph {
namespace {

using ::testing::ElementsAre;

auto refuses_text(std::string_view text, std::string_view words) {
    return fails_with(words, [&] { parse_scene(text, "shot.json"); });
}

TEST(Json, TakesCommentsAndTrailingCommasButLeavesTextAlone) {
    const Value value = parse_json(R"(// One "quote
        {"a": [1, 2, /* ] */ ], "b": "// ,] /* \" \\", // ,
        })");
    EXPECT_EQ(to_json(value), R"({"a": [1, 2], "b": "// ,] /* \" \\"})");
    for (const char* text :
         {"[,]", "[1,,]", "{,}", "[1] /* open", "[1] 2", "", "[1e999]", "[NaN]"}) {
        EXPECT_TRUE(fails_with("not valid JSON", [&] { parse_json(text); })) << text;
    }
}

TEST(Json, ErrorsHaveTheirLine) {
    EXPECT_TRUE(
        refuses_text("{/* a\nb */\n\"fps\": 60\n\"frames\": 2}", "shot.json:4: not valid JSON"));
    EXPECT_TRUE(refuses_text("{\"fps\": 1,\n\n\"fps\": 2}",
                             R"(shot.json:3: the key "fps" is given twice, first on line 1)"));
    EXPECT_TRUE(refuses_text("{\n\"fps\": 0\n}", "shot.json:2: fps: 0 is out of range"));
    EXPECT_TRUE(refuses_text(std::string(100'000, '['), "nest more than"));
}

TEST(SceneFile, RefusesWhatItDoesNotKnow) {
    EXPECT_TRUE(refuses_text(R"({"lights": 1, "rumple": 2})", "use a newer Rumple"));
    EXPECT_TRUE(refuses_text(R"({"rumple": "1"})", "expected the format's version"));
    EXPECT_TRUE(refuses_text(R"({"frame": 2})", R"(did you mean "frames"?)"));
    EXPECT_TRUE(refuses_text(R"({"frames": 1e12})", "out of range"));
    EXPECT_TRUE(refuses_text(R"({"rumple": 1})", R"(no "nodes")"));
    EXPECT_TRUE(refuses_text(R"({"nodes": {"a": {}}})", "a: a node needs a type"));
    EXPECT_TRUE(refuses_text(R"({"nodes": {"a": {"type": "merge", "in": 3}}})", "a.in: expected"));
    EXPECT_TRUE(refuses_text("[]", "a scene is a JSON object"));
}

TEST(SceneFile, KeepsItsNotesAndFrames) {
    const Scene scene = scene_of(
        R"("a": {"type": "grid"})",
        R"("notes": [{"text": "one\n\"two\""}, {"layout": [1, -2], "size": [30, 40], "frame": true}],)");
    EXPECT_EQ(parse_scene(scene_text(scene), "saved").notes,
              (std::vector<Note>{{.text = "one\n\"two\""}, {"", {1, -2}, {30, 40}, true}}));
    EXPECT_TRUE(refuses_text(R"({"notes": [{"txt": ""}]})", R"(did you mean "text"?)"));
    EXPECT_TRUE(refuses_text(R"({"notes": [{"size": [0, 5]}]})", "out of range"));
}

TEST(SceneFile, SuggestsTheNearestName) {
    const std::string sheet = R"("sheet": {"type": "grid"},)";
    EXPECT_TRUE(refuses(R"("a": {"type": "gird"})",
                        R"(test.json:1: a.type: unknown node type "gird"; did you mean "grid"?)"));
    EXPECT_TRUE(refuses(sheet + R"("c": {"type": "cloth", "in": "sheet", "bending": 1})",
                        R"(c.bending: unknown cloth parameter "bending"; did you mean "bend"?)"));
    EXPECT_TRUE(refuses(sheet + R"("c": {"type": "cloth", "in": "shet"})",
                        R"(c.in: unknown node "shet"; did you mean "sheet"?)"));
    EXPECT_TRUE(refuses(sheet + R"("c": {"type": "cloth", "in": "sheet", "fabric": "Coton"})",
                        R"(did you mean "cotton"?)"));
    EXPECT_TRUE(fails_with(R"(output: unknown node "seet")",
                           [&] { frame_of(sheet, 0, R"("output": "seet",)"); }));
}

TEST(SceneFile, ChecksEveryValue) {
    const std::array<std::pair<const char*, const char*>, 13> cases{{
        {R"("size": [1, 2, 3])", "a.size: expected one number or a list of 2 numbers"},
        {R"("size": "1")", "a.size: expected"},
        {R"("size": [0, 1])", "a.size: 0 is out of range"},
        {R"("center": 1)", "a.center: expected a list of 3 numbers"},
        {R"("points": [2.5, 2])", "whole number"},
        {R"("points": [100000, 100000])", "a.points: this would make 10000000000 points"},
        {R"("points": {"keys": [[0, 2]]})", "cannot be keyed"},
        {R"("size": {"attribute": "s"})", "cannot be painted"},
        {R"("size": {"keys": []})", "[seconds, value]"},
        {R"("size": {"keys": [[1, 1], [1, 2]]})", "later than the one before"},
        {R"("size": {"formula": "x"})", "may use only t"},
        {R"("size": {"formula": "t - 1"})", "a.size at 0 s: -1 is out of range"},
        {R"("in": "a")", "takes no input"},
    }};
    for (const auto& [member, words] : cases) {
        EXPECT_TRUE(refuses(fmt::format(R"("a": {{"type": "grid", {}}})", member), words));
    }
    EXPECT_TRUE(refuses(R"("a": {"type": "file"})", "a.path: this must be given"));
    EXPECT_TRUE(refuses(R"("a": {"type": "merge"})", "a.in: this node needs an input"));
}

TEST(SceneFile, AssignmentsTakeJsonOrABareWord) {
    Scene scene =
        scene_of(R"("a": {"type": "grid", "size": 3}, "b.c=d": {"type": "merge", "in": "a"})");
    for (const char* text : {"a.size=[1, 2]", "a.word=x == 1", "b.c=d.type=transform", "fps=24"})
        scene.assign(text);
    EXPECT_EQ(to_json({scene.nodes[0].parameters}), R"({"size": [1, 2], "word": "x == 1"})");
    EXPECT_EQ(scene.nodes[1].type, "transform");
    EXPECT_EQ(scene.fps, 24);
    EXPECT_TRUE(fails_with("not valid JSON", [&] { scene.assign("a.size=[1, 2"); }));
    EXPECT_TRUE(fails_with(R"(did you mean "a"?)", [&] { scene.assign("A.size=1"); }));
    EXPECT_TRUE(fails_with("NODE.PARAMETER=VALUE", [&] { scene.assign("a.size"); }));
    EXPECT_TRUE(fails_with("NODE.PARAMETER=VALUE", [&] { scene.assign("size=1"); }));
}

TEST(SceneFile, PathsStartAtTheScenesFolder) {
    const rumple::testing::ScratchFolder folder;
    folder.write("one.obj", "v 0 0 0\nv 100 0 0\nv 0 200 300\nf 1 2 3\n");
    const auto path = folder.write(
        "shot.json",
        "\xEF\xBB\xBF"
        R"({"nodes": {"a": {"type": "file", "path": "one.obj", "scale": 0.01, "up": "z"}}})");
    EXPECT_TRUE(near(points_of(Graph(load_scene(path.string())).cook(0))[2], {0, 3, -2}));
    EXPECT_TRUE(refuses(R"("a": {"type": "file", "path": "absent.obj"})", "a.path: "));
    EXPECT_TRUE(fails_with(R"(did you mean "drape"?)", [] { load_scene("drap"); }));
}

TEST(Values, KeysAreLinearAndHeldPastTheEnds) {
    const Parameter pair{.size = 2, .one_for_all = true, .keyed = true};
    const auto curve =
        std::get<Curve>(read_argument(pair, parse_json(R"({"keys": [[1, 2], [3, [4, 0]]]})")));
    EXPECT_EQ(curve.at(0).x, 2);
    EXPECT_EQ(curve.at(1.5).x, 2.5);
    EXPECT_EQ(curve.at(1.5).y, 1.5);
    EXPECT_EQ(curve.at(9).x, 4);
    const auto formulas =
        std::get<Curve>(read_argument(pair, parse_json(R"({"formula": ["t^2", 7]})")));
    EXPECT_EQ(formulas.at(3).x, 9);
    EXPECT_EQ(formulas.at(3).y, 7);
    EXPECT_TRUE(formulas.moves());
}

TEST(Formulas, FollowTheUsualRules) {
    const std::array<std::pair<const char*, double>, 11> cases{{
        {"-x^2", -4},
        {"2^3^2", 512},
        {"2^-1", 0.5},
        {"x + y * z - i / t", 13.5},
        {"x >= 2 && y != 3 ? 1 : z <= 4 || 0", 1},
        {"0.5 && 1", 1},
        {"ln(exp(x))", 2},
        {"min(x, y) + max(x, y, z) + abs(-1) + sqrt(z)", 9},
        {"cos(pi) + sin(0) + tan(0)", -1},
        {"mod(-1, 4) + floor(1.5) + smoothstep(0, 4, x)", 4.5},
        {"pi", std::numbers::pi},
    }};
    const std::vector points(6, Vec3{2, 3, 4});
    for (const auto& [text, expected] : cases) {
        EXPECT_DOUBLE_EQ(Formula(text).evaluate(points, 10)[5], expected) << text;
    }
    EXPECT_TRUE(Formula("2*t").uses_time());
    EXPECT_FALSE(Formula("sqrt(tan(x)) + atan2(x, y)").uses_time());
}

TEST(Formulas, BindAsTheyAlwaysHave) {
    for (const auto& [text, expected] :
         std::initializer_list<std::pair<const char*, double>>{{"2^3^2", 512},
                                                               {"-2^2", -4},
                                                               {"2^-1*4", 2},
                                                               {"8/-2*2", -8},
                                                               {"8-2-1", 5},
                                                               {"1 < 2 == 1", 1},
                                                               {"1 || 0 && 0", 1},
                                                               {"0 ? 1 : 0 ? 2 : 3", 3},
                                                               {"1 ? 0 ? 4 : 5 : 6", 5},
                                                               {"1 + 1 ? 2 : 3 + 4", 2},
                                                               {"max(1, 0 ? 9 : 2, -3)", 2},
                                                               {"min(7)", 7},
                                                               {"mod(-1, 3)", 2},
                                                               {".5 + 3. + 1E+1 + 2e-999", 13.5},
                                                               {"0 ? 1/0 : 1", 1},
                                                               {"\t1 +\n+2 ", 3}})
        EXPECT_EQ(Formula(text).at(0), expected) << text;
    const std::size_t deepest = Expression::longest / 2 - 1;
    EXPECT_EQ(Formula(std::string(deepest, '(') + "t" + std::string(deepest, ')')).at(3), 3);
}

TEST(Formulas, SayWhatIsWrongAndWhere) {
    for (const auto& [text, cause] : std::initializer_list<std::pair<const char*, const char*>>{
             {"", "a value is missing"},
             {"2 x", "an operator at character 3"},
             {"1 * / 2", "a value at character 5"},
             {"(1", "a ) is missing"},
             {"1)", "a ) too many"},
             {"1 ? 2", "a : is missing"},
             {"(1 ? 2) : 3", "a : is missing"},
             {"1 : 2", "no ?"},
             {"sin(1, 2)", "takes 1 value, not 2"},
             {"sin", "a ( is missing"},
             {"min()", "a value"},
             {"1e999", "a finite number"},
             {"(1, 2)", "comma"}})
        EXPECT_TRUE(fails_with(cause, [&] { Formula{text}; })) << text;
    EXPECT_TRUE(fails_with("20000 characters", [] { Formula(std::string(20'001, '1')); }));
}

TEST(Formulas, AreNeverMisread) {
    EXPECT_TRUE(fails_with("lone =", [] { Formula("y = 1"); }));
    EXPECT_TRUE(fails_with("decimals with a point", [] { Formula("y > 1,5"); }));
    EXPECT_TRUE(fails_with(R"(did you mean "sqrt"?)", [] { Formula("sqr(x)"); }));
    EXPECT_TRUE(fails_with("cannot read the formula", [] { Formula("(x +"); }));
    EXPECT_TRUE(refuses(
        R"j("a": {"type": "grid", "points": 2}, "b": {"type": "expression", "in": "a", "y": "sqrt(-z)"})j",
        "b.y: the formula \"sqrt(-z)\" gives NaN at point 2"));
}

TEST(Selections, PickAcrossTheInputsOfAMerge) {
    const Frame frame = frame_of(R"("a": {"type": "grid", "size": [0.3, 1], "points": [4, 2]},
        "g": {"type": "group", "in": "a", "select": {"points": [1]}},
        "b": {"type": "grid", "points": 2, "center": [0, 1, 0]},
        "m": {"type": "merge", "in": ["b", "g"]})");
    const auto pick = [&](const char* text) {
        return Selection(parse_json(text)).pick(frame.surfaces[0].parts);
    };
    EXPECT_THAT(pick(R"({"points": [11, 0, 11]})"), ElementsAre(11, 0));
    EXPECT_THAT(pick(R"({"where": "y > 0.5 && x > 0 || i == 4"})"), ElementsAre(1, 3, 4));
    EXPECT_THAT(pick(R"({"box": [[0.05, 0, 0.5], [-0.05, 0, 0]]})"), ElementsAre(9, 10));
    EXPECT_THAT(pick(R"({"group": "g"})"), ElementsAre(5));
    EXPECT_TRUE(fails_with("there is no point 12", [&] { pick(R"({"points": [12]})"); }));
    EXPECT_TRUE(fails_with("not the index", [&] { pick(R"({"points": [-1]})"); }));
    EXPECT_TRUE(fails_with(R"(did you mean "g"?)", [&] { pick(R"({"group": "h"})"); }));
    EXPECT_TRUE(fails_with("one selection", [&] { pick(R"({"points": [], "where": "1"})"); }));
}

TEST(Registry, EveryDeclarationIsComplete) {
    for (const NodeType& type : node_types()) {
        EXPECT_TRUE(type.help.ends_with('.')) << type.name;
        EXPECT_EQ(default_arguments(type).size(), type.parameters.size());
        for (const Parameter& parameter : type.parameters) {
            EXPECT_TRUE(parameter.help.ends_with('.')) << type.name << "." << parameter.name;
            EXPECT_EQ(std::ranges::count(type.parameters, parameter.name, &Parameter::name), 1);
        }
    }
}

}  // namespace
}  // namespace rumple::graph
