// A glTF scene as something that moves: a tree of nodes, the meshes on it, and its clips.
// An FBX scene is played as one too.
#pragma once

#include <span>
#include <vector>

#include "formats/gltf/affine.h"
#include "formats/mesh_source.h"

namespace rumple::gltf {

struct NodeState {
    Placement placement;  ///< In its parent.
    std::vector<double> morph_weights;
};

struct Node {
    std::uint32_t parent = no_index;  ///< Comes before its children.
    NodeState given;                  ///< As in the file, for what a clip does not move.
    Placement bind;                   ///< The placement in the bind pose.
};

struct Joint {
    std::uint32_t node = 0;
    Affine inverse_bind;  ///< From the mesh to the joint.
};

struct Influence {
    std::uint32_t joint = 0;
    double weight = 0;
};

/// A run of the mesh's points.
struct Part {
    std::uint32_t node = 0;
    std::vector<Vec3> points;
    std::vector<std::vector<Vec3>> morphs;  ///< Displacements; empty for a target that has none.
    std::uint32_t skin = no_index;
    std::vector<Influence> influences;  ///< The same number for each point, and summing to 1.
    Affine instance;                    ///< Where this copy of them is, in their node.
};

struct Channel {
    enum class Target : std::uint8_t { translation, rotation, scale, weights };
    enum class Interpolation : std::uint8_t { step, linear, cubic };
    std::uint32_t node = 0;
    Target target = Target::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<double> times;  ///< s, in order.
    std::size_t width = 0;      ///< Numbers in one value.
    /// For each key, its value; if cubic, between its tangents in and out.
    std::vector<double> values;
};

struct Animation {
    double start = 0;  ///< s: the first key of any channel.
    std::vector<Channel> channels;
};

struct Rig final : Motion {
    std::vector<Node> nodes;
    std::vector<std::vector<Joint>> skins;
    std::vector<Part> parts;
    std::vector<Animation> animations;

    [[nodiscard]] std::vector<NodeState> given_states() const;
    [[nodiscard]] std::vector<NodeState> bind_states() const;
    /// From each node to the scene.
    [[nodiscard]] std::vector<Affine> to_scene(std::span<const NodeState> states) const;
    /// The given states, with what the cues' clips move.
    [[nodiscard]] std::vector<NodeState> states_at(std::span<const Cue> cues) const;
    [[nodiscard]] std::vector<Vec3> points_in(std::span<const NodeState> states) const;
    /// For each point, the determinant of the map that places it: negative where it is mirrored.
    [[nodiscard]] std::vector<double> determinants_in(std::span<const NodeState> states) const;
    [[nodiscard]] std::vector<Vec3> points_at(std::span<const Cue> cues,
                                              double weight) const override;
};

/// Sets every node's `bind`, so that skinned meshes have the shape in which they were modelled.
void find_bind_pose(Rig& rig);

}  // namespace rumple::gltf
