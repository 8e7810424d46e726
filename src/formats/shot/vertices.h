// A mesh as a .glb holds it: one UV and one normal for each vertex.
#pragma once

#include "geometry/mesh.h"

namespace rumple {

/// A point with several UVs is several vertices. The further ones follow all the points, which so
/// keep their order.
struct Vertices {
    std::vector<std::uint32_t> points;  ///< Of each.
    std::vector<std::array<float, 2>> uvs;
    std::vector<float> radii;  ///< Empty unless it has curves, and a radius for them.
    std::vector<std::uint32_t> indices;
    std::vector<std::uint32_t> line_ends;  ///< Two for each segment of a curve.

    explicit Vertices(const Mesh& mesh);

    /// From a value for each point.
    [[nodiscard]] std::vector<Vec3f> spread(std::span<const Vec3> values) const;
};

/// For each point of any pose of a mesh, and smooth across its seams.
class PointNormals {
public:
    PointNormals(const Mesh& first, bool is_deformable);

    /// A solid with creases, and a mesh with no faces, cannot be shaded by one normal a point.
    [[nodiscard]] bool are_fit() const { return are_fit_; }

    /// Of unit length.
    [[nodiscard]] std::vector<Vec3> of(std::vector<Vec3> points) const;

private:
    std::shared_ptr<const Faces> faces_;
    std::vector<std::uint32_t> welded_;
    bool are_fit_;
};

}  // namespace rumple
