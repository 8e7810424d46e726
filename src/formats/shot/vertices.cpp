#include "formats/shot/vertices.h"

#include <algorithm>

#include "geometry/curves.h"
#include "geometry/normals.h"
#include "geometry/topology.h"

namespace rumple {
namespace {

/// The cosine of the angle from a face to its corner's normal, past which a solid has a crease.
constexpr double crease = 0.85;

bool is_smooth(const Mesh& mesh, std::span<const Vec3> normals) {
    return std::ranges::all_of(mesh.faces->triangles, [&](const Triangle& t) {
        const Vec3 area =
            cross(mesh.points[t[1]] - mesh.points[t[0]], mesh.points[t[2]] - mesh.points[t[0]]);
        return std::ranges::all_of(t, [&](std::uint32_t point) {
            return dot(area, normals[point]) >= crease * length(area);
        });
    });
}

}  // namespace

Vertices::Vertices(const Mesh& mesh) : points(unwelded(mesh.points.size())) {
    const Faces& faces = *mesh.faces;
    if (!faces.corner_uvs.empty()) uvs.resize(points.size());
    std::vector<bool> is_taken(points.size());
    std::map<std::pair<std::uint32_t, std::array<float, 2>>, std::uint32_t> further;
    for (const Triangle& corners : faces.triangle_corners) {
        for (const std::uint32_t corner : corners) {
            const std::uint32_t point = indices.emplace_back(faces.corners[corner]);
            if (uvs.empty() || faces.corner_uvs[corner] == no_index) continue;
            const Vec2& given = faces.uvs[faces.corner_uvs[corner]];
            const std::array uv{static_cast<float>(given.x), static_cast<float>(1 - given.y)};
            if (!is_taken[point]) uvs[point] = uv;
            is_taken[point] = true;
            if (uvs[point] == uv) continue;
            const auto [entry, is_new] = further.try_emplace({point, uv}, points.size());
            indices.back() = entry->second;
            if (!is_new) continue;
            points.push_back(point);
            uvs.push_back(uv);
        }
    }
    for_each_segment(faces.curves, [&](std::uint32_t a, std::uint32_t b) {
        line_ends.insert(line_ends.end(), {a, b});
    });
    const auto radius = mesh.attributes.find(curve_radius);
    if (faces.curves.empty() || radius == mesh.attributes.end()) return;
    for (const std::uint32_t point : points)
        radii.push_back(static_cast<float>((*radius->second)[point]));
}

std::vector<Vec3f> Vertices::spread(std::span<const Vec3> values) const {
    std::vector<Vec3f> all;
    all.reserve(points.size());
    for (const std::uint32_t point : points) all.push_back(vector_cast<float>(values[point]));
    return all;
}

PointNormals::PointNormals(const Mesh& first, bool is_deformable)
    : faces_(first.faces),
      welded_(faces_->triangles.empty() ? unwelded(first.points.size())
                                        : weld_points(first.points, faces_->triangles)),
      are_fit_(!faces_->triangles.empty() &&
               (is_deformable || is_smooth(first, of(first.points)))) {}

std::vector<Vec3> PointNormals::of(std::vector<Vec3> points) const {
    std::vector<Vec3> normals = point_normals({std::move(points), faces_}, welded_);
    std::ranges::replace(normals, Vec3{}, Vec3{0, 1, 0});
    return normals;
}

}  // namespace rumple
