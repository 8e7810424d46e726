#include "staging/staging.h"

#include <algorithm>
#include <numbers>

#include "core/function_ref.h"
#include "core/rotation.h"
#include "geometry/colors.h"
#include "geometry/curves.h"
#include "geometry/primitives.h"
#include "geometry/topology.h"
#include "staging/looks.h"

namespace rumple::staging {
namespace {

using graph::Substance;

constexpr Vec3 bed_color{0.84, 0.90, 0.90}, slope_color{0.80, 0.77, 0.72};

render::Color color_of(const Vec3& rgb) {
    return {rgb.x, rgb.y, rgb.z};
}

render::Drawable drawable_of(const graph::Part& part, const Vec3& default_color) {
    const graph::Look& look = part.look;
    const Paint paint = paint_of(look, default_color);
    render::Drawable drawable{
        .surface = static_cast<const Instance&>(part),
        .color = color_of(paint.color),
        .opacity = paint.opacity,
        .roughness = paint.roughness,
        .cloth = look.substance == Substance::cloth,
        .water = look.substance == Substance::water,
        .wireframe = look.wireframe,
        .stars_and_stripes = look.stars_and_stripes,
        .has_point_colors = !look.color && has_colors(*part.mesh),
    };
    if (look.back_color) drawable.back_color = color_of(*look.back_color);
    return drawable;
}

/// Walls that hang from a surface's border, down to low(point).
Mesh skirt_of(const Mesh& surface, FunctionRef<double(std::uint32_t)> low) {
    std::vector<Vec3> points;
    Faces faces;
    for (const Edge& edge : find_edges(surface.faces->triangles)) {
        if (edge.side_count > 1) continue;
        const Triangle& triangle = surface.faces->triangles[edge.sides[0] / 3];
        const std::uint32_t from = triangle[(edge.sides[0] + 1) % 3],
                            to = triangle[(edge.sides[0] + 2) % 3];
        const Vec3 &a = surface.points[from], &b = surface.points[to];
        const auto first = static_cast<std::uint32_t>(points.size());
        points.insert(points.end(),
                      {b, a, {a.x, min(a.y, low(from)), a.z}, {b.x, min(b.y, low(to)), b.z}});
        faces.add(std::array{first, first + 1, first + 2, first + 3});
    }
    return make_mesh(std::move(points), std::move(faces));
}

/// Gives the last drawable, a surface of water, its sides and a bed that stands on the floor.
void add_pool(render::Scene& scene, std::span<const double> depths, double size) {
    const double hair = 5e-4 * size;
    Mesh surface = scene.drawables.back().surface.placed();
    Mesh bed = surface;
    for (std::size_t k = 0; k < depths.size(); ++k) {
        bed.points[k].y -= depths[k] - hair;
        if (depths[k] < 2 * hair) surface.points[k].y -= 2 * hair;
    }
    render::Drawable sides = scene.drawables.back();
    sides.surface =
        instance_of(skirt_of(surface, [&](std::uint32_t point) { return bed.points[point].y; }));
    scene.drawables.back().surface = instance_of(std::move(surface));
    scene.drawables.push_back(std::move(sides));
    scene.drawables.push_back({.surface = instance_of(skirt_of(
                                   bed, [&](std::uint32_t) { return scene.floor.value_or(0); })),
                               .color = color_of(bed_color),
                               .roughness = 0.9});
    scene.drawables.push_back(
        {.surface = instance_of(std::move(bed)), .color = color_of(bed_color), .roughness = 0.9});
}

/// The renderer's floor is level, so a tilted ground is drawn as a board under the shot.
render::Drawable slope_of(const Pose& ground, const Bounds& shot) {
    const Vec3 middle = rotate(inverse(ground.orientation), shot.center() - ground.position);
    const double side = 1.2 * length(shot.size());
    Mesh board = make_grid({side, side}, {2, 2}, {middle.x, 0, middle.z});
    for (Vec3& point : board.points) point = to_world(ground, point);
    return {.surface = instance_of(std::move(board)), .color = color_of(slope_color)};
}

/// The polygon in which a plane cuts a box.
Mesh section_of(const Bounds& box, const Penalty::Plane& plane) {
    const Mesh edges = make_box(box.size(), {2, 2, 2}, box.center());
    std::vector<Vec3> points;
    Vec3 sum;
    for (std::size_t k = 0; k < edges.faces->corners.size(); ++k) {
        const Vec3 &a = edges.points[edges.faces->corners[k]],
                   &b = edges.points[edges.faces->corners[k / 4 * 4 + (k + 1) % 4]];
        const double from = dot(plane.normal, a) + plane.offset,
                     to = dot(plane.normal, b) + plane.offset;
        if (from < 0 && to >= 0) sum += points.emplace_back(lerp(a, b, from / (from - to)));
    }
    if (points.empty()) return {};
    const Vec3 center = sum / static_cast<double>(points.size()), first = points[0] - center;
    std::ranges::sort(points, {}, [&](const Vec3& point) {
        return std::atan2(dot(cross(first, point - center), normalized(plane.normal)),
                          dot(first, point - center));
    });
    Faces faces;
    faces.add(unwelded(points.size()));
    return make_mesh(std::move(points), std::move(faces));
}

/// Walls are ruled in squares, and a plane is cut to the room that the shot takes.
render::Drawable guide_of(const Penalty& penalty, const Bounds& shot) {
    if (const auto* box = std::get_if<Penalty::Box>(&penalty.bound)) {
        return {.surface = instance_of(
                    make_box(box->high - box->low, {5, 5, 5}, (box->low + box->high) / 2)),
                .color = {1, 1, 1},
                .opacity = 0,
                .wireframe = true,
                .is_guide = true};
    }
    return {.surface = instance_of(section_of(shot, std::get<Penalty::Plane>(penalty.bound))),
            .color = {0.85, 0.25, 0.2},
            .opacity = 0.6,
            .is_guide = true};
}

/// A prop stands on the floor, but cloth that nothing holds up must not seem to lie on it.
double floor_below(const ShotBounds& shot) {
    const double lowest = shot.all.low.y;
    return shot.props.low.y == lowest ? lowest - 1e-4 * length(shot.all.size())
                                      : lowest - 0.08 * length(shot.all.size());
}

}  // namespace

graph::Frame stood_on_z(graph::Frame frame) {
    const Pose turn{{}, {-std::numbers::sqrt2 / 2, 0, 0, std::numbers::sqrt2 / 2}};
    const Affine map{{Vec3{1, 0, 0}, Vec3{0, 0, -1}, Vec3{0, 1, 0}}, {}};
    for (graph::Object& surface : frame.surfaces) {
        for (graph::Part& part : surface.parts) part.placing = map * part.placing;
    }
    for (Pose& ground : frame.grounds)
        ground = {map.point(ground.position), turn.orientation * ground.orientation};
    if (auto& view = frame.view)
        view = {map.point(view->eye), map.point(view->target), map.point(view->up),
                view->field_of_view};
    for (Penalty& penalty : frame.penalties) {
        if (auto* plane = std::get_if<Penalty::Plane>(&penalty.bound)) {
            plane->normal = map.point(plane->normal);
        } else {
            auto& [low, high] = std::get<Penalty::Box>(penalty.bound);
            std::tie(low, high) = std::pair(min(map.point(low), map.point(high)),
                                            max(map.point(low), map.point(high)));
        }
    }
    return frame;
}

void ShotBounds::grow(const graph::Frame& frame) {
    for (const Penalty& penalty : frame.penalties) {
        const auto* box = std::get_if<Penalty::Box>(&penalty.bound);
        if (!box) continue;
        for (const Vec3& corner : {box->low, box->high}) {
            all.grow(corner);
            props.grow(corner);
        }
        walls = {box->low, box->high};
    }
    for (const graph::Object& surface : frame.surfaces) {
        for (const graph::Part& part : surface.parts) {
            const auto take_in = [&](const Vec3& place) {
                all.grow(place);
                if (part.look.substance != Substance::cloth &&
                    part.look.substance != Substance::soft)
                    props.grow(place);
            };
            // Through the faces and curves, as a stray point that none uses is not drawn.
            for (const std::uint32_t point : part.mesh->faces->corners) take_in(part.point(point));
            for_each_curve_bound(part, take_in);
            const std::vector<double>* depths = water_depths(part);
            for (std::size_t point = 0; depths && point < depths->size(); ++point) {
                for (Bounds* bounds : {&all, &props})
                    bounds->grow(part.point(point) - Vec3{0, (*depths)[point], 0});
            }
        }
    }
}

bool is_level(const Pose& ground) {
    return rotate(ground.orientation, {0, 1, 0}).y > 1 - 1e-12;
}

bool stages_itself(const graph::Frame& frame) {
    return frame.view && frame.penalties.empty() && !frame.grounds.empty() &&
           std::ranges::all_of(frame.grounds, is_level);
}

render::Scene stage_frame(const graph::Frame& frame, const ShotBounds& shot, double aspect) {
    render::Scene scene;
    const bool has_size = !shot.all.empty() && length(shot.all.size()) > 0;
    for (const Pose& ground : frame.grounds) {
        if (is_level(ground)) {
            scene.floor = max(scene.floor.value_or(-HUGE_VAL), ground.position.y);
        } else if (has_size) {
            scene.drawables.push_back(slope_of(ground, shot.all));
        }
    }
    if (!scene.floor && has_size) scene.floor = floor_below(shot);
    for (const Penalty& penalty : frame.penalties) {
        if (has_size)
            scene.drawables.push_back(
                guide_of(penalty, shot.walls.empty() ? shot.all : shot.walls));
    }
    const std::vector<Vec3> colors = default_colors(frame);
    for (const graph::Object& surface : frame.surfaces) {
        const Substance substance = surface.parts[0].look.substance;
        const Vec3& color = colors[&surface - frame.surfaces.data()];
        for (std::size_t k = 0; k < surface.parts.size(); ++k) {
            // Solids that lie against each other differ in shade, or they would look like one.
            const double shade =
                substance == Substance::rigid || substance == Substance::soft
                    ? 1 - 0.3 * std::fmod(static_cast<double>(k) * std::numbers::phi, 1.0)
                    : 1;
            scene.drawables.push_back(drawable_of(surface.parts[k], color * shade));
            if (const auto* depths = water_depths(surface.parts[k]))
                add_pool(scene, *depths, length(shot.all.size()));
        }
    }
    if (const auto& view = frame.view) {
        scene.camera = {view->eye, view->target, view->up, view->field_of_view};
    } else {
        scene.camera = render::framing_camera(shot.all, aspect);
    }
    return scene;
}

}  // namespace rumple::staging
