// One level of subdivision of curves, as Subdivision's weights.
#pragma once

#include "geometry/subdivide.h"

namespace rumple {

struct HalvedCurves {
    Curves curves;
    /// Each gives the old points, and then the middle of each segment.
    Subdivision::Stencils linear, smooth;
};

/// The smooth weights tend to the cubic B-spline: an old point goes to (before + 6 own + after)
/// / 8. Ends stay put, and so do points that a face or a second curve uses.
HalvedCurves halve_curves(const Faces& faces, std::uint32_t point_count);

}  // namespace rumple
