#include "cli/staging.h"

#include <numbers>

#include "core/rotation.h"
#include "geometry/primitives.h"

namespace rumple::cli {
namespace {

constexpr std::array<Vec3, 8> body_colors{{
    {0.80, 0.24, 0.18},  // Madder
    {0.93, 0.66, 0.18},  // Saffron
    {0.13, 0.50, 0.54},  // Teal
    {0.52, 0.22, 0.44},  // Plum
    {0.92, 0.48, 0.24},  // Apricot
    {0.24, 0.34, 0.64},  // Indigo
    {0.46, 0.58, 0.26},  // Moss
    {0.88, 0.50, 0.56},  // Rose
}};
constexpr std::array<Vec3, 3> prop_colors{
    {{0.74, 0.75, 0.77}, {0.62, 0.64, 0.68}, {0.80, 0.77, 0.72}}};
constexpr double cloth_roughness = 0.8;
constexpr double prop_roughness = 0.45;

render::Color color_of(const Vec3& rgb) {
    return {rgb.x, rgb.y, rgb.z};
}

render::Drawable drawable_of(const graph::Part& part, const Vec3& default_color) {
    const graph::Look& look = part.look;
    render::Drawable drawable{
        .mesh = part.placed(),
        .color = color_of(look.color.value_or(default_color)),
        .opacity = look.opacity.value_or(1),
        .roughness = look.roughness.value_or(look.cloth ? cloth_roughness : prop_roughness),
        .cloth = look.cloth,
        .wireframe = look.wireframe,
    };
    if (look.back_color) drawable.back_color = color_of(*look.back_color);
    return drawable;
}

/// The renderer's floor is level, so a tilted ground is drawn as a board under the shot.
render::Drawable slope_of(const Pose& ground, const Bounds& shot) {
    const Vec3 middle = rotate(inverse(ground.orientation), shot.center() - ground.position);
    const double side = 1.2 * length(shot.size());
    Mesh board = make_grid({side, side}, {2, 2}, {middle.x, 0, middle.z});
    for (Vec3& point : board.points) point = to_world(ground, point);
    return {.mesh = std::move(board), .color = color_of(prop_colors.back())};
}

/// A prop stands on the floor, but cloth that nothing holds up must not seem to lie on it.
double floor_below(const ShotBounds& shot) {
    const double lowest = shot.all.low.y;
    return shot.props.low.y == lowest ? lowest - 1e-4 * length(shot.all.size())
                                      : lowest - 0.08 * length(shot.all.size());
}

}  // namespace

void ShotBounds::grow(const graph::Frame& frame) {
    for (const graph::Object& surface : frame.surfaces) {
        for (const graph::Part& part : surface.parts) {
            // Through the faces, as a stray point that no face uses is not drawn.
            for (const std::uint32_t point : part.mesh->faces->corners) {
                all.grow(part.point(point));
                if (!part.look.cloth) props.grow(part.point(point));
            }
        }
    }
}

render::Scene stage_frame(const graph::Frame& frame, const ShotBounds& shot, double aspect) {
    render::Scene scene;
    std::size_t bodies = 0, props = 0;
    for (const graph::Object& surface : frame.surfaces) {
        const graph::Look& look = surface.parts[0].look;
        const Vec3& color = look.cloth || look.solid ? body_colors[bodies++ % body_colors.size()]
                                                     : prop_colors[props++ % prop_colors.size()];
        for (std::size_t k = 0; k < surface.parts.size(); ++k) {
            // Solids that lie against each other differ in shade, or they would look like one.
            const double shade =
                look.solid ? 1 - 0.3 * std::fmod(static_cast<double>(k) * std::numbers::phi, 1.0)
                           : 1;
            scene.drawables.push_back(drawable_of(surface.parts[k], color * shade));
        }
    }
    const bool has_size = !shot.all.empty() && length(shot.all.size()) > 0;
    for (const Pose& ground : frame.grounds) {
        if (rotate(ground.orientation, {0, 1, 0}).y > 1 - 1e-12) {
            scene.floor = max(scene.floor.value_or(-HUGE_VAL), ground.position.y);
        } else if (has_size) {
            scene.drawables.push_back(slope_of(ground, shot.all));
        }
    }
    if (!scene.floor && has_size) scene.floor = floor_below(shot);
    if (const auto& view = frame.view) {
        scene.camera = {view->eye, view->target, view->up, view->field_of_view};
    } else {
        scene.camera = render::framing_camera(shot.all, aspect);
    }
    return scene;
}

}  // namespace rumple::cli
