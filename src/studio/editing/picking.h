// What is under the pointer.
#pragma once

#include "studio/editing/lens.h"
#include "studio/editing/workbench.h"

namespace rumple::studio {

struct Hit {
    std::string body;
    graph::Substance substance = graph::Substance::prop;
    Vec3 place;               ///< m: where the ray meets it.
    std::uint32_t point = 0;  ///< The nearest corner there, among all the body's points...
    Vec3 point_place;         ///< ...and where that is.
};

/// The nearest. Surfaces that are invisible do not count.
std::optional<Hit> cast_ray(const graph::Frame& frame, const Ray& ray);

/// In the frame that is shown, and in the view's axes.
std::optional<Hit> hit_under(const Workbench& bench, const Pointer& pointer);

/// The node that a surface is named after, or nothing.
std::string node_of_surface(const graph::Scene& scene, const std::string& surface);

/// Of those within `reach` pixels, the nearest to `pixel`; or of several as near, to the eye.
std::optional<std::uint32_t> point_near(std::span<const Vec3> points, const Lens& lens,
                                        const Vec2& pixel, double reach);

std::vector<std::uint32_t> points_between(std::span<const Vec3> points, const Lens& lens,
                                          const Vec2& corner, const Vec2& opposite);

}  // namespace rumple::studio
