// A mesh as it is shaded: corners that share a normal become one vertex.
#pragma once

#include <array>
#include <vector>

#include "geometry/mesh.h"

namespace rumple {

/// Smooth across seams and across faces that are wound the wrong way. Made from one pose of a mesh
/// and kept for the rest, so that no edge flickers between sharp and smooth.
class SmoothSurface {
public:
    /// With `keep_creases`, an edge where the surface turns by more than 40 degrees stays sharp.
    SmoothSurface(const Mesh& mesh, bool keep_creases);

    /// Whether this is another pose of the same mesh, with its seams still shut.
    [[nodiscard]] bool fits(const Mesh& mesh, bool keep_creases) const;

    /// The mesh's point at each vertex.
    [[nodiscard]] const std::vector<std::uint32_t>& points() const { return points_; }
    /// As vertices.
    [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
    /// The vertex at each corner of the mesh's faces.
    [[nodiscard]] std::vector<std::uint32_t> corner_vertices() const;

    /// The vertex that its oppositely wound neighbours use, or no_index.
    [[nodiscard]] std::uint32_t opposite(std::uint32_t vertex) const { return opposites_[vertex]; }
    [[nodiscard]] bool keeps_creases() const { return keep_creases_; }

    /// A unit normal for each vertex, on the front of the triangles that use it.
    [[nodiscard]] std::vector<Vec3> normals(std::span<const Vec3> positions) const;

private:
    std::shared_ptr<const Faces> faces_;
    bool keep_creases_;
    std::vector<std::uint32_t> welded_;
    std::vector<std::uint32_t> points_;
    std::vector<Triangle> triangles_;
    std::vector<std::uint32_t> sources_;  ///< Each one's index among the mesh's triangles.
    std::vector<std::uint32_t> opposites_;
};

}  // namespace rumple
