// Contact numbers the bodies of an engine. Their handles say which is which in the next one.
#include <algorithm>

#include "world/world_data.h"

namespace rumple {
namespace {

bool is_present(const World::Data& world, const BodyId& body) {
    return std::visit([&](auto id) { return world.handles.holds(id); }, body);
}

Places places_of(const MeshBody& body) {
    Places places{body.particles};
    for (std::size_t t = 0; t < body.clean.triangles.size(); ++t) {
        // A rigid body's triangles have no input, and never change.
        const std::size_t source = body.clean.sources[t] == no_index ? t : body.clean.sources[t];
        places.triangles.resize(std::max(places.triangles.size(), source + 1), no_index);
        places.triangles[source] = static_cast<std::uint32_t>(body.first_triangle + t);
    }
    return places;
}

void trace_body(const Places& old, const Places& now, Lineage& lineage) {
    for (std::size_t point = 0; point < std::min(old.particles.size(), now.particles.size());
         ++point) {
        if (now.particles[point] != no_index)
            lineage.old_points[now.particles[point]] = old.particles[point];
    }
    for (std::size_t t = 0; t < std::min(old.triangles.size(), now.triangles.size()); ++t) {
        if (old.triangles[t] == no_index) continue;
        lineage.new_triangles.resize(
            std::max<std::size_t>(lineage.new_triangles.size(), old.triangles[t] + 1), no_index);
        lineage.new_triangles[old.triangles[t]] = now.triangles[t];
    }
}

}  // namespace

std::vector<BodyId> list_members(const World::Data& world) {
    std::vector<BodyId> members;
    members.reserve(world.deformables.size() + world.colliders.size());
    for (std::size_t k = 0; k < world.deformables.size(); ++k)
        members.push_back(found_deformable(world, k).id);
    for (std::size_t k = 0; k < world.colliders.size(); ++k)
        members.push_back(found_collider(world, k).id);
    for (std::size_t k = 0; !world.deformables.empty() && k < world.rigids.bodies.size(); ++k)
        members.insert(members.end(), world.rigids.bodies[k].solid.parts.size(),
                       found_rigid(world, k).id);
    return members;
}

bool is_member(const World::Data& world, BodyId body) {
    const Engine* engine = world.last_engine();
    return engine == nullptr || std::ranges::count(engine->members, body) > 0;
}

/// Those that stay keep their order.
std::vector<std::uint32_t> match_members(const World::Data& world, std::span<const BodyId> old) {
    const std::vector<BodyId>& members = world.engine->members;
    std::vector<std::uint32_t> indices(old.size(), no_index);
    auto next = members.begin();
    for (std::size_t k = 0; k < old.size(); ++k) {
        if (!is_present(world, old[k])) continue;
        next = std::find(next, members.end(), old[k]);
        if (next != members.end())
            indices[k] = static_cast<std::uint32_t>(next++ - members.begin());
    }
    return indices;
}

std::vector<Places> list_places(const World::Data& world, std::size_t first) {
    const Engine& engine = *world.engine;
    std::vector<Places> places(engine.members.size());
    const std::size_t first_proxy = places.size() - engine.proxies.size();
    // The colliders that are left are the first of the world's.
    for (std::size_t k = first, collider = 0; k < places.size(); ++k) {
        if (!is_present(world, engine.members[k])) continue;
        if (k < world.deformables.size()) {
            places[k] = places_of(world.deformables[k]);
        } else {
            places[k] = places_of(k < first_proxy ? world.colliders[collider++]
                                                  : engine.proxies[k - first_proxy]);
        }
    }
    return places;
}

Lineage trace_members(const World::Data& world, std::span<const BodyId> members,
                      std::span<const Places> places, std::size_t first_slot) {
    const Engine& engine = *world.engine;
    Lineage lineage{.old_points = std::vector(engine.particles.size(), no_index),
                    .new_bodies = match_members(world, members)};
    auto old_slot = static_cast<std::uint32_t>(first_slot);
    for (std::size_t k = 0; k < members.size(); ++k) {
        const std::uint32_t now = lineage.new_bodies[k];
        if (now != no_index && !places[k].particles.empty())
            trace_body(places[k], places_of(world.body(now)), lineage);
        const auto* rigid = std::get_if<RigidId>(&members[k]);
        if (rigid == nullptr || (k > 0 && members[k - 1] == members[k])) continue;
        if (now != no_index) {
            const std::size_t slot =
                engine.model.first_body_point + 2 * block_size * world.handles.index_of(*rigid);
            lineage.old_points[slot] = old_slot;
            lineage.old_points[slot + block_size] = old_slot + block_size;
        }
        old_slot += 2 * block_size;
    }
    return lineage;
}

}  // namespace rumple
