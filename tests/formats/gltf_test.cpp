// glTF: accessors, scenes, animation, the bind pose, and damaged files.
#include <numbers>

#include "gltf_builder.h"
#include "support/assertions.h"

namespace rumple::testing {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr float root_half = std::numbers::sqrt2_v<float> / 2;
constexpr double tolerance = 1e-6;

const std::string one_node = one_mesh + R"(,"nodes":[{"mesh":0}])";

/// The times are accessor 1, and the values accessor 2.
std::string clip(std::string_view path, std::string_view interpolation = "LINEAR", int node = 0) {
    return fmt::format(R"(,"animations":[{{"name":"walk","samplers":[{{"input":1,"output":2,)"
                       R"("interpolation":"{}"}}],"channels":[{{"sampler":0,"target":)"
                       R"({{"node":{},"path":"{}"}}}}]}}])",
                       interpolation, node, path);
}

TEST(Gltf, PlacesEachInstanceOfTheChosenScene) {
    const Mesh mesh = Gltf()
                          .read(one_mesh + R"(,"scene":1,"scenes":[{"nodes":[3]},{"nodes":[2]}],
        "nodes":[{"mesh":0,"name":"left","scale":[-1,1,1]},
                 {"mesh":0,"translation":[0,0,5],"rotation":[0,0,1,1],"scale":[3,1,1]},
                 {"children":[1,0],"matrix":[0,0,-2,0, 0,2,0,0, 2,0,0,0, 10,0,0,1]},
                 {"mesh":0}])")
                          .mesh;
    ASSERT_EQ(mesh.points.size(), 6U);
    EXPECT_TRUE(near(mesh.points[1], {20, 6, 0}));
    EXPECT_TRUE(near(mesh.points[4], {10, 0, 2}));
    EXPECT_EQ(mesh.faces->corners, (Indices{0, 1, 2, 3, 5, 4}));
    EXPECT_EQ(*mesh.attributes.at("left"), (std::vector<double>{0, 0, 0, 1, 1, 1}));
}

TEST(Gltf, ReadsEveryKindOfAccessorAndPrimitive) {
    Gltf file;
    file.add<std::int16_t>("VEC3", 4,
                           {0, 0, 0, 9, 32767, 0, 0, 9, 0, -32768, 0, 9, 32767, 32767, 0, 9},
                           R"(,"normalized":true)", R"(,"byteStride":8)");
    file.add<std::uint8_t>("VEC2", 4, {0, 0, 255, 51, 0, 0, 0, 0}, R"(,"normalized":true)");
    file.add<std::uint16_t>("SCALAR", 1, {2});
    file.add<float>("SCALAR", 1, {0.5});
    file.add_raw(R"({"componentType":5126,"type":"SCALAR","count":4,"sparse":{"count":1,
        "indices":{"bufferView":3,"componentType":5123},"values":{"bufferView":4}}})");
    const Mesh mesh = file.read(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[
        {"mode":5,"attributes":{"POSITION":1,"TEXCOORD_0":2,"_PIN":5}},
        {"mode":6,"attributes":{"POSITION":1,"TEXCOORD_0":2,"_PIN":5}},
        {"mode":0,"attributes":{"POSITION":0,"COLOR_0":0}}]}])")
                          .mesh;
    ASSERT_EQ(mesh.points.size(), 7U);
    EXPECT_EQ(mesh.points[2], (Vec3{0, -1, 0}));
    EXPECT_EQ(mesh.points[3], (Vec3{1, 1, 0}));
    EXPECT_EQ(mesh.faces->corners, (Indices{0, 1, 2, 1, 3, 2, 1, 2, 0, 2, 3, 0}));
    EXPECT_EQ(mesh.faces->uvs[1], (Vec2{1, 0.8}));
    EXPECT_EQ(*mesh.attributes.at("pin"), (std::vector<double>{0, 0, 0.5, 0, 0, 0, 0}));
    EXPECT_EQ(*mesh.attributes.at("red"), (std::vector<double>{1, 1, 1, 1, 0, 1, 0}));
}

TEST(Gltf, BuffersAreBesideTheFileOrInIt) {
    const Gltf file;
    const ScratchFolder folder;
    folder.write("my data/a.bin", file.bytes());
    const auto read = [&](std::string_view uri) {
        return read_mesh(folder.write("a.gltf", file.json(one_node, uri))).mesh.points;
    };
    const std::vector<Vec3> expected{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}};
    EXPECT_EQ(read("my%20data/a.bin"), expected);
    EXPECT_EQ(read("data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAAAA=="), expected);
    EXPECT_TRUE(fails_with("nothing is fetched", [&] { return read("scheme:a.bin"); }));
    EXPECT_TRUE(fails_with("b.bin: there is no such file", [&] { return read("b.bin"); }));
}

TEST(Gltf, InterpolatesKeysInAllThreeWays) {
    Gltf plain, cubic;
    plain.add<float>("SCALAR", 2, {0, 2});
    plain.add<float>("VEC3", 2, {0, 0, 0, 8, 0, 0});
    cubic.add<float>("SCALAR", 2, {0, 2});
    cubic.add<float>("VEC3", 6, {7, 7, 7, 0, 0, 0, 0, 1, 0, 12, 1, 0, 8, 2, 0, 7, 7, 7});
    const auto at = [](const Gltf& file, const char* interpolation, double time) {
        return file.read(one_node + clip("translation", interpolation))
            .points_at({.time = time})[0];
    };
    EXPECT_TRUE(near(at(plain, "STEP", 1.9), {0, 0, 0}));
    EXPECT_TRUE(near(at(plain, "STEP", 2), {8, 0, 0}));
    EXPECT_TRUE(near(at(plain, "LINEAR", 0.5), {2, 0, 0}));
    EXPECT_TRUE(near(at(plain, "LINEAR", 50), {8, 0, 0}));
    EXPECT_TRUE(near(at(cubic, "CUBICSPLINE", 1.5), {1.5 * 1.5 * 1.5, 1.5, 0}));  // (t^3, t, 0).
}

TEST(Gltf, LoopsWithoutAJumpWhenTheFirstKeyIsLate) {
    Gltf file;
    file.add<float>("SCALAR", 3, {0.25, 0.5, 1});
    file.add<float>("VEC3", 3, {1, 0, 0, 2, 0, 0, 0, 0, 0});
    const MeshSource source = file.read(one_node + clip("translation"));
    const auto x = [&](double time) { return source.points_at({.time = time, .loop = true})[0].x; };
    for (int step = 0; step < 300; ++step) {
        EXPECT_LE(abs(x(0.01 * (step + 1)) - x(0.01 * step)), 0.04 + tolerance) << step;
    }
    EXPECT_EQ(x(0), 1);
    EXPECT_EQ(x(2.5), 2);
    EXPECT_EQ(source.find_clip("walk"), 0U);
    EXPECT_EQ(source.find_clip("0"), 0U);
    EXPECT_TRUE(fails_with("Choose from 0 (\"walk\")", [&] { return source.find_clip("1"); }));
}

TEST(Gltf, MorphsFromTheirDefaultWeights) {
    Gltf file;
    file.add<float>("SCALAR", 2, {0, 1});
    file.add<float>("SCALAR", 4, {0, 0, 9, 2});
    const MeshSource source = file.read(R"("nodes":[{"mesh":0}],"meshes":[{"weights":[0,0.5],
        "primitives":[{"attributes":{"POSITION":0},"targets":[{"NORMAL":0},{"POSITION":0}]}]}])" +
                                        clip("weights"));
    EXPECT_EQ(source.mesh.points[1].x, 1.5);
    EXPECT_EQ(source.points_at({.time = 1})[1].x, 3);
    EXPECT_EQ(source.points_at({.time = 1, .weight = 0.5})[1].x, 2.25);
}

/// An arm along the mesh's Y, with an elbow at y = 1. Point 2 is its hand, and point 1 follows both
/// joints. The file's nodes have the elbow bent by 90 degrees, and the clip straightens it.
MeshSource read_arm(std::string_view mesh_node, std::string_view skeleton_node) {
    Gltf file;
    file.add<float>("SCALAR", 2, {0, 1});
    file.add<float>("VEC4", 2, {0, 0, root_half, root_half, 0, 0, 0, -1});
    file.add<std::uint8_t>("VEC4", 3, {0, 0, 0, 0, 0, 1, 0, 0, 1, 99, 0, 0});
    file.add<float>("VEC4", 3, {1, 0, 0, 0, 2, 2, 0, 0, 1, 0, 0, 0});
    file.add<float>("MAT4", 2, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
    return file.read(fmt::format(R"("skins":[{{"joints":[2,1],"inverseBindMatrices":5}}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"JOINTS_0":3,"WEIGHTS_0":4}}}}]}}],
            "nodes":[{{"mesh":0,"skin":0{}}},{{"translation":[0,1,0],"rotation":[0,0,1,1]}},
                     {{"children":[1],"translation":[0.1,0,0]}},{{"children":[2]{}}}])",
                                 mesh_node, skeleton_node) +
                     clip("rotation", "LINEAR", 1));
}

TEST(Gltf, SkinsAndBlendsJointsSoThatLimbsKeepTheirLength) {
    const MeshSource arm = read_arm(R"(,"translation":[50,0,0])", "");
    EXPECT_TRUE(near(arm.mesh.points[2], {0, 2, 0}));
    EXPECT_TRUE(near(arm.points_at({})[2], {-0.9, 1, 0}, tolerance));
    EXPECT_TRUE(near(arm.points_at({})[1], {1.1, 1, 0}, tolerance));
    EXPECT_TRUE(
        near(arm.points_at({.time = 0.5})[2], {0.1 - root_half, 1 + root_half, 0}, tolerance));
    EXPECT_TRUE(
        near(arm.points_at({.weight = 0.5})[2], {0.05 - root_half, 1 + root_half, 0}, tolerance));
}

TEST(Gltf, TheBindPoseStandsWhereTheSkeletonDoes) {
    const MeshSource arm =
        read_arm("", R"(,"rotation":[1,0,0,1],"scale":[2,2,2],"translation":[0,7,0])");
    EXPECT_TRUE(near(arm.mesh.points[2], {0, 7, 4}));
    EXPECT_TRUE(near(arm.points_at({.weight = 1e-9})[2], {0, 7, 4}, tolerance));
}

TEST(Gltf, FaultsAreNamedWithTheirPath) {
    Gltf file;
    file.add<std::uint8_t>("SCALAR", 3, {0, 3, 1});
    file.add<float>("VEC3", 4'000'000'000, {0, 0, 0});
    file.add<float>("VEC3", 1, {0, NAN, 0});
    file.add_raw(R"({"componentType":5126,"type":"VEC3","count":4000000000})");
    const auto primitive = [](std::string_view fields) {
        return fmt::format(R"("nodes":[{{"mesh":0}}],"meshes":[{{"primitives":[{{{}}}]}}])",
                           fields);
    };
    const std::initializer_list<std::pair<std::string, const char*>> cases{
        {primitive(R"("attributes":{"POSITION":0},"indices":1)"),
         "primitives[0].indices: names point 3"},
        {primitive(R"("attributes":{"POSITION":1})"),
         "POSITION: has 3 elements of type \"SCALAR\""},
        {primitive(R"("attributes":{"POSITION":2})"), "accessors[2]: claims 4000000000"},
        {primitive(R"("attributes":{"POSITION":3})"), "accessors[3]: element 0 is not finite"},
        {primitive(R"("attributes":{"POSITION":4})"), "accessors[4]: claims 4000000000"},
        {primitive(R"("attributes":{"POSITION":5})"), "POSITION: is 5, but there are 5 accessors"},
        {one_node + clip("scale"), "samplers[0].input: should be one or more times, in order"},
        {one_node + R"(,"extensionsRequired":["ACME_lattices"])", "ACME_lattices"},
        {R"("nodes":[{"children":[1]},{"children":[0]}])", "nodes[0]: its parents go round"},
        {R"("nodes":[{"scale":"big"}])", "nodes[0].scale: should be 3 numbers"},
        {R"("nodes":[)", "line 1, column"},
        {R"("nodes":[])", "has no points"}};
    for (const auto& [body, words] : cases) {
        EXPECT_TRUE(fails_with(words, [&] { return file.read(body); }));
    }
}

TEST(Gltf, AFileCutAnywhereIsRefused) {
    const std::string whole = Gltf().glb(one_node);
    const ScratchFolder folder;
    for (std::size_t size = 0; size < whole.size(); ++size) {
        const auto path = folder.write("a.glb", whole.substr(0, size));
        EXPECT_TRUE(fails_with("a.glb", [&] { return read_mesh(path); })) << size;
    }
}

}  // namespace
}  // namespace rumple::testing
