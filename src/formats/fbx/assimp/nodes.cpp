// The tree of nodes, and the file's units and axes.
#include "formats/fbx/assimp/conversion.h"
#include "formats/text.h"

namespace rumple::fbx {
namespace {

template <class Number>
Number setting(const aiScene& scene, const std::string& name, Number otherwise) {
    if (scene.mMetaData != nullptr) scene.mMetaData->Get(name, otherwise);
    return otherwise;
}

/// A file says which of its axes point to the right, up and to the front. This returns the map to
/// the usual ones for its `space`, which for most files changes nothing.
Affine read_space(const aiScene& scene, const std::string& file, SourceSpace& space) {
    Affine upright{{}, {}};
    const std::array names{"CoordAxis", "UpAxis", "FrontAxis"};
    for (int k = 0; k < 3; ++k) {
        const int axis = setting(scene, names[k], k);
        const double sign = setting(scene, names[k] + std::string("Sign"), 1) < 0 ? -1 : 1;
        if (axis >= 0 && axis < 3) upright.axes[axis] += Affine{}.axes[k] * sign;
    }
    space = {setting(scene, "UnitScaleFactor", 1.0F) / 100.0, setting(scene, "UpAxis", 1) == 2};
    if (upright.determinant() == 0 || !(space.unit > 0 && std::isfinite(space.unit)))
        fail("{}: its GlobalSettings give no unit and three axes. Export the file again", file);
    return space.z_up ? Affine{{Vec3{1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, -1, 0}}} * upright : upright;
}

}  // namespace

std::uint32_t Conversion::node_called(const std::string& name) const {
    if (by_name.count(name) > 1) {
        fail("{}: several objects are called {}, and a skin or a clip needs one. Rename the others",
             out.draft.name, excerpt(name));
    }
    const auto found = by_name.find(name);
    return found == by_name.end() ? no_index : found->second;
}

void add_nodes(Conversion& conversion) {
    const Affine upright =
        read_space(conversion.scene, conversion.out.draft.name, conversion.out.space);
    std::vector<std::pair<const aiNode*, std::uint32_t>> due{
        {conversion.scene.mRootNode, no_index}};
    while (!due.empty()) {
        const auto [node, parent] = due.back();
        due.pop_back();
        const auto index = static_cast<std::uint32_t>(conversion.nodes.size());
        conversion.nodes.push_back(node);
        if (parent != no_index) conversion.by_name.emplace(node->mName.C_Str(), index);
        const Affine map = parent == no_index ? upright : from_assimp(node->mTransformation);
        conversion.out.rig->nodes.push_back({parent, {gltf::to_placement(map)}});
        for (unsigned child = node->mNumChildren; child-- > 0;)
            due.emplace_back(node->mChildren[child], index);
    }
}

}  // namespace rumple::fbx
