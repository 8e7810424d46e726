// Whole files in and out, numbered sequences, and the mesh writers.
#include <fmt/format.h>

#include <csignal>
#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#endif

#include "formats/input_file.h"
#include "formats/mesh_source.h"
#include "formats/mesh_writers.h"
#include "formats/output_file.h"
#include "formats/paths.h"
#include "geometry/merge.h"
#include "geometry/primitives.h"
#include "support/assertions.h"
#include "support/scratch_folder.h"

namespace rumple::testing {
namespace {

using namespace std::string_literals;

std::ptrdiff_t count_files(const std::filesystem::path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

TEST(OutputFile, IsCompleteOrAbsent) {
    const ScratchFolder folder;
    const auto target = folder / "new/deep/a.txt";
    write_file(target, "old");
    {
        OutputFile abandoned(target);
        abandoned.write("half");
    }
    EXPECT_EQ(read_bytes(target), "old");
    EXPECT_EQ(count_files(target.parent_path()), 1);
    write_file(target, "new");
    EXPECT_EQ(read_bytes(target), "new");
}

TEST(OutputFile, AnotherWriterMayFillTheTemporary) {
    const ScratchFolder folder;
    OutputFile file(folder / "shot.mp4");
    EXPECT_EQ(file.temporary_path().extension(), ".mp4");
    folder.write(file.temporary_path().filename().string(), "video");
    file.commit();
    EXPECT_EQ(read_bytes(folder / "shot.mp4"), "video");
}

TEST(OutputFile, RefusesWhatItCannotWrite) {
    const ScratchFolder folder;
    const auto file = folder.write("file", "");
    EXPECT_TRUE(fails_with("it is a folder", [&] { write_file(folder.path(), ""); }));
    EXPECT_TRUE(fails_with("a.obj: cannot write", [&] { write_file(file / "a.obj", ""); }));
}

#if __has_include(<sys/resource.h>)
TEST(OutputFile, RunningOutOfSpaceLeavesNothing) {
    const ScratchFolder folder;
    rlimit before{};
    ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
    const rlimit tight{100, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    const auto write = [&](std::size_t size) {  // A small write fails only when it is flushed.
        return fails_with(
            "Free some space", [&] { write_file(folder / "a", std::string(size, 'x')); },
            ErrorKind::system);
    };
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tight), 0);
    const auto small = write(200), large = write(1'000'000);
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
    EXPECT_TRUE(small);
    EXPECT_TRUE(large);
    EXPECT_EQ(count_files(folder.path()), 0);
}
#endif

TEST(InputFile, TextFromAnySystemReadsAlike) {
    const auto decode = [](std::string bytes) { return decode_text(std::move(bytes), "a.obj"); };
    EXPECT_EQ(decode("\xEF\xBB\xBFv\r\nw\rx\r\r\ny\n\x1A"), "v\nw\nx\ny\n");
    EXPECT_EQ(decode("\xFF\xFEv\0\xE9\0\x3D\xD8\x00\xDE\r\0\n\0"s), "v\xC3\xA9\xF0\x9F\x98\x80\n");
    EXPECT_EQ(decode("\xFE\xFF\0v\x20\xAC"s), "v\xE2\x82\xAC");
    EXPECT_EQ(decode("\xFF\xFE\0\0v\0\0\0"s), "v");
    EXPECT_EQ(decode("# cr\xE9\xE9"), "# cr\xE9\xE9");
    for (const std::string& unmarked : {"v\0 \0"s, "\0v\0 "s})
        EXPECT_TRUE(fails_with("a.obj:1: this is not text, or is UTF-16 without a byte order mark",
                               [&] { return decode(unmarked); }));
    const ScratchFolder folder;
    EXPECT_TRUE(fails_with("no such file", [&] { return read_text(folder / "absent"); }));
    EXPECT_TRUE(fails_with("is a folder", [&] { return read_text(folder.path()); }));
}

TEST(Paths, OnlyTheLastRunInTheNameIsTheNumber) {
    EXPECT_EQ(numbered_path("take#2/a#_###.obj", 7), "take#2/a#_007.obj");
    EXPECT_EQ(numbered_path("#.obj", 120), "120.obj");
    EXPECT_FALSE(is_numbered("take#2/a.obj"));
}

void write_frame(const ScratchFolder& folder, int number, double x) {
    folder.write(fmt::format("f_{:02}.obj", number), fmt::format("v {} 0 0\n", x));
}

TEST(Sequence, InterpolatesHoldsAndLoops) {
    const ScratchFolder folder;
    for (const int number : {98, 99, 100, 102, 103, 104}) write_frame(folder, number, number - 98);
    folder.write("f_7.obj", "not of the sequence: too few digits");
    const MeshSource source = read_mesh(folder / "f_##.obj", 10);
    ASSERT_EQ(source.clips.size(), 1U);
    EXPECT_DOUBLE_EQ(source.clips[0].duration, 0.6);
    for (const double time : {0.0, 0.05, 0.3, 0.55, 0.6, 0.1}) {
        EXPECT_NEAR(source.points_at({.time = time})[0].x, 10 * time, 1e-12);
    }
    EXPECT_EQ(source.points_at({.time = 9})[0].x, 6);
    EXPECT_EQ(source.points_at({.time = 9, .weight = 0.25})[0].x, 1.5);
    EXPECT_NEAR(source.points_at({.time = 0.65, .loop = true})[0].x, 3, 1e-9);  // On the way back.
    EXPECT_NEAR(source.points_at({.time = 0.8, .loop = true})[0].x, 1, 1e-9);

    write_frame(folder, 105, 0);  // Now the cycle is closed, and needs no step back.
    EXPECT_DOUBLE_EQ(read_mesh(folder / "f_##.obj", 10).clips[0].period, 0.7);
}

TEST(Sequence, FaultsShowAtTheStart) {
    const ScratchFolder folder;
    const auto read = [&] { return read_mesh(folder / "f_##.obj"); };
    EXPECT_TRUE(fails_with("no file has such a name", read));
    write_frame(folder, 1, 0);
    write_frame(folder, 3, 0);
    folder.write("f_02.obj", "v 0 0 0\nv 1 1 1\n");
    EXPECT_TRUE(fails_with("f_02.obj: has 2 points", read));
}

void expect_same(const Mesh& read, const Mesh& written, double tolerance) {
    ASSERT_EQ(read.points.size(), written.points.size());
    for (std::size_t i = 0; i < read.points.size(); ++i) {
        ASSERT_TRUE(near(read.points[i], written.points[i], tolerance));
    }
    EXPECT_EQ(read.faces->starts, written.faces->starts);
    EXPECT_EQ(read.faces->corners, written.faces->corners);
    ASSERT_EQ(read.faces->corner_uvs.size(), written.faces->corner_uvs.size());
    const auto uv = [](const Faces& faces, std::size_t corner) {
        const std::uint32_t index = faces.corner_uvs[corner];
        return index == no_index ? Vec3{0, 0, 1} : Vec3{faces.uvs[index].x, faces.uvs[index].y, 0};
    };
    for (std::size_t corner = 0; corner < read.faces->corner_uvs.size(); ++corner) {
        ASSERT_TRUE(near(uv(*read.faces, corner), uv(*written.faces, corner), 1e-7));
    }
}

Mesh disc(std::uint32_t corners) {
    std::vector<Vec3> points;
    Faces faces{.starts = {0, corners}};
    for (std::uint32_t k = 0; k < corners; ++k) {
        points.push_back({std::cos(6.0 * k / corners), std::sin(6.0 * k / corners), 0});
        faces.corners.push_back(k);
    }
    return make_mesh(points, faces);
}

TEST(Writers, BodiesComeBackWithTheirFacesAndUvs) {
    const ScratchFolder folder;
    const std::array meshes{make_grid({1, 1}, {4, 4}, {1e4, 0, -1e4}), disc(300),
                            make_sphere(1, {}, 8)};
    const std::array<NamedMesh, 3> bodies{{{"far sheet", {instance_of(meshes[0])}},
                                           {"disc", {instance_of(meshes[1])}},
                                           {"ball", {instance_of(meshes[2])}}}};
    const Mesh all = merge_meshes(meshes);
    write_obj(folder / "a.obj", bodies);
    const Mesh obj = read_mesh(folder / "a.obj").mesh;
    expect_same(obj, all, 1e-7);
    EXPECT_EQ(obj.attributes.at("far sheet")->at(15), 1);
    EXPECT_EQ(obj.attributes.at("far sheet")->at(16), 0);

    write_ply(folder / "a.ply", bodies);
    const Mesh ply = read_mesh(folder / "a.ply").mesh;
    expect_same(ply, all, 0);
    EXPECT_EQ(ply.attributes.at("body")->back(), 2);
}

TEST(Writers, PlyKeepsAttributesAndHasUvsOnPointsWhereItCan) {
    const ScratchFolder folder;
    Mesh sheet = make_grid({1, 1}, {2, 2});
    const std::vector<double> values{0, 0.2, 0.4, 1};
    for (const char* name : {"red", "soft hem", "x"}) {
        sheet.attributes[name] = std::make_shared<std::vector<double>>(values);
    }
    write_ply(folder / "a.ply", std::array{NamedMesh{"a\nend_header", {instance_of(sheet)}}});
    EXPECT_NE(read_bytes(folder / "a.ply").find("double t\nproperty uchar red\n"),
              std::string::npos);
    const Mesh read = read_mesh(folder / "a.ply").mesh;
    expect_same(read, sheet, 0);
    for (const char* name : {"red", "soft_hem", "x_"}) EXPECT_EQ(*read.attributes.at(name), values);
}

TEST(Writers, ObjHasThePublishedPrecisionAndNamesStayNames) {
    const ScratchFolder folder;
    const Mesh mesh{{{10000.123456789, 0.00123456789123, -0.0}, {99.123456789, -2, 0.5}}};
    write_obj(folder / "a.obj", std::array{NamedMesh{"a\nv 1 2 3\\", {instance_of(mesh)}}});
    EXPECT_EQ(read_bytes(folder / "a.obj"),
              "o a_v 1 2 3_\nv 10000.1234568 0.00123456789 0\nv 99.1234568 -2 0.5\n");
}

TEST(Writers, NothingIsWrittenIfAPointIsNotFinite) {
    const ScratchFolder folder;
    const std::array bodies{NamedMesh{"cape", {instance_of({{{0, 0, 0}, {0, NAN, 0}}})}}};
    for (const auto write : {write_obj, write_ply}) {
        EXPECT_TRUE(fails_with(
            "point 1 of \"cape\"", [&] { write(folder / "a", bodies); }, ErrorKind::simulation));
    }
    EXPECT_EQ(count_files(folder.path()), 0);
}

}  // namespace
}  // namespace rumple::testing
