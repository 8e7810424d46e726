#include "world/validation.h"

#include <algorithm>

namespace rumple {
namespace {

constexpr std::size_t most_elements = 100'000'000;

bool within(const Vec3& value, double most) {
    return abs(value.x) <= most && abs(value.y) <= most && abs(value.z) <= most;
}

}  // namespace

void check_range(std::string_view owner, std::string_view field, double value, double least,
                 double most) {
    if (value >= least && value <= most) return;
    fail("{}.{}: {} is out of range; give a value from {} to {}", owner, field, value, least, most);
}

void check_vector(std::string_view owner, std::string_view field, const Vec3& value, double most) {
    if (within(value, most)) return;
    fail("{}.{}: ({}, {}, {}) is out of range; give values from {} to {}", owner, field, value.x,
         value.y, value.z, -most, most);
}

void check_points(std::string_view owner, std::string_view field, std::span<const Vec3> points) {
    for (std::size_t k = 0; k < points.size(); ++k) {
        if (within(points[k], greatest_coordinate)) continue;
        fail("{}.{}: point {} is at ({}, {}, {}); coordinates must be finite and within {} m",
             owner, field, k, points[k].x, points[k].y, points[k].z, greatest_coordinate);
    }
}

void check_count(std::string_view owner, std::string_view field, std::size_t count,
                 std::size_t wanted) {
    if (count != wanted)
        fail("{}.{}: it has {} entries, but needs {}", owner, field, count, wanted);
}

void check_index(std::string_view owner, std::string_view element, std::size_t number,
                 std::uint32_t point, std::size_t point_count) {
    if (point < point_count) return;
    fail("{}: {} {} names point {}, but there are only {} points", owner, element, number, point,
         point_count);
}

void check_shape(std::string_view owner, const Shape& shape, const Pose& pose) {
    check_range(owner, "radius", shape.radius, 0, greatest_coordinate);
    check_range(owner, "height", shape.height, 0, greatest_coordinate);
    for (int axis = 0; axis < 3; ++axis) {
        check_range(owner, "size", component(shape.size, axis), 0, greatest_coordinate);
    }
    check_vector(owner, "position", pose.position);
    const Quat& q = pose.orientation;
    check_range(owner, "orientation's length", sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w),
                0.99, 1.01);
}

void check_mesh(std::string_view owner, std::span<const Vec3> points,
                std::span<const Triangle> triangles, std::span<const std::uint32_t> weld_groups) {
    if (std::max(points.size(), triangles.size()) > most_elements) {
        fail("{}: it has over {} points or triangles; use a coarser mesh", owner, most_elements);
    }
    check_points(owner, "positions", points);
    if (!weld_groups.empty()) check_count(owner, "weld_groups", weld_groups.size(), points.size());
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        for (const std::uint32_t point : triangles[t])
            check_index(owner, "triangle", t, point, points.size());
    }
}

}  // namespace rumple
