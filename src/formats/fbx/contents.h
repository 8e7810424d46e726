// What the program rumple-fbx makes of a file, and sends to the one that started it.
#pragma once

#include "formats/gltf/rig.h"
#include "formats/readers.h"

namespace rumple::fbx {

struct Contents {
    MeshDraft draft;  ///< Without its points, which the rig has.
    std::shared_ptr<gltf::Rig> rig = std::make_shared<gltf::Rig>();
    std::vector<Clip> clips;
    SourceSpace space;

    void transfer(Archive& archive) {
        archive(draft, space, rig->skins);
        archive.list(clips, [&](Clip& clip) { archive(clip.name, clip.duration, clip.period); });
        archive.list(rig->nodes, [&](gltf::Node& node) {
            archive(node.parent, node.given.placement, node.given.morph_weights);
        });
        archive.list(rig->parts, [&](gltf::Part& part) {
            archive(part.node, part.points, part.morphs, part.skin, part.influences);
        });
        archive.list(rig->animations, [&](gltf::Animation& animation) {
            archive.list(animation.channels, [&](gltf::Channel& channel) {
                archive(channel.node, channel.target, channel.times, channel.width, channel.values);
            });
        });
    }
};

}  // namespace rumple::fbx
