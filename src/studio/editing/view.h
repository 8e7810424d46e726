// What the viewport shows of a frame.
#pragma once

#include "render/scene.h"
#include "studio/editing/frame_store.h"

namespace rumple::studio {

enum class Style : std::uint8_t { lit, wireframe, position, normal, strain };

struct ViewOptions {
    Style style = Style::lit;
    bool translucent = false, shadows = true, grid = true, axes = false, pins = true;
    bool contacts = false, boxes = false, grains = false, guides = true;
    std::array<bool, 3> springs{};  ///< For each SpringKind.
    bool springs_only_in_wireframe = false;
    double strain_range = 0.05;  ///< The strain that takes the full colour.
    double aspect = 1;           ///< Of the viewport, when it last took the scene's own view.
    bool operator==(const ViewOptions&) const = default;
};

/// A scene whose z is up is shown turned. These take points to the viewport's axes, and back.
Vec3 to_view(const Vec3& point, bool z_up);
Vec3 from_view(const Vec3& point, bool z_up);
graph::Frame frame_in_view(const graph::Frame& frame, bool z_up);

Bounds bounds_of(std::span<const graph::Part> parts);

/// At each point, that of its edge whose length has changed most, as a fraction of the first
/// length.
std::vector<double> strains_between(const Instance& first, const Instance& now);

/// Colours the drawables of `parts` as strain is, by a value from -1 to 1 at each of their points.
void color_points(render::Scene& scene, std::span<const graph::Part> parts,
                  std::span<const double> values);

/// Without a camera. `first` is frame 0, which strain is measured from.
render::Scene view_of(const Cooked& cooked, const Cooked& first, bool z_up,
                      const ViewOptions& options);

}  // namespace rumple::studio
