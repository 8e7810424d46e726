// OBJ, PLY and STL as people have them, and the sample files of every format.
#include <fmt/format.h>

#include <algorithm>

#include "formats/binary.h"
#include "formats/mesh_source.h"
#include "geometry/survey.h"
#include "support/assertions.h"
#include "support/environment.h"
#include "support/scratch_folder.h"

namespace rumple::testing {
namespace {

using Indices = std::vector<std::uint32_t>;
using Values = std::vector<double>;

MeshSource read(std::string_view name, std::string_view contents) {
    return read_mesh(ScratchFolder().write(name, contents));
}

::testing::AssertionResult refused(std::string_view name, std::string_view contents,
                                   std::string_view words) {
    return fails_with(words, [&] { return read(name, contents); });
}

/// Each shorter file must be refused, not read as something else.
void expect_cuts_refused(std::string_view name, std::string_view contents) {
    for (std::size_t size = 0; size < contents.size(); ++size) {
        EXPECT_TRUE(refused(name, contents.substr(0, size), name)) << size << " bytes";
    }
}

TEST(Obj, KeepsPointsAndFacesInEveryForm) {
    const MeshSource source = read("A.OBJ",
                                   "# comment \\\r\nmtllib a.mtl\r\n"
                                   "f 1 2 3\r\n"
                                   "v 0 0 0\r\nv\t+1. 0 0 1 # weight\r\n  v 1 \\\r\n 1e0 0\r\n"
                                   "v 9 9 9\r\nv 0 .5 -0\r\n"
                                   "vt 0.25\r\nvt 1 1 0\r\nvn 0 0 1\r\n"
                                   "f 1/1 2/2 3/-1\\\r\n-1/-2\r\n"
                                   "f 1//1 2//1 3//1\r\nf 1/2/1 2/2/1 3/2/1");
    const Faces& faces = *source.mesh.faces;
    EXPECT_EQ(source.mesh.points,
              (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {9, 9, 9}, {0, 0.5, 0}}));
    EXPECT_EQ(faces.corners, (Indices{0, 1, 2, 0, 1, 2, 4, 0, 1, 2, 0, 1, 2}));
    constexpr std::uint32_t none = no_index;
    EXPECT_EQ(faces.corner_uvs, (Indices{none, none, none, 0, 1, 1, 0, none, none, none, 1, 1, 1}));
    EXPECT_EQ(faces.uvs[0], (Vec2{0.25, 0}));
    EXPECT_TRUE(source.warnings.empty());
    EXPECT_EQ(source.points_at({.time = 3}), source.mesh.points);
}

TEST(Obj, ColoursAndGroupsBecomeAttributes) {
    const MeshSource source =
        read("a.obj",
             "o my cape\nv 0 0 0 255 0 51\nv 1 0 0\nv 0 1 0 0 255 0\nv 1 1 0\n"
             "g left top\nf 1 2 3\ng pins\nl 3 4\ng red\np 1\nsurf 0 1\n");
    const auto& attributes = source.mesh.attributes;
    EXPECT_EQ(*attributes.at("blue"), (Values{0.2, 1, 0, 1}));
    EXPECT_EQ(*attributes.at("my cape"), (Values{1, 1, 1, 1}));
    EXPECT_EQ(*attributes.at("top"), (Values{1, 1, 1, 0}));
    EXPECT_EQ(*attributes.at("pins"), (Values{0, 0, 1, 1}));
    EXPECT_EQ(source.warnings.size(), 2U);  // The group "red", and the free-form surface.
}

TEST(Obj, ACommentNeedsNoSpaceBeforeItButANameMayHoldItsSign) {
    const Mesh mesh =
        read("a.obj",
             "v 0 0 0#note\nv 1 0 0#1 2\nv 0 1 1.#\nvt 1#u\ng Box#1 #no\nf 1/1 2/1 3/1#x\n")
            .mesh;
    EXPECT_EQ(mesh.points, (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 1}}));
    EXPECT_EQ(mesh.faces->corners, (Indices{0, 1, 2}));
    ASSERT_EQ(mesh.attributes.size(), 1U);
    EXPECT_TRUE(mesh.attributes.contains("Box#1"));
}

TEST(Obj, FaultsAreNamedWithTheirLine) {
    const std::initializer_list<std::pair<const char*, const char*>> cases{
        {"v 1,5 0 0", "\"1,5\" has a comma"},
        {"v nan 0 0", "\"nan\" is not a finite number"},
        {"v 0 0 -1.#IND00", "\"-1.#IND00\" is not a finite number"},
        {"v 1e999 0 0", "\"1e999\" is not a finite number"},
        {"v 1.0.0 0 0", "\"1.0.0\" is not a finite number"},
        {"v 1 2", "a number is missing"},
        {"v 1 2 3 4 5", "a point has three numbers"},
        {"v1 2 3", "\"v1\" is not an OBJ statement"},
        {"f 1 2", "a face needs at least 3"},
        {"f 0 1 2", "there is no point 0"},
        {"f 1 2 -4", "there is no point -4"},
        {"f 1 2 4294967297", "there is no point 4294967297"},
        {"f 1 2 2.5", "\"2.5\" is not the number of a point"},
        {"f 1/1 2/1 3/2", "there is no UV 2"}};
    for (const auto& [line, words] : cases) {
        EXPECT_TRUE(refused("a.obj", fmt::format("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n{}\n\n", line),
                            fmt::format("a.obj:5: {}", words)));
    }
    EXPECT_TRUE(refused("a.obj", "# nothing\n", "has no points"));
    EXPECT_TRUE(refused("a.3ds", "", "Give an .obj"));
    EXPECT_TRUE(refused("a.abc", "", "Alembic is not read"));
}

std::string ply_header(std::string_view format, std::string_view point_count = "3") {
    return fmt::format(
        "ply\nformat {} 1.0\ncomment end_header\nelement vertex {}\nproperty float x\n"
        "property float y\nproperty double z\nproperty uchar red\nproperty short stiffness\n"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n",
        format, point_count);
}

std::string binary_ply(std::endian order) {
    std::string bytes =
        ply_header(order == std::endian::big ? "binary_big_endian" : "binary_little_endian");
    const auto add = [&](auto value) {
        append_little_endian(bytes, value);
        if (order == std::endian::big) std::reverse(bytes.end() - sizeof value, bytes.end());
    };
    for (int k = 0; k < 3; ++k) {
        add(static_cast<float>(k));
        add(static_cast<float>(k * k));
        add(0.1);
        add(static_cast<std::uint8_t>(51 * k));
        add(static_cast<std::int16_t>(-k));
    }
    add(std::uint8_t{3});
    for (const std::int32_t point : {2, 0, 1}) add(point);
    return bytes;
}

constexpr const char* ply_points = "0 0 0.1 0 0\n1 1 0.1 51 -1\n2 4 0.1 102 -2\n";

TEST(Ply, AllThreeEncodingsAgree) {
    for (const std::string& file :
         {ply_header("ascii") + ply_points + "3 2 0 1", binary_ply(std::endian::little),
          binary_ply(std::endian::big)}) {
        const Mesh mesh = read("a.ply", file).mesh;
        EXPECT_EQ(mesh.points, (std::vector<Vec3>{{0, 0, 0.1}, {1, 1, 0.1}, {2, 4, 0.1}}));
        EXPECT_EQ(mesh.faces->corners, (Indices{2, 0, 1}));
        EXPECT_EQ(*mesh.attributes.at("red"), (Values{0, 0.2, 0.4}));
        EXPECT_EQ(*mesh.attributes.at("stiffness"), (Values{0, -1, -2}));
    }
}

TEST(Ply, ReadsStripsAndSkipsOtherElements) {
    const MeshSource source = read(
        "a.ply",
        "ply\nformat ascii 1.0\nelement edge 1\nproperty list uchar int ends\nelement vertex 4\n"
        "property float x\nproperty float y\nproperty float z\nproperty float nx\n"
        "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
        "2 0 1\n0 0 0 nan\n1 0 0 0\n0 1 0 0\n1 1 0 0\n8 0 1 2 3 -1 3 2 0\n");
    EXPECT_EQ(source.mesh.faces->corners, (Indices{0, 1, 2, 2, 1, 3, 3, 2, 0}));
    EXPECT_TRUE(source.mesh.attributes.empty());
    EXPECT_EQ(source.warnings.size(), 1U);
}

TEST(Ply, ABareRemarkIsPassedOverButAMisspeltDeclarationIsNot) {
    const std::string plain = ply_header("ascii") + ply_points + "3 0 1 2\n";
    const auto with = [&](const std::string& line) {
        return std::string(plain).insert(plain.find("element"), line + "\n");
    };
    const MeshSource source = read("a.ply", with("Created by Blender3D 247 - www.blender.org"));
    EXPECT_EQ(source.mesh.points, read("a.ply", plain).mesh.points);
    EXPECT_TRUE(source.warnings.empty());
    for (const char* remark : {"Scanned face model", "2008 scan"})
        EXPECT_EQ(read("a.ply", with(remark)).mesh.points, source.mesh.points);
    for (const char* slip : {"elemnt vertex 3", "proprty float w", "formt ascii 1.0", "0 0 0"})
        EXPECT_TRUE(refused("a.ply", with(slip), "does not belong here"));
}

TEST(Ply, FaultsAreNamedWithTheirPlace) {
    const std::string start = ply_header("ascii") + ply_points;
    EXPECT_TRUE(refused("a.ply", start + "3 0 1 3\n", "a.ply:16: there is no point 3"));
    EXPECT_TRUE(refused("a.ply", start + "3 0 1 2 1\n", "a.ply:16: there are more values"));
    EXPECT_TRUE(refused("a.ply", start + "3 0 1 2\n3 0 1 2\n", "a.ply:17: there is more data"));
    EXPECT_TRUE(refused("a.ply", start + "4000000000 0 1 2\n", "a.ply:16: a number is missing"));
    EXPECT_TRUE(refused("a.ply", ply_header("ascii") + "0 inf 0 0 0\n", "a.ply:13: \"y\" is inf"));
    EXPECT_TRUE(refused("a.ply", ply_header("binary_big_endian", "9000000000000000000"), "claims"));
    expect_cuts_refused("a.ply", binary_ply(std::endian::little));
}

std::string binary_stl(std::uint32_t claimed, float x) {
    std::string bytes = fmt::format("{:80}", "solid, says the title");
    append_little_endian(bytes, claimed);
    for (const float value : {0.F, 0.F, 1.F, 0.F, 0.F, 0.F, x, 0.F, 0.F, 0.F, 1.F, 0.F}) {
        append_little_endian(bytes, value);
    }
    return bytes + "  ";
}

TEST(Stl, TextAndBinaryAgree) {
    const std::vector<Vec3> expected{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}};
    const Mesh text = read("a.stl",
                           "SOLID my part\nfacet normal nan nan nan\n outer loop\n  vertex 0 0 0\n"
                           "  vertex 2.0E+00 0 0\n  vertex 0 1 0\n endloop\nendfacet\nendsolid")
                          .mesh;
    EXPECT_EQ(text.points, expected);
    EXPECT_EQ(text.faces->size(), 1U);
    EXPECT_TRUE(text.attributes.contains("my part"));
    EXPECT_EQ(read("a.stl", binary_stl(1, 2)).mesh.points, expected);
    EXPECT_EQ(read("a.stl", binary_stl(1, 2) + "\n").mesh.points, expected);
}

TEST(Stl, FaultsAreNamedWithTheirPlace) {
    EXPECT_TRUE(refused("a.stl", binary_stl(4'000'000'000, 1), "claims 4000000000 triangles"));
    EXPECT_TRUE(refused("a.stl", binary_stl(1, NAN), "a.stl: byte 108"));
    EXPECT_TRUE(
        refused("a.stl", "solid\nouter loop\nvertex 0 0 0\nendloop", "a.stl:4: a facet needs"));
    EXPECT_TRUE(refused("a.stl", "solid\nouter loop\nvertex 0 0 0\n", "ends inside a facet"));
    expect_cuts_refused("a.stl", binary_stl(1, 2));
}

TEST(Samples, HaveTheirPublishedCounts) {
    if (!samples()) GTEST_SKIP() << "RUMPLE_SAMPLES is not set";
    struct Sample {
        const char* file;
        std::size_t points, triangles;
        std::optional<std::size_t> open_edges, crossings, welded_points, uv_seam_points;
        double volume = 0;
    };
    const std::initializer_list<Sample> table{
        {"garments/skirt.obj", 2682, 5220, 144, 0, {}, 46},
        {"garments/skirt_body.obj", 1358, 2690, 28, 0},
        {"garments/puffer_jacket.obj", 3112, 6120, 108, 0, {}, 162},
        {"garments/puffer_jacket_body.obj", 1358, 2690, 28, 0},
        {"garments/unisex_shirt.obj", 6436, 12736, 140, 0},
        {"garments/patterned_cloth_cm.obj", 10598, 19999, 1197, 1, {}, 414},
        {"closed/spot.obj", 2930, 5856, 0, 0, {}, 277, 0.71826},
        {"closed/hollow_teapot.obj", 1134, 2268, 0, 0, {}, {}, 0.14175},
        {"closed/dodecahedron_ngon.obj", 20, 36, 0, 0, {}, {}, 2.7852},
        {"messy/bunny_uv_split.obj", 2741, 4968, 42, {}, 2503},
        {"messy/cornell_box.obj", 76, 36},
        {"messy/moebius.obj", 280, 448, 112},
        {"stl_ply/head_mount.stl", 9834, 3278, {}, 27, 1607},
        {"stl_ply/sphere_ascii.stl", 672, 224, 0, {}, 114},
        {"stl_ply/spot.ply", 2930, 5856, 0},
        {"gltf/CesiumMan.glb", 3273, 4672, 0, 0, 2338},
        {"gltf/AnimatedMorphCube/AnimatedMorphCube.gltf", 24, 12},
        {"gltf/CesiumMilkTruck/CesiumMilkTruck.gltf", 2392 + 2 * 586, 2088 + 2 * 768},
        {"gltf/simple_skin.gltf", 10, 8}};
    for (const Sample& sample : table) {
        const std::string_view file = sample.file;
        SCOPED_TRACE(file);
        const MeshSource source = read_mesh(*samples() / "meshes" / sample.file);
        const Survey survey = survey_mesh(source.mesh);
        const auto agrees = [](std::size_t found, std::optional<std::size_t> published) {
            EXPECT_EQ(found, published.value_or(found));
        };
        EXPECT_TRUE(source.warnings.empty());
        agrees(survey.points, sample.points);
        agrees(survey.triangles, sample.triangles);
        agrees(survey.open_edges, sample.open_edges);
        agrees(survey.crossings.size(), sample.crossings);
        agrees(survey.welded_points, sample.welded_points);
        agrees(survey.uv_seam_points, sample.uv_seam_points);
        EXPECT_EQ(survey.orientable, !file.ends_with("moebius.obj"));
        agrees(survey.non_manifold_edges, file.ends_with("head_mount.stl") ? 3 : 0);
        if (sample.volume > 0) {
            EXPECT_NEAR(survey.volume.value_or(0) / sample.volume, 1, 1e-4);
        }
    }
}

TEST(Samples, CesiumMansBindPoseStandsWhereHeWalks) {
    if (!samples()) GTEST_SKIP() << "RUMPLE_SAMPLES is not set";
    const MeshSource man = read_mesh(*samples() / "meshes/gltf/CesiumMan.glb");
    EXPECT_EQ(man.clips.at(0).duration, 2);
    const Bounds bounds = survey_mesh(man.mesh).bounds;
    EXPECT_TRUE(near(bounds.size(), {0.312, 1.507, 1.138}, 0.002));  // Upright, with arms spread.
    for (const double time : {0.0, 0.5, 1.0, 1.5}) {
        const std::vector<Vec3> walking = man.points_at({.time = time});
        double farthest = 0;
        for (std::size_t i = 0; i < walking.size(); ++i) {
            const Vec3& bound = man.mesh.points[i];
            if (abs(bound.y - 0.75) < 0.05 && abs(bound.z) < 0.15) {  // His waist.
                farthest = max(farthest, length(walking[i] - bound));
            }
        }
        EXPECT_GT(farthest, 0);
        EXPECT_LT(farthest, 0.08);
    }
}

}  // namespace
}  // namespace rumple::testing
