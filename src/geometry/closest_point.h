// The point of a triangle that is nearest to another point.
#pragma once

#include <array>

#include "core/vector.h"

namespace rumple {

/// The weights of a triangle's three corners, which sum to 1.
using Barycentric = std::array<double, 3>;

inline Vec3 point_at(const Barycentric& weights, const Vec3& a, const Vec3& b, const Vec3& c) {
    return a + (b - a) * weights[1] + (c - a) * weights[2];
}

/// No weight is negative. A triangle with no area is treated as its edges.
inline Barycentric closest_on_triangle(const Vec3& point, const Vec3& a, const Vec3& b,
                                       const Vec3& c) {
    // Each weight of the projection is the signed area opposite its corner, over the whole.
    const Vec3 normal = cross(b - a, c - a);
    const double whole = length_squared(normal);
    if (whole > 1e-24 * length_squared(b - a) * length_squared(c - a)) {
        const double at_b = dot(normal, cross(point - a, c - a)) / whole;
        const double at_c = dot(normal, cross(b - a, point - a)) / whole;
        if (at_b >= 0 && at_c >= 0 && at_b + at_c <= 1) return {1 - (at_b + at_c), at_b, at_c};
    }

    const std::array corners{a, b, c};
    Barycentric best{1, 0, 0};
    double least = HUGE_VAL;
    for (std::size_t from = 0; from < 3; ++from) {
        const std::size_t to = (from + 1) % 3;
        const Vec3 edge = corners[to] - corners[from];
        const Vec3 reach = point - corners[from];
        const double span = length_squared(edge);
        const double along = span > 0 ? min(max(dot(reach, edge) / span, 0.0), 1.0) : 0.0;
        const double distance = length_squared(reach - edge * along);
        if (distance < least) {
            least = distance;
            best = {};
            best[from] = 1 - along;
            best[to] = along;
        }
    }
    return best;
}

}  // namespace rumple
