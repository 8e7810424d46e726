#include "formats/mesh_source.h"

#include <algorithm>
#include <utility>

#include "formats/paths.h"
#include "formats/readers.h"
#include "formats/text.h"

namespace rumple {
namespace {

struct Format {
    std::string_view extension;
    MeshSource (*read)(const std::filesystem::path&) = nullptr;
};

const Format* format_of(const std::filesystem::path& path) {
    static constexpr std::array<Format, 14> formats{{{".obj", read_obj},
                                                     {".ply", read_ply},
                                                     {".stl", read_stl},
                                                     {".gltf", read_gltf},
                                                     {".glb", read_gltf},
                                                     {".usd", read_usd},
                                                     {".usda", read_usd},
                                                     {".usdc", read_usd},
                                                     {".usdz", read_usd},
                                                     {".fbx", read_fbx},
                                                     {".node", read_tetgen},
                                                     {".ele", read_tetgen},
                                                     {".msh", read_gmsh},
                                                     {".vtk", read_vtk}}};
    const auto found = std::ranges::find(formats, extension_of(path), &Format::extension);
    return found == formats.end() ? nullptr : &*found;
}

template <class Value>
void transfer_map(Archive& archive, std::map<std::string, Value>& map) {
    std::vector<std::pair<std::string, Value>> entries(std::move_iterator(map.begin()),
                                                       std::move_iterator(map.end()));
    archive.list(entries, [&](auto& entry) { archive(entry.first, entry.second); });
    map = {std::move_iterator(entries.begin()), std::move_iterator(entries.end())};
}

}  // namespace

void MeshDraft::transfer(Archive& archive) {
    archive(points, faces.starts, faces.corners, faces.uvs, faces.corner_uvs, faces.curves.starts,
            faces.curves.points, warnings);
    transfer_map(archive, attributes);
    transfer_map(archive, groups);
}

void MeshDraft::turn_over(std::size_t face) {
    for (std::vector<std::uint32_t>* list : {&faces.corners, &faces.corner_uvs}) {
        if (faces.starts[face + 1] <= list->size())
            std::reverse(list->begin() + faces.starts[face] + 1,
                         list->begin() + faces.starts[face + 1]);
    }
}

void MeshDraft::set_last_uvs(std::span<const std::uint32_t> uvs) {
    faces.corner_uvs.resize(faces.corners.size() - uvs.size(), no_index);
    faces.corner_uvs.insert(faces.corner_uvs.end(), uvs.begin(), uvs.end());
}

void MeshDraft::warn(std::string_view message) {
    constexpr std::size_t most_warnings = 20;
    std::string warning = fmt::format("{}: {}", name, message);
    if (warnings.size() < most_warnings && std::ranges::count(warnings, warning) == 0) {
        warnings.push_back(std::move(warning));
    }
}

MeshSource MeshDraft::finish() && {
    if (points.empty()) fail("{}: has no points. Check that it is a mesh, and is complete", name);
    for (std::size_t face = 0; face < faces.size(); ++face) {
        if (faces[face].size() > most_face_corners)
            fail("{}: face {} has {} corners, and the limit is {}. Triangulate it", name, face,
                 faces[face].size(), most_face_corners);
    }
    if (!segments.empty()) faces.curves = chain_segments(segments);
    if (faces.uvs.empty()) faces.corner_uvs.clear();
    if (!faces.corner_uvs.empty()) set_last_uvs({});

    // A group takes a number for every point, and some files have a group for every face.
    constexpr std::size_t most_group_values = std::size_t{1} << 25U;
    const std::size_t most_groups = std::max<std::size_t>(most_group_values / points.size(), 16);
    std::erase_if(groups, [](const auto& group) { return group.second.empty(); });
    if (groups.size() > most_groups) {
        warn(fmt::format("its {} groups are left out: a mesh of this size may have {}",
                         groups.size(), most_groups));
        groups.clear();
    }
    for (const auto& [group, members] : groups) {
        const auto [entry, is_new] = attributes.try_emplace(group, points.size());
        if (!is_new) {
            warn(fmt::format("the group {} is left out: an attribute has that name",
                             excerpt(group)));
            continue;
        }
        for (const std::uint32_t point : members) entry->second[point] = 1;
    }

    MeshSource source{.name = std::move(name),
                      .mesh = make_mesh(std::move(points), std::move(faces)),
                      .warnings = std::move(warnings)};
    for (auto& [attribute, values] : attributes) {
        values.resize(source.mesh.points.size());
        source.mesh.attributes[attribute] =
            std::make_shared<std::vector<double>>(std::move(values));
    }
    return source;
}

std::size_t MeshSource::find_clip(std::string_view name_or_index) const {
    const auto named = std::ranges::find(clips, name_or_index, &Clip::name);
    if (named != clips.end()) return static_cast<std::size_t>(named - clips.begin());
    const std::int64_t index = parse_integer(name_or_index).value_or(-1);
    if (index >= 0 && index < std::ssize(clips)) return static_cast<std::size_t>(index);

    std::string known;
    for (std::size_t k = 0; k < clips.size(); ++k) {
        known += fmt::format("{}{}", k == 0 ? "Choose from " : ", ", k);
        if (!clips[k].name.empty()) known += fmt::format(" ({})", excerpt(clips[k].name));
    }
    fail("{}: has no clip {}. {}", name, excerpt(name_or_index),
         clips.empty() ? "It has no animation at all" : known);
}

std::vector<Vec3> MeshSource::points_at(const Playback& playback) const {
    if (!motion) return mesh.points;
    if (!std::isfinite(playback.time)) fail("{}: cannot play at {} s", name, playback.time);
    std::vector<Cue> cues;
    cues.reserve(playback.clips.size());
    for (const std::size_t index : playback.clips) cues.emplace_back(index);
    for (std::size_t index = 0; index < clips.size() && playback.clips.empty(); ++index) {
        if (clips[index].plays_by_default) cues.emplace_back(index);
    }
    double period = 0;
    for (const Cue& cue : cues) {
        if (cue.clip >= clips.size())
            fail("{}: cannot play clip {} of its {}", name, cue.clip, clips.size());
        period = max(period, clips[cue.clip].period);
    }
    const double time = playback.time;
    for (Cue& cue : cues) {
        const Clip& clip = clips[cue.clip];
        cue.has_come_round = playback.loop && period > 0 && (time >= period || time < 0);
        cue.time =
            cue.has_come_round ? std::fmod(time, period) + (time < 0 ? period : 0) : max(time, 0.0);
        cue.time = min(cue.time, playback.loop ? clip.period : clip.duration);
    }
    std::vector<Vec3> points = motion->points_at(cues, min(max(playback.weight, 0.0), 1.0));
    if (!std::ranges::all_of(points, is_finite<double>)) {
        fail("{}: its animation moves a point out of range at {} s. Check its keys", name,
             playback.time);
    }
    return points;
}

bool is_mesh_file(const std::filesystem::path& path) {
    return format_of(path) != nullptr;
}

MeshSource read_mesh(const std::filesystem::path& path, double sequence_fps) {
    std::error_code ignored;
    if (is_numbered(path) && !exists(path, ignored)) return read_sequence(path, sequence_fps);
    if (const Format* format = format_of(path)) return format->read(path);
    if (extension_of(path) == ".abc")
        fail("{}: Alembic is not read. Export the animation as USD, or as a mesh with a .pc2 cache",
             path.string());
    fail(
        "{}: {}. Give an .obj, .ply, .stl, .gltf, .glb, .usd, .usda, .usdc, .usdz, .fbx, .node, "
        ".ele, .msh or .vtk file",
        path.string(),
        is_directory(path, ignored) ? "is a folder" : "is not a kind of mesh that Rumple reads");
}

SourceSpace space_of_mesh(const std::filesystem::path& path) {
    const Format* format = format_of(path);
    const bool states_it = format && (format->read == read_usd || format->read == read_fbx);
    return states_it ? read_mesh(path).space : SourceSpace{};
}

std::vector<std::filesystem::path> files_of_mesh(const std::filesystem::path& path) {
    if (std::error_code ignored; is_numbered(path) && !exists(path, ignored)) {
        std::vector<std::filesystem::path> all;
        for (const NumberedFile& file : find_numbered_files(path))
            std::ranges::move(files_of_mesh(file.path), std::back_inserter(all));
        return all;
    }
    const Format* format = format_of(path);
    if (format && format->read == read_gltf) return gltf_files(path);
    if (format && format->read == read_usd) return usd_files(path, false);
    if (format && format->read == read_tetgen) return tetgen_files(path);
    return {path};
}

std::vector<std::filesystem::path> files_of_model(const std::filesystem::path& path) {
    if (const Format* format = format_of(path);
        format && format->read == read_usd && !is_numbered(path))
        return usd_files(path, true);
    std::vector<std::filesystem::path> all;
    for (const std::filesystem::path& file : files_of_mesh(path)) {
        const Format* format = format_of(file);
        const bool is_gltf = format && format->read == read_gltf;
        std::ranges::move(is_gltf ? gltf_images(file) : std::vector{file}, std::back_inserter(all));
    }
    return all;
}

}  // namespace rumple
