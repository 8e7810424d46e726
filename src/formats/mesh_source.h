// Reads meshes, still or moving, in any of the formats of docs/meshes.md.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/mesh.h"

namespace rumple {

struct Clip {
    std::string name;     ///< May be empty.
    double duration = 0;  ///< s, from 0 to the last key.
    double period = 0;    ///< s, when it loops: the duration, and any step back to the start.
    /// The first does, and so does each that moves only what no earlier one does: programs such as
    /// Blender write a clip for each object.
    bool plays_by_default = true;
};

struct Playback {
    /// They play together, and where two move one thing, the later counts. If there are none, those
    /// that play by default do.
    std::vector<std::size_t> clips;
    double time = 0;    ///< s. Unless it loops, a clip is held before 0 and after its end.
    bool loop = false;  ///< Clips that play together repeat together, when the longest does.
    double weight = 1;  ///< 0 is the bind pose, and 1 the clip. Joints are blended, not points.
};

/// A moment of one clip.
struct Cue {
    std::size_t clip = 0;
    double time = 0;  ///< s, within the clip's period.
    bool has_come_round = false;
};

/// How a source's points move. Each format with animation has its own.
class Motion {
public:
    Motion() = default;
    Motion(const Motion&) = delete;
    Motion& operator=(const Motion&) = delete;
    Motion(Motion&&) = delete;
    Motion& operator=(Motion&&) = delete;
    virtual ~Motion() = default;

    /// With no cues, the pose that the file was saved in. `weight` is as in a Playback.
    [[nodiscard]] virtual std::vector<Vec3> points_at(std::span<const Cue> cues,
                                                      double weight) const = 0;
};

/// The units and axes of a file's numbers.
struct SourceSpace {
    double unit = 1;  ///< m.
    bool z_up = false;

    /// In metres, with Y up.
    [[nodiscard]] Vec3 to_world(const Vec3& point) const {
        return (z_up ? Vec3{point.x, point.z, -point.y} : point) * unit;
    }
    bool operator==(const SourceSpace&) const = default;
};

/// In the file's own units and axes. Safe to use from several threads.
struct MeshSource {
    std::string name;  ///< The path, for messages.
    /// With clips, in the bind pose, which for a sequence is its first file. Without, as saved.
    Mesh mesh;
    std::vector<Clip> clips;               ///< Empty if nothing moves.
    std::shared_ptr<const Motion> motion;  ///< Null if there is only one pose.
    std::vector<std::string> warnings;     ///< What was in the file, and is not in the mesh.
    SourceSpace space;                     ///< As the file states it. Only USD and FBX do.

    /// The clip with this name or, failing that, this index. The error lists the clips.
    [[nodiscard]] std::size_t find_clip(std::string_view name_or_index) const;

    /// One for each point of `mesh`.
    [[nodiscard]] std::vector<Vec3> points_at(const Playback& playback) const;
};

/// Chooses the format by extension. A run of # in the file's name reads a numbered sequence as one
/// clip, in which the file numbered n is at (n - the first number) / sequence_fps seconds.
MeshSource read_mesh(const std::filesystem::path& path, double sequence_fps = 60);

/// That of read_mesh, without reading a file whose format has none.
SourceSpace space_of_mesh(const std::filesystem::path& path);

/// All that read_mesh would read: a sequence's files, a glTF's buffers, a USD stage's layers, the
/// other of TetGen's pair.
std::vector<std::filesystem::path> files_of_mesh(const std::filesystem::path& path);

/// Those, and what is part of the model though it is not read: its textures.
std::vector<std::filesystem::path> files_of_model(const std::filesystem::path& path);

/// By its extension.
bool is_mesh_file(const std::filesystem::path& path);

}  // namespace rumple
