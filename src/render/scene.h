// What the renderer draws: meshes with a look, a floor and a camera.
#pragma once

#include <optional>
#include <vector>

#include "geometry/instance.h"

namespace rumple::render {

/// sRGB, each from 0 to 1.
struct Color {
    double red = 0, green = 0, blue = 0;
    bool operator==(const Color&) const = default;
};

struct Drawable {
    Instance surface = instance_of({});
    Color color{0.75, 0.75, 0.75};
    std::optional<Color> back_color;  ///< Of the side that faces look away from; else `color`.
    double opacity = 1;               ///< 0 is invisible, and 1 hides all that is behind.
    double roughness = 0.6;           ///< 0 is polished, and 1 is matt.
    bool cloth = false;      ///< Light shines through it, and its folds are smooth however sharp.
    bool water = false;      ///< It mirrors the sky, and hides more, the more obliquely it is seen.
    bool wireframe = false;  ///< Draws the edges of the faces over the surface.
    bool stars_and_stripes = false;  ///< Printed by the UVs, in place of the colours.
    bool is_guide = false;           ///< It shows a wall or a plane, and is no body.
    bool has_point_colors = false;   ///< Whether its mesh's own take the place of `color`.
    Attribute strain;  ///< For Shading::strain: at each point, from -1 (blue) to 1 (red).
};

/// One pixel wide.
struct Line {
    Vec3 from, to;  ///< m.
    Color color;
};

/// What surfaces are coloured by. As in shaders/surfaces.wgsl.
enum class Shading : std::uint8_t { lit, position, normal, strain };

struct Camera {
    Vec3 eye{0, 0, 1};  ///< m.
    Vec3 target;        ///< m.
    Vec3 up{0, 1, 0};
    double field_of_view = 30;  ///< Vertical, in degrees.
    bool operator==(const Camera&) const = default;
};

struct Scene {
    std::vector<Drawable> drawables;
    std::optional<double> floor;  ///< The height of an endless floor, m.
    Camera camera;
    std::vector<Line> lines;
    Shading shading = Shading::lit;
    bool shadows = true;
    /// Past this, tubes have fewer sides, and then fewer curves are drawn, each wider.
    std::size_t most_tube_vertices = 1'500'000;
};

/// A view from the front, a little to the right and above, that `bounds` just fit into. `aspect`
/// is the picture's width over its height. Empty and flat bounds are fine.
Camera framing_camera(const Bounds& bounds, double aspect, double field_of_view = 30);

}  // namespace rumple::render
