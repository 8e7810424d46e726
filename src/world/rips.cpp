#include "world/rips.h"

#include <algorithm>
#include <numbers>
#include <set>

namespace rumple {
namespace {

/// No cut leaves a piece of fewer triangles.
constexpr std::size_t least_scrap = 6;
/// An edge is cut only if the strain across it is this part of its `tear`. In a square mesh, every
/// pull has about half of its strain across one of the two directions.
constexpr double least_opening = 0.3;
/// Radians: a point of the border with more cloth round it than this is the tip of a rip.
constexpr double tip_angle = 1.4 * std::numbers::pi;
/// While a rip runs, it relieves its piece, so another starts only at this many times `tear`.
constexpr double second_rip_load = 1.5;
/// The load that a cut frees falls on the point at its tip, which the strains do not show yet. So a
/// rip that is running goes on through cloth that has this part of its `tear`.
constexpr double running_load = 0.7;
/// A cut relieves the points that are within so many edges of it.
constexpr int relieved_rings = 2;

/// One triangle. With C = F'F, the strain along a unit direction n of the rest shape is
/// sqrt(n . C n) - 1.
struct Pull {
    Deformation<double> deformation;
    TriangleEdges<double> rest;  ///< m, with the warp along x and the weft along y.

    [[nodiscard]] double greatest() const {
        const Deformation<double>& c = deformation;
        return sqrt((c.uu + c.vv) / 2 + sqrt(square((c.uu - c.vv) / 2) + square(c.uv))) - 1;
    }
    [[nodiscard]] double across(std::size_t side) const {
        const Vec3 along = normalized(triangle_sides(rest)[side]);
        return length(deformation.fu * along.y - deformation.fv * along.x) - 1;
    }
    /// Radians, at rest.
    [[nodiscard]] double angle(std::size_t corner) const {
        const std::array sides = triangle_sides(rest);
        const Vec3 &a = sides[(corner + 1) % 3], &b = sides[(corner + 2) % 3];
        return std::atan2(length(cross(a, b)), -dot(a, b));
    }
};

/// For each clean triangle.
std::vector<Pull> pulls_of(const Engine& engine, const Deformable& cloth) {
    const Sheets& sheets = engine.model.sheets;
    std::vector<Pull> pulls(cloth.clean.triangles.size());
    for_sheet_slots(sheets, cloth, [&](std::size_t slot, std::size_t triangle) {
        const auto [a, b, c] = sheets.points(slot);
        const Vec3 corner = engine.particles.start(a);
        pulls[triangle] = {
            deformation_of<double>(
                sheets.triangles[slot / block_size].shape.get<double>(slot % block_size),
                {engine.particles.start(b) - corner, engine.particles.start(c) - corner}),
            sheets.rest_edges(slot)};
    });
    return pulls;
}

/// For each point that stands for others, the least of theirs.
std::vector<double> tears_of(const Deformable& cloth) {
    std::vector<double> tears(cloth.positions.size(), never_tears);
    for (std::size_t point = 0; point < tears.size(); ++point) {
        double& tear = tears[cloth.welded[point]];
        tear = min(tear, cloth.materials[cloth.materials.size() > 1 ? point : 0].tear);
    }
    return tears;
}

/// The points that a pin, a hand or an attachment holds. A rip goes round them.
std::vector<bool> held_points(const World::Data& world, std::size_t index) {
    const Deformable& cloth = world.deformables[index];
    std::vector<bool> held(cloth.positions.size());
    for (const PinState& pin : cloth.pins) {
        if (pin.weight > 0) held[cloth.welded[pin.point]] = true;
    }
    if (cloth.hand) held[cloth.welded[cloth.hand->point]] = true;
    for (const Attachment& attachment : world.attachments) {
        if (attachment.body != index) continue;
        for (const Attachment::Thread& thread : attachment.threads)
            held[cloth.welded[thread.point]] = true;
    }
    return held;
}

struct Strains {
    std::vector<Pull> pulls;
    // For each point.
    std::vector<double> tears;
    std::vector<bool> held;
    std::vector<double> loads;  ///< The greatest strain round it, over its `tear`; 0 if it is held.
};

Strains strains_of(const World::Data& world, std::size_t index) {
    const Deformable& cloth = world.deformables[index];
    Strains strains{pulls_of(*world.engine, cloth), tears_of(cloth), held_points(world, index),
                    std::vector<double>(cloth.positions.size())};
    for (std::size_t t = 0; t < strains.pulls.size(); ++t) {
        const double strain = strains.pulls[t].greatest();
        for (const std::uint32_t point : cloth.clean.triangles[t]) {
            if (!strains.held[point])
                strains.loads[point] = max(strains.loads[point], strain / strains.tears[point]);
        }
    }
    return strains;
}

class Ripper {
public:
    Ripper(const Strains& strains, Cracks& cracks)
        : strains_(strains), cracks_(cracks), is_relieved_(strains.loads.size()) {}

    /// Tips go first, and then the points that are pulled hardest. Returns those that are split.
    std::vector<std::uint32_t> rip() {
        std::vector<std::tuple<bool, double, std::uint32_t>> due;
        for (std::uint32_t point = 0; point < strains_.loads.size(); ++point) {
            if (strains_.loads[point] <= 1) continue;
            double widest = 0;
            for (const std::uint32_t edge : cracks_.edges_at(point))
                widest = max(widest, opening(edge));
            due.emplace_back(is_tip(point), strains_.loads[point] + widest, point);
        }
        std::ranges::sort(due, std::greater());
        const Pieces pieces = find_pieces(strains_.loads.size(), cracks_.triangles());
        std::vector<bool> is_ripping(pieces.count);
        for (const auto& [tip, urgency, point] : due) {
            const std::uint32_t piece = pieces.of_point[point];
            if (is_relieved_[point] ||
                (!tip && is_ripping[piece] && strains_.loads[point] < second_rip_load))
                continue;
            if (run_from(point)) is_ripping[piece] = true;
        }
        return {split_.begin(), split_.end()};
    }

private:
    using Cut = std::vector<std::uint32_t>;  ///< Edges.

    /// The strain across an edge, over its `tear`. It is 0 where there is nothing to cut.
    [[nodiscard]] double opening(std::uint32_t index) const {
        if (!cracks_.can_cut(index)) return 0;
        const Edge& edge = cracks_.edges()[index];
        double strain = 0;
        for (const std::uint32_t side : edge.sides)
            strain += strains_.pulls[side / 3].across(side % 3);
        return strain / (strains_.tears[edge.points[0]] + strains_.tears[edge.points[1]]);
    }

    /// Radians.
    [[nodiscard]] double angle_of(std::span<const std::uint32_t> corners) const {
        double sum = 0;
        for (const std::uint32_t corner : corners)
            sum += strains_.pulls[corner / 3].angle(corner % 3);
        return sum;
    }

    [[nodiscard]] bool is_exposed(std::uint32_t point) const {
        return std::ranges::any_of(cracks_.edges_at(point),
                                   [&](std::uint32_t edge) { return cracks_.is_open(edge); });
    }

    [[nodiscard]] bool is_tip(std::uint32_t point) const {
        return is_exposed(point) && angle_of(cracks_.corners_at(point)) > tip_angle;
    }

    /// One edge parts a point of the border, and any other point takes two.
    [[nodiscard]] std::vector<Cut> cuts_at(std::uint32_t point) const {
        std::vector<std::uint32_t> edges = cracks_.edges_at(point);
        std::erase_if(edges, [&](std::uint32_t edge) { return opening(edge) < least_opening; });
        const bool exposed = is_exposed(point);
        std::vector<Cut> cuts;
        for (std::size_t a = 0; a < edges.size(); ++a) {
            if (exposed) cuts.push_back({edges[a]});
            for (std::size_t b = 0; b < a && !exposed; ++b) cuts.push_back({edges[a], edges[b]});
        }
        return cuts;
    }

    /// Its mean opening, times the root of the lesser angle that it leaves at the point, so that a
    /// rip tends to run straight. It is 0 for a cut that parts nothing, or that leaves a scrap.
    double merit(std::uint32_t point, const Cut& cut) {
        double mean = 0;
        for (const std::uint32_t edge : cut)
            mean += opening(edge) / static_cast<double>(cut.size());
        cracks_.set_cut(cut, true);
        const std::vector<Cracks::Fan> fans = cracks_.fans(point);
        const bool leaves_scrap = std::ranges::any_of(
            cut, [&](std::uint32_t edge) { return cracks_.borders_scrap(edge, least_scrap); });
        cracks_.set_cut(cut, false);
        if (fans.size() < 2 || leaves_scrap) return 0;
        return mean * sqrt(min(angle_of(fans[0]), angle_of(fans[1])));
    }

    Cut best_cut(std::uint32_t point) {
        Cut best;
        double most = 0;
        for (const Cut& cut : cuts_at(point)) {
            if (const double own = merit(point, cut); own > most) {
                best = cut;
                most = own;
            }
        }
        return best;
    }

    void relieve(std::uint32_t point) {
        std::vector<std::uint32_t> ring{point};
        for (int k = 0; k < relieved_rings; ++k) {
            for (const std::uint32_t inner : std::vector(ring)) {
                for (const std::uint32_t edge : cracks_.edges_at(inner))
                    ring.push_back(cracks_.far_end(edge, inner));
            }
        }
        for (const std::uint32_t near : ring) is_relieved_[near] = true;
    }

    /// It goes on until it meets a border, or cloth that is too slack. Returns whether it began.
    bool run_from(std::uint32_t start) {
        const std::size_t before = split_.size();
        for (std::vector<std::uint32_t> tips{start}; !tips.empty();) {
            const std::uint32_t point = tips.back();
            tips.pop_back();
            if (strains_.held[point]) continue;
            if (cracks_.fans(point).size() == 1) {
                const Cut cut = strains_.loads[point] > running_load ? best_cut(point) : Cut();
                if (cut.empty()) continue;
                cracks_.set_cut(cut, true);
                for (const std::uint32_t edge : cut) tips.push_back(cracks_.far_end(edge, point));
            }
            split_.insert(point);
            relieve(point);
        }
        return split_.size() > before;
    }

    const Strains& strains_;
    Cracks& cracks_;
    std::vector<bool> is_relieved_;
    std::set<std::uint32_t> split_;
};

}  // namespace

std::uint32_t polygon_of(const Deformable& cloth, std::uint32_t triangle) {
    const std::vector<std::uint32_t>& polygons = cloth.cloth()->polygons;
    return triangle < polygons.size() ? polygons[triangle] : ~triangle;
}

std::optional<Rips> find_rips(const World::Data& world, std::size_t cloth) {
    const Strains strains = strains_of(world, cloth);
    if (std::ranges::max(strains.loads) <= 1) return {};
    const Deformable& body = world.deformables[cloth];
    std::vector<std::uint32_t> polygons = body.clean.sources;
    for (std::uint32_t& polygon : polygons) polygon = polygon_of(body, polygon);
    Rips rips{Cracks(body.positions.size(), body.clean.triangles, std::move(polygons))};
    rips.points = Ripper(strains, rips.cracks).rip();
    if (rips.points.empty()) return {};
    return rips;
}

}  // namespace rumple
