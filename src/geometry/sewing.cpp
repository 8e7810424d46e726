#include "geometry/sewing.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/error.h"
#include "geometry/topology.h"

namespace rumple {
namespace {

using Pair = std::array<std::uint32_t, 2>;

/// The edges of the welded mesh.
struct Seamlines {
    std::span<const Vec3> points;
    std::vector<std::uint32_t> welded;
    std::vector<Pair> border;  ///< In the direction in which their triangles go round.
    std::vector<Pair> all;     ///< The shortest first.
    Pieces pieces;

    Seamlines(const Mesh& mesh, std::span<const std::uint32_t> weld_groups)
        : points(mesh.points), welded(weld_points(points, mesh.faces->triangles, weld_groups)) {
        const auto triangles = clean_triangles(points, mesh.faces->triangles, welded).triangles;
        pieces = find_pieces(points.size(), triangles);
        for (const Edge& edge : find_edges(triangles)) {
            all.push_back(edge.points);
            if (edge.side_count != 1) continue;
            const std::uint32_t side = edge.sides[0];
            border.push_back(
                {triangles[side / 3][(side + 1) % 3], triangles[side / 3][(side + 2) % 3]});
        }
        std::ranges::stable_sort(all, {}, [&](const Pair& ends) {
            return length_squared(points[ends[0]] - points[ends[1]]);
        });
    }
};

struct Run {
    std::vector<std::uint32_t> points;
    bool closed = false;
    bool is_border = false;
};

using Neighbours = std::map<std::uint32_t, std::vector<std::uint32_t>>;

/// Links the chosen points by the edges among them. With `skips_shortcuts`, an edge that cuts the
/// corner of two earlier ones is left out.
Neighbours link_up(Neighbours chosen, std::span<const Pair> edges, bool skips_shortcuts) {
    for (const auto& [from, to] : edges) {
        if (!chosen.contains(from) || !chosen.contains(to)) continue;
        if (skips_shortcuts &&
            std::ranges::find_first_of(chosen[from], chosen[to]) != chosen[from].end())
            continue;
        chosen[from].push_back(to);
        chosen[to].push_back(from);
    }
    return chosen;
}

/// As far as the links lead, from an end if there is one.
Run follow_links(const Neighbours& neighbours) {
    const auto end =
        std::ranges::find_if(neighbours, [](const auto& each) { return each.second.size() < 2; });
    const bool closed = end == neighbours.end();
    Run run{{(closed ? neighbours.begin() : end)->first}, closed};
    for (std::uint32_t previous = no_index;;) {
        const std::vector<std::uint32_t>& next = neighbours.at(run.points.back());
        const auto step = std::ranges::find_if(
            next, [&](std::uint32_t point) { return point != previous && point != run.points[0]; });
        if (step == next.end() || next.size() > 2) return run;
        previous = run.points.back();
        run.points.push_back(*step);
    }
}

/// Dijkstra's: for each point that is reached, its distance (m) from the starts, and the one
/// before.
std::map<std::uint32_t, std::pair<double, std::uint32_t>> shortest_ways(
    const Neighbours& neighbours, std::span<const Vec3> points,
    std::span<const std::uint32_t> starts) {
    std::map<std::uint32_t, std::pair<double, std::uint32_t>> ways;
    std::set<std::tuple<double, std::uint32_t, std::uint32_t>> open;
    for (const std::uint32_t start : starts) open.emplace(0, start, no_index);
    while (!open.empty()) {
        const auto [distance, point, before] = open.extract(open.begin()).value();
        if (!ways.try_emplace(point, distance, before).second) continue;
        for (const std::uint32_t next : neighbours.at(point))
            open.emplace(distance + length(points[next] - points[point]), next, point);
    }
    return ways;
}

/// The shortest way from end to end of a band, as an uneven mesh has no straight line of points.
/// Nothing unless the band is connected, and all within a quarter of its length of that way.
std::optional<Run> way_through(const Neighbours& band, std::span<const Vec3> points) {
    const auto furthest = [](const auto& ways) {
        return *std::ranges::max_element(ways, {},
                                         [](const auto& way) { return way.second.first; });
    };
    const std::uint32_t first =
        furthest(shortest_ways(band, points, {&band.begin()->first, 1})).first;
    const auto ways = shortest_ways(band, points, {&first, 1});
    Run run;
    for (std::uint32_t point = furthest(ways).first; point != no_index;
         point = ways.at(point).second)
        run.points.push_back(point);
    const double width = furthest(shortest_ways(band, points, run.points)).second.first;
    if (ways.size() < band.size() || 4 * width > furthest(ways).second.first) return {};
    return run;
}

/// Along the border and in its direction, if that reaches all the points; or else along any edges.
Run order_along(const Seamlines& lines, std::span<const std::uint32_t> selection,
                const char* which) {
    Neighbours chosen;
    for (const std::uint32_t point : selection) {
        if (point >= lines.welded.size()) {
            fail("the {} side of the seam has point {}, but the mesh has only {} points", which,
                 point, lines.welded.size());
        }
        chosen[lines.welded[point]];
    }
    if (chosen.empty()) fail("the {} side of the seam has no points. Select some", which);
    if (Run run = follow_links(link_up(chosen, lines.border, false));
        run.points.size() == chosen.size()) {
        run.is_border = true;
        if (run.points.size() > 1 &&
            std::ranges::count(lines.border, Pair{run.points[0], run.points[1]}) == 0)
            std::ranges::reverse(run.points);
        return run;
    }

    const Neighbours neighbours = link_up(chosen, lines.all, true);
    for (const auto& [point, next] : neighbours) {
        if (next.size() <= 2) continue;
        if (auto run = way_through(link_up(chosen, lines.all, false), lines.points)) return *run;
        fail(
            "the {} side of the seam branches at point {}. Select one line of points, or one "
            "narrow band with no gap",
            which, point);
    }
    Run run = follow_links(neighbours);
    if (run.points.size() != neighbours.size()) {
        fail(
            "the {} side of the seam is not one connected run: only {} of its {} points follow one "
            "another, from point {} to point {}. Select the points between, or make two seams",
            which, run.points.size(), neighbours.size(), run.points.front(), run.points.back());
    }
    return run;
}

/// Each point's share of the way along, from 0 to 1.
std::vector<double> arc_shares(std::span<const std::uint32_t> path, std::span<const Vec3> points) {
    std::vector<double> shares{0};
    for (std::size_t k = 1; k < path.size(); ++k) {
        shares.push_back(shares.back() + length(points[path[k]] - points[path[k - 1]]));
    }
    const double whole = shares.back();
    for (double& share : shares) share = whole > 0 ? share / whole : 0;
    return shares;
}

std::size_t nearest(std::span<const double> shares, double share) {
    const auto above =
        static_cast<std::size_t>(std::ranges::lower_bound(shares, share) - shares.begin());
    if (above == shares.size()) return above - 1;
    return above > 0 && share - shares[above - 1] <= shares[above] - share ? above - 1 : above;
}

struct Seam {
    std::vector<Pair> stitches;
    double spread = HUGE_VAL;  ///< m^2: the variance of the threads, which no translation changes.
};

/// Pairs two paths from their starts to their ends. A loop's path ends with its first point.
Seam pair_up(std::span<const std::uint32_t> first, std::span<const std::uint32_t> second,
             std::span<const Vec3> points) {
    const bool swapped = first.size() < second.size();
    const auto dense = swapped ? second : first, sparse = swapped ? first : second;
    const std::vector<double> dense_shares = arc_shares(dense, points);
    const std::vector<double> sparse_shares = arc_shares(sparse, points);
    Seam seam;
    std::vector<bool> sewn(sparse.size());
    const auto stitch = [&](std::size_t d, std::size_t s) {
        const Pair pair = swapped ? Pair{sparse[s], dense[d]} : Pair{dense[d], sparse[s]};
        if (seam.stitches.empty() || pair != seam.stitches.front()) seam.stitches.push_back(pair);
        sewn[s] = true;
    };
    for (std::size_t d = 0; d < dense.size(); ++d) {
        stitch(d, dense.size() == sparse.size() ? d : nearest(sparse_shares, dense_shares[d]));
    }
    for (std::size_t s = 0; s < sparse.size(); ++s) {
        if (!sewn[s]) stitch(nearest(dense_shares, sparse_shares[s]), s);
    }

    const auto count = static_cast<double>(seam.stitches.size());
    Vec3 mean;
    for (const auto& [a, b] : seam.stitches) mean += (points[b] - points[a]) / count;
    seam.spread = 0;
    for (const auto& [a, b] : seam.stitches) {
        seam.spread += length_squared(points[b] - points[a] - mean) / count;
    }
    return seam;
}

/// The most even seam between two runs in their given directions. A loop may start anywhere.
Seam best_seam(const Run& first, const Run& second, std::span<const Vec3> points) {
    const auto path = [](const Run& run, std::size_t start) {
        std::vector<std::uint32_t> order = run.points;
        std::ranges::rotate(order, order.begin() + static_cast<std::ptrdiff_t>(start));
        if (run.closed) order.push_back(order.front());
        return order;
    };
    const Run& turning = second.closed ? second : first;
    Seam best;
    for (std::size_t start = 0; start < (turning.closed ? turning.points.size() : 1); ++start) {
        Seam seam = pair_up(path(first, second.closed ? 0 : start),
                            path(second, second.closed ? start : 0), points);
        if (seam.spread < best.spread) best = std::move(seam);
    }
    return best;
}

}  // namespace

std::vector<Pair> make_stitches(const Mesh& mesh, std::span<const std::uint32_t> first,
                                std::span<const std::uint32_t> second,
                                std::span<const std::uint32_t> weld_groups, bool reverse) {
    // A garment may list thousands of single stitches, and those need no survey of the mesh.
    if (first.size() == 1 && second.size() == 1 && first[0] != second[0] &&
        std::max(first[0], second[0]) < mesh.points.size())
        return {{first[0], second[0]}};
    const Seamlines lines(mesh, weld_groups);
    const Run one = order_along(lines, first, "first");
    Run other = order_along(lines, second, "second");
    if (one.points == other.points) {
        fail("both sides of the seam are the same points. Select the two lines to be joined");
    }
    Seam alongside = best_seam(one, other, mesh.points);
    std::ranges::reverse(other.points);
    Seam opposed = best_seam(one, other, mesh.points);

    // Borders that run in opposite directions join front to front. That also settles a near tie,
    // as between two edges at right angles.
    const auto& pieces = lines.pieces.of_point;
    const bool take_opposed = one.is_border && other.is_border
                                  ? pieces[one.points[0]] == pieces[other.points[0]] ||
                                        alongside.spread > 0.9 * opposed.spread
                                  : alongside.spread > opposed.spread;
    std::vector<Pair> stitches =
        std::move((take_opposed != reverse ? opposed : alongside).stitches);
    std::erase_if(stitches, [](const Pair& pair) { return pair[0] == pair[1]; });  // A dart's tip.
    return stitches;
}

std::vector<Vec3> warp_directions(const Faces& faces, std::span<const Vec3> positions) {
    std::vector<Vec3> directions(faces.triangles.size());
    for (std::size_t t = 0; t < directions.size() && !faces.corner_uvs.empty(); ++t) {
        Triangle uvs = faces.triangle_corners[t];
        for (std::uint32_t& index : uvs) index = faces.corner_uvs[index];
        if (std::ranges::max(uvs) == no_index) continue;
        const Vec2 origin = faces.uvs[uvs[0]];
        const double u1 = faces.uvs[uvs[1]].x - origin.x, v1 = faces.uvs[uvs[1]].y - origin.y;
        const double u2 = faces.uvs[uvs[2]].x - origin.x, v2 = faces.uvs[uvs[2]].y - origin.y;
        const double area = u1 * v2 - u2 * v1;
        if (abs(area) <= 1e-9 * (u1 * u1 + v1 * v1 + u2 * u2 + v2 * v2)) continue;
        // Each edge is e = u dx/du + v dx/dv; solve the two for dx/du.
        const auto [a, b, c] = faces.triangles[t];
        directions[t] = normalized(
            ((positions[b] - positions[a]) * v2 - (positions[c] - positions[a]) * v1) / area);
    }
    return directions;
}

}  // namespace rumple
