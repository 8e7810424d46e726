#include "solids/mass.h"

#include <numbers>

namespace rumple {
namespace {

constexpr double pi = std::numbers::pi;

/// About the shape's own centre and axes, where `second` is diagonal.
Integrals own_integrals(const Shape& shape) {
    if (shape.kind == Shape::Kind::box) {
        const auto [x, y, z] = shape.size;
        const double volume = x * y * z;
        return {
            2 * (x * y + y * z + z * x), volume, {}, {Vec3{x * x, y * y, z * z} * (volume / 12)}};
    }
    const double r = shape.radius;
    const double h = shape.kind == Shape::Kind::sphere ? 0 : shape.height;
    const double tube = pi * r * r * h;
    const Vec3 of_tube = Vec3{r * r / 4, h * h / 12, r * r / 4} * tube;
    if (shape.kind == Shape::Kind::cylinder) return {2 * pi * r * (r + h), tube, {}, {of_tube}};

    // Two half balls, each moved out by h / 2. A half ball's own centroid is 3 r / 8 up.
    const double ball = 4 * pi * r * r * r / 3;
    const double spread = r * r / 5;
    const Vec3 of_caps = Vec3{spread, spread + h * h / 4 + 3 * h * r / 8, spread} * ball;
    return {2 * pi * r * (2 * r + h), tube + ball, {}, {of_tube + of_caps}};
}

}  // namespace

Integrals& Integrals::operator+=(const Integrals& other) {
    area += other.area;
    volume += other.volume;
    first += other.first;
    second = second + other.second;
    return *this;
}

Integrals integrate(const Shape& shape, const Placement& place) {
    Integrals sums = own_integrals(shape);
    const Vec3 own = sums.second.diagonal;
    sums.first = place.position * sums.volume;
    sums.second = outer(place.axes.x) * own.x + outer(place.axes.y) * own.y +
                  outer(place.axes.z) * own.z + outer(place.position) * sums.volume;
    return sums;
}

/// Each triangle makes a signed tetrahedron with the origin.
Integrals integrate(std::span<const Vec3> points, std::span<const Triangle> triangles) {
    Integrals sums;
    for (const Triangle& triangle : triangles) {
        const Vec3& a = points[triangle[0]];
        const Vec3& b = points[triangle[1]];
        const Vec3& c = points[triangle[2]];
        const Vec3 twice_area = cross(b - a, c - a);
        const double volume = dot(a, twice_area) / 6;
        sums += {length(twice_area) / 2, volume, (a + b + c) * (volume / 4),
                 (outer(a + b + c) + outer(a) + outer(b) + outer(c)) * (volume / 20)};
    }
    return sums;
}

/// Jacobi's method: each plane turn clears one product of inertia.
std::array<Vec3, 3> principal_axes(const Symmetric<double>& spread) {
    const double trace = spread.diagonal.x + spread.diagonal.y + spread.diagonal.z;
    std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int turn = 0; turn < 30; ++turn) {
        Vec3& u = axes[turn % 3];
        Vec3& v = axes[(turn + 1) % 3];
        const double product = dot(u, spread * v);
        if (abs(product) < 1e-13 * trace) continue;
        const double angle = std::atan2(2 * product, dot(u, spread * u) - dot(v, spread * v)) / 2;
        const Vec3 turned = u * std::cos(angle) + v * std::sin(angle);
        v = v * std::cos(angle) - u * std::sin(angle);
        u = turned;
    }
    return axes;
}

PrincipalInertia principal_inertia(const Integrals& integrals) {
    const Vec3 center = integrals.first / integrals.volume;
    const Symmetric<double> spread = integrals.second - outer(center) * integrals.volume;
    const double trace = spread.diagonal.x + spread.diagonal.y + spread.diagonal.z;
    const std::array<Vec3, 3> axes = principal_axes(spread);
    const auto moment = [&](const Vec3& axis) {
        return max(trace - dot(axis, spread * axis), 1e-9 * trace);
    };
    return {{center, {axes[0], axes[1], axes[2]}},
            {moment(axes[0]), moment(axes[1]), moment(axes[2])}};
}

}  // namespace rumple
