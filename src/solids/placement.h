// Poses, with a matrix for the rotation.
#pragma once

#include "core/basis.h"

namespace rumple {

/// Where one thing is in the coordinates of another.
struct Placement {
    Vec3 position;  ///< m.
    Basis axes;
};

inline Placement placement_of(const Pose& pose) {
    return {pose.position, basis_of(pose.orientation)};
}

RUMPLE_INLINE Vec3 operator*(const Placement& place, const Vec3& point) {
    return place.position + place.axes * point;
}
inline Placement operator*(const Placement& a, const Placement& b) {
    return {a * b.position, {a.axes * b.axes.x, a.axes * b.axes.y, a.axes * b.axes.z}};
}

/// The inverse: a point, or a second placement, in the placement's own coordinates.
RUMPLE_INLINE Vec3 within(const Placement& place, const Vec3& point) {
    return along(place.axes, point - place.position);
}
inline Placement within(const Placement& a, const Placement& b) {
    return {within(a, b.position),
            {along(a.axes, b.axes.x), along(a.axes, b.axes.y), along(a.axes, b.axes.z)}};
}

inline Bounds placed_bounds(const Placement& place, const Bounds& box) {
    const Vec3 center = place * box.center();
    const Vec3 half = turned_extents(place.axes, box.size() * 0.5);
    return {center - half, center + half};
}

}  // namespace rumple
