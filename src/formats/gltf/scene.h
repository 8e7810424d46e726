// Reads the parts of a glTF file that are not meshes: nodes, skins and animations.
#pragma once

#include "formats/gltf/document.h"
#include "formats/gltf/rig.h"
#include "formats/readers.h"

namespace rumple::gltf {

/// The file lists its nodes in any order, and a rig has parents first.
struct NodeOrder {
    std::vector<std::uint32_t> in_rig;  ///< For each node of the file.
    /// The file's nodes that are in the scene and visible, depth first, with their places in the
    /// rig.
    std::vector<std::pair<Field, std::uint32_t>> shown;
    bool has_hidden = false;
};

/// Fills the rig's nodes, but for their morph weights and bind pose, and its skins.
NodeOrder read_skeleton(Document& document, Rig& rig);

/// Where each copy of a node's mesh is, in the node: one, unless EXT_mesh_gpu_instancing lists
/// them.
std::vector<Affine> read_instances(Document& document, const Field& node);
/// The same count, before anything is read.
std::size_t count_instances(const Document& document, const Field& node);
/// The accessors with a value for each copy.
Field instance_attributes(const Field& node);

/// Fills the rig's animations. Its nodes have their morph weights by now.
std::vector<Clip> read_animations(Document& document, const NodeOrder& order, Rig& rig,
                                  MeshDraft& draft);

}  // namespace rumple::gltf
