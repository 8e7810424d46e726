#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

template <class Value>
auto picked(const std::shared_ptr<const std::vector<Value>>& values,
            std::span<const std::uint32_t> sources) {
    std::vector<Value> own;
    own.reserve(sources.size());
    for (const std::uint32_t source : sources)
        own.push_back(source == no_index ? Value{} : (*values)[source]);
    return std::make_shared<std::vector<Value>>(std::move(own));
}

void split(Mesh& mesh) {
    const Faces& old = *mesh.faces;
    std::vector<std::uint32_t> of_point, of_corner, of_face;  // For each new point.
    std::vector<Vec3> points;
    Faces faces{.uvs = old.uvs};
    std::uint32_t face = 0;
    for (const Triangle& corners : old.triangle_corners) {
        while (corners[0] >= old.starts[face + 1]) ++face;
        const auto first = static_cast<std::uint32_t>(points.size());
        faces.add(Triangle{first, first + 1, first + 2});
        for (const std::uint32_t corner : corners) {
            points.push_back(mesh.points[of_point.emplace_back(old.corners[corner])]);
            of_corner.push_back(corner);
            of_face.push_back(face);
            if (!old.corner_uvs.empty()) faces.corner_uvs.push_back(old.corner_uvs[corner]);
        }
    }
    faces.curves = old.curves;
    std::vector<std::uint32_t> numbers(old.curves.empty() ? 0 : mesh.points.size(), no_index);
    for (std::uint32_t& point : faces.curves.points) {
        if (numbers[point] == no_index) {
            numbers[point] = static_cast<std::uint32_t>(points.size());
            points.push_back(mesh.points[of_point.emplace_back(point)]);
        }
        point = numbers[point];
    }
    of_corner.resize(points.size(), no_index);
    of_face.resize(points.size(), no_index);
    Mesh result = make_mesh(std::move(points), std::move(faces));
    result.color_space = mesh.color_space;
    for (const auto& [name, values] : mesh.attributes)
        result.attributes[name] = picked(values, of_point);
    for (const auto& [name, values] : mesh.face_attributes)
        result.attributes[name] = picked(values, of_face);
    for (const auto& [name, values] : mesh.corner_attributes)
        result.attributes[name] = picked(values, of_corner);
    result.normals = mesh.normals;
    if (mesh.origins) result.origins = picked(mesh.origins, of_point);
    mesh = std::move(result);
}

Stream cook_split(Cook& cook) {
    std::vector<Object> objects = cook.input.objects();
    double count = 0;
    for (const Part& part : surface_parts(objects))
        count += static_cast<double>(3 * part.mesh->faces->triangles.size() +
                                     part.mesh->faces->curves.points.size());
    check_point_count(count);
    edit_shared_meshes(objects, split);
    return Stream(std::move(objects));
}

}  // namespace

NodeType split_node() {
    return {.name = "split",
            .help =
                "Cuts faces into triangles, and gives each three points of its own. The attributes "
                "of faces and corners become those of the points. Curves stay whole, and their "
                "points come last.",
            .cook = cook_split};
}

}  // namespace rumple::graph
