// The directions of a view, for cameras and lights alike.
#pragma once

#include "render/scene.h"

namespace rumple::render {

/// Unit vectors, right-handed. The view looks against `back`.
struct Axes {
    Vec3 right, up, back;
};

/// Any `up` will do: one that lies along `back` gives way to another.
Axes view_axes(const Vec3& back, const Vec3& up = {0, 1, 0});

/// The tangent of half the field of view.
double view_slope(double field_of_view);

/// Fails if no picture can be taken with it.
void check_camera(const Camera& camera);

}  // namespace rumple::render
