// Changes the mesh of a cloth in a running world. Every point keeps its motion and its history, and
// friction keeps its hold.
#pragma once

#include <rumple/cloth.h>

namespace rumple {

/// Gives these triangles a copy of one of their corners, in its place. Returns the copy's index,
/// which comes after all the cloth's points.
Result<std::uint32_t> split_point(World& world, ClothId id, std::uint32_t point,
                                  std::span<const std::uint32_t> triangles);

struct AddedPoint {
    Vec3 position, rest;     ///< m.
    std::uint32_t like = 0;  ///< The point whose material and motion it takes.
};

/// The new points are numbered after the cloth's own, and the triangles may use both.
Result<void> add_triangles(World& world, ClothId id, std::span<const AddedPoint> points,
                           std::span<const Triangle> triangles);

}  // namespace rumple
