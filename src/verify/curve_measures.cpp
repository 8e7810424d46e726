#include "verify/curve_measures.h"

#include <numbers>

#include "geometry/closest_point.h"
#include "geometry/curves.h"

namespace rumple::verify {
namespace {

/// Of a triangle, as the origin sees it (Van Oosterom and Strackee, 1983).
double solid_angle(const Vec3& a, const Vec3& b, const Vec3& c) {
    return 2 * std::atan2(dot(a, cross(b, c)), length(a) * length(b) * length(c) +
                                                   dot(a, b) * length(c) + dot(b, c) * length(a) +
                                                   dot(c, a) * length(b));
}

/// The vectors from one segment's places to another's fill a parallelogram. This calls
/// visit(a, b, c) for its two halves, for each pair of segments that are over `apart` along the
/// line.
template <class Visit>
void for_differences(std::span<const Vec3> points, double apart, const Visit& visit) {
    for (std::size_t i = 1; i < points.size(); ++i) {
        double between = 0;
        for (std::size_t j = i + 2; j < points.size(); ++j) {
            between += length(points[j - 1] - points[j - 2]);
            if (between <= apart) continue;
            const Vec3 first = points[j - 1] - points[i - 1], last = points[j] - points[i];
            visit(first, points[j] - points[i - 1], last);
            visit(first, last, points[j - 1] - points[i]);
        }
    }
}

}  // namespace

double writhe_of(std::span<const Vec3> points) {
    double sum = 0;
    for_differences(points, 0, [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        sum += solid_angle(a, b, c);
    });
    return sum / (2 * std::numbers::pi);
}

double least_clearance(std::span<const Vec3> points, double apart) {
    double least = HUGE_VAL;
    for_differences(points, apart, [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        least = min(least, length(point_at(closest_on_triangle({}, a, b, c), a, b, c)));
    });
    return least;
}

double greatest_stretch(const Mesh& first, const Mesh& now) {
    double most = 0;
    for (std::size_t k = 0; k < first.faces->curves.size(); ++k) {
        const std::span<const std::uint32_t> curve = first.faces->curves[k];
        most =
            max(most, abs(curve_length(now.points, curve) / curve_length(first.points, curve) - 1));
    }
    return most;
}

}  // namespace rumple::verify
