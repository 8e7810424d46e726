#include "geometry/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/disjoint_sets.h"
#include "geometry/curves.h"
#include "geometry/topology.h"

namespace rumple {
namespace {

void survey_points(const Mesh& mesh, std::span<const std::uint32_t> welded, Survey& survey) {
    const Faces& faces = *mesh.faces;
    const Pieces pieces = find_pieces(mesh.points.size(), faces.triangles);
    survey.pieces = pieces.count;
    std::vector<bool> is_on_curve(welded.size());
    for (const std::uint32_t point : faces.curves.points) is_on_curve[point] = true;
    std::vector<std::uint32_t> users(welded.size());
    for (std::size_t point = 0; point < welded.size(); ++point) {
        survey.bounds.grow(mesh.points[point]);
        if (welded[point] == point) ++survey.welded_points;
        if (pieces.of_point[point] == no_index) {
            if (!is_on_curve[point]) ++survey.unused_points;
        } else if (++users[welded[point]] == 2) {
            ++survey.split_points;
        }
    }

    std::vector<std::uint32_t> first_uv(welded.size(), no_index);
    std::vector<bool> on_seam(welded.size());
    for (std::size_t corner = 0; corner < faces.corner_uvs.size(); ++corner) {
        const std::uint32_t place = welded[faces.corners[corner]], uv = faces.corner_uvs[corner];
        if (uv == no_index) continue;
        if (first_uv[place] == no_index) first_uv[place] = uv;
        if (faces.uvs[uv] != faces.uvs[first_uv[place]]) on_seam[place] = true;
    }
    survey.uv_seam_points =
        static_cast<std::size_t>(std::count(on_seam.begin(), on_seam.end(), true));
}

/// Returns the distinct welded triangles. Slivers stay, or each would be reported as a hole.
std::vector<Triangle> survey_triangles(const Mesh& mesh, std::span<const std::uint32_t> welded,
                                       Survey& survey) {
    std::vector<std::pair<Triangle, Triangle>> keyed;
    std::vector<Triangle> with_repeats;
    for (const auto& [a, b, c] : mesh.faces->triangles) {
        const Triangle triangle{welded[a], welded[b], welded[c]};
        Triangle key = triangle;
        std::ranges::sort(key);
        const bool shut = key[0] == key[1] || key[1] == key[2];
        if (shut || is_degenerate(mesh.points[a], mesh.points[b], mesh.points[c])) {
            ++survey.degenerate_faces;
        }
        if (shut) continue;
        keyed.emplace_back(key, triangle);
        with_repeats.push_back(triangle);
    }
    for (const Edge& edge : find_edges(with_repeats)) {
        if (edge.side_count > 2) ++survey.non_manifold_edges;
    }
    std::ranges::stable_sort(keyed, {}, &std::pair<Triangle, Triangle>::first);
    std::vector<Triangle> triangles;
    for (std::size_t k = 0; k < keyed.size(); ++k) {
        if (k > 0 && keyed[k].first == keyed[k - 1].first) {
            ++survey.repeated_faces;
            continue;
        }
        const auto [a, b, c] = triangles.emplace_back(keyed[k].second);
        const Vec3& origin = mesh.points[a];
        survey.area += length(cross(mesh.points[b] - origin, mesh.points[c] - origin)) / 2;
    }
    survey.welded_pieces = find_pieces(welded.size(), triangles).count;
    return triangles;
}

void survey_edges(std::span<const Vec3> points, std::span<const Edge> edges, Survey& survey) {
    survey.edges = edges.size();
    survey.shortest_edge = edges.empty() ? 0 : HUGE_VAL;
    DisjointSets borders(points.size());
    for (const Edge& edge : edges) {
        const double size = length(points[edge.points[1]] - points[edge.points[0]]);
        survey.shortest_edge = min(survey.shortest_edge, size);
        survey.longest_edge = max(survey.longest_edge, size);
        survey.mean_edge += size / static_cast<double>(edges.size());
        if (edge.side_count != 1) continue;
        ++survey.open_edges;
        if (!borders.join(edge.points[0], edge.points[1])) ++survey.holes;
    }
}

/// Triangles that hang together across manifold edges.
struct Shell {
    std::vector<Triangle> triangles;  ///< All turned to face as the most of them do.
    std::size_t turned = 0;
    bool closed = true, orientable = true;
    Bounds bounds;
    double volume = 0;  ///< m^3; negative if it faces inward.
};

std::vector<Shell> find_shells(std::span<const Triangle> triangles, std::span<const Edge> edges) {
    // Member 2t is triangle t as given, and 2t + 1 the same turned over.
    DisjointSets facings(2 * triangles.size());
    std::vector<std::uint8_t> joined_sides(triangles.size());
    const auto start = [&](std::uint32_t side) { return triangles[side / 3][(side + 1) % 3]; };
    for (const Edge& edge : edges) {
        if (edge.side_count != 2) continue;
        const auto [one, other] = edge.sides;
        const std::uint32_t clash = start(one) == start(other) ? 1 : 0;
        facings.join(2 * (one / 3), 2 * (other / 3) + clash);
        facings.join(2 * (one / 3) + 1, 2 * (other / 3) + 1 - clash);
        ++joined_sides[one / 3];
        ++joined_sides[other / 3];
    }

    std::vector<Shell> shells;
    std::vector<std::size_t> shell_of(triangles.size());
    for (std::uint32_t t = 0; t < triangles.size(); ++t) {
        const std::uint32_t facing = facings.find(2 * t);
        if (facing / 2 == t) {
            shell_of[t] = shells.size();
            shells.push_back({.orientable = facing != facings.find(2 * t + 1)});
        }
        Shell& shell = shells[shell_of[facing / 2]];
        shell.closed = shell.closed && joined_sides[t] == 3;
        Triangle& triangle = shell.triangles.emplace_back(triangles[t]);
        if (facing % 2 == 0) continue;
        std::swap(triangle[1], triangle[2]);
        ++shell.turned;
    }
    for (Shell& shell : shells) {
        if (2 * shell.turned <= shell.triangles.size()) continue;
        shell.turned = shell.triangles.size() - shell.turned;
        for (Triangle& triangle : shell.triangles) std::swap(triangle[1], triangle[2]);
    }
    return shells;
}

/// By the solid angle that `outer` fills, seen from `inner` (Van Oosterom and Strackee, 1983).
bool encloses(const Shell& outer, const Shell& inner, std::span<const Vec3> points) {
    if (min(outer.bounds.low, inner.bounds.low) != outer.bounds.low ||
        max(outer.bounds.high, inner.bounds.high) != outer.bounds.high) {
        return false;
    }
    const Vec3& eye = points[inner.triangles[0][0]];
    double angle = 0;
    for (const Triangle& triangle : outer.triangles) {
        const Vec3 a = normalized(points[triangle[0]] - eye);
        const Vec3 b = normalized(points[triangle[1]] - eye);
        const Vec3 c = normalized(points[triangle[2]] - eye);
        angle += 2 * std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return abs(angle) > 2 * std::numbers::pi;
}

void survey_shells(std::span<const Vec3> points, std::vector<Shell> shells, Survey& survey) {
    std::vector<const Shell*> closed;
    for (Shell& shell : shells) {
        survey.orientable = survey.orientable && shell.orientable;
        if (!shell.orientable) continue;
        if (!shell.closed) {
            survey.inward_faces += shell.turned;
            continue;
        }
        const Vec3& origin = points[shell.triangles[0][0]];
        for (const auto& [a, b, c] : shell.triangles) {
            shell.volume +=
                dot(points[a] - origin, cross(points[b] - origin, points[c] - origin)) / 6;
            for (const std::uint32_t point : {a, b, c}) shell.bounds.grow(points[point]);
        }
        closed.push_back(&shell);
    }

    // A shell inside one that faces the other way is a cavity, and rightly faces inward.
    std::ranges::sort(closed, {}, [](const Shell* shell) { return -abs(shell->volume); });
    std::array<std::vector<const Shell*>, 2> solids;  // Facing outward, and inward.
    double volume = 0;
    for (const Shell* shell : closed) {
        const bool inward = shell->volume < 0;
        const bool cavity = std::ranges::any_of(solids[inward ? 0 : 1], [&](const Shell* solid) {
            return encloses(*solid, *shell, points);
        });
        if (!cavity) solids[inward ? 1 : 0].push_back(shell);
        volume += cavity ? -abs(shell->volume) : abs(shell->volume);
        survey.inward_faces +=
            inward == cavity ? shell->turned : shell->triangles.size() - shell->turned;
    }
    if (!closed.empty() && closed.size() == shells.size()) survey.volume = volume;
}

void add_hints(Survey& survey) {
    const auto hint = [&]<class... Args>(fmt::format_string<Args...> format, Args&&... args) {
        survey.hints.push_back(fmt::format(format, std::forward<Args>(args)...));
    };
    if (const auto size = size_hint(survey.bounds)) hint("{}", *size);
    if (survey.triangles == 0)
        hint("The mesh has no faces, so it cannot be cloth or a collider.{}",
             survey.curves > 0 ? " A rod node simulates its curves." : "");
    if (survey.inward_faces > 0) hint("{}", inward_hint(survey));
    if (!survey.orientable) {
        hint("The surface is one-sided, like a Moebius strip, so it has no front for pressure.");
    }
    if (!survey.crossings.empty()) {
        const Vec3& place = survey.crossings.front().place;
        hint(
            "The surface passes through itself, for one near ({:.4g}, {:.4g}, {:.4g}). Pull it "
            "apart there if it is to be cloth.",
            place.x, place.y, place.z);
    }
}

}  // namespace

// Most things that are simulated are between 0.2 and 4 m long.
std::optional<std::string> size_hint(const Bounds& bounds) {
    const Vec3 size = bounds.size();
    const double longest = std::max({size.x, size.y, size.z});
    if (!(longest >= 20)) return {};
    const bool centimetres = longest < 400;
    return fmt::format(
        "The mesh is {:.4g} units long, which looks like {}. If so, set \"scale\": {}; and if not, "
        "1.",
        longest, centimetres ? "centimetres" : "millimetres", centimetres ? 0.01 : 0.001);
}

std::string inward_hint(const Survey& survey) {
    return fmt::format(
        "{} of the {} triangles face inward, or against their neighbours. Recalculate the normals "
        "in your modelling program.",
        survey.inward_faces, survey.triangles);
}

Survey survey_mesh(const Mesh& mesh, Crossings crossings) {
    const Faces& faces = *mesh.faces;
    Survey survey{.points = mesh.points.size(),
                  .faces = faces.size(),
                  .triangles = faces.triangles.size(),
                  .uvs = faces.uvs.size(),
                  .curves = faces.curves.size(),
                  .segments = count_segments(faces.curves)};
    for (std::size_t curve = 0; curve < faces.curves.size(); ++curve) {
        survey.closed_curves += is_closed(faces.curves[curve]) ? 1 : 0;
        survey.curves_length += curve_length(mesh.points, faces.curves[curve]);
    }
    if (crossings == Crossings::sought)
        survey.crossings = find_crossings(mesh.points, faces.triangles);
    const std::vector<std::uint32_t> welded = weld_points(mesh.points, faces.triangles);
    survey_points(mesh, welded, survey);
    const std::vector<Triangle> triangles = survey_triangles(mesh, welded, survey);
    const std::vector<Edge> edges = find_edges(triangles);
    survey_edges(mesh.points, edges, survey);
    survey_shells(mesh.points, find_shells(triangles, edges), survey);
    add_hints(survey);
    return survey;
}

}  // namespace rumple
