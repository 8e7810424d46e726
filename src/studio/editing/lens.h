// Relates the viewport's pixels to the world. Y is up.
#pragma once

#include "render/camera.h"

namespace rumple::studio {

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
    /// m: the size of a pixel, as far ahead as that point.
    [[nodiscard]] double pixel_size_at(const Vec3& point) const {
        return dot(eye_ - point, axes_.back) / focus_;
    }

private:
    Vec3 eye_;
    render::Axes axes_;
    Vec2 middle_;
    double focus_;  ///< In pixels.
};

struct Pointer {
    Lens lens;
    Vec2 pixel;

    [[nodiscard]] Ray ray() const { return lens.ray_through(pixel); }
};

/// Nothing if the ray leads away from the plane, or all but along it.
std::optional<Vec3> meet_plane(const Ray& ray, const Vec3& on_plane, const Vec3& normal);

}  // namespace rumple::studio
