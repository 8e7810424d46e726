// Curves as tubes of triangles, made anew for each view.
#pragma once

#include "render/batch.h"

namespace rumple::render {

/// What all the tubes of one picture share.
struct TubeView {
    SceneSphere sphere;
    Vec3 eye, forward;       ///< In that sphere.
    double pixel_slope = 0;  ///< The height of a pixel, at a distance of 1.
    double share = 1;        ///< Of the curves, those that are drawn.
    std::uint32_t most_sides = 0;

    /// `height` is the picture's, in pixels.
    TubeView(const Scene& scene, const SceneSphere& around, int height);
};

/// Appends the vertices of a drawable's curves, which start as `look`, and their triangles.
void add_tubes(const Drawable& drawable, const TubeView& view, const Vertex& look,
               std::vector<Vertex>& vertices, std::vector<std::uint32_t>& indices);

}  // namespace rumple::render
