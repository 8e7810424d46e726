#include "collision/rod_lengths.h"

#include <algorithm>

namespace rumple {
namespace {

/// A rod whose length has changed by less than this part is left as it is.
constexpr double least_stretch = 2e-3;
/// A rod that is taut between two pins cannot be drawn after anything. So the edges give this much.
constexpr double give = 1e-3;
constexpr int projections = 2;

struct RodLink {
    Vec3 direction;
    double excess = 0;  ///< m, and then the pull (kg*m) that takes it up.
    double pivot = 0;   ///< 1/kg.
};

/// The pulls solve a tridiagonal system. Returns whether it moved anything.
bool project_lengths(std::span<const std::uint32_t> points, std::span<const Float4> solved,
                     Particles& particles, std::vector<RodLink>& links) {
    links.clear();
    double whole = 0, change = 0;
    for (std::size_t k = 1; k < points.size(); ++k) {
        const std::uint32_t a = points[k - 1], b = points[k];
        const auto edge = [&](std::span<const Float4> shifts) {
            return vector_cast<double>((particles.between(b, a) + (shifts[b] - shifts[a])).xyz());
        };
        const Vec3 now = edge(particles.shift);
        links.push_back(
            {normalized(now), length(now) - length(edge(solved)),
             (1 + give) * (particles.inverse_mass(a) + particles.inverse_mass(b)) + 1e-30});
        whole += length(now);
        change += abs(links.back().excess);
    }
    if (change < least_stretch * whole) return false;
    const auto coupling = [&](std::size_t k) {
        return -particles.inverse_mass(points[k]) * dot(links[k - 1].direction, links[k].direction);
    };
    for (std::size_t k = 1; k < links.size(); ++k) {
        links[k].pivot -= square(coupling(k)) / links[k - 1].pivot;
        links[k].excess -= coupling(k) * links[k - 1].excess / links[k - 1].pivot;
    }
    for (std::size_t k = links.size(); k-- > 0;) {
        RodLink& link = links[k];
        if (k + 1 < links.size()) link.excess -= coupling(k + 1) * links[k + 1].excess;
        link.excess /= link.pivot;
        for (const auto [point, sign] : {std::pair{points[k], 1.0}, {points[k + 1], -1.0}})
            particles.shift[point] += to_float4(vector_cast<float>(
                link.direction * (sign * link.excess * particles.inverse_mass(point))));
    }
    return true;
}

}  // namespace

bool restore_rod_lengths(const Surfaces& surfaces, std::span<const Float4> solved,
                         Particles& particles, std::span<std::uint8_t> moved) {
    std::vector<RodLink> links;
    bool any = false;
    for (std::size_t rod = 0; rod < surfaces.rods.size(); ++rod) {
        const std::span<const std::uint32_t> points = surfaces.rods[rod];
        if (std::ranges::none_of(points, [&](std::uint32_t point) { return moved[point] != 0; }))
            continue;
        for (int k = 0; k < projections && project_lengths(points, solved, particles, links); ++k) {
            for (const std::uint32_t point : points) moved[point] = 1;
            any = true;
        }
    }
    return any;
}

}  // namespace rumple
