#include "studio/editing/view.h"

#include <algorithm>
#include <set>

#include "geometry/curves.h"
#include "graph/parts.h"
#include "staging/staging.h"

namespace rumple::studio {
namespace {

using render::Color;

constexpr std::array<Color, 3> axis_colors{{{0.85, 0.2, 0.2}, {0.2, 0.65, 0.2}, {0.2, 0.35, 0.9}}};
constexpr std::array<Color, 3> spring_colors{
    {{0.1, 0.2, 0.9}, {0.1, 0.65, 0.15}, {0.9, 0.15, 0.1}}};
constexpr Color box_color{0.9, 0.5, 0.05}, grain_color{0.05, 0.1, 0.45};

void add_box(render::Scene& scene, const Bounds& box) {
    const auto corner = [&](unsigned k) {
        return Vec3{(k & 1U) != 0 ? box.high.x : box.low.x, (k & 2U) != 0 ? box.high.y : box.low.y,
                    (k & 4U) != 0 ? box.high.z : box.low.z};
    };
    for (unsigned k = 0; k < 8 && !box.empty(); ++k) {
        for (const unsigned axis : {1U, 2U, 4U}) {
            if ((k & axis) == 0) scene.lines.push_back({corner(k), corner(k | axis), box_color});
        }
    }
}

void add_axes(render::Scene& scene, bool z_up) {
    const Affine unit;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Vec3 tip = to_view(unit.axes[axis], z_up);
        scene.lines.push_back({{}, tip, axis_colors[axis]});
        for (const std::size_t other : {1, 2}) {
            for (const double side : {-0.03, 0.03})
                scene.lines.push_back(
                    {tip, tip * 0.9 + to_view(unit.axes[(axis + other) % 3], z_up) * side,
                     axis_colors[axis]});
        }
    }
}

/// Those inside a solid would hide the rest, so only those between points of its faces are drawn.
void add_springs(render::Scene& scene, const graph::Object& body, std::span<const Spring> springs,
                 const ViewOptions& options) {
    const std::vector<Vec3> points = graph::joined_points(body.parts);
    const std::vector<Triangle> triangles = graph::joined_triangles(body.parts).triangles;
    std::vector<bool> is_outer(points.size(), triangles.empty());
    for (const Triangle& triangle : triangles) {
        for (const std::uint32_t point : triangle) is_outer[point] = true;
    }
    for (const Spring& spring : springs) {
        const auto kind = static_cast<std::size_t>(spring.kind);
        const auto [a, b] = spring.points;
        if (options.springs[kind] && std::max(a, b) < points.size() && is_outer[a] && is_outer[b])
            scene.lines.push_back({points[a], points[b], spring_colors[kind]});
    }
}

void add_strains(render::Scene& scene, const graph::Frame& frame, const graph::Frame& first,
                 double range) {
    const std::vector<graph::Part> now = graph::surface_parts(frame.surfaces),
                                   then = graph::surface_parts(first.surfaces);
    std::map<const Mesh*, Attribute> strains;
    for (std::size_t k = 0; k < std::min(now.size(), then.size()); ++k) {
        if (now[k].mesh == then[k].mesh ||
            now[k].mesh->points.size() != then[k].mesh->points.size())
            continue;
        std::vector<double> values = strains_between(then[k], now[k]);
        for (double& value : values) value /= range;
        strains[now[k].mesh.get()] = std::make_shared<std::vector<double>>(std::move(values));
    }
    for (render::Drawable& drawable : scene.drawables)
        drawable.strain = strains[drawable.surface.mesh.get()];
}

void apply_style(render::Scene& scene, const ViewOptions& options,
                 const std::set<const Mesh*>& drawn_as_springs) {
    constexpr std::array shadings{render::Shading::lit, render::Shading::lit,
                                  render::Shading::position, render::Shading::normal,
                                  render::Shading::strain};
    scene.shading = shadings[static_cast<std::size_t>(options.style)];
    scene.shadows = options.shadows;
    for (render::Drawable& drawable : scene.drawables) {
        if (options.translucent) drawable.opacity = min(drawable.opacity, 0.6);
        if (options.style != Style::wireframe || drawable.is_guide) continue;
        drawable.wireframe = !drawn_as_springs.contains(drawable.surface.mesh.get());
        drawable.opacity = 0;
    }
}

}  // namespace

Vec3 to_view(const Vec3& point, bool z_up) {
    return z_up ? Vec3{point.x, point.z, -point.y} : point;
}

Vec3 from_view(const Vec3& point, bool z_up) {
    return z_up ? Vec3{point.x, -point.z, point.y} : point;
}

graph::Frame frame_in_view(const graph::Frame& frame, bool z_up) {
    return z_up ? staging::stood_on_z(frame) : frame;
}

Bounds bounds_of(std::span<const graph::Part> parts) {
    Bounds bounds;
    for (const graph::Part& part : parts) {
        for (std::size_t k = 0; k < part.mesh->points.size(); ++k) bounds.grow(part.point(k));
    }
    return bounds;
}

std::vector<double> strains_between(const Instance& first, const Instance& now) {
    std::vector<double> strains(now.mesh->points.size());
    const auto measure = [&](std::uint32_t a, std::uint32_t b) {
        const double was = length(first.point(a) - first.point(b));
        const double strain = was > 0 ? length(now.point(a) - now.point(b)) / was - 1 : 0;
        for (const std::uint32_t point : {a, b}) {
            if (abs(strain) > abs(strains[point])) strains[point] = strain;
        }
    };
    for (const Triangle& triangle : now.mesh->faces->triangles) {
        for (std::size_t k = 0; k < 3; ++k) measure(triangle[k], triangle[(k + 1) % 3]);
    }
    for_each_segment(now.mesh->faces->curves, measure);
    return strains;
}

void color_points(render::Scene& scene, std::span<const graph::Part> parts,
                  std::span<const double> values) {
    scene.shading = render::Shading::strain;
    for (const graph::Part& part : parts) {
        const auto own = values.first(part.mesh->points.size());
        values = values.subspan(own.size());
        const auto drawable = std::ranges::find(scene.drawables, static_cast<const Instance&>(part),
                                                &render::Drawable::surface);
        if (drawable != scene.drawables.end())
            drawable->strain = std::make_shared<std::vector<double>>(own.begin(), own.end());
    }
}

render::Scene view_of(const Cooked& cooked, const Cooked& first, bool z_up,
                      const ViewOptions& options) {
    graph::Frame frame = frame_in_view(cooked.frame, z_up);
    const graph::Frame start = frame_in_view(first.frame, z_up);
    if (!options.guides) frame.penalties.clear();
    staging::ShotBounds shot;
    shot.grow(start);
    render::Scene scene = staging::stage_frame(frame, shot, 1);
    // The floor that a finished shot is given would here be in the way of what falls.
    const bool has_pool = std::ranges::any_of(scene.drawables, &render::Drawable::water);
    if (!has_pool && std::ranges::none_of(frame.grounds, staging::is_level)) scene.floor.reset();

    std::set<const Mesh*> drawn_as_springs;
    for (const graph::Object& surface : frame.surfaces) {
        for (const graph::Part& part : surface.parts) {
            if (options.boxes) add_box(scene, bounds_of({&part, 1}));
        }
        if (!cooked.springs || std::ranges::count(options.springs, true) == 0 ||
            (options.springs_only_in_wireframe && options.style != Style::wireframe))
            continue;
        const auto found = std::ranges::find(*cooked.springs, surface.name, &NamedSprings::body);
        if (found == cooked.springs->end()) continue;
        add_springs(scene, surface, found->springs, options);
        for (const graph::Part& part : surface.parts) drawn_as_springs.insert(part.mesh.get());
    }
    if (options.style == Style::strain) add_strains(scene, frame, start, options.strain_range);
    apply_style(scene, options, drawn_as_springs);
    if (options.axes) add_axes(scene, z_up);
    for (const Marks::Arrow& grain :
         options.grains ? std::span(cooked.marks.grains) : std::span<const Marks::Arrow>()) {
        const Vec3 half = grain.direction * (grain.size / 2);
        scene.lines.push_back(
            {to_view(grain.place - half, z_up), to_view(grain.place + half, z_up), grain_color});
    }
    return scene;
}

}  // namespace rumple::studio
