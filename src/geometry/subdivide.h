// Subdivision as a table of weights, worked out once and applied to every frame of a moving mesh.
#pragma once

#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace rumple {

/// A mesh of triangles stays one (Loop's scheme); any other becomes quads (Catmull and Clark's).
/// The original points come first, in their order. Points at one place stay at one place, so split
/// seams do not open. Corners of the border stay put. UVs and attributes are interpolated linearly.
/// Each level also halves the segments of curves, whose new points follow all of the faces'.
class Subdivision {
public:
    /// Unless `smooth`, the faces are only cut. If `weld_groups` is not empty, only points of one
    /// group make a seam. Fails if the result would be too large.
    Subdivision(const Mesh& mesh, std::uint32_t levels, bool smooth,
                std::span<const std::uint32_t> weld_groups = {});

    /// `mesh` has the faces that the constructor saw, with any positions and attributes.
    [[nodiscard]] Mesh apply(const Mesh& mesh) const;

    /// For each point of the result, an original point of the same face, to carry labels over.
    [[nodiscard]] const std::vector<std::uint32_t>& parents() const { return parents_; }

    /// A sparse matrix: new point i is the weighted sum of terms starts[i] to starts[i + 1].
    struct Stencils {
        struct Term {
            std::uint32_t point = 0;
            double weight = 0;
        };
        std::vector<std::size_t> starts{0};
        std::vector<Term> terms;
    };

private:
    std::vector<Stencils> linear_, smooth_;  ///< For each level.
    std::shared_ptr<const Faces> faces_;
    std::shared_ptr<const std::vector<Vec3>> origins_;
    std::vector<std::uint32_t> parents_;
};

}  // namespace rumple
