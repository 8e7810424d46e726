#include "geometry/remesh/source_surface.h"

#include <algorithm>

#include "core/cancel.h"
#include "core/disjoint_sets.h"

namespace rumple {
namespace {

/// Of the 40 degrees past which pictures also show an edge as sharp.
constexpr double feature_cosine = 0.766;
/// A crease counts if one of its faces goes on for a new edge, to within this part of that.
/// Those between ribs that the new mesh is too coarse to show do not.
constexpr double crease_flatness = 0.1;
/// Of a distance along the normal: the part that a walk overlooks.
constexpr double overlooked_height = 0.95;
/// UVs nearer than this are the same, as files round them.
constexpr double same_uv = 1e-6;

std::size_t corner_at(const Triangle& triangle, std::uint32_t point) {
    return std::ranges::find(triangle, point) - triangle.begin();
}

}  // namespace

SourceSurface::SourceSurface(const Mesh& source, double edge)
    : mesh(source), is_landmark(source.points.size()) {
    gather_triangles();
    patches.resize(triangles.size());
    const std::vector<Edge> edges = find_edges(triangles);
    const std::vector<bool> is_reversed = find_reversed(edges);
    std::vector<bool> is_feature(edges.size(), true);
    for (std::size_t k = 0; k < edges.size(); ++k) {
        const Edge& own = edges[k];
        if (own.side_count != 2) continue;
        check_cancelled();
        // A one-sided strip is cut somewhere, so that each patch has a front.
        const bool agree = is_reversed[own.sides[0] / 3] == is_reversed[own.sides[1] / 3];
        is_feature[k] =
            agree != runs_opposite(own) || is_uv_seam(own) || is_crease(own, agree ? 1 : -1, edge);
    }
    for (const auto& [name, values] : mesh.attributes) mark_group(*values, edges, edge, is_feature);

    DisjointSets sets(triangles.size());
    for (std::size_t k = 0; k < edges.size(); ++k) {
        if (is_feature[k]) features.push_back(edges[k].points);
        if (!is_feature[k]) sets.join(edges[k].sides[0] / 3, edges[k].sides[1] / 3);
    }
    for (std::uint32_t t = 0; t < triangles.size(); ++t) {
        patches[t] = sets.find(t);
        if (!is_reversed[t]) continue;
        std::swap(triangles[t][1], triangles[t][2]);
        std::swap(corners[t][1], corners[t][2]);
    }
}

/// Slivers stay, as the surface would have slits without them.
void SourceSurface::gather_triangles() {
    const Faces& faces = *mesh.faces;
    const std::vector<std::uint32_t> welded = weld_points(mesh.points, faces.triangles);
    std::vector<Triangle> all = faces.triangles;
    for (Triangle& triangle : all) {
        for (std::uint32_t& point : triangle) point = welded[point];
    }
    const Lists all_at = list_triangles(welded.size(), all);
    for (std::uint32_t t = 0; t < all.size(); ++t) {
        const auto [a, b, c] = all[t];
        const auto is_earlier_copy = [&](std::uint32_t other) {
            return other < t && std::ranges::is_permutation(all[other], all[t]);
        };
        const std::uint32_t least_used =
            std::ranges::min(all[t], {}, [&](std::uint32_t point) { return all_at[point].size(); });
        if (a == b || b == c || c == a || std::ranges::any_of(all_at[least_used], is_earlier_copy))
            continue;
        triangles.push_back(all[t]);
        corners.push_back(faces.triangle_corners[t]);
    }
    triangles_at = list_triangles(welded.size(), triangles);
}

bool SourceSurface::runs_opposite(const Edge& edge) const {
    const auto start_of = [&](std::uint32_t side) { return triangles[side / 3][(side + 1) % 3]; };
    return start_of(edge.sides[0]) != start_of(edge.sides[1]);
}

/// The triangles that are wound against most of their piece.
std::vector<bool> SourceSurface::find_reversed(std::span<const Edge> edges) const {
    std::vector<std::uint32_t> edge_of_side(3 * triangles.size(), no_index), piece;
    for (std::uint32_t k = 0; k < edges.size(); ++k) {
        if (edges[k].side_count == 2)
            edge_of_side[edges[k].sides[0]] = edge_of_side[edges[k].sides[1]] = k;
    }
    std::vector<bool> is_reversed(triangles.size()), is_seen(triangles.size());
    for (std::uint32_t first = 0; first < triangles.size(); ++first) {
        if (is_seen[first]) continue;
        is_seen[first] = true;
        piece = {first};
        for (std::size_t next = 0; next < piece.size(); ++next) {
            const std::uint32_t own = piece[next];
            for (std::uint32_t side = 3 * own; side < 3 * own + 3; ++side) {
                if (edge_of_side[side] == no_index) continue;
                const Edge& edge = edges[edge_of_side[side]];
                const std::uint32_t other = (edge.sides[0] ^ edge.sides[1] ^ side) / 3;
                if (is_seen[other]) continue;
                is_seen[other] = true;
                is_reversed[other] = is_reversed[own] == runs_opposite(edge);
                piece.push_back(other);
            }
        }
        const auto count =
            std::ranges::count_if(piece, [&](std::uint32_t t) -> bool { return is_reversed[t]; });
        if (2 * count <= std::ssize(piece)) continue;
        for (const std::uint32_t t : piece) is_reversed[t].flip();
    }
    return is_reversed;
}

bool SourceSurface::is_uv_seam(const Edge& edge) const {
    const Faces& faces = *mesh.faces;
    return !faces.corner_uvs.empty() && std::ranges::any_of(edge.points, [&](std::uint32_t point) {
        const auto uv_in = [&](std::uint32_t t) {
            return faces.corner_uvs[corners[t][corner_at(triangles[t], point)]];
        };
        const std::uint32_t a = uv_in(edge.sides[0] / 3), b = uv_in(edge.sides[1] / 3);
        return a != b &&
               (a == no_index || b == no_index || abs(faces.uvs[a].x - faces.uvs[b].x) > same_uv ||
                abs(faces.uvs[a].y - faces.uvs[b].y) > same_uv);
    });
}

bool SourceSurface::is_crease(const Edge& edge, double sign, double reach) const {
    std::array<Vec3, 2> normals, inward;
    for (std::size_t k = 0; k < 2; ++k) {
        const std::uint32_t side = edge.sides[k];
        const Triangle& own = triangles[side / 3];
        const Vec3 &wing = mesh.points[own[side % 3]], &from = mesh.points[own[(side + 1) % 3]],
                   &to = mesh.points[own[(side + 2) % 3]];
        if (is_degenerate(wing, from, to)) return false;
        normals[k] = normalized(cross(to - from, wing - from));
        inward[k] = normalized(cross(normals[k], to - from));
    }
    if (sign * dot(normals[0], normals[1]) > feature_cosine) return false;
    const SurfacePoint middle = between(edge.points[0], edge.points[1], 0.5);
    return std::ranges::any_of(inward, [&](const Vec3& way) {
        const Vec3 target = position(middle) + way * reach;
        return length(position(walk(middle, 0, target, {})) - target) < crease_flatness * reach;
    });
}

/// Blending would lose a group that is narrower than the new edges, such as a seam or pins, so its
/// outline is followed. One that lies along a feature needs none of that. A speckle with more ends
/// than the new mesh has room for is blended all the same.
void SourceSurface::mark_group(std::span<const double> group, std::span<const Edge> edges,
                               double edge, std::vector<bool>& is_feature) {
    if (!std::ranges::all_of(group, [](double value) { return value == 0 || value == 1; })) return;
    std::vector<bool> is_member(group.size());
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        for (std::size_t k = 0; k < 3; ++k) {
            if (group[mesh.faces->corners[corners[t][k]]] == 1) is_member[triangles[t][k]] = true;
        }
    }
    const auto holds = [&](const auto& points) {
        return std::ranges::all_of(points, [&](std::uint32_t point) { return is_member[point]; });
    };
    const bool is_line =
        4 * std::ranges::count_if(triangles, holds) <= std::ranges::count(is_member, true);
    const auto place = [&](std::uint32_t side, std::uint32_t k) {
        return mesh.points[triangles[side / 3][(side + k) % 3]];
    };
    const auto is_filled = [&](std::uint32_t side) {
        return side != no_index && holds(triangles[side / 3]);
    };
    // Where a line turns, a triangle's longest side may cut the corner.
    const auto cuts_corner = [&](std::uint32_t side) {
        return is_filled(side) && length(place(side, 1) - place(side, 2)) >
                                      max(length(place(side, 0) - place(side, 1)),
                                          length(place(side, 0) - place(side, 2)));
    };
    std::vector<std::uint32_t> outline, degrees(group.size()), landmarks;
    double area = 0, whole = 0, followed = 0;  // m^2, and m of the outline.
    for (std::uint32_t side = 0; side < 3 * triangles.size(); side += 3) {
        if (is_filled(side))
            area +=
                length(cross(place(side, 1) - place(side, 0), place(side, 2) - place(side, 0))) / 2;
    }
    for (std::uint32_t k = 0; k < edges.size(); ++k) {
        const auto [ends, sides, count] = edges[k];
        if (!holds(ends) || (is_line ? std::ranges::any_of(sides, cuts_corner)
                                     : std::ranges::all_of(sides, is_filled)))
            continue;
        outline.push_back(k);
        for (const std::uint32_t point : ends) ++degrees[point];
        const double own = length(mesh.points[ends[0]] - mesh.points[ends[1]]);
        whole += own;
        followed += is_feature[k] ? own : 0;
    }
    if (!is_line && (area > edge * whole / 2 || followed > whole / 4)) return;
    for (std::uint32_t point = 0; point < group.size(); ++point) {
        if (is_member[point] && degrees[point] != 2 && (is_line || degrees[point] > 0))
            landmarks.push_back(point);
    }
    if (static_cast<double>(landmarks.size()) > 16 + even_point_count(surface_area(mesh), edge) / 4)
        return;
    for (const std::uint32_t k : outline) is_feature[k] = true;
    for (const std::uint32_t point : landmarks) is_landmark[point] = true;
}

Vec3 SourceSurface::position(const SurfacePoint& place) const {
    const auto [a, b, c] = triangles[place.triangle];
    return point_at(place.weights, mesh.points[a], mesh.points[b], mesh.points[c]);
}

SurfacePoint SourceSurface::between(std::uint32_t a, std::uint32_t b, double part) const {
    SurfacePoint place{
        *std::ranges::find_if(triangles_at[a],
                              [&](std::uint32_t t) { return corner_at(triangles[t], b) < 3; }),
        {}};
    place.weights[corner_at(triangles[place.triangle], b)] = part;
    place.weights[corner_at(triangles[place.triangle], a)] = 1 - part;
    return place;
}

SurfacePoint SourceSurface::walk(const SurfacePoint& from, std::uint32_t patch, const Vec3& target,
                                 const Vec3& normal) const {
    const auto seen = [&](std::uint32_t point) {
        const Vec3 away = mesh.points[point] - target;
        return away - normal * (overlooked_height * dot(normal, away));
    };
    SurfacePoint best = from;
    double least = HUGE_VAL;
    const auto consider = [&](std::uint32_t t) {
        if (patches[t] != patch) return;
        const Vec3 a = seen(triangles[t][0]), b = seen(triangles[t][1]), c = seen(triangles[t][2]);
        const Barycentric weights = closest_on_triangle({}, a, b, c);
        if (const double distance = length_squared(point_at(weights, a, b, c)); distance < least) {
            least = distance;
            best = {t, weights};
        }
    };
    consider(from.triangle);
    for (std::uint32_t last = no_index;
         best.triangle != last && std::ranges::min(best.weights) == 0;) {
        const SurfacePoint at = best;
        last = at.triangle;
        for (std::size_t k = 0; k < 3; ++k) {
            if (at.weights[k] > 0)
                std::ranges::for_each(triangles_at[triangles[last][k]], consider);
        }
    }
    return best;
}

std::optional<Vec2> SourceSurface::uv_at(const SurfacePoint& place) const {
    const Faces& faces = *mesh.faces;
    Vec2 sum;
    for (std::size_t k = 0; k < 3; ++k) {
        const std::uint32_t uv = faces.corner_uvs[corners[place.triangle][k]];
        if (uv == no_index) return {};
        sum = {sum.x + faces.uvs[uv].x * place.weights[k],
               sum.y + faces.uvs[uv].y * place.weights[k]};
    }
    return sum;
}

}  // namespace rumple
