#include "render/camera.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "core/error.h"

namespace rumple::render {

Axes view_axes(const Vec3& back, const Vec3& up) {
    const Vec3 unit_back = normalized(back);
    Vec3 right;
    for (const Vec3& candidate : {normalized(up), Vec3{0, 1, 0}, Vec3{0, 0, -1}}) {
        right = cross(candidate, unit_back);
        if (length(right) > 1e-6) break;
    }
    right = normalized(right);
    return {right, cross(unit_back, right), unit_back};
}

double view_slope(double field_of_view) {
    return std::tan(field_of_view * std::numbers::pi / 360);
}

void check_camera(const Camera& camera) {
    if (!is_finite(camera.eye) || !is_finite(camera.target) || !is_finite(camera.up)) {
        fail("the camera's eye, target and up must be finite numbers");
    }
    if (camera.eye == camera.target) fail("the camera's eye is at its target; move one of them");
    if (!(camera.field_of_view > 0 && camera.field_of_view < 180)) {
        fail("the camera's field of view is {} degrees; give one between 0 and 180",
             camera.field_of_view);
    }
}

Camera framing_camera(const Bounds& bounds, double aspect, double field_of_view) {
    constexpr Vec3 towards_eye{0.45, 0.4, 0.8};
    constexpr double margin = 1.04;

    const Axes axes = view_axes(towards_eye);
    const double slope_up = view_slope(field_of_view) / margin;
    const double slope_right = slope_up * aspect;
    const Vec3 center = bounds.empty() ? Vec3{} : bounds.center();
    const Vec3 half =
        bounds.empty() || bounds.size() == Vec3{} ? Vec3{0.5, 0.5, 0.5} : bounds.size() * 0.5;

    // A side of the view, with the outward normal n, touches the box when n . eye is this much more
    // than n . center. Two opposite sides then fix how far back the eye is, and how far across.
    const auto reach = [&](const Vec3& n) {
        return abs(n.x) * half.x + abs(n.y) * half.y + abs(n.z) * half.z;
    };
    struct Fit {
        double distance, shift;
    };
    const auto fit = [&](const Vec3& across, double slope) {
        const double plus = reach(axes.back * slope + across);
        const double minus = reach(axes.back * slope - across);
        return Fit{(plus + minus) / (2 * slope), (plus - minus) / 2};
    };
    const Fit sideways = fit(axes.right, slope_right);
    const Fit upwards = fit(axes.up, slope_up);
    const double distance = std::max({sideways.distance, upwards.distance, 1.1 * length(half)});
    const Vec3 target = center + axes.right * sideways.shift + axes.up * upwards.shift;
    return {.eye = target + axes.back * distance, .target = target, .field_of_view = field_of_view};
}

}  // namespace rumple::render
