#include "geometry/extension.h"

#include "core/affine.h"
#include "core/symmetric.h"

namespace rumple {

Extension::Extension(std::span<const Vec3> points, std::size_t given,
                     std::span<const Triangle> triangles) {
    if (given == points.size()) return;
    const std::span surface = points.first(given);
    for (const SurfaceBinding& binding :
         bind_to_surface(points.subspan(given), surface, triangles)) {
        Follower follower{triangles[binding.triangle], binding.weights,
                          points[given + followers_.size()]};
        for (std::size_t k = 0; k < 3; ++k)
            follower.offset -= surface[follower.corners[k]] * follower.weights[k];
        followers_.push_back(follower);
    }
    Vec3 center;
    for (const Vec3& point : surface) center += point / static_cast<double>(given);
    Symmetric<double> spread;
    for (const Vec3& point : surface) spread = spread + outer(point - center);
    spread = inverse(spread, 1e-14);
    for (const Vec3& point : surface) slopes_.push_back(spread * (point - center));
}

std::vector<Vec3> Extension::places(std::vector<Vec3> given) const {
    Affine map{.axes = {}};
    for (std::size_t point = 0; point < slopes_.size(); ++point) {
        for (int axis = 0; axis < 3; ++axis)
            map.axes[axis] += (given[point] - given[0]) * component(slopes_[point], axis);
    }
    for (const auto& [corners, weights, offset] : followers_) {
        given.push_back(given[corners[0]] * weights[0] + given[corners[1]] * weights[1] +
                        given[corners[2]] * weights[2] + map.direction(offset));
    }
    return given;
}

std::vector<double> Extension::values(std::vector<double> given) const {
    if (given.empty()) return given;
    for (const auto& [corners, weights, offset] : followers_) {
        const double a = given[corners[0]], b = given[corners[1]], c = given[corners[2]];
        // Rounding must not take a value out of its range.
        given.push_back(
            min(max(a * weights[0] + b * weights[1] + c * weights[2], min(a, min(b, c))),
                max(a, max(b, c))));
    }
    return given;
}

}  // namespace rumple
