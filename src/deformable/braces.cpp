#include "deformable/braces.h"

#include <algorithm>
#include <map>

#include "deformable/unfolding.h"

namespace rumple {
namespace {

constexpr std::size_t cluster_size = 64;

/// Fewer would be too crude a picture of a piece, and would lift the cloth beside a load.
constexpr std::size_t least_clusters = 16;

/// As many as a cluster has in the middle of a sheet. One with fewer shares out less of itself.
constexpr std::size_t usual_braces = 6;

/// A part of the reach. Where the sheet is less flat than this allows, there is no brace.
constexpr double most_slack = 0.01;
constexpr double least_slack = 1e-5;  ///< Against rounding.

/// Bending to a radius r lifts a cluster's centre by its variance / (2 r). So two of unlike shape
/// part, though nothing stretches. At a radius of their own size, the lift may differ by this part
/// of their distance, which adds 1% to it.
constexpr double most_lift = 0.14;

/// Braces that add less than this to the stiffness that the sweep keeps are not worth their time.
constexpr double least_worth = 0.1;

/// Each pair of clusters that a triangle joins, and one such triangle's slot.
auto find_pairs(const Sheets& sheets, std::span<const std::uint32_t> cluster_of) {
    std::map<std::array<std::uint32_t, 2>, std::uint32_t> pairs;
    for (std::uint32_t slot = 0; slot < sheets.slot_count(); ++slot) {
        const Triangle points = sheets.points(slot);
        for (std::size_t k = 0; k < 3 && sheets.filled(slot); ++k) {
            const std::uint32_t a = cluster_of[points[k]], b = cluster_of[points[(k + 1) % 3]];
            if (a != b) pairs.try_emplace({std::min(a, b), std::max(a, b)}, slot);
        }
    }
    return pairs;
}

/// The moments of a cluster that has been laid flat.
struct Moments {
    double weight = 0;
    Vec3 centre;   ///< m.
    Vec3 squares;  ///< m^2: of x x, y y and x y.

    void add(const Vec3& place, double part) {
        weight += part;
        centre += place * part;
        squares += products(place) * part;
    }
    [[nodiscard]] Vec3 variances() const { return squares - products(centre); }
    static Vec3 products(const Vec3& p) { return {p.x * p.x, p.y * p.y, p.x * p.y}; }
};

double difference_in_lift(const Moments& a, const Moments& b) {
    const Vec3 both = a.variances() + b.variances(), apart = a.variances() - b.variances();
    const double greatest =
        abs(apart.x + apart.y) / 2 + std::hypot((apart.x - apart.y) / 2, apart.z);
    return greatest / (2 * sqrt((both.x + both.y) / 2));
}

/// Sets its reach and its course. Returns false if its clusters are torn, unlike, or will not lie
/// flat.
bool measure_flat(Brace& brace, const Unfolding& flat, const Sheets& sheets,
                  std::span<const std::uint32_t> cluster_of, std::span<const double> areas) {
    std::array<Moments, 2> ends{};
    double area = 0;
    for (const FlatTriangle& triangle : flat.triangles()) {
        area += triangle.area;
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t cluster = cluster_of[sheets.points(triangle.slot)[k]];
            if (cluster != brace.clusters[0] && cluster != brace.clusters[1]) continue;
            ends[cluster == brace.clusters[0] ? 0 : 1].add(triangle.corners[k],
                                                           triangle.area / 3 / areas[cluster]);
        }
    }
    const Vec3 span = ends[1].centre - ends[0].centre;
    const double distance = length(span);
    if (min(ends[0].weight, ends[1].weight) < 1 - 1e-5 ||
        flat.mismatch() >= most_slack * distance ||
        difference_in_lift(ends[0], ends[1]) > most_lift * distance)
        return false;
    brace.reach = static_cast<float>(distance * (1 + least_slack) + flat.mismatch());
    Vec3 course;
    for (const FlatTriangle& triangle : flat.triangles()) {
        const double along = square(dot(triangle.warp, span) / distance);
        course += Vec3{square(along), square(1 - along), along * (1 - along)} * triangle.area;
    }
    brace.course = vector_cast<float>(course / area);
    return true;
}

Vec3 centre_of(const Braces& braces, const Particles& particles, std::uint32_t cluster) {
    Vec3 centre;
    const Range points = braces.clusters[cluster];
    for (std::size_t point = points.begin; point < points.end; ++point)
        centre += vector_cast<double>(particles.between(point, points.begin).xyz()) *
                  double{braces.weights[point]};
    return centre + particles.start(points.begin);
}

/// A cluster's material, as sums over its area.
struct Sums {
    /// m^3/N. With a course, it gives the strain along that over the stress, with no other stress.
    Vec3 compliance;
    double area = 0, mass = 0, points = 0;
};

std::vector<Sums> sum_materials(const Braces& braces, const Sheets& sheets) {
    const std::vector<std::uint32_t> cluster_of = braces.cluster_of_points();
    std::vector<Sums> sums(braces.clusters.size());
    for (std::size_t slot = 0; slot < sheets.slot_count(); ++slot) {
        if (!sheets.filled(slot)) continue;
        const SurfaceMaterial<double> material = sheets.material(slot);
        const MembraneStiffness<double>& k = material.stiffness;
        const double determinant = k.warp * k.weft - square(k.coupling);
        const Vec3 compliance{k.weft / determinant, k.warp / determinant,
                              1 / k.shear - 2 * k.coupling / determinant};
        for (const std::uint32_t point : sheets.points(slot)) {
            sums[cluster_of[point]].compliance += compliance * (square(material.area) / 3);
            sums[cluster_of[point]].area += material.area / 3;
        }
    }
    for (std::size_t point = 0; point < sheets.point_count; ++point) {
        sums[cluster_of[point]].mass += sheets.mass[point];
        sums[cluster_of[point]].points += sheets.mass[point] > 0 ? 1 : 0;
    }
    return sums;
}

}  // namespace

std::vector<std::uint32_t> Braces::cluster_of_points() const {
    std::vector<std::uint32_t> cluster_of;
    for (std::uint32_t k = 0; k < clusters.size(); ++k) cluster_of.resize(clusters[k].end, k);
    return cluster_of;
}

Lists Braces::ends() const {
    return {clusters.size(), [&](const auto& add) {
                for (std::uint32_t end = 0; end < 2 * braces.size(); ++end)
                    add(braces[end / 2].clusters[end % 2], end);
            }};
}

Braces build_braces(const Sheets& sheets, const Particles& particles) {
    Braces result;
    for (const Range piece : sheets.pieces) {
        const std::size_t size =
            piece.size() < least_clusters * cluster_size ? piece.size() : cluster_size;
        for (std::size_t begin = piece.begin; begin < piece.end; begin += size)
            result.clusters.push_back({begin, std::min(piece.end, begin + size)});
    }
    result.weights.resize(sheets.point_count);
    const std::vector<std::uint32_t> cluster_of = result.cluster_of_points();
    std::vector<double> areas(result.clusters.size());
    for (std::size_t slot = 0; slot < sheets.slot_count(); ++slot) {
        for (const std::uint32_t point : sheets.points(slot)) {
            areas[cluster_of[point]] += sheets.material(slot).area / 3;
            result.weights[point] += static_cast<float>(sheets.material(slot).area / 3);
        }
    }
    for (std::size_t point = 0; point < sheets.point_count; ++point) {
        if (result.weights[point] > 0)
            result.weights[point] /= static_cast<float>(areas[cluster_of[point]]);
    }

    const auto pairs = find_pairs(sheets, cluster_of);
    std::vector<std::size_t> counts(areas.size());
    for (const auto& pair : pairs) {
        for (const std::uint32_t cluster : pair.first) ++counts[cluster];
    }
    Unfolding flat(sheets);
    for (const auto& [clusters, slot] : pairs) {
        Brace brace{clusters};
        flat.unfold(slot, [&](std::uint32_t point) {
            return std::ranges::count(brace.clusters, cluster_of[point]) > 0;
        });
        if (!measure_flat(brace, flat, sheets, cluster_of, areas)) continue;
        // A bend can draw the centres of unlike clusters a hair apart, and rest must stay rest.
        const double now = length(centre_of(result, particles, clusters[0]) -
                                  centre_of(result, particles, clusters[1]));
        if (now < (1 + most_slack) * brace.reach)
            brace.reach = max(brace.reach, static_cast<float>(now * (1 + least_slack)));
        for (const std::uint32_t cluster : clusters)
            brace.area += static_cast<float>(
                2 * areas[cluster] / static_cast<double>(std::max(counts[cluster], usual_braces)));
        result.braces.push_back(brace);
    }
    return result;
}

std::vector<double> set_brace_gains(Braces& braces, const Sheets& sheets,
                                    const Particles& particles, float substep, int sweeps) {
    const std::vector<Sums> sums = sum_materials(braces, sheets);
    const Lists ends = braces.ends();
    braces.mobilities.assign(sums.size(), 0);
    for (std::size_t k = 0; k < sums.size(); ++k) {
        for (std::size_t point = braces.clusters[k].begin; point < braces.clusters[k].end; ++point)
            braces.mobilities[k] += square(braces.weights[point]) * particles.inverse_mass(point);
    }
    // 1/kg. A gain below its inverse lets no sweep overshoot by much.
    const auto crowding = [&](std::uint32_t k) {
        return static_cast<double>(std::max(ends[k].size(), usual_braces)) * braces.mobilities[k];
    };

    std::vector<double> given(sums.size());  // m^2: the area whose loss is made good.
    braces.pull = false;
    for (Brace& brace : braces.braces) {
        const Sums &a = sums[brace.clusters[0]], &b = sums[brace.clusters[1]];
        // kg: Y h^2.
        const double stiffness =
            square(substep) * (a.area + b.area) /
            dot(a.compliance + b.compliance, vector_cast<double>(brace.course));
        const double lost =
            stiffness / (stiffness + sweeps * (a.mass + b.mass) / (a.points + b.points));
        const double wanted = lost * stiffness * brace.area / square(brace.reach) / brace_sweeps;
        const double part =
            1 / (1 + wanted * max(crowding(brace.clusters[0]), crowding(brace.clusters[1])));
        brace.gain = static_cast<float>(wanted * part);
        given[brace.clusters[0]] += part * brace.area * 3 / 8;  // The mean of cos^4.
        braces.pull |= part * lost > least_worth * (1 - lost);
    }

    std::vector<double> restored;
    std::size_t k = 0;
    for (const Range piece : sheets.pieces) {
        double area = 0, made_good = 0;
        for (; k < sums.size() && braces.clusters[k].begin < piece.end; ++k) {
            area += sums[k].area;
            made_good += given[k];
        }
        restored.push_back(braces.pull && area > 0 ? made_good / area : 0);
    }
    return restored;
}

}  // namespace rumple
