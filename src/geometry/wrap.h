// Points that move with a coarser surface, and show none of its facets.
#pragma once

#include "core/basis.h"
#include "geometry/closest_point.h"
#include "geometry/mesh.h"

namespace rumple {

/// Phong deformation (James, 2020). A point p has its nearest place q in a triangle of the driver,
/// whose corners X_i have the weights w_i there. It goes to
///     sum of w_i (x_i + F_i (p - q + (q - X_i) / 2)),
/// where x_i is the corner now, and F_i the mean deformation gradient of the triangles round it.
/// So a rigid motion is followed exactly, and a bend to third order. Without `smooth`, the term in
/// q - X_i is left out, and what lies on the driver stays on its triangles.
class Wrap {
public:
    /// Fails if the driver has no triangle with an area.
    Wrap(std::span<const Vec3> points, std::vector<Vec3> driver,
         std::span<const Triangle> triangles, std::span<const std::uint32_t> weld_groups,
         bool smooth = true);

    /// Where the points are, now that the driver's are here.
    [[nodiscard]] std::vector<Vec3> follow(std::span<const Vec3> driver) const;

private:
    struct Bond {
        Triangle corners{};
        Barycentric weights{};
        Vec3 reach;  ///< m: p - q + rounding q.
    };

    [[nodiscard]] std::vector<Basis> gradients(std::span<const Vec3> driver) const;

    double rounding_;          ///< The weight of q - X_i.
    std::vector<Vec3> first_;  ///< m: the driver's points.
    std::vector<Triangle> triangles_;
    std::vector<Bond> bonds_;
    bool needs_gradients_;
};

}  // namespace rumple
