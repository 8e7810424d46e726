// A shared mesh in a place of its own, so that copies and rigid motion cost no points.
#pragma once

#include "core/affine.h"
#include "geometry/mesh.h"

namespace rumple {

struct Instance {
    std::shared_ptr<const Mesh> mesh;  ///< Its points are those before `placing`.
    Affine placing;

    [[nodiscard]] Vec3 point(std::size_t index) const { return placing.point(mesh->points[index]); }

    /// The mesh with its points in place.
    [[nodiscard]] Mesh placed() const {
        Mesh copy = *mesh;
        if (placing == Affine{}) return copy;
        for (Vec3& each : copy.points) each = placing.point(each);
        return copy;
    }
    bool operator==(const Instance&) const = default;
};

inline Instance instance_of(Mesh mesh) {
    return {std::make_shared<Mesh>(std::move(mesh))};
}

}  // namespace rumple
