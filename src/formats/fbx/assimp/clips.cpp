// Each animation stack as a clip. Assimp gives only the keys' values, so they are joined straight.
#include <algorithm>

#include "formats/fbx/assimp/conversion.h"
#include "formats/text.h"

namespace rumple::fbx {
namespace {

using gltf::Channel;

void append_value(const aiVector3D& v, std::vector<double>& values) {
    values.insert(values.end(), {v.x, v.y, v.z});
}

void append_value(const aiQuaternion& q, std::vector<double>& values) {
    values.insert(values.end(), {q.x, q.y, q.z, q.w});
}

/// Its times are in ticks.
template <class Key>
Channel channel_of(std::uint32_t node, Channel::Target target, const Key* keys, unsigned count) {
    Channel channel{node, target};
    channel.width = target == Channel::Target::rotation ? 4 : 3;
    for (const Key& key : std::span(keys, count)) {
        channel.times.push_back(key.mTime);
        append_value(key.mValue, channel.values);
    }
    return channel;
}

double weight_at(const std::map<double, double>& keys, double time) {
    const auto next = keys.lower_bound(time);
    if (next == keys.begin()) return next->second;
    const auto last = std::prev(next);
    if (next == keys.end()) return last->second;
    return std::lerp(last->second, next->second,
                     (time - last->first) / (next->first - last->first));
}

/// One of Assimp's keys lists only the shapes that are keyed at its time, and the rig's has all.
Channel morph_channel(const Conversion& conversion, const aiMeshMorphAnim& given) {
    const std::string name = given.mName.C_Str();  // NODE*MESH.
    Channel channel{conversion.node_called(name.substr(0, name.rfind('*'))),
                    Channel::Target::weights};
    const auto targets = conversion.morph_targets.find(channel.node);
    if (targets == conversion.morph_targets.end()) return channel;
    channel.width = targets->second.size();
    std::vector<std::map<double, double>> curves(channel.width);
    for (const aiMeshMorphKey& key : std::span(given.mKeys, given.mNumKeys)) {
        channel.times.push_back(key.mTime);
        for (unsigned k = 0; k < key.mNumValuesAndWeights; ++k) {
            if (key.mValues[k] < channel.width)
                curves[targets->second[key.mValues[k]]][key.mTime] = key.mWeights[k];
        }
    }
    const std::vector<double>& saved = conversion.out.rig->nodes[channel.node].given.morph_weights;
    for (const double time : channel.times) {
        for (std::size_t k = 0; k < channel.width; ++k)
            channel.values.push_back(curves[k].empty() ? saved[k] : weight_at(curves[k], time));
    }
    return channel;
}

std::vector<Channel> channels_of(const Conversion& conversion, const aiAnimation& given) {
    std::vector<Channel> all;
    for (const aiNodeAnim* keys : std::span(given.mChannels, given.mNumChannels)) {
        using enum Channel::Target;
        const std::uint32_t node = conversion.node_called(keys->mNodeName.C_Str());
        all.push_back(channel_of(node, translation, keys->mPositionKeys, keys->mNumPositionKeys));
        all.push_back(channel_of(node, rotation, keys->mRotationKeys, keys->mNumRotationKeys));
        all.push_back(channel_of(node, scale, keys->mScalingKeys, keys->mNumScalingKeys));
    }
    for (const aiMeshMorphAnim* keys :
         std::span(given.mMorphMeshChannels, given.mNumMorphMeshChannels))
        all.push_back(morph_channel(conversion, *keys));
    std::erase_if(all,
                  [](const Channel& one) { return one.node == no_index || one.times.empty(); });
    return all;
}

}  // namespace

void add_clips(Conversion& conversion) {
    const aiScene& scene = conversion.scene;
    for (const aiAnimation* given : std::span(scene.mAnimations, scene.mNumAnimations)) {
        std::vector<Channel> channels = channels_of(conversion, *given);
        const double duration = max(given->mDuration / given->mTicksPerSecond, 0.0);
        for (Channel& channel : channels) {
            for (double& time : channel.times) time /= given->mTicksPerSecond;
            if (!std::isfinite(duration) || !std::ranges::is_sorted(channel.times)) {
                fail("{}: the keys of the clip {} are not in order of time. Export the file again",
                     conversion.out.draft.name, excerpt(given->mName.C_Str()));
            }
        }
        conversion.out.clips.push_back({given->mName.C_Str(), duration, duration});
        conversion.out.rig->animations.push_back({.channels = std::move(channels)});
    }
}

}  // namespace rumple::fbx
