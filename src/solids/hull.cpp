#include "solids/hull.h"

#include <algorithm>

#include "collision/finish.h"
#include "collision/locality.h"
#include "solids/quickhull.h"

namespace rumple {
namespace {

/// Triangles within this part of the hull's size from one plane make one face.
constexpr double flatness = 1e-5;

/// The convex outline of points in a plane, by Andrew's monotone chain.
std::vector<std::uint32_t> outline(const Hull& hull, std::vector<std::uint32_t> members,
                                   const Vec3& normal) {
    const auto [first, second] = plain_axes(normal);
    const Vec3 slanted = first * 0.83 + second * 0.557;  // So that no side is likely to tie.
    std::ranges::sort(members, {},
                      [&](std::uint32_t point) { return dot(slanted, hull.points[point]); });
    std::vector<std::uint32_t> corners;
    for (int half = 0; half < 2; ++half) {
        const std::size_t kept = corners.size();
        for (const std::uint32_t point : members) {
            while (corners.size() >= kept + 2) {
                const Vec3& last = hull.points[corners.back()];
                const Vec3 before = normalized(last - hull.points[corners[corners.size() - 2]]);
                if (dot(normal, cross(before, normalized(hull.points[point] - last))) > 1e-4) break;
                corners.pop_back();
            }
            corners.push_back(point);
        }
        corners.pop_back();
        std::ranges::reverse(members);
    }
    const std::size_t count = std::min(corners.size(), most_face_corners);
    for (std::size_t k = 0; k < count; ++k) corners[k] = corners[k * corners.size() / count];
    corners.resize(count);
    return corners;
}

Lists lists_of(const std::vector<std::vector<std::uint32_t>>& rows) {
    return {rows.size(), [&](const auto& add) {
                for (std::uint32_t row = 0; row < rows.size(); ++row) {
                    for (const std::uint32_t item : rows[row]) add(row, item);
                }
            }};
}

/// The largest triangles come first, as a sliver's own plane means little.
void find_faces(Hull& hull, double size) {
    const auto area = [&](const Triangle& t) {
        return cross(hull.points[t[1]] - hull.points[t[0]], hull.points[t[2]] - hull.points[t[0]]);
    };
    std::ranges::stable_sort(hull.triangles, std::greater(),
                             [&](const Triangle& t) { return length_squared(area(t)); });
    std::vector<std::vector<std::uint32_t>> corners;
    std::vector<std::vector<std::uint32_t>> faces_at(hull.points.size());
    for (const Triangle& triangle : hull.triangles) {
        const auto holds_it = [&](std::uint32_t face) {
            return std::ranges::binary_search(faces_at[triangle[1]], face) &&
                   std::ranges::binary_search(faces_at[triangle[2]], face);
        };
        if (std::ranges::any_of(faces_at[triangle[0]], holds_it) || area(triangle) == Vec3{})
            continue;
        const auto face = static_cast<std::uint32_t>(corners.size());
        const Vec3 normal = normalized(area(triangle));
        std::vector<std::uint32_t> members{triangle[0]};
        faces_at[triangle[0]].push_back(face);
        for (std::size_t next = 0; next < members.size(); ++next) {
            for (const std::uint32_t other : hull.neighbours[members[next]]) {
                const bool taken = !faces_at[other].empty() && faces_at[other].back() == face;
                if (taken || abs(dot(normal, hull.points[other] - hull.points[triangle[0]])) >
                                 flatness * size)
                    continue;
                faces_at[other].push_back(face);
                members.push_back(other);
            }
        }
        hull.normals.push_back(normal);
        corners.push_back(outline(hull, std::move(members), normal));
    }
    hull.corners = lists_of(corners);
    hull.faces_at = lists_of(faces_at);
}

/// The furthest points toward a cube's faces, edges and corners.
void find_starts(Hull& hull) {
    for (int code = 0; code < 27; ++code) {
        const Vec3 direction =
            vector_cast<double>(Vector3<int>{code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1});
        const auto best = std::ranges::max_element(
            hull.points, {}, [&](const Vec3& point) { return dot(point, direction); });
        const auto start = static_cast<std::uint32_t>(best - hull.points.begin());
        if (std::ranges::count(hull.starts, start) == 0) hull.starts.push_back(start);
    }
}

}  // namespace

std::uint32_t Hull::furthest(const Vec3& direction) const {
    std::uint32_t best = no_index;
    double most = -HUGE_VAL;
    for (std::span<const std::uint32_t> choices = starts;; choices = neighbours[best]) {
        const std::uint32_t before = best;
        for (const std::uint32_t point : choices) {
            const double height = dot(direction, points[point]);
            if (height <= most) continue;
            most = height;
            best = point;
        }
        if (best == before) return best == no_index ? 0 : best;
    }
}

std::optional<Hull> hull_of(std::span<const Vec3> points) {
    Hull hull{.triangles = hull_triangles(points)};
    if (hull.triangles.empty()) return std::nullopt;
    std::vector<std::uint32_t> renumbered(points.size(), no_index);
    Bounds bounds;
    for (Triangle& triangle : hull.triangles) {
        for (std::uint32_t& point : triangle) {
            if (renumbered[point] == no_index) {
                renumbered[point] = static_cast<std::uint32_t>(hull.points.size());
                hull.points.push_back(points[point]);
                bounds.grow(points[point]);
            }
            point = renumbered[point];
        }
    }
    hull.neighbours = find_neighbours(hull.points.size(), find_edges(hull.triangles));
    find_faces(hull, length(bounds.size()));
    find_starts(hull);
    return hull;
}

}  // namespace rumple
