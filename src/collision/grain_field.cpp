#include "collision/grain_field.h"

#include <vector>

#include "core/archive.h"
#include "core/rotation.h"
#include "geometry/closest_point.h"
#include "geometry/static_bvh.h"

namespace rumple {
namespace {

Vec3 square_to(const Vec3& axis, const Vec3& v) {
    return v - axis * dot(axis, v);
}

/// Rodrigues' formula, with the cosine and sine read off the point. On the axis nothing turns.
Vec3 swept(const Vec3& direction, const GrainSweep& sweep, const Vec3& point) {
    const Vec3 outward = square_to(sweep.axis, point - sweep.center);
    if (length_squared(outward) <= 1e-24 * (1 + length_squared(point))) return direction;
    const Vec3 side = normalized(outward);
    const Vec3 turning = square_to(sweep.axis, direction);
    return direction - turning + turning * dot(sweep.reference, side) +
           cross(sweep.axis, direction) * dot(sweep.axis, cross(sweep.reference, side));
}

}  // namespace

struct GrainField::Painted {
    std::vector<Vec3> positions, directions;
    std::vector<Triangle> triangles;
    StaticBvh tree;

    explicit Painted(const PaintedGrain& grain)
        : positions(grain.positions.begin(), grain.positions.end()),
          triangles(grain.triangles.begin(), grain.triangles.end()),
          tree(positions, triangles) {
        for (const Vec3& direction : grain.directions) directions.push_back(normalized(direction));
    }

    /// Signs are aligned before blending, and the blend is made a unit again, so that a coarse
    /// mesh loses none of its anisotropy.
    [[nodiscard]] Vec3 nearest_to(const Vec3& point) const {
        Vec3 blend;
        double least = HUGE_VAL;
        tree.search_nearest(point, [&](std::uint32_t triangle) {
            const auto [a, b, c] = triangles[triangle];
            const Vec3 &at_a = positions[a], &at_b = positions[b], &at_c = positions[c];
            const Barycentric weights = closest_on_triangle(point, at_a, at_b, at_c);
            const double distance = length_squared(point - point_at(weights, at_a, at_b, at_c));
            if (distance < least) {
                least = distance;
                blend = unsigned_sum(directions[a] * weights[0], directions[b] * weights[1]);
                blend = unsigned_sum(blend, directions[c] * weights[2]);
            }
            return least;
        });
        return length_squared(blend) > 1e-18 ? normalized(blend) : Vec3{};
    }
};

GrainField::GrainField(const Grain& grain, const Pose& start)
    : direction_(normalized(grain.direction)), sweep_(grain.around), start_(start) {
    if (sweep_) {
        sweep_->axis = normalized(sweep_->axis);
        sweep_->reference = normalized(square_to(sweep_->axis, sweep_->reference));
    }
    if (!grain.painted.directions.empty()) painted_ = std::make_shared<Painted>(grain.painted);
}

void GrainField::transfer(Archive& archive) {
    archive(direction_, sweep_, start_);
    Painted own = painted_ ? *painted_ : Painted({});
    archive(own.positions, own.directions, own.triangles);
    if (!archive.is_loading() || own.directions.empty()) return;
    own.tree = StaticBvh(own.positions, own.triangles);
    painted_ = std::make_shared<Painted>(std::move(own));
}

Vec3 GrainField::at(const Vec3& point) const {
    const Vec3 direction = painted_ ? painted_->nearest_to(point) : direction_;
    return sweep_ ? swept(direction, *sweep_, point) : direction;
}

Vec3 GrainField::at(const Vec3& point, const Pose& pose) const {
    const Quat turn = pose.orientation * inverse(start_.orientation);
    return rotate(turn, at(start_.position + rotate(inverse(turn), point - pose.position)));
}

Vec3 GrainField::at(const Vec3& point, const std::array<Vec3, 3>& first,
                    const std::array<Vec3, 3>& now) const {
    const Barycentric weights = closest_on_triangle(point, now[0], now[1], now[2]);
    const Vec3 direction = at(point_at(weights, first[0], first[1], first[2]));
    // Its parts along the two sides and the normal stay the same.
    const Vec3 side = first[1] - first[0];
    const Vec3 other = first[2] - first[0];
    const Vec3 normal = cross(side, other);
    const double area = max(length_squared(normal), 1e-300);
    const Vec3 new_side = now[1] - now[0];
    const Vec3 new_other = now[2] - now[0];
    return normalized(new_side * (dot(cross(direction, other), normal) / area) +
                      new_other * (dot(cross(side, direction), normal) / area) +
                      normalized(cross(new_side, new_other)) * dot(direction, normalized(normal)));
}

}  // namespace rumple
