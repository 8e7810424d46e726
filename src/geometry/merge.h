// Several meshes as one.
#pragma once

#include <span>

#include "geometry/mesh.h"

namespace rumple {

/// Points, faces and UVs follow one another in the order of the parts, each face keeps its
/// triangles, and nothing is welded. An attribute is 0 on the parts that lack it.
Mesh merge_meshes(std::span<const Mesh> parts);

}  // namespace rumple
