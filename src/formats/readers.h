// The reader of each format, and what they share. read_mesh chooses among them.
#pragma once

#include <map>
#include <span>

#include "core/archive.h"
#include "formats/mesh_source.h"
#include "geometry/colors.h"
#include "geometry/curves.h"

namespace rumple {

MeshSource read_obj(const std::filesystem::path& path);
MeshSource read_ply(const std::filesystem::path& path);
MeshSource read_stl(const std::filesystem::path& path);
MeshSource read_gltf(const std::filesystem::path& path);
MeshSource read_usd(const std::filesystem::path& path);
MeshSource read_fbx(const std::filesystem::path& path);
MeshSource read_tetgen(const std::filesystem::path& path);
MeshSource read_gmsh(const std::filesystem::path& path);
MeshSource read_vtk(const std::filesystem::path& path);
MeshSource read_sequence(const std::filesystem::path& pattern, double fps);

/// For formats that have several.
std::vector<std::filesystem::path> gltf_files(const std::filesystem::path& path);
std::vector<std::filesystem::path> gltf_images(const std::filesystem::path& path);
std::vector<std::filesystem::path> usd_files(const std::filesystem::path& path, bool with_textures);
std::vector<std::filesystem::path> tetgen_files(const std::filesystem::path& path);

/// Cutting a concave face into triangles takes time that grows as the square of its corners.
inline constexpr std::size_t most_face_corners = 10'000;

/// Of a scene of glTF, USD or FBX. Instances and compression multiply a file's data, so its size is
/// no limit. The values are points, times their attributes and morph targets.
inline constexpr double most_primitives = 1e6, most_points = 2e7, most_corners = 2e8,
                        most_values = 2e8;

/// A mesh as a reader collects it.
struct MeshDraft {
    std::string name;
    std::vector<Vec3> points;
    Faces faces;
    std::vector<Segment> segments;  ///< In any order. They are chained into curves.
    /// Each may stop short of the last point, and is then 0 for the rest.
    std::map<std::string, std::vector<double>> attributes;
    std::map<std::string, std::vector<std::uint32_t>> groups;  ///< Points, maybe repeated.
    std::vector<std::string> warnings;

    /// Gives the last face these UVs. Faces that get none have no_index.
    void set_last_uvs(std::span<const std::uint32_t> uvs);

    /// Makes a face point the other way. Its first corner stays first, and so its fan is the same.
    void turn_over(std::size_t face);

    /// All of it, for a reader that runs as a program of its own.
    void transfer(Archive& archive);

    /// Adds the file's name, and leaves out repeats.
    void warn(std::string_view message);

    /// Fails if there are no points.
    MeshSource finish() &&;
};

}  // namespace rumple
