#include <algorithm>

#include "collision/shape_distance.h"
#include "core/archive.h"
#include "rigid/occupant.h"
#include "solids/solid_mesh.h"

namespace rumple {

Obstacle::Obstacle(Finish its_finish, const Shape& shape, const Pose& its_pose)
    : from_(its_pose), to_(its_pose), from_shape_(shape), to_shape_(shape) {
    pose = its_pose;
    finish = std::move(its_finish);
    reshape(solid, shape);
}

Obstacle::Obstacle(Finish its_finish, std::vector<Vec3> first_points,
                   std::vector<Vec3> spread_points, const std::vector<Vec3>& points,
                   std::vector<Triangle> triangles)
    : has_vanished_(triangles.empty()),
      first_points_(std::move(first_points)),
      from_points_(points),
      to_points_(points) {
    finish = std::move(its_finish);
    if (has_vanished_) triangles.push_back({0, 0, 0});  // So that it still has a place.
    solid = make_surface(std::move(spread_points), std::move(triangles));
    solid.mesh()->points = points;
    refit_surface(solid);
}

void Obstacle::send(const Shape& shape, const Pose& target, double seconds) {
    place(duration_);
    from_ = std::exchange(to_, target);
    from_shape_ = std::exchange(to_shape_, shape);
    pose = from_;
    duration_ = seconds;
    placed_ = 0;
    moves_ = from_ != to_ || from_shape_ != to_shape_;
    has_vanished_ = !has_size(from_shape_) && !has_size(to_shape_);
    velocity = moves_ ? displacement(from_, to_) * (1 / seconds) : Twist{};
    stray_speed_ =
        (abs(shape.radius - from_shape_.radius) + abs(shape.height - from_shape_.height) / 2 +
         length(shape.size - from_shape_.size) / 2) /
        seconds;
}

void Obstacle::send(std::span<const Vec3> targets, double seconds) {
    place(duration_);
    if (moves_) from_points_ = to_points_;
    duration_ = seconds;
    placed_ = 0;
    moves_ = !std::ranges::equal(targets, from_points_);
    velocity = {};
    stray_speed_ = 0;
    if (!moves_) return;
    to_points_.assign(targets.begin(), targets.end());
    for (std::size_t k = 0; k < targets.size(); ++k) {
        velocity.linear +=
            (targets[k] - from_points_[k]) / (seconds * static_cast<double>(targets.size()));
    }
    for (std::size_t k = 0; k < targets.size(); ++k) {
        stray_speed_ =
            max(stray_speed_, length((targets[k] - from_points_[k]) / seconds - velocity.linear));
    }
}

void Obstacle::set_surface(std::span<const ColliderSurface> surface) {
    SolidMesh* mesh = solid.mesh();
    is_solid_ = mesh != nullptr || surface.empty() || surface[0].solid >= 0.5;
    if (mesh == nullptr) return;
    frictions_.clear();
    mesh->offsets.clear();
    mesh->most_offset = 0;
    for (std::size_t point = 0; point < mesh->points.size() && !surface.empty(); ++point) {
        if (surface.size() > 1) frictions_.push_back(surface[point].friction);
        mesh->offsets.push_back(surface[surface.size() > 1 ? point : 0].offset);
        mesh->most_offset = max(mesh->most_offset, mesh->offsets.back());
    }
    refit_surface(solid);
}

std::optional<double> Obstacle::friction(const Vec3& point, std::uint32_t triangle) const {
    if (frictions_.empty()) return {};
    return solid.mesh()->value_at(frictions_, triangle, point);
}

Shape Obstacle::shape_at(double seconds) const {
    return shape_between(from_shape_, to_shape_, seconds / duration_);
}

void Obstacle::place(double seconds) {
    if (!moves_ || std::exchange(placed_, seconds) == seconds) return;
    if (SolidMesh* mesh = solid.mesh()) {
        for (std::size_t k = 0; k < to_points_.size(); ++k)
            mesh->points[k] = lerp(from_points_[k], to_points_[k], seconds / duration_);
        return refit_surface(solid);
    }
    pose = Motion{from_, velocity}.after(seconds);
    if (stray_speed_ > 0) reshape(solid, shape_at(seconds));
}

/// A triangle's spin is the one that fits its corners' velocities best.
Motion Obstacle::mount(std::uint32_t triangle) const {
    const SolidMesh* mesh = solid.mesh();
    if (mesh == nullptr) return {pose, velocity};
    const auto [a, b, c] = mesh->corners(triangle);
    const Vec3 side = normalized(b - a);
    const Vec3& normal = mesh->normals[triangle];
    Motion motion{{(a + b + c) / 3, orientation_of({side, cross(normal, side), normal})}};
    if (!moves_) return motion;
    Vec3 momentum;
    Symmetric<double> inertia;
    for (const std::uint32_t point : mesh->triangles[triangle]) {
        const Vec3 arm = mesh->points[point] - motion.pose.position;
        const Vec3 speed = (to_points_[point] - from_points_[point]) / duration_;
        motion.velocity.linear += speed / 3;
        momentum += cross(arm, speed);
        inertia = inertia + scaled_identity(length_squared(arm)) - outer(arm);
    }
    motion.velocity.angular = inverse(inertia, 1e-9) * momentum;
    return motion;
}

Twist Obstacle::velocity_at(const Vec3& point, std::uint32_t triangle) const {
    if (!moves_) return {};
    const Motion motion = mount(triangle);
    Twist result = at_arm(motion.velocity, point - motion.pose.position);
    if (solid.mesh() == nullptr && stray_speed_ > 0) {
        const Vec3 local = rotate(inverse(pose.orientation), point - pose.position);
        const double moment = 0.01 * duration_;
        const ShapeDistance now = distance_to(shape_at(placed_), local);
        const double swelling =
            (now.distance - distance_to(shape_at(placed_ + moment), local).distance) / moment;
        result.linear += rotate(pose.orientation, now.normal) * swelling;
    }
    return result;
}

std::optional<Vec3> Obstacle::grain(const Vec3& point, std::uint32_t triangle) const {
    const SolidMesh* mesh = solid.mesh();
    if (mesh == nullptr || !finish.grain) return grain_at(finish, point, pose);
    const auto [a, b, c] = mesh->triangles[triangle];
    return finish.grain->field.at(point, {first_points_[a], first_points_[b], first_points_[c]},
                                  mesh->corners(triangle));
}

void Obstacle::transfer(Archive& archive) {
    archive(pose, velocity, finish.friction, moves_, stray_speed_, duration_, placed_, from_, to_,
            from_shape_, to_shape_, from_points_, to_points_, is_new);
    if (SolidMesh* mesh = solid.mesh()) {
        archive(mesh->points);
        if (archive.is_loading()) refit_surface(solid);
    } else if (const Shape shape = archive.pass(solid.parts[0].shape); archive.is_loading()) {
        reshape(solid, shape);
    }
}

}  // namespace rumple
