// Turns what Assimp has read into a rig.
#pragma once

#include <assimp/scene.h>

#include "formats/fbx/contents.h"
#include "formats/fbx/outline.h"

namespace rumple::fbx {

inline Vec3 from_assimp(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

inline Affine from_assimp(const aiMatrix4x4& m) {
    return {{Vec3{m.a1, m.b1, m.c1}, Vec3{m.a2, m.b2, m.c2}, Vec3{m.a3, m.b3, m.c3}},
            {m.a4, m.b4, m.c4}};
}

struct Conversion {
    const aiScene& scene;
    Contents& out;
    std::vector<const aiNode*> nodes;  ///< In the order of the rig's.
    /// Assimp's skins and clips know a node only by its name.
    std::multimap<std::string, std::uint32_t> by_name;
    /// For each node with blend shapes, the rig's morph target for each of Assimp's.
    std::map<std::uint32_t, std::vector<std::size_t>> morph_targets;

    /// no_index if there is none. Fails if there are several.
    [[nodiscard]] std::uint32_t node_called(const std::string& name) const;
};

void add_nodes(Conversion& conversion);
void add_meshes(Conversion& conversion, const Outline& outline);
void add_clips(Conversion& conversion);

}  // namespace rumple::fbx
