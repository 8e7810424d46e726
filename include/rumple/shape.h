// Exact convex solids, centred on their own origin.
#pragma once

#include <rumple/core.h>

namespace rumple {

struct Shape {
    enum class Kind : std::uint8_t {
        ground,  ///< Everything below y = 0.
        sphere,
        box,
        cylinder,
        capsule,
    };
    Kind kind = Kind::ground;
    double radius = 0;  ///< m: of a sphere, cylinder or capsule.
    double height = 0;  ///< m, along Y: of a cylinder, or between a capsule's cap centres.
    Vec3 size;          ///< m: a box's full extents.
    bool operator==(const Shape&) const = default;
};

struct PlacedShape {
    Shape shape;
    Pose pose;
    bool operator==(const PlacedShape&) const = default;
};

}  // namespace rumple
