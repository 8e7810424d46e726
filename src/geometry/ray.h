// Where a ray meets boxes and triangles.
#pragma once

#include <optional>

#include "core/vector.h"

namespace rumple {

class Ray {
public:
    Vec3 origin, direction;

    Ray(const Vec3& from, const Vec3& along)
        : origin(from), direction(along), rates_{1 / along.x, 1 / along.y, 1 / along.z} {}

    [[nodiscard]] Vec3 at(double distance) const { return origin + direction * distance; }

    /// Within so many lengths of the direction.
    [[nodiscard]] bool meets(const Bounds& box, double reach = HUGE_VAL) const {
        const Vec3 a = row_product(box.low - origin, rates_),
                   b = row_product(box.high - origin, rates_);
        double enters = 0;
        // A ray that lies in one of the box's faces gives NaN there, which is passed over.
        for (const auto [one, other] : {std::pair{a.x, b.x}, {a.y, b.y}, {a.z, b.z}}) {
            if (std::isnan(one) || std::isnan(other)) continue;
            enters = max(enters, min(one, other));
            reach = min(reach, max(one, other));
        }
        return enters <= reach;
    }

    /// In lengths of the direction. Two triangles that share an edge leave no gap along it, as both
    /// find the same volume there.
    [[nodiscard]] std::optional<double> distance_to(Vec3 a, Vec3 b, Vec3 c) const {
        for (Vec3* corner : {&a, &b, &c}) *corner -= origin;
        const Vec3 sides{dot(direction, cross(b, c)), dot(direction, cross(c, a)),
                         dot(direction, cross(a, b))};
        const double sum = sides.x + sides.y + sides.z, slack = -1e-12 * square(sum);
        if (sum == 0 || min(sides.x * sum, min(sides.y * sum, sides.z * sum)) < slack) return {};
        const double distance = dot(a, cross(b - a, c - a)) / sum;
        return distance >= 0 ? std::optional(distance) : std::nullopt;
    }

private:
    Vec3 rates_;
};

}  // namespace rumple
