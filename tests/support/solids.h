// Meshes for the tests of rigid bodies.
#pragma once

#include "geometry/mesh.h"

namespace rumple::testing {

/// A 1 m cube on y = 0, with a cavity 0.8 m wide and 0.9 m deep that is open at the top.
inline Mesh make_bucket() {
    std::vector<Vec3> points;
    for (const auto& [half, y] : {Vec2{0.5, 0}, Vec2{0.5, 1}, Vec2{0.4, 1}, Vec2{0.4, 0.1}}) {
        for (const auto& [x, z] : {Vec2{1, 1}, Vec2{1, -1}, Vec2{-1, -1}, Vec2{-1, 1}})
            points.push_back({half * x, y, half * z});
    }
    Faces faces;
    faces.add(std::array{3U, 2U, 1U, 0U});
    faces.add(std::array{12U, 13U, 14U, 15U});
    for (std::uint32_t k = 0; k < 12; ++k) {
        const std::uint32_t next = k / 4 * 4 + (k + 1) % 4;
        faces.add(std::array{k, next, next + 4, k + 4});
    }
    return make_mesh(std::move(points), std::move(faces));
}

}  // namespace rumple::testing
