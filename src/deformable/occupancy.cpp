#include "deformable/occupancy.h"

#include <algorithm>

namespace rumple {
namespace {

constexpr int n = samples_in_side;

struct Hit {
    std::array<int, 2> ray;
    double place;  ///< Along it, in samples.
    int entering;  ///< 1 or -1.
    auto operator<=>(const Hit&) const = default;
};

std::vector<Hit> find_hits(std::span<const std::array<Vec3, 3>> triangles, int axis) {
    std::vector<Hit> hits;
    for (const auto& corners : triangles) {
        // In samples, with the rays' axis last.
        const auto turned = [&](std::size_t k) {
            const Vec3 p = (corners[k] - sample_place(0)) * n;
            return Vec3{component(p, (axis + 1) % 3), component(p, (axis + 2) % 3),
                        component(p, axis)};
        };
        const Vec3 a = turned(0), b = turned(1), c = turned(2);
        const double area = cross(b - a, c - a).z;
        const Vec3 low = min(a, min(b, c)), high = max(a, max(b, c));
        for (auto i = static_cast<int>(std::ceil(low.x)); i <= high.x && area != 0; ++i) {
            for (auto j = static_cast<int>(std::ceil(low.y)); j <= high.y; ++j) {
                const Vec3 p{1.0 * i, 1.0 * j, 0};
                const Vec3 weights =
                    Vec3{cross(b - p, c - p).z, cross(c - p, a - p).z, cross(a - p, b - p).z} /
                    area;
                if (min(weights.x, min(weights.y, weights.z)) >= 0)
                    hits.push_back({{i, j}, dot(weights, {a.z, b.z, c.z}), area < 0 ? 1 : -1});
            }
        }
    }
    std::ranges::sort(hits);
    return hits;
}

std::vector<std::uint64_t> vote(std::span<const Hit> hits, const Cell& counts, int axis) {
    std::vector<std::uint64_t> inside(std::size_t{1} * counts[0] * counts[1] * counts[2]);
    int winding = 0;
    for (std::size_t k = 0; k + 1 < hits.size(); ++k) {
        winding = hits[k].ray == hits[k + 1].ray ? winding + hits[k].entering : 0;
        Cell sample{};
        sample[(axis + 1) % 3] = hits[k].ray[0];
        sample[(axis + 2) % 3] = hits[k].ray[1];
        for (sample[axis] = static_cast<int>(std::ceil(hits[k].place));
             winding > 0 && sample[axis] < hits[k + 1].place; ++sample[axis]) {
            const auto [x, y, z] = sample;
            if (std::min({x, y, z}) < 0 || x >= n * counts[0] || y >= n * counts[1] ||
                z >= n * counts[2])
                continue;
            inside[x / n + counts[0] * (y / n + counts[1] * (z / n))] |=
                std::uint64_t{1} << (x % n + n * (y % n + n * (z % n)));
        }
    }
    return inside;
}

}  // namespace

std::vector<std::uint64_t> find_occupancy(std::span<const std::array<Vec3, 3>> triangles,
                                          const Cell& counts) {
    const auto along = [&](int axis) { return vote(find_hits(triangles, axis), counts, axis); };
    std::vector<std::uint64_t> x = along(0);
    const std::vector<std::uint64_t> y = along(1), z = along(2);
    for (std::size_t k = 0; k < x.size(); ++k) x[k] = (x[k] & y[k]) | (y[k] & z[k]) | (z[k] & x[k]);
    return x;
}

}  // namespace rumple
