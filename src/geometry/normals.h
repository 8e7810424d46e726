// The normals at a mesh's points.
#pragma once

#include "geometry/mesh.h"

namespace rumple {

/// The mean of the triangles' at each point, by their areas. Zero where there are none. If `welded`
/// is not empty, points that it joins share theirs.
std::vector<Vec3> point_normals(const Mesh& mesh, std::span<const std::uint32_t> welded = {});

/// As its `normals` asks.
std::vector<Vec3> written_normals(const Mesh& mesh);

}  // namespace rumple
