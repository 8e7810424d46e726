#include "graph/borders.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "geometry/curves.h"
#include "geometry/topology.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

/// Of 50 degrees, so that a circle of eight edges has no corner.
constexpr double corner_cosine = 0.643;

/// A mesh's border as it was made. The slits of its UV seams are no part of that.
class Border {
public:
    Border(const Mesh& mesh, Run run)
        : points_(mesh.original_points()), welded_(weld_points(points_, mesh.faces->triangles)) {
        std::vector<Segment> segments;
        for (const Edge& edge :
             find_edges(clean_triangles(points_, mesh.faces->triangles, welded_).triangles)) {
            if (edge.side_count == 1) segments.push_back(edge.points);
        }
        const Curves loops = chain_segments(segments);
        for (std::size_t k = 0; k < loops.size(); ++k)
            run == Run::whole ? runs_.add(loops[k]) : add_sides(loops[k]);
    }

    struct Nearest {
        std::span<const std::uint32_t> run;  ///< Empty if there is no border.
        double distance = HUGE_VAL;
    };
    /// `at` gives a point's position.
    [[nodiscard]] Nearest nearest_to(const Vec3& place, const auto& at) const {
        Nearest nearest;
        for (std::size_t index = 0; index < runs_.size(); ++index) {
            const auto run = runs_[index];
            for (std::size_t k = 1; k < run.size(); ++k) {
                const Vec3 start = at(run[k - 1]) - place, way = at(run[k]) - at(run[k - 1]);
                const double part =
                    std::clamp(-dot(start, way) / max(length_squared(way), 1e-300), 0.0, 1.0);
                if (const double gap = length(start + way * part); gap < nearest.distance)
                    nearest = {run, gap};
            }
        }
        return nearest;
    }

    /// With those that are at the same places.
    [[nodiscard]] std::vector<std::uint32_t> points_near(const Vec3& place) const {
        std::vector<bool> is_on(points_.size());
        for (const std::uint32_t point :
             nearest_to(place, [&](std::uint32_t k) { return points_[k]; }).run)
            is_on[point] = true;
        std::vector<std::uint32_t> found;
        for (std::uint32_t point = 0; point < points_.size(); ++point) {
            if (is_on[welded_[point]]) found.push_back(point);
        }
        return found;
    }

private:
    [[nodiscard]] bool is_corner(std::uint32_t before, std::uint32_t at,
                                 std::uint32_t after) const {
        return dot(normalized(points_[at] - points_[before]),
                   normalized(points_[after] - points_[at])) < corner_cosine;
    }

    void add_sides(std::span<const std::uint32_t> loop) {
        std::vector<std::vector<std::uint32_t>> sides{{loop[0]}};
        for (std::size_t k = 1; k < loop.size(); ++k) {
            sides.back().push_back(loop[k]);
            if (k + 1 < loop.size() && is_corner(loop[k - 1], loop[k], loop[k + 1]))
                sides.push_back({loop[k]});
        }
        // A loop may start in the middle of a side.
        if (sides.size() > 1 && is_closed(loop) &&
            !is_corner(loop[loop.size() - 2], loop[0], loop[1])) {
            sides.back().insert(sides.back().end(), sides[0].begin() + 1, sides[0].end());
            sides.erase(sides.begin());
        }
        for (const auto& side : sides) runs_.add(side);
    }

    std::span<const Vec3> points_;
    std::vector<std::uint32_t> welded_;
    Curves runs_;
};

}  // namespace

std::vector<std::uint32_t> points_of_borders(std::span<const Part> parts,
                                             std::span<const MeshPlace> places, Run run) {
    std::map<const Mesh*, Border> known;
    std::vector<bool> is_taken(count_points(parts));
    std::vector<std::uint32_t> points;
    for (const auto& [part, shares] : places) {
        const Mesh& mesh = mesh_at(parts, part);
        const std::vector<std::uint32_t> found =
            known.try_emplace(&mesh, mesh, run)
                .first->second.points_near(MeshBox(mesh).point_at(shares.center()));
        if (found.empty()) fail("mesh {} has no border; pick its points in another way", part);
        const std::size_t first = count_points(parts.first(part));
        for (const std::uint32_t own : found) {
            if (!is_taken[first + own]) points.push_back(static_cast<std::uint32_t>(first + own));
            is_taken[first + own] = true;
        }
    }
    return points;
}

MeshPlace place_of_border(std::span<const Part> parts, const Vec3& point, Run run) {
    MeshPlace place;
    double least = HUGE_VAL;
    for (std::size_t k = 0; k < parts.size(); ++k) {
        const Mesh& mesh = *parts[k].mesh;
        const Border border(mesh, run);
        const auto [along, distance] =
            border.nearest_to(point, [&](std::uint32_t own) { return parts[k].point(own); });
        if (distance >= least) continue;
        least = distance;
        const auto [ends, part] = even_places(mesh.original_points(), along, 2)[1];
        const Vec3 shares = MeshBox(mesh).shares_of(
            lerp(mesh.original_points()[ends[0]], mesh.original_points()[ends[1]], part));
        place = {k, {shares, shares}};
    }
    if (least == HUGE_VAL) fail("the surface is closed, and has no border");
    return place;
}

}  // namespace rumple::graph
