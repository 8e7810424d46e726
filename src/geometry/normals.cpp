#include "geometry/normals.h"

#include "geometry/topology.h"

namespace rumple {

std::vector<Vec3> point_normals(const Mesh& mesh, std::span<const std::uint32_t> welded) {
    const auto owner = [&](std::size_t point) { return welded.empty() ? point : welded[point]; };
    std::vector<Vec3> sums(mesh.points.size());
    for (const Triangle& triangle : mesh.faces->triangles) {
        const auto [a, b, c] = triangle;
        const Vec3 normal = cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]);
        for (const std::uint32_t point : triangle) sums[owner(point)] += normal;
    }
    // A point's owner never comes after it.
    for (std::size_t point = 0; point < sums.size(); ++point)
        sums[point] = normalized(sums[owner(point)]);
    return sums;
}

std::vector<Vec3> written_normals(const Mesh& mesh) {
    if (mesh.normals == Normals::none) return {};
    if (mesh.normals == Normals::split) return point_normals(mesh);
    return point_normals(mesh, weld_points(mesh.points, mesh.faces->triangles));
}

}  // namespace rumple
