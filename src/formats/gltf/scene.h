// Reads the parts of a glTF file that are not meshes: nodes, skins and animations.
#pragma once

#include "formats/gltf/document.h"
#include "formats/gltf/rig.h"
#include "formats/readers.h"

namespace rumple::gltf {

/// The file lists its nodes in any order, and a rig has parents first.
struct NodeOrder {
    std::vector<std::uint32_t> in_rig;  ///< For each node of the file.
    /// The file's nodes that are in the scene, depth first. They are the first of the rig's.
    std::vector<Field> shown;
};

/// Fills the rig's nodes, but for their morph weights and bind pose, and its skins.
NodeOrder read_skeleton(Document& document, Rig& rig);

/// Fills the rig's animations. Its nodes have their morph weights by now.
std::vector<Clip> read_animations(Document& document, const NodeOrder& order, Rig& rig,
                                  MeshDraft& draft);

}  // namespace rumple::gltf
