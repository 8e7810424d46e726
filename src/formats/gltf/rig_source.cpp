#include "formats/gltf/rig_source.h"

#include <algorithm>
#include <set>

#include "core/error.h"

namespace rumple::gltf {
namespace {

void choose_default_clips(const Rig& rig, std::span<Clip> clips) {
    // A node's placement is one thing that a clip may move, and its morph weights are another.
    std::set<std::pair<std::uint32_t, bool>> moved_before;
    const auto what_moves = [](const Channel& channel) {
        return std::pair(channel.node, channel.target == Channel::Target::weights);
    };
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        const std::vector<Channel>& channels = rig.animations[clip].channels;
        clips[clip].plays_by_default = std::ranges::none_of(channels, [&](const Channel& channel) {
            return moved_before.contains(what_moves(channel));
        });
        for (const Channel& channel : channels) moved_before.insert(what_moves(channel));
    }
}

/// A mirror would leave faces pointing inward, so they are turned over. This goes by the pose in
/// which the default clips start, or where that has shrunk them to nothing, by the bind pose.
void turn_mirrored_faces(const Rig& rig, std::span<const Clip> clips, MeshDraft& draft) {
    std::vector<Cue> start;
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        if (clips[clip].plays_by_default) start.push_back({clip});
    }
    const std::vector<double> posed = rig.determinants_in(rig.states_at(start));
    const std::vector<double> bound = rig.determinants_in(rig.bind_states());
    const auto is_mirrored = [&](std::uint32_t point) {
        return (posed[point] != 0 ? posed[point] : bound[point]) < 0;
    };
    for (std::size_t face = 0; face < draft.faces.size(); ++face) {
        const auto corners = draft.faces[face];
        if (2 * std::ranges::count_if(corners, is_mirrored) > std::ssize(corners))
            draft.turn_over(face);
    }
}

}  // namespace

MeshSource source_of(const std::shared_ptr<Rig>& rig, std::vector<Clip> clips, MeshDraft draft) {
    choose_default_clips(*rig, clips);
    find_bind_pose(*rig);
    turn_mirrored_faces(*rig, clips, draft);
    draft.points = rig->points_in(clips.empty() ? rig->given_states() : rig->bind_states());
    if (!std::ranges::all_of(draft.points, is_finite<double>)) {
        fail("{}: its nodes move a point out of range. Check their scales", draft.name);
    }
    MeshSource source = std::move(draft).finish();
    if (has_colors(source.mesh)) source.mesh.color_space = ColorSpace::linear;
    source.clips = std::move(clips);
    if (!source.clips.empty() || !rig->skins.empty()) source.motion = rig;
    return source;
}

}  // namespace rumple::gltf
