#include "geometry/torn_mesh.h"

namespace rumple {

std::shared_ptr<const Faces> with_corners(const Faces& whole, std::vector<std::uint32_t> corners) {
    Faces faces = whole;
    if (corners != whole.corners) faces.rows = {};
    faces.corners = std::move(corners);
    for (std::size_t t = 0; t < faces.triangles.size(); ++t) {
        for (std::size_t k = 0; k < 3; ++k)
            faces.triangles[t][k] = faces.corners[faces.triangle_corners[t][k]];
    }
    return std::make_shared<Faces>(std::move(faces));
}

Mesh torn_mesh(const Mesh& whole, std::shared_ptr<const Faces> faces, std::vector<Vec3> points) {
    Mesh mesh = whole;
    mesh.faces = std::move(faces);
    mesh.points = std::move(points);
    const auto spread = [&]<class Value>(std::shared_ptr<const std::vector<Value>>& values) {
        std::vector<Value> all = *values;
        all.resize(mesh.points.size());
        for (std::size_t corner = 0; corner < whole.faces->corners.size(); ++corner)
            all[mesh.faces->corners[corner]] = (*values)[whole.faces->corners[corner]];
        values = std::make_shared<std::vector<Value>>(std::move(all));
    };
    for (auto& [name, values] : mesh.attributes) spread(values);
    if (mesh.origins) spread(mesh.origins);
    return mesh;
}

}  // namespace rumple
