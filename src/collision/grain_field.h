// The direction of a body's grain at each of its points.
#pragma once

#include <rumple/friction.h>

#include <memory>

#include "core/vector.h"

namespace rumple {

class Archive;

/// The sum of two directions that have no sign: b is turned over if it opposes a.
template <class T>
Vector3<T> unsigned_sum(const Vector3<T>& a, const Vector3<T>& b) {
    return dot(a, b) < 0 ? a - b : a + b;
}

/// Copies are cheap, and share a painted mesh.
class GrainField {
public:
    /// `start` is the body's pose as it is added. A painted grain must come with its mesh.
    explicit GrainField(const Grain& grain, const Pose& start = {});

    /// A unit vector or zero, for a point of the body as it was added.
    [[nodiscard]] Vec3 at(const Vec3& point) const;

    /// The same, with both the point and the direction in the world, once the body is at `pose`.
    [[nodiscard]] Vec3 at(const Vec3& point, const Pose& pose) const;

    /// The same for a surface that deforms, from the triangle that the point is on or near: as that
    /// was added, and as it is now.
    [[nodiscard]] Vec3 at(const Vec3& point, const std::array<Vec3, 3>& first,
                          const std::array<Vec3, 3>& now) const;

    void transfer(Archive& archive);

private:
    struct Painted;

    Vec3 direction_;
    std::optional<GrainSweep> sweep_;  ///< With a unit axis, and a unit reference square to it.
    std::shared_ptr<const Painted> painted_;
    Pose start_;
};

}  // namespace rumple
