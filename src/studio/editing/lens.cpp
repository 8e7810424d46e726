#include "studio/editing/lens.h"

namespace rumple::studio {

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
