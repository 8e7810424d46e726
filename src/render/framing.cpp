#include "render/framing.h"

#include <algorithm>
#include <numbers>
#include <unordered_map>

#include "geometry/curves.h"
#include "render/camera.h"

namespace rumple::render {
namespace {

constexpr Vec3 towards_sun{-0.52, 0.72, 0.46};

/// Of a mesh that several share, only the corners of its box.
void for_each_drawn_point(const Scene& scene, const auto& visit) {
    std::unordered_map<const Mesh*, std::pair<std::size_t, Bounds>> uses;
    for (const Drawable& drawable : scene.drawables) ++uses[drawable.surface.mesh.get()].first;
    for (const Drawable& drawable : scene.drawables) {
        if (!(drawable.opacity > 0)) continue;
        const Mesh& mesh = *drawable.surface.mesh;
        for_each_curve_bound(drawable.surface, visit);
        auto& [count, box] = uses[&mesh];
        if (count == 1) {
            for (const std::uint32_t point : mesh.faces->corners)
                visit(drawable.surface.point(point));
            continue;
        }
        if (box.empty()) {
            for (const std::uint32_t point : mesh.faces->corners) box.grow(mesh.points[point]);
        }
        for (int k = 0; k < 8 && !box.empty(); ++k) {
            visit(drawable.surface.placing.point({k % 2 == 0 ? box.low.x : box.high.x,
                                                  k / 2 % 2 == 0 ? box.low.y : box.high.y,
                                                  k / 4 == 0 ? box.low.z : box.high.z}));
        }
    }
}

/// A Fibonacci spiral: each light stands for an equal share of the upper half of the sky.
Vec3 towards_sky_light(std::uint32_t index) {
    const double height = (index + 0.5) / sky_light_count;
    const double angle = index * 2 * std::numbers::pi * std::numbers::phi;
    const double across = sqrt(1 - square(height));
    return {across * std::cos(angle), height, across * std::sin(angle)};
}

/// The map's texels stay put in the world as the sphere moves, or still shadows would shimmer.
Light make_light(const Vec3& towards, const SceneSphere& sphere, std::uint32_t map_side,
                 double least_opacity) {
    const auto snapped = [&](const Vec3& axis) {
        const double shift =
            std::remainder(dot(sphere.center, axis) / sphere.radius, 2.0 / map_side);
        return Vec4f{vector_cast<float>(axis), static_cast<float>(shift)};
    };
    const Axes axes = view_axes(towards);
    return {snapped(axes.right),
            snapped(axes.up),
            {vector_cast<float>(axes.back), static_cast<float>(least_opacity)}};
}

}  // namespace

SceneSphere find_scene_sphere(const Scene& scene) {
    const Camera& camera = scene.camera;
    Bounds bounds;
    for_each_drawn_point(scene, [&](const Vec3& point) { bounds.grow(point); });
    if (bounds.empty()) return {camera.target, length(camera.eye - camera.target)};

    Vec3 center = bounds.center();
    double radius_squared = 0;
    for_each_drawn_point(scene, [&](const Vec3& point) {
        radius_squared = max(radius_squared, length_squared(point - center));
    });
    const double whole = sqrt(radius_squared);

    const Vec3 forward = normalized(camera.target - camera.eye);
    const Vec3 nearest = min(max(camera.eye, bounds.low), bounds.high);
    const double distance = max(length(camera.target - camera.eye), length(nearest - camera.eye));
    const double in_view = distance * max(1.0, 3 * view_slope(camera.field_of_view));
    if (whole > in_view) center = camera.eye + forward * distance;

    // With a margin for filtering, and in steps, so that the texels seldom change their size.
    const double wanted = 1.08 * std::clamp(whole, 1e-3 * in_view, in_view);
    const double radius = std::exp2(std::ceil(3 * std::log2(wanted)) / 3);
    return {center, radius, 1 + (length(center - bounds.center()) + whole) / radius};
}

FrameUniforms frame_uniforms(const Scene& scene, const SceneSphere& sphere, double aspect,
                             std::uint32_t sun_map_side) {
    const Camera& camera = scene.camera;
    const Axes axes = view_axes(camera.eye - camera.target, camera.up);
    const double slope = view_slope(camera.field_of_view);
    const double distance = length(camera.eye - camera.target) / sphere.radius;
    FrameUniforms frame{.eye = vector_cast<float>(sphere.place(camera.eye)),
                        .near = static_cast<float>(1e-3 * distance),
                        .right = vector_cast<float>(axes.right / (slope * aspect)),
                        .depth = static_cast<float>(sphere.depth),
                        .up = vector_cast<float>(axes.up / slope),
                        .sun_texel = 2.0F / sun_map_side,
                        .back = vector_cast<float>(axes.back),
                        .shading = static_cast<std::uint32_t>(scene.shading),
                        .has_shadows = scene.shadows ? 1U : 0U};
    if (scene.floor) {
        Vec3 center = sphere.place({camera.target.x, *scene.floor, camera.target.z});
        const double radius = max(4.0, 10 * slope) * length(sphere.place(camera.eye) - center);
        center.y -= 2e-5 * radius;  // What lies exactly on the floor is drawn over it.
        frame.floor_center = vector_cast<float>(center);
        frame.floor_radius = static_cast<float>(radius);
    }
    // What is half opaque hides half of the sky's lights.
    for (std::uint32_t index = 0; index < sky_light_count; ++index) {
        const double least_opacity = std::fmod((index + 1) * std::numbers::sqrt2, 1.0);
        frame.lights[index] =
            make_light(towards_sky_light(index), sphere, sky_map_side, least_opacity);
    }
    frame.lights.back() = make_light(towards_sun, sphere, sun_map_side, 0);
    return frame;
}

}  // namespace rumple::render
