// The closest points of a point and a triangle, or of two edges, without branches.
#pragma once

#include <array>
#include <cstdint>

#include "core/vector.h"

namespace rumple {

/// Two surfaces cannot come to cross unless one of these kinds of pair touches first.
enum class PairKind : std::uint8_t {
    point_triangle,  ///< The point, and then the triangle's corners.
    edge_edge,       ///< The ends of one edge, and then those of the other.
};

/// How many of a pair's four points belong to its first side.
constexpr std::size_t first_side_size(PairKind kind) {
    return kind == PairKind::point_triangle ? 1 : 2;
}

template <class T>
using PairPoints = std::array<Vector3<T>, 4>;

template <class T>
struct Proximity {
    /// The weights of a triangle's corners 1 and 2, or of each edge's second end.
    T s, t;
    Vector3<T> apart;  ///< From the second side's closest point to the first's.
};

/// The weights that make `apart` from a pair's four points.
template <class T>
std::array<T, 4> pair_weights(PairKind kind, T s, T t) {
    if (kind == PairKind::point_triangle) return {1, s + t - 1, -s, -t};
    return {1 - s, s, t - 1, -t};
}

template <class T>
RUMPLE_INLINE T unit_ratio(const T& above, const T& below) {
    return min(max(above / (below + T(1e-36F)), T(0.0F)), T(1.0F));
}

template <class T>
RUMPLE_INLINE Proximity<T> nearer(const Proximity<T>& a, const Proximity<T>& b) {
    const auto first = length_squared(a.apart) < length_squared(b.apart);
    return {select(first, a.s, b.s), select(first, a.t, b.t), select(first, a.apart, b.apart)};
}

// Inside a face, and between the insides of two edges, `apart` is taken along the cross product.
// As a difference of points, its direction would be lost to rounding when they are close.

template <class T>
RUMPLE_INLINE Proximity<T> point_triangle_proximity(const PairPoints<T>& points) {
    const Vector3<T> first = points[2] - points[1];
    const Vector3<T> second = points[3] - points[1];
    const Vector3<T> third = points[3] - points[2];
    const Vector3<T> reach = points[0] - points[1];
    const T on_first = unit_ratio(dot(reach, first), dot(first, first));
    const T on_second = unit_ratio(dot(reach, second), dot(second, second));
    const T on_third = unit_ratio(dot(reach - first, third), dot(third, third));
    const Proximity<T> border =
        nearer<T>(nearer<T>({on_first, T(0.0F), reach - first * on_first},
                            {T(0.0F), on_second, reach - second * on_second}),
                  {T(1.0F) - on_third, on_third, reach - first - third * on_third});

    const Vector3<T> normal = cross(first, second);
    const T scale = T(1.0F) / (dot(normal, normal) + T(1e-36F));
    const Vector3<T> turned = cross(normal, reach);
    const T s = dot(turned, second) * scale;
    const T t = dot(turned, first) * -scale;
    const auto inside = s > T(0.0F) && t > T(0.0F) && s + t < T(1.0F);
    return {select(inside, s, border.s), select(inside, t, border.t),
            select(inside, normal * (dot(normal, reach) * scale), border.apart)};
}

template <class T>
RUMPLE_INLINE Proximity<T> edge_edge_proximity(const PairPoints<T>& points) {
    const Vector3<T> first = points[1] - points[0];
    const Vector3<T> second = points[3] - points[2];
    const Vector3<T> reach = points[0] - points[2];
    const Vector3<T> normal = cross(first, second);
    const T sine_squared = dot(normal, normal);
    const T on_lines = unit_ratio(dot(cross(second, reach), normal), sine_squared);
    const T t = unit_ratio(dot(reach + first * on_lines, second), dot(second, second));
    const T s = unit_ratio(dot(second * t - reach, first), dot(first, first));
    const auto inside = min(s, t) > T(0.0F) && max(s, t) < T(1.0F) &&
                        sine_squared > dot(first, first) * dot(second, second) * T(1e-6F);
    return {s, t,
            select(inside, normal * (dot(normal, reach) / (sine_squared + T(1e-36F))),
                   reach + first * s - second * t)};
}

template <class T>
RUMPLE_INLINE Proximity<T> proximity(PairKind kind, const PairPoints<T>& points) {
    return kind == PairKind::point_triangle ? point_triangle_proximity(points)
                                            : edge_edge_proximity(points);
}

/// How far the whole first side lies beyond the whole second one, along a unit direction. Whatever
/// the direction, the pair is at least this far apart. Points move in straight lines, so if it is
/// positive at two times, it is so between them: that is the certificate that nothing crossed.
template <class T>
RUMPLE_INLINE T separation(PairKind kind, const PairPoints<T>& points,
                           const Vector3<T>& direction) {
    const T second = dot(direction, points[1] - points[0]);
    const T far = max(dot(direction, points[2] - points[0]), dot(direction, points[3] - points[0]));
    return kind == PairKind::point_triangle ? -max(second, far) : min(second, T(0.0F)) - far;
}

}  // namespace rumple
