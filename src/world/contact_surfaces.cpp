// Builds contact's surfaces from the bodies.
#include <algorithm>

#include "world/world_data.h"

namespace rumple {
namespace {

void add_triangles(MeshBody& body, std::size_t first, std::vector<Triangle>& triangles) {
    body.first_triangle = first + triangles.size();
    for (const auto& [a, b, c] : body.clean.triangles)
        triangles.push_back({body.particles[a], body.particles[b], body.particles[c]});
}

}  // namespace

void apply_skins(World::Data& world, Surfaces& surfaces) {
    std::uint32_t body = 0;
    for (const Deformable& cloth : world.deformables) {
        for_particles(cloth, [&](std::uint32_t point, std::uint32_t particle) {
            const ClothMaterial& material = cloth.materials[cloth.materials.size() > 1 ? point : 0];
            Skin& skin = surfaces.skins[particle];
            skin.radius = static_cast<float>(material.fabric.thickness / 2);
            skin.thinning = min(skin.thinning, skin.radius);
            skin.friction = static_cast<float>(material.friction);
            skin.sliding = static_cast<float>(material.sliding_friction);
            skin.body = body;
            skin.is_cloth = cloth.cloth() != nullptr;
            skin.layer = skin.is_cloth ? cloth.cloth()->layer : 0;
            skin.solid = cloth.soft() != nullptr;
            skin.self_collides =
                cloth.self_collision &&
                !(cloth.soft() && (cloth.soft()->crush || surfaces.neighbours[particle].empty()));
            if (skin.solid)
                skin.spacing = static_cast<float>(
                    skin.spacing > 0 ? min(double{skin.spacing}, 2 * cloth.soft()->cell)
                                     : cloth.soft()->cell);
        });
        if (cloth.rod()) apply_rod_skins(cloth, surfaces.skins);
        const std::vector<std::uint32_t> sewn = sewn_points(cloth);
        for (const Stitch& stitch : cloth.stitches()) {
            for (const std::uint32_t point : stitch) {
                if (cloth.particles[point] != no_index)
                    surfaces.skins[cloth.particles[point]].stitch = cloth.particles[sewn[point]];
            }
        }
        ++body;
    }
    apply_collider_skins(world, surfaces);
}

std::vector<Triangle> collider_triangles(World::Data& world, std::size_t first) {
    std::vector<Triangle> triangles;
    world.for_colliders([&](ColliderBody& collider) { add_triangles(collider, first, triangles); });
    return triangles;
}

void apply_collider_skins(World::Data& world, Surfaces& surfaces) {
    auto body = static_cast<std::uint32_t>(world.deformables.size());
    world.for_colliders([&](const ColliderBody& collider) {
        for_particles(collider, [&](std::uint32_t point, std::uint32_t particle) {
            const ColliderSurface own = collider.surface_at(point);
            surfaces.skins[particle].friction = static_cast<float>(own.friction);
            surfaces.skins[particle].room = static_cast<float>(own.offset);
            surfaces.skins[particle].body = body;
        });
        ++body;
    });
    surfaces.first_rigid_body =
        static_cast<std::uint32_t>(world.deformables.size() + world.colliders.size());
}

bool needs_collisions(const World::Data& world) {
    if (world.deformables.size() != 1) return !world.deformables.empty();
    return world.collider_count() > 0 || world.deformables[0].self_collision;
}

void build_collisions(World::Data& world) {
    if (!needs_collisions(world)) return;
    std::vector<Triangle> triangles;
    for (Deformable& body : world.deformables) add_triangles(body, 0, triangles);
    std::ranges::copy(collider_triangles(world, triangles.size()), std::back_inserter(triangles));
    std::vector<Support> supports;
    std::vector<Triangle> rod_edges;
    for (const Deformable& body : world.deformables) {
        if (body.rod()) {
            for (const auto& [a, b, c] : rod_segments(body))
                rod_edges.push_back({body.particles[a], body.particles[b], body.particles[c]});
            continue;
        }
        // Springs with no surface meet the rest by their points.
        for (std::uint32_t point = 0; body.clean.triangles.empty() && point < body.particles.size();
             ++point) {
            if (body.particles[point] != no_index)
                supports.push_back({body.particles[point], no_index});
        }
        if (!body.soft()) continue;
        for (const auto [point, triangle] : body.soft()->supports)
            supports.push_back({body.particles[point],
                                static_cast<std::uint32_t>(body.first_triangle + triangle)});
    }
    Surfaces surfaces(world.engine->particles, std::move(triangles), supports, rod_edges);
    apply_skins(world, surfaces);
    world.engine->collisions.emplace(std::move(surfaces)).inspect_start(drive(world, {}));
    add_incidents(world, world.first_tangles);
}

}  // namespace rumple
