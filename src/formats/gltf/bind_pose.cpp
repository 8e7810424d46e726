// The bind pose of a skinned character.
//
// A file's nodes may hold any pose, often the first frame of a clip. The inverse bind matrices give
// the shape of the bind pose: joint j stands at G * inverse(inverse_bind[j]), where G takes the
// mesh into the scene. But they leave G open, and exporters differ: it may be the identity, the
// mesh's node or the skeleton's parent. So we take whichever puts the mesh where its root joint
// carries it.
#include <algorithm>
#include <numeric>
#include <optional>

#include "formats/gltf/rig.h"

namespace rumple::gltf {
namespace {

/// What the parts on one skin have in common.
struct SkinUse {
    Bounds bounds;
    std::uint32_t mesh_node = 0;
    std::vector<Joint> weighted;  ///< The joints that move a point, nearest the root first.

    SkinUse(const Rig& rig, std::uint32_t skin) {
        std::vector<bool> used(rig.skins[skin].size());
        for (const Part& part : rig.parts) {
            if (part.skin != skin) continue;
            mesh_node = part.node;
            for (const Vec3& point : part.points) bounds.grow(point);
            for (const auto& [joint, weight] : part.influences) {
                if (weight != 0) used[joint] = true;
            }
        }
        for (std::size_t joint = 0; joint < used.size(); ++joint) {
            if (used[joint]) weighted.push_back(rig.skins[skin][joint]);
        }
        std::ranges::sort(weighted, {}, &Joint::node);
    }

    /// How far apart two maps put the mesh, as a share of its size.
    [[nodiscard]] double gap(const Affine& a, const Affine& b) const {
        double farthest = 0;
        for (unsigned corner = 0; corner < 8; ++corner) {
            const Vec3 point{(corner & 1U) != 0 ? bounds.high.x : bounds.low.x,
                             (corner & 2U) != 0 ? bounds.high.y : bounds.low.y,
                             (corner & 4U) != 0 ? bounds.high.z : bounds.low.z};
            farthest = max(farthest, length(a.point(point) - b.point(point)));
        }
        return farthest / length(a.direction(bounds.size()));
    }
};

/// G, from the maps of the nodes as given.
Affine mesh_to_scene(const Rig& rig, const SkinUse& use, std::span<const Affine> given) {
    const auto carried = [&](const Joint& joint) { return given[joint.node] * joint.inverse_bind; };
    const Affine by_root = carried(use.weighted.front());
    const bool already_bound = std::ranges::all_of(
        use.weighted, [&](const Joint& joint) { return use.gap(by_root, carried(joint)) < 1e-4; });
    if (already_bound) return by_root;

    std::vector<Affine> candidates{Affine{}, given[use.mesh_node]};
    for (std::uint32_t node = rig.nodes[use.weighted.front().node].parent; node != no_index;
         node = rig.nodes[node].parent) {
        candidates.push_back(given[node]);
    }
    const auto gap = [&](const Affine& map) { return use.gap(by_root, map); };
    const Affine best = std::ranges::min(candidates, {}, gap);
    // A pose leans and shifts the root a little. A larger gap means that none of them is G.
    return gap(best) < 0.25 ? best : by_root;
}

}  // namespace

void find_bind_pose(Rig& rig) {
    const std::vector<Affine> given = rig.to_scene(rig.given_states());
    std::vector<std::optional<Affine>> bound(rig.nodes.size());

    // Skins may share joints. The largest decides, and the others are fitted to it.
    std::vector<std::uint32_t> order(rig.skins.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::uint32_t skin) { return rig.skins[skin].size(); });
    for (const std::uint32_t skin : order) {
        const SkinUse use(rig, skin);
        if (use.weighted.empty()) continue;
        const auto shared = std::ranges::find_if(
            use.weighted, [&](const Joint& joint) { return bound[joint.node].has_value(); });
        const Affine to_scene = shared == use.weighted.end()
                                    ? mesh_to_scene(rig, use, given)
                                    : *bound[shared->node] * shared->inverse_bind;
        for (const auto& [node, inverse_bind] : rig.skins[skin]) {
            if (bound[node] || !is_invertible(inverse_bind)) continue;
            bound[node] = to_scene * inverse(inverse_bind);
        }
    }

    for (std::size_t k = 0; k < rig.nodes.size(); ++k) {
        Node& node = rig.nodes[k];
        const Affine parent = node.parent == no_index ? Affine{} : *bound[node.parent];
        node.bind = node.given.placement;
        if (bound[k] && is_invertible(parent)) {
            node.bind = to_placement(inverse(parent) * *bound[k], node.given.placement);
        }
        bound[k] = parent * to_affine(node.bind);
    }
}

}  // namespace rumple::gltf
