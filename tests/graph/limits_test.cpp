// Past a limit of docs/limits.md, the refusal comes before anything is made. And hints about files.
#include "graph/scene_files.h"
#include "scenes.h"
#include "support/scratch_folder.h"
#include "verify/play.h"

namespace rumple::graph {
namespace {

using ::testing::ElementsAre, ::testing::HasSubstr, ::testing::IsEmpty;
using verify::with;

/// Making a graph cooks nothing.
::testing::AssertionResult refused_uncooked(const std::string& nodes, std::string_view words) {
    return fails_with(words, [&] { const Graph graph(scene_of(nodes)); });
}

TEST(Limits, NodesThatMultiplyAreRefusedBeforeAnyIsCooked) {
    std::string finer = R"("n0": {"type": "grid"})", doubled = R"("n0": {"type": "box"})";
    for (int k = 1; k <= 40; ++k) {
        finer += with(R"(, "n$": {"type": "subdivide", "in": "n$"})", k, k - 1);
        doubled += with(R"(, "n$": {"type": "transform", "in": ["n$", "n$"]})", k, k - 1, k - 1);
    }
    EXPECT_TRUE(refused_uncooked(finer, "n8.levels: this would make 31490048 points"));
    EXPECT_TRUE(refused_uncooked(doubled, "n20: this would join more than 1000000 meshes"));
    EXPECT_TRUE(
        refused_uncooked(R"("spots": {"type": "grid", "points": 2000}, "box": {"type": "box"},
        "copies": {"type": "copy_to_points", "in": ["box", "spots"]})",
                         "copies: this would join more than 1000000 meshes"));
}

TEST(Limits, CopiesMayHaveMorePointsForAsLongAsTheyShareThem) {
    const std::string copies =
        R"("spots": {"type": "grid", "points": 60}, "tile": {"type": "grid", "points": 100},
        "copies": {"type": "copy_to_points", "in": ["tile", "spots"]})";
    EXPECT_EQ(count_points(surface_parts(Graph(scene_of(copies)).cook(0).surfaces)), 36'000'000);
    for (const char* user : {R"("expression", "y": "x")", R"("noise")", R"("split")"}) {
        EXPECT_TRUE(refuses(copies + with(R"(, "user": {"type": $, "in": "copies"})", user),
                            "the limit is 20000000"))
            << user;
    }
}

TEST(Limits, SmallFilesThatClaimMuchAreRefused) {
    const rumple::testing::ScratchFolder folder;
    const auto refused = [&](const char* name, const std::string& contents,
                             std::string_view words) {
        return refuses(with(R"("mesh": {"type": "file", "path": $})",
                            quote(folder.write(name, contents).string())),
                       words);
    };
    EXPECT_TRUE(refused("a.gltf",
                        R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2, 3, 4, 5]}],
        "nodes": [{"mesh": 0}, {"mesh": 0}, {"mesh": 0}, {"mesh": 0}, {"mesh": 0}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3999999}]})",
                        "past the limits of 20000000 points"));
    std::string polygon = "v 0 0 0\nf";
    for (int k = 0; k <= 10'000; ++k) polygon += " 1";
    EXPECT_TRUE(refused("a.obj", polygon, "face 0 has 10001 corners, and the limit is 10000"));
    for (int k = 0; k < 70; ++k) folder.write(with("$.cfg", k), with("import = $.cfg", k + 1));
    EXPECT_TRUE(fails_with("imports nest more than 64 deep",
                           [&] { load_scene((folder / "0.cfg").string()); }));
}

TEST(Ambiguity, IsNamed) {
    const rumple::testing::ScratchFolder folder;
    const auto load = [&](const char* name, const char* text) {
        return load_scene(folder.write(name, text).string());
    };
    EXPECT_TRUE(refuses(R"("a": {"type": "sphere", "radius": 0,25})", "decimal comma"));
    EXPECT_TRUE(refuses(R"("a": {"type": "sphere", "radius": "0,25"})", "decimal comma"));
    EXPECT_TRUE(fails_with("decimal comma", [&] { load("a.w", "RK4 0,001"); }));
    EXPECT_TRUE(fails_with("decimal comma", [&] { load("a.cfg", "fps = 2,5"); }));
    folder.write("the arch é.cfg", "procedural_scene = arch\nfps = 10");
    const Scene scene =
        load("b.cfg", "import = the arch é.cfg # Here\nfps = 20\nfps = 1 000\nbounce_on = True");
    EXPECT_EQ(scene.fps, 1);
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("\"000\" is passed over"),
                                            HasSubstr("b.cfg:3: fps is repeated from line 2"),
                                            HasSubstr("\"True\" is false")));
}

TEST(Hints, ComeForABodyThatIsHugeOrInsideOut) {
    const rumple::testing::ScratchFolder folder;
    const std::string points = "v 0 0 0\nv 50 0 0\nv 0 50 0\nv 0 0 50\n";
    folder.write("out.obj", points + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    folder.write("in.obj", points + "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n");
    const auto warnings = [&](const char* file, const char* placing) {
        Scene scene = scene_of(
            with(R"("mesh": {"type": "file", $}, "placed": {"type": "transform", "in": "mesh", $},
            "body": {"type": "rigid", "in": "placed"}, "sim": {"type": "simulate", "in": "body"})",
                 file, placing));
        scene.folder = folder.path();
        Graph graph(scene);
        graph.cook(1);
        return texts_of(graph.take_warnings());
    };
    EXPECT_THAT(warnings(R"("path": "out.obj")", ""),
                ElementsAre(HasSubstr(
                    "mesh.path: The mesh is 50 units long, which looks like centimetres")));
    EXPECT_THAT(warnings(R"("path": "out.obj")", R"("scale": 0.01)"), IsEmpty());
    EXPECT_THAT(warnings(R"("path": "out.obj", "scale": 1)", ""), IsEmpty());
    EXPECT_THAT(warnings(R"("path": "in.obj", "scale": 0.01)", ""),
                ElementsAre(HasSubstr("4 of the 4 triangles face inward")));
}

}  // namespace
}  // namespace rumple::graph
