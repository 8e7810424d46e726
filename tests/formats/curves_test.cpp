// Curves in OBJ, PLY and glTF files.
#include "formats/mesh_writers.h"
#include "gltf_builder.h"
#include "support/assertions.h"

namespace rumple::testing {
namespace {

using Polylines = std::vector<std::vector<std::uint32_t>>;

Polylines polylines_in(const MeshSource& source) {
    Polylines lines;
    const Curves& curves = source.mesh.faces->curves;
    for (std::size_t k = 0; k < curves.size(); ++k)
        lines.emplace_back(curves[k].begin(), curves[k].end());
    return lines;
}

const std::string six_points = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 0\nv 1 2 0\n";

TEST(CurveFiles, ObjLinesAreChainedAndComeBackFromObjAndPly) {
    const ScratchFolder folder;
    const MeshSource source = read_mesh(folder.write(
        "a.obj", six_points + "vt 0 0\nl 2/1 3/1\nl -3 -2 -1 -3\nL 1 2\nl 1\nf 1 2 4\n"));
    EXPECT_EQ(polylines_in(source), (Polylines{{0, 1, 2}, {3, 4, 5, 3}}));
    const Instance part = instance_of(source.mesh);
    const std::vector<NamedMesh> bodies{{"a", {part}}, {"b", {part}}};
    write_obj(folder / "b.obj", bodies);
    write_ply(folder / "b.ply", bodies);
    for (const char* name : {"b.obj", "b.ply"}) {
        const MeshSource again = read_mesh(folder / name);
        EXPECT_EQ(polylines_in(again),
                  (Polylines{{0, 1, 2}, {3, 4, 5, 3}, {6, 7, 8}, {9, 10, 11, 9}}));
        EXPECT_EQ(again.mesh.faces->size(), 2U);
        EXPECT_TRUE(again.warnings.empty());
    }
}

TEST(CurveFiles, APointThatIsNotThereIsRefusedByItsLine) {
    const ScratchFolder folder;
    EXPECT_TRUE(fails_with("a.obj:7: there is no point 4000000000", [&] {
        read_mesh(folder.write("a.obj", six_points + "l 1 4000000000\n"));
    }));
    EXPECT_TRUE(fails_with("a.ply:12: there is no point 1", [&] {
        read_mesh(
            folder.write("a.ply",
                         "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n"
                         "property float y\nproperty float z\nelement edge 1\n"
                         "property int vertex1\nproperty int vertex2\nend_header\n0 0 0\n0 1\n"));
    }));
}

TEST(CurveFiles, GltfHasThreeKindsOfLineWhosePointsKeepTheirPlaces) {
    Gltf file;
    file.add<std::uint8_t>("SCALAR", 4, {1, 0, 2, 1});
    file.add<float>("VEC3", 3, {5, 0, 0, 6, 0, 0, 5, 1, 0});
    const auto beside_a_triangle = [&](const std::string& lines) {
        return file.read(R"("nodes":[{"mesh":0},{"mesh":0}],"meshes":[{"primitives":[
            {"attributes":{"POSITION":0},)" +
                         lines + R"(},{"attributes":{"POSITION":2}}]}])");
    };
    for (const auto& [lines, expected] :
         {std::pair{R"("mode":1,"indices":1)", Polylines{{2, 1, 0}, {8, 7, 6}}},
          {R"("mode":2)", {{0, 1, 2, 0}, {6, 7, 8, 6}}},
          {R"("mode":3)", {{0, 1, 2}, {6, 7, 8}}},
          {R"("mode":1)", {}}}) {
        const MeshSource source = beside_a_triangle(lines);
        EXPECT_EQ(polylines_in(source), expected);
        EXPECT_EQ(source.mesh.points.size(), 12U);
        EXPECT_EQ(source.mesh.faces->corners, (std::vector<std::uint32_t>{3, 4, 5, 9, 10, 11}));
        EXPECT_EQ(source.warnings.size(), expected.empty() ? 1U : 0U);
    }
    EXPECT_NE(beside_a_triangle(R"("mode":1)").warnings.at(0).find("has 3 ends"),
              std::string::npos);
}

}  // namespace
}  // namespace rumple::testing
