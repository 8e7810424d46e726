#include "geometry/remesh/carry_over.h"

#include <algorithm>

namespace rumple {
namespace {

double uv_distance(const Vec2& a, const Vec2& b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}

/// The same place as seen from another triangle, if that has it.
std::optional<SurfacePoint> seen_from(const SourceSurface& source, const SurfacePoint& place,
                                      std::uint32_t triangle) {
    SurfacePoint seen{triangle, {}};
    const Triangle& corners = source.triangles[triangle];
    for (std::size_t k = 0; k < 3; ++k) {
        if (place.weights[k] == 0) continue;
        const auto same = std::ranges::find(corners, source.triangles[place.triangle][k]);
        if (same == corners.end()) return {};
        seen.weights[same - corners.begin()] = place.weights[k];
    }
    return seen;
}

/// A place of the source that is under a face, and not on a feature.
SurfacePoint place_within(const SourceSurface& source, const EditableMesh& mesh,
                          const EditableMesh::Face& face) {
    Vec3 center;
    for (const std::uint32_t corner : face.corners) {
        const EditableMesh::Vertex& vertex = mesh.vertices[corner];
        if (vertex.role == EditableMesh::Vertex::Role::free) return vertex.place;
        center += vertex.position / 3;
    }
    return source.walk(mesh.vertices[face.corners[0]].place, face.patch, center,
                       normalized(mesh.normal_of(face.corners)));
}

/// A vertex on a feature has a place on each side. This is the one on a face's side. Where one
/// patch is on both, as round a tube, the UVs tell them apart.
SurfacePoint place_beside(const SourceSurface& source, const EditableMesh::Vertex& vertex,
                          std::uint32_t patch, const SurfacePoint& within) {
    if (vertex.role == EditableMesh::Vertex::Role::free) return vertex.place;
    const bool has_uvs = !source.mesh.faces->corner_uvs.empty();
    const auto uv_of = [&](const SurfacePoint& place) {
        return has_uvs ? source.uv_at(place).value_or(Vec2{}) : Vec2{};
    };
    const std::uint32_t point =
        Blend(source.triangles[vertex.place.triangle], vertex.place.weights).sources[0];
    SurfacePoint best = vertex.place;
    double least = HUGE_VAL;
    for (const std::uint32_t triangle : source.triangles_at[point]) {
        const std::optional<SurfacePoint> seen = seen_from(source, vertex.place, triangle);
        if (!seen || source.patches[triangle] != patch) continue;
        if (const double distance = uv_distance(uv_of(*seen), uv_of(within)); distance < least) {
            least = distance;
            best = *seen;
        }
    }
    return best;
}

/// Gives a point one UV for each side of a seam.
class UvTable {
public:
    explicit UvTable(std::size_t point_count) : latest_(point_count, no_index) {}

    std::uint32_t add(std::uint32_t point, const Vec2& uv, std::vector<Vec2>& uvs) {
        for (std::uint32_t known = latest_[point]; known != no_index; known = earlier_[known]) {
            if (uv_distance(uvs[known], uv) < 1e-9) return known;
        }
        earlier_.push_back(std::exchange(latest_[point], static_cast<std::uint32_t>(uvs.size())));
        uvs.push_back(uv);
        return latest_[point];
    }

private:
    std::vector<std::uint32_t> latest_, earlier_;
};

}  // namespace

Resampling carry_over(const SourceSurface& source, const EditableMesh& mesh) {
    const Faces& old = *source.mesh.faces;
    Resampling result;
    Faces faces;
    std::vector<Vec3> points;
    std::vector<std::uint32_t> numbers(mesh.vertices.size(), no_index);
    UvTable uvs(mesh.vertices.size());
    for (const EditableMesh::Face& face : mesh.faces) {
        if (!face.exists()) continue;
        const SurfacePoint within = place_within(source, mesh, face);
        Triangle corners{};
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t vertex = face.corners[k];
            const SurfacePoint place =
                place_beside(source, mesh.vertices[vertex], face.patch, within);
            const auto [a, b, c] = source.corners[place.triangle];
            if (numbers[vertex] == no_index) {
                numbers[vertex] = static_cast<std::uint32_t>(points.size());
                points.push_back(mesh.vertices[vertex].position);
                result.points.emplace_back(Triangle{old.corners[a], old.corners[b], old.corners[c]},
                                           place.weights);
            }
            corners[k] = numbers[vertex];
            if (!source.mesh.corner_attributes.empty())
                result.corners.emplace_back(Triangle{a, b, c}, place.weights);
            if (old.corner_uvs.empty()) continue;
            const std::optional<Vec2> uv = source.uv_at(place);
            faces.corner_uvs.push_back(uv ? uvs.add(vertex, *uv, faces.uvs) : no_index);
        }
        faces.add(corners);
        if (source.mesh.face_attributes.empty()) continue;
        const auto next = std::ranges::upper_bound(old.starts, source.corners[within.triangle][0]);
        result.source_faces.push_back(static_cast<std::uint32_t>(next - old.starts.begin() - 1));
    }
    result.faces = make_mesh(std::move(points), std::move(faces)).faces;
    return result;
}

}  // namespace rumple
