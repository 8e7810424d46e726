// Lets rigid bodies and colliders come and go in a running engine. All that is theirs comes last in
// its tables, so the deformables' part stays as it is. Any number of changes are taken up at once.
#include <algorithm>
#include <numeric>

#include "world/resurfacing.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// Newton's room to work in is made again when the count changes, so it is given some to spare.
std::size_t slots_wanted(const World::Data& world, std::size_t slots) {
    constexpr std::size_t least_spare = 8;
    const std::size_t bodies = world.deformables.empty() ? 0 : world.rigids.bodies.size();
    if (bodies == 0 || world.def.method != Method::newton) return bodies;
    const bool fits = bodies <= slots && slots <= 2 * (bodies + least_spare);
    return fits ? slots : bodies + bodies / 4 + least_spare;
}

void renew_proxies(World::Data& world, std::span<const BodyId> old_members) {
    Engine& engine = *world.engine;
    std::vector<ColliderBody> old = std::exchange(engine.proxies, {});
    std::uint32_t known = 0;
    for (std::size_t k = 0; k < old.size(); ++k) {
        const auto id = std::get<RigidId>(old_members.last(old.size())[k]);
        if (!world.handles.holds(id)) continue;
        const std::uint32_t index = world.handles.index_of(id);
        engine.proxies.emplace_back(std::move(old[k])).rigid = index;
        known = index + 1;
    }
    for (; !world.deformables.empty() && known < world.rigids.bodies.size(); ++known)
        add_proxies(world.rigids, known, engine.proxies);
}

void renew_dentings(World::Data& world, const Lineage& lineage) {
    const std::size_t first = world.deformables.size();
    for (auto& [index, denting] : std::exchange(world.engine->dentings, {})) {
        if (const std::uint32_t now = lineage.new_bodies[first + index]; now != no_index)
            world.engine->dentings.emplace(now - first, std::move(denting));
    }
}

void renew_collisions(World::Data& world, const Deformed& kept, std::vector<Triangle> triangles,
                      Lineage& lineage) {
    Engine& engine = *world.engine;
    if (!needs_collisions(world)) return engine.collisions.reset();
    if (!engine.collisions) return build_collisions(world);
    Collisions old = std::move(*engine.collisions);
    lineage.new_triangles.resize(std::max(lineage.new_triangles.size(), kept.triangles));
    std::iota(lineage.new_triangles.data(), lineage.new_triangles.data() + kept.triangles, 0U);

    Surfaces& was = old.surfaces();
    const std::span sources = std::span(lineage.old_points).subspan(engine.particles.cloth_count);
    const bool has_new_mesh = std::ranges::count(sources, no_index) > 0;
    const bool is_same =
        !has_new_mesh && was.skins.size() == engine.particles.size() &&
        std::ranges::equal(triangles, std::span(was.triangles).subspan(kept.triangles));
    Surfaces surfaces = is_same ? with_same_colliders(was)
                                : with_colliders(was, kept, engine.particles, std::move(triangles));
    apply_collider_skins(world, surfaces);
    Collisions& collisions = engine.collisions.emplace(std::move(surfaces));
    collisions.inherit(old, lineage);
    collisions.inherit_loads(old, lineage, {});
    collisions.resume(old, lineage);
    if (has_new_mesh) collisions.suspect_tangles();
}

}  // namespace

// Before the first step there are starting tangles to find, and a back end has tables of its own.
void note_solids_change(World::Data& world) {
    if (world.time == 0 || world.backend) return set_engine_aside(world);
    if (world.engine) world.engine->solids_changed = true;
}

void refit_solids(World::Data& world) {
    Engine& engine = *world.engine;
    Model& model = engine.model;
    engine.solids_changed = false;
    engine.has_newcomers = true;
    engine.supports.clear();
    const std::vector<Places> places = list_places(world, world.deformables.size());
    const std::vector<BodyId> members = std::exchange(engine.members, list_members(world));
    renew_proxies(world, members);

    const std::size_t old_count = model.point_count;
    set_rigid_slots(model, slot_sizes(world, slots_wanted(world, rigid_slots(model))));
    const Particles old{.anchor = engine.particles.anchor, .remainder = engine.particles.remainder};
    place_collider_particles(world);
    const Deformed kept = engine.collisions
                              ? deformed_part(engine.collisions->surfaces(), model.first_body_point)
                              : Deformed{model.first_body_point};
    std::vector<Triangle> triangles = collider_triangles(world, kept.triangles);
    Lineage lineage = trace_members(world, members, places, model.first_body_point);
    std::iota(lineage.old_points.data(), lineage.old_points.data() + kept.points, 0U);
    if (engine.collisions) keep_places(engine.particles, old, lineage);

    if (auto* newton = std::get_if<Newton>(&engine.method.value())) {
        newton->reseat(model, lineage.old_points);
    } else if (model.point_count != old_count) {
        choose_method(world);
    }
    renew_dentings(world, lineage);
    renew_collisions(world, kept, std::move(triangles), lineage);
}

}  // namespace rumple
