// Carries what is known on a surface to other points, in it or about it.
#pragma once

#include "geometry/binding.h"

namespace rumple {

/// The first points are given, and the others follow them.
class Extension {
public:
    Extension() = default;
    /// `triangles` are among the first `given` of the points.
    Extension(std::span<const Vec3> points, std::size_t given, std::span<const Triangle> triangles);

    /// Adds the others' places: by the affine map that fits the given ones best, and what that
    /// misses at the nearest point of the surface. So an affine motion is carried exactly.
    [[nodiscard]] std::vector<Vec3> places(std::vector<Vec3> given) const;

    /// Adds the value at the nearest point of the surface for each of the others. None stay none.
    [[nodiscard]] std::vector<double> values(std::vector<double> given) const;

private:
    struct Follower {
        Triangle corners{};
        Barycentric weights{};
        Vec3 offset;  ///< m, from the nearest point.
    };
    std::vector<Follower> followers_;
    std::vector<Vec3> slopes_;  ///< 1/m: the fitted map is the sum of each given place times these.
};

}  // namespace rumple
