// Scales, turns and moves objects, and keeps exact shapes exact where it can.
#pragma once

#include "core/rotation.h"
#include "graph/stream.h"

namespace rumple::graph {

struct Mapping {
    Vec3 scale{1, 1, 1}, pivot, translation;
    Quat rotation;
    bool keeps_shapes = true;  ///< Whether the scale is the same along each axis, at every time.

    [[nodiscard]] Vec3 operator()(const Vec3& point) const;
    [[nodiscard]] Affine affine() const { return affine_of({(*this)({}), rotation}, scale); }
};

/// Looks at no point.
void map_outlines(std::span<Object> objects, const Mapping& mapping);

/// Fails, naming the point, if one would be out of range.
void map_objects(std::span<Object> objects, const Mapping& mapping);

}  // namespace rumple::graph
