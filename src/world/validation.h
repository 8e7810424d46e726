// Checks on what callers hand in. Each fails with `owner`, the field and what it may be.
#pragma once

#include <rumple/shape.h>

#include <span>
#include <string_view>

#include "core/error.h"
#include "core/vector.h"

namespace rumple {

/// m or m/s: beyond this, single precision has nothing left for the cloth itself.
inline constexpr double greatest_coordinate = 1e9;

void check_range(std::string_view owner, std::string_view field, double value, double least,
                 double most);
void check_vector(std::string_view owner, std::string_view field, const Vec3& value,
                  double most = greatest_coordinate);
void check_points(std::string_view owner, std::string_view field, std::span<const Vec3> points);
void check_count(std::string_view owner, std::string_view field, std::size_t count,
                 std::size_t wanted);
void check_index(std::string_view owner, std::string_view element, std::size_t number,
                 std::uint32_t point, std::size_t point_count);
void check_shape(std::string_view owner, const Shape& shape, const Pose& pose);
void check_mesh(std::string_view owner, std::span<const Vec3> points,
                std::span<const Triangle> triangles, std::span<const std::uint32_t> weld_groups);

}  // namespace rumple
