// Primitives of size one, made once and placed many times. Thousands of like spheres, or one that
// is keyed, then share their faces, which are most of a mesh's memory and of the time to make it.
#pragma once

#include <array>
#include <map>
#include <string_view>

#include "geometry/mesh.h"

namespace rumple::graph {

class UnitMeshes {
public:
    /// A node type's name, and the counts that decide its faces.
    using Key = std::pair<std::string_view, std::array<std::uint32_t, 2>>;

    /// What `make` gave for this key, scaled along each axis and moved to `center`.
    template <class Make>
    Mesh place(const Key& key, const Make& make, const Vec3& scale, const Vec3& center) {
        auto found = meshes_.find(key);
        if (found == meshes_.end()) found = meshes_.emplace(key, make()).first;
        Mesh mesh = found->second;
        for (Vec3& point : mesh.points) {
            point = center + Vec3{point.x * scale.x, point.y * scale.y, point.z * scale.z};
        }
        return mesh;
    }

private:
    std::map<Key, Mesh> meshes_;
};

}  // namespace rumple::graph
