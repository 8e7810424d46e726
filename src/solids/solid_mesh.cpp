#include "solids/solid_mesh.h"

#include "collision/locality.h"

namespace rumple {

SolidMesh::SolidMesh(std::vector<Vec3> all_points, std::vector<Triangle> all_triangles,
                     double solid_width)
    : points(std::move(all_points)),
      triangles(std::move(all_triangles)),
      links(triangles.size()),
      normals(triangles.size()),
      tree(points, triangles),
      outward(solid_width > 0 ? points.size() : 0),
      width(solid_width) {
    const std::vector<Edge> edges = find_edges(triangles);
    neighbours = find_neighbours(points.size(), edges);
    for (const Edge& edge : edges) {
        const auto [first, second] = edge.sides;
        links[first / 3].own_sides |= 1U << first % 3;
        if (edge.side_count < 2) continue;
        links[first / 3].wings[first % 3] = triangles[second / 3][second % 3];
        links[second / 3].wings[second % 3] = triangles[first / 3][first % 3];
    }
    refit();

    std::vector<bool> owned(points.size());
    for (std::uint32_t t = 0; t < triangles.size(); ++t) {
        const std::array<Vec3, 3> at = corners(t);
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t point = triangles[t][k];
            if (!owned[point]) links[t].own_corners |= 1U << k;
            owned[point] = true;
            if (!is_solid()) continue;
            const Vec3 next = at[(k + 1) % 3] - at[k];
            const Vec3 last = at[(k + 2) % 3] - at[k];
            outward[point] += normals[t] * std::atan2(length(cross(next, last)), dot(next, last));
        }
    }
    for (Vec3& direction : outward) direction = normalized(direction);
}

void SolidMesh::refit() {
    for (std::uint32_t t = 0; t < triangles.size(); ++t) {
        const auto [a, b, c] = corners(t);
        normals[t] = normalized(cross(b - a, c - a));
    }
    tree.refit(points, triangles);
}

double SolidMesh::rise_at_corner(std::uint32_t point, const Vec3& direction) const {
    double rise = -1;
    for (const std::uint32_t other : neighbours[point]) {
        rise = max(rise, dot(direction, normalized(points[other] - points[point])));
    }
    return rise;
}

double SolidMesh::rise_at_side(std::uint32_t triangle, int side, const Vec3& direction) const {
    const Triangle& own = triangles[triangle];
    const Vec3& start = points[own[(side + 1) % 3]];
    const Vec3 edge = points[own[(side + 2) % 3]] - start;
    double rise = -1;
    for (const std::uint32_t wing : {own[side], links[triangle].wings[side]}) {
        if (wing == no_index) continue;
        const Vec3 away = points[wing] - start;
        rise =
            max(rise, dot(direction, normalized(away * dot(edge, edge) - edge * dot(away, edge))));
    }
    return rise;
}

}  // namespace rumple
