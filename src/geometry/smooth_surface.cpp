#include "geometry/smooth_surface.h"

#include "core/disjoint_sets.h"
#include "geometry/topology.h"

namespace rumple {
namespace {

constexpr double crease_cosine = 0.766;  // 40 degrees.

/// Each corner of a triangle has a front, and a back that is numbered one higher.
std::uint32_t front_of(std::size_t triangle, std::size_t corner) {
    return static_cast<std::uint32_t>(2 * (3 * triangle + corner % 3));
}

Vec3 unit_normal(std::span<const Vec3> points, const Triangle& triangle) {
    const Vec3& origin = points[triangle[0]];
    return normalized(cross(points[triangle[1]] - origin, points[triangle[2]] - origin));
}

/// Joins the fronts and backs of corners that meet across a smooth edge. Where the winding changes,
/// a front meets a back.
void join_smooth_corners(std::span<const Vec3> points, std::span<const Triangle> triangles,
                         bool keep_creases, DisjointSets& corners) {
    for (const Edge& edge : find_edges(triangles)) {
        if (edge.side_count < 2) continue;
        const std::uint32_t a = edge.sides[0] / 3, a_start = edge.sides[0] + 1;
        const std::uint32_t b = edge.sides[1] / 3, b_start = edge.sides[1] + 1;
        const bool flipped = triangles[a][a_start % 3] == triangles[b][b_start % 3];
        const double cosine =
            dot(unit_normal(points, triangles[a]), unit_normal(points, triangles[b]));
        if (keep_creases && (flipped ? -cosine : cosine) < crease_cosine) continue;
        for (const std::uint32_t end : {0U, 1U}) {
            const std::uint32_t here = front_of(a, a_start + end);
            const std::uint32_t there = front_of(b, b_start + (flipped ? end : 1 - end));
            corners.join(here, there + (flipped ? 1 : 0));
            corners.join(here + 1, there + (flipped ? 0 : 1));
        }
    }
}

}  // namespace

SmoothSurface::SmoothSurface(const Mesh& mesh, bool keep_creases)
    : faces_(mesh.faces),
      keep_creases_(keep_creases),
      welded_(weld_points(mesh.points, faces_->triangles)) {
    CleanTriangles clean = clean_triangles(mesh.points, faces_->triangles, welded_);
    triangles_ = std::move(clean.triangles);
    sources_ = std::move(clean.sources);
    const std::size_t clean_count = triangles_.size();
    // Slivers have no say in their neighbours' normals, but are drawn: they may open up later.
    for (std::uint32_t source = 0; source < faces_->triangles.size(); ++source) {
        const auto [a, b, c] = faces_->triangles[source];
        if (is_degenerate(mesh.points[a], mesh.points[b], mesh.points[c])) {
            triangles_.push_back({a, b, c});
            sources_.push_back(source);
        }
    }
    const std::uint32_t count = front_of(triangles_.size(), 0);
    DisjointSets corners(count);
    join_smooth_corners(mesh.points, std::span(triangles_).first(clean_count), keep_creases,
                        corners);

    std::vector<std::uint32_t> vertex_of_set(count, no_index);
    for (std::size_t t = 0; t < triangles_.size(); ++t) {
        for (std::size_t k = 0; k < 3; ++k) {
            std::uint32_t& vertex = vertex_of_set[corners.find(front_of(t, k))];
            if (vertex == no_index) {
                vertex = static_cast<std::uint32_t>(points_.size());
                points_.push_back(triangles_[t][k]);
                opposites_.push_back(corners.find(front_of(t, k) + 1));
            }
            triangles_[t][k] = vertex;
        }
    }
    for (std::uint32_t& opposite : opposites_) opposite = vertex_of_set[opposite];
}

std::vector<std::uint32_t> SmoothSurface::corner_vertices() const {
    // A triangle that repeats another is not listed, and takes any vertex at each of its places.
    std::vector<std::uint32_t> at_place(welded_.size()), vertices;
    for (std::uint32_t vertex = 0; vertex < points_.size(); ++vertex)
        at_place[welded_[points_[vertex]]] = vertex;
    vertices.reserve(faces_->corners.size());
    for (const std::uint32_t point : faces_->corners) vertices.push_back(at_place[welded_[point]]);
    // Backwards, so that a sliver gives way to the other triangles of its face.
    for (std::size_t t = triangles_.size(); t-- > 0;) {
        for (std::size_t k = 0; k < 3; ++k)
            vertices[faces_->triangle_corners[sources_[t]][k]] = triangles_[t][k];
    }
    return vertices;
}

bool SmoothSurface::fits(const Mesh& mesh, bool keep_creases) const {
    if (mesh.faces != faces_ || mesh.points.size() != welded_.size()) return false;
    Bounds bounds;
    double widest_seam = 0;
    for (std::size_t point = 0; point < welded_.size(); ++point) {
        bounds.grow(mesh.points[point]);
        widest_seam =
            max(widest_seam, length_squared(mesh.points[point] - mesh.points[welded_[point]]));
    }
    return keep_creases == keep_creases_ && widest_seam <= 1e-10 * length_squared(bounds.size());
}

// Weighted by each corner's angle, so that it does not matter how a face was cut into triangles.
std::vector<Vec3> SmoothSurface::normals(std::span<const Vec3> positions) const {
    std::vector<Vec3> sums(points_.size());
    for (const Triangle& triangle : triangles_) {
        const auto position = [&](std::size_t k) { return positions[points_[triangle[k % 3]]]; };
        const Vec3 normal = cross(position(1) - position(0), position(2) - position(0));
        const double size = length(normal);
        if (!(size > 0)) continue;
        for (std::size_t k = 0; k < 3; ++k) {
            const double along = dot(position(k + 1) - position(k), position(k + 2) - position(k));
            const Vec3 share = normal * (std::atan2(size, along) / size);
            sums[triangle[k]] += share;
            if (opposites_[triangle[k]] != no_index) sums[opposites_[triangle[k]]] -= share;
        }
    }
    for (Vec3& sum : sums) sum = normalized(sum);
    return sums;
}

}  // namespace rumple
