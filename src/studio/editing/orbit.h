// Moves the viewport's camera, and relates its pixels to the world. Y is up.
#pragma once

#include "render/camera.h"

namespace rumple::studio {

/// Angles are in radians. The camera stops just short of looking straight up or down.
void orbit(render::Camera& camera, double round, double upward);
void look_around(render::Camera& camera, double rightward, double upward);

/// Along the camera's own right, up and back, m.
void travel(render::Camera& camera, const Vec3& way);

[[nodiscard]] double distance_of(const render::Camera& camera);
void set_distance(render::Camera& camera, double distance);

/// Keeps the direction of view.
void frame_bounds(render::Camera& camera, const Bounds& bounds, double aspect);

struct Ray {
    Vec3 origin, direction;
};

/// A camera's picture, in pixels from its top left.
class Lens {
public:
    Lens(const render::Camera& camera, const Vec2& size);

    [[nodiscard]] Ray ray_through(const Vec2& pixel) const;
    /// Nothing for a point that is not in front.
    [[nodiscard]] std::optional<Vec2> pixel_of(const Vec3& point) const;
    [[nodiscard]] const render::Axes& axes() const { return axes_; }
    /// m: the size of a pixel, at that distance ahead.
    [[nodiscard]] double pixel_size(double distance) const { return distance / focus_; }

private:
    Vec3 eye_;
    render::Axes axes_;
    Vec2 middle_;
    double focus_;  ///< In pixels.
};

/// Nothing if the ray leads away from the plane, or all but along it.
std::optional<Vec3> meet_plane(const Ray& ray, const Vec3& on_plane, const Vec3& normal);

}  // namespace rumple::studio
