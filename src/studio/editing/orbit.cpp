#include "studio/editing/orbit.h"

#include <algorithm>
#include <numbers>

namespace rumple::studio {
namespace {

Vec3 turned(const Vec3& arm, double round, double upward) {
    constexpr double steepest = std::numbers::pi / 2 - 0.01;
    const double azimuth = std::atan2(arm.x, arm.z) + round;
    const double elevation =
        std::clamp(std::atan2(arm.y, std::hypot(arm.x, arm.z)) + upward, -steepest, steepest);
    return Vec3{std::cos(elevation) * std::sin(azimuth), std::sin(elevation),
                std::cos(elevation) * std::cos(azimuth)} *
           length(arm);
}

}  // namespace

void orbit(render::Camera& camera, double round, double upward) {
    camera.eye = camera.target + turned(camera.eye - camera.target, round, upward);
    camera.up = {0, 1, 0};
}

void look_around(render::Camera& camera, double rightward, double upward) {
    camera.target = camera.eye + turned(camera.target - camera.eye, -rightward, upward);
    camera.up = {0, 1, 0};
}

void travel(render::Camera& camera, const Vec3& way) {
    const render::Axes axes = render::view_axes(camera.eye - camera.target, camera.up);
    const Vec3 shift = axes.right * way.x + axes.up * way.y + axes.back * way.z;
    camera.eye += shift;
    camera.target += shift;
}

double distance_of(const render::Camera& camera) {
    return length(camera.eye - camera.target);
}

void set_distance(render::Camera& camera, double distance) {
    camera.eye =
        camera.target + normalized(camera.eye - camera.target) * std::clamp(distance, 1e-4, 1e10);
}

void frame_bounds(render::Camera& camera, const Bounds& bounds, double aspect) {
    if (bounds.empty()) return;
    const double radius = length(bounds.size()) / 2,
                 slope = render::view_slope(camera.field_of_view) * min(aspect, 1.0);
    camera.eye += bounds.center() - camera.target;
    camera.target = bounds.center();
    if (radius > 0) set_distance(camera, 1.1 * radius * std::hypot(1, 1 / slope));
}

Lens::Lens(const render::Camera& camera, const Vec2& size)
    : eye_(camera.eye),
      axes_(render::view_axes(camera.eye - camera.target, camera.up)),
      middle_{size.x / 2, size.y / 2},
      focus_(middle_.y / render::view_slope(camera.field_of_view)) {}

Ray Lens::ray_through(const Vec2& pixel) const {
    return {eye_, normalized(axes_.right * (pixel.x - middle_.x) +
                             axes_.up * (middle_.y - pixel.y) - axes_.back * focus_)};
}

std::optional<Vec2> Lens::pixel_of(const Vec3& point) const {
    const Vec3 offset = point - eye_;
    const double ahead = -dot(offset, axes_.back);
    if (!(ahead > 1e-3 * length(offset))) return {};
    return Vec2{middle_.x + dot(offset, axes_.right) * focus_ / ahead,
                middle_.y - dot(offset, axes_.up) * focus_ / ahead};
}

std::optional<Vec3> meet_plane(const Ray& ray, const Vec3& on_plane, const Vec3& normal) {
    const double closing = dot(ray.direction, normal), way = dot(on_plane - ray.origin, normal);
    if (abs(closing) < 0.02 || way / closing <= 0) return {};
    return ray.origin + ray.direction * (way / closing);
}

}  // namespace rumple::studio
