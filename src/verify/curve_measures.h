// Measures of curves. They share no code with the solver, so they can judge it.
#pragma once

#include "geometry/mesh.h"

namespace rumple::verify {

/// Gauss's integral of a polyline with itself: its signed crossings, as a mean over all views.
double writhe_of(std::span<const Vec3> points);

/// m: the least distance between two places on a polyline that are over `apart` (m) along it.
double least_clearance(std::span<const Vec3> points, double apart);

/// The greatest |length / first length - 1| of any of a mesh's curves.
double greatest_stretch(const Mesh& first, const Mesh& now);

}  // namespace rumple::verify
