// FBX as Maya and 3ds Max use it, in text. Blender's binary files are in tests/python/test_fbx.py.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "core/rotation.h"
#include "formats/binary.h"
#include "formats/library_program.h"
#include "formats/mesh_source.h"
#include "support/assertions.h"
#include "support/scratch_folder.h"

namespace rumple::testing {
namespace {

constexpr std::array<Vec3, 4> fbx_points{{{1, 0, 0}, {0, 2, 0}, {0, 0, 3}, {4, 4, 4}}};

/// Object 1 is a model with a triangle, which leaves out the last of fbx_points.
struct FbxText {
    std::string objects, connections;

    explicit FbxText(std::string_view properties = {}, std::string_view corners = "2,0,-2") {
        add_model(1, "skin", "Mesh", 0, properties);
        add(2, 1, "Geometry", "Mesh",
            array("Vertices", "1,0,0,0,2,0,0,0,3,4,4,4") + array("PolygonVertexIndex", corners));
    }

    static std::string array(std::string_view name, std::string_view values) {
        return fmt::format("{}: *{} {{\na: {}\n}}\n", name, std::ranges::count(values, ',') + 1,
                           values);
    }

    static std::string vector(std::string_view name, std::string_view value) {
        return fmt::format("P: \"{}\", \"Vector3D\", \"Vector\", \"A\",{}\n", name, value);
    }

    void add(int id, int owner, std::string_view type, std::string_view kind, std::string_view body,
             std::string_view name = "thing") {
        objects +=
            fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\n{4}}}\n", type, id, name, kind, body);
        if (owner >= 0) connections += fmt::format("C: \"OO\",{},{}\n", id, owner);
    }

    void add_model(int id, std::string_view name, std::string_view kind, int parent,
                   std::string_view properties) {
        add(id, parent, "Model", kind,
            fmt::format("Version: 232\nProperties70: {{\n{}}}\n", properties), name);
    }

    /// Its rotation goes from 0 to 60 degrees about Z, between the file's seconds 1 and 2.
    void turn(int model) {
        add(10, -1, "AnimationStack", "", "", "swing");
        add(11, 10, "AnimationLayer", "", "");
        add(12, 11, "AnimationCurveNode", "", "");
        add(13, -1, "AnimationCurve", "",
            array("KeyTime", "46186158000,92372316000") + array("KeyValueFloat", "0,60"));
        connections +=
            fmt::format("C: \"OP\",12,{}, \"Lcl Rotation\"\nC: \"OP\",13,12, \"d|Z\"\n", model);
    }

    [[nodiscard]] std::string text() const {
        return fmt::format(
            "FBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nObjects: {{\n{}}}\nConnections: "
            "{{\n{}}}\n",
            objects, connections);
    }
};

MeshSource read_as_fbx(std::string_view bytes) {
    const ScratchFolder folder;
    return read_mesh(folder.write("a.fbx", bytes));
}

Vec3 turned_about(const Vec3& axis, double degrees, const Vec3& point) {
    const double half = degrees * std::numbers::pi / 360;
    const Vec3 part = axis * std::sin(half);
    return rotate(Quat{part.x, part.y, part.z, std::cos(half)}, point);
}

class Fbx : public ::testing::Test {
protected:
    void SetUp() override {
#ifndef RUMPLE_READS_FBX
        GTEST_SKIP() << "needs Assimp, which ./check installs";
#endif
    }

    static void expect_points(const std::vector<Vec3>& points, const auto& place) {
        ASSERT_EQ(points.size(), fbx_points.size());
        for (std::size_t k = 0; k < points.size(); ++k)
            EXPECT_TRUE(near(points[k], place(fbx_points[k]), 1e-4)) << "point " << k;
    }
};

TEST_F(Fbx, KeepsThePointsAndTheirOrder) {
    const MeshSource source = read_as_fbx(FbxText().text());
    expect_points(source.mesh.points, std::identity());
    EXPECT_THAT(source.mesh.faces->corners, ::testing::ElementsAre(2, 0, 1));
    EXPECT_EQ(source.space, (SourceSpace{0.01, false}));
}

TEST_F(Fbx, PlaysAJointWithARotationBeforeItsOwn) {
    FbxText file(FbxText::vector("PreRotation", "90,0,0") +
                 FbxText::vector("Lcl Translation", "0,5,0"));
    file.turn(1);
    const MeshSource source = read_as_fbx(file.text());
    ASSERT_EQ(source.clips.size(), 1U);
    EXPECT_EQ(source.clips[0].name, "swing");
    EXPECT_NEAR(source.clips[0].duration, 1, 1e-9);
    expect_points(source.points_at({.time = 0.5}), [](const Vec3& point) {
        return turned_about({1, 0, 0}, 90, turned_about({0, 0, 1}, 30, point)) + Vec3{0, 5, 0};
    });
}

TEST_F(Fbx, TurnsAboutAPivotWithTheGeometryOffset) {
    FbxText file(FbxText::vector("RotationPivot", "1,2,0") +
                 FbxText::vector("PreRotation", "90,0,0") +
                 FbxText::vector("PostRotation", "0,40,0") +
                 FbxText::vector("GeometricTranslation", "0,0,7"));
    file.turn(1);
    expect_points(read_as_fbx(file.text()).points_at({.time = 0.5}), [](const Vec3& point) {
        const Vec3 pivot{1, 2, 0},
            arm = turned_about({0, 1, 0}, -40, point + Vec3{0, 0, 7} - pivot);
        return pivot + turned_about({1, 0, 0}, 90, turned_about({0, 0, 1}, 30, arm));
    });
}

TEST_F(Fbx, PlaysASkinWhoseMeshHasMovedSinceItWasBound) {
    FbxText file(FbxText::vector("Lcl Translation", "0,0,9") +
                 FbxText::vector("GeometricScaling", "2,2,2"));
    file.add_model(3, "bone", "LimbNode", 0, FbxText::vector("Lcl Translation", "1,0,0"));
    file.add(4, 2, "Deformer", "Skin", "");
    file.add(5, 4, "Deformer", "Cluster",
             FbxText::array("Indexes", "0,1,2,3") + FbxText::array("Weights", "1,1,1,1") +
                 FbxText::array("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,-1,0,0,1") +
                 FbxText::array("TransformLink", "1,0,0,0,0,1,0,0,0,0,1,0,1,0,0,1"));
    file.connections += "C: \"OO\",3,5\n";
    file.turn(3);
    expect_points(read_as_fbx(file.text()).points_at({.time = 1}), [](const Vec3& point) {
        if (point == fbx_points.back()) return point * 2.0 + Vec3{0, 0, 9};  // It is in no face.
        return Vec3{1, 0, 0} + turned_about({0, 0, 1}, 60, point * 2.0 - Vec3{1, 0, 0});
    });
}

TEST_F(Fbx, TakesTheSavedWeightOfABlendShapeAndWarnsOfInBetweens) {
    FbxText file;
    file.add(3, 2, "Deformer", "BlendShape", "");
    file.add(4, 3, "Deformer", "BlendShapeChannel", "DeformPercent: 25\n", "face.smile");
    const std::string shape = FbxText::array("Indexes", "1") + FbxText::array("Vertices", "8,0,0") +
                              FbxText::array("Normals", "0,0,0");
    file.add(5, 4, "Geometry", "Shape", shape);
    EXPECT_TRUE(near(read_as_fbx(file.text()).mesh.points[1], {2, 2, 0}));
    file.add(6, 4, "Geometry", "Shape", shape);
    EXPECT_THAT(read_as_fbx(file.text()).warnings,
                ::testing::ElementsAre(::testing::HasSubstr("in-betweens")));
}

TEST(FbxFaults, AreNamed) {
    const auto refuses = [](std::string_view words, const std::string& bytes) {
        return fails_with(words, [&] { read_as_fbx(bytes); });
    };
    const std::string whole = FbxText().text();
    for (std::size_t size = 0; size + 2 < whole.size(); ++size)
        EXPECT_TRUE(refuses("is complete", whole.substr(0, size))) << size;
    EXPECT_TRUE(refuses("a.fbx:1: \"v\" does not start a record", "v 0 0 0\n"));
    EXPECT_TRUE(refuses("names point 4, but it has 4", FbxText({}, "0,1,-5").text()));
    EXPECT_TRUE(refuses("not a finite number", FbxText({}, "0,x,-3").text()));
}

TEST(FbxFaults, AFilePastTheLimitsIsRefusedBeforeItIsUnpacked) {
    std::string bytes("Kaydara FBX Binary  \0\x1a\0", 23);
    append_little_endian<std::uint32_t>(bytes, 7400);
    const auto record = [&](
                            std::string_view name, std::uint32_t count, std::string_view properties,
                            const std::function<void()>& children = [] {}) {
        const std::size_t start = bytes.size();
        for (const std::uint32_t number : {0U, count, 0U}) append_little_endian(bytes, number);
        bytes.append(1, static_cast<char>(name.size())).append(name).append(properties);
        children();
        std::string end;
        append_little_endian(end, static_cast<std::uint32_t>(bytes.size()));
        bytes.replace(start, end.size(), end);
    };
    std::string huge = "d";  // 30,000,000 points, which a megabyte could hold if it were deflated.
    for (const std::uint32_t number : {90'000'000U, 1U, 1'000'000U})
        append_little_endian(huge, number);
    huge.append(1'000'000, '?');
    record("FBXHeaderExtension", 0, "");
    record("Objects", 0, "", [&] {
        record("Model", 1, "C1");
        record("Geometry", 1, "C2", [&] {
            record("Vertices", 1, huge);
            record("PolygonVertexIndex", 0, "");
        });
    });
    record("Connections", 0, "", [&] { record("C", 3, std::string_view("S\2\0\0\0OOC2C1", 11)); });
    bytes.append(13, '\0');
    EXPECT_TRUE(fails_with("past the limits of", [&] { read_as_fbx(bytes); }));
}

TEST(LibraryProgram, ACrashIsAnErrorThatNamesTheFile) {
    LibraryProgram program({{"sh", "-c", "kill -KILL $$"}, "a.fbx", "Assimp"});
    EXPECT_TRUE(fails_with("a.fbx: Assimp gave up on it (signal 9)", [&] { program.ask(); }));
}

}  // namespace
}  // namespace rumple::testing
