// A mesh that has torn. It keeps its faces, their UVs and their triangles, and only the points at
// their corners change, so those corners say all that there is to know of the tear.
#pragma once

#include "geometry/mesh.h"

namespace rumple {

/// The same faces, with these points at their corners.
std::shared_ptr<const Faces> with_corners(const Faces& whole, std::vector<std::uint32_t> corners);

/// `faces` come from `with_corners`. Each point has the attributes of the one that it was.
Mesh torn_mesh(const Mesh& whole, std::shared_ptr<const Faces> faces, std::vector<Vec3> points);

}  // namespace rumple
