// Carries a running world over a change of its topology. An element's history needs no carrying: it
// is the strain that the element has, which the new model finds for itself.
#include "world/world_data.h"

namespace rumple {
namespace {

RetiredEngine::Places places_of(const MeshBody& body) {
    RetiredEngine::Places places{body.particles};
    for (std::size_t t = 0; t < body.clean.triangles.size(); ++t) {
        // A rigid body's triangles have no input, and never change.
        const std::size_t source = body.clean.sources[t] == no_index ? t : body.clean.sources[t];
        places.triangles.resize(std::max(places.triangles.size(), source + 1), no_index);
        places.triangles[source] = static_cast<std::uint32_t>(body.first_triangle + t);
    }
    return places;
}

/// Bodies are only ever added after those that there were.
template <class Body>
void trace(const std::vector<Body>& bodies, std::span<const RetiredEngine::Places> old,
           std::size_t first_body, Lineage& lineage) {
    for (std::size_t k = 0; k < old.size(); ++k) {
        lineage.new_bodies.push_back(static_cast<std::uint32_t>(first_body + k));
        const RetiredEngine::Places now = places_of(bodies[k]);
        for (std::size_t point = 0; point < std::min(old[k].particles.size(), now.particles.size());
             ++point) {
            if (now.particles[point] != no_index)
                lineage.old_points[now.particles[point]] = old[k].particles[point];
        }
        for (std::size_t t = 0; t < std::min(old[k].triangles.size(), now.triangles.size()); ++t) {
            if (old[k].triangles[t] == no_index) continue;
            lineage.new_triangles.resize(
                std::max<std::size_t>(lineage.new_triangles.size(), old[k].triangles[t] + 1),
                no_index);
            lineage.new_triangles[old[k].triangles[t]] = now.triangles[t];
        }
    }
}

}  // namespace

void retire_engine(World::Data& world) {
    if (!world.engine) return;
    for (Deformable& body : world.deformables) {
        for (std::uint32_t point = 0; point < body.positions.size(); ++point) {
            body.positions[point] = position_of(world, body, point);
            body.velocities[point] = velocity_of(world, body, point);
        }
        body.was_rebuilt = true;
    }
    keep_rod_frames(world);
    if (world.time == 0) return world.engine.reset();
    RetiredEngine& retired = world.retired.emplace();
    const auto list = [](const auto& bodies, std::vector<RetiredEngine::Places>& places) {
        for (const MeshBody& body : bodies) places.push_back(places_of(body));
    };
    list(world.deformables, retired.deformables);
    list(world.colliders, retired.colliders);
    list(world.engine->proxies, retired.proxies);
    retired.engine = std::move(world.engine);
}

void inherit_history(World::Data& world) {
    const std::optional<RetiredEngine> retired = std::exchange(world.retired, {});
    if (!retired) return;
    Engine& engine = *world.engine;
    const Engine& old = *retired->engine;
    Lineage lineage{.old_points = std::vector(engine.particles.size(), no_index)};
    trace(world.deformables, retired->deformables, 0, lineage);
    trace(world.colliders, retired->colliders, world.deformables.size(), lineage);
    trace(engine.proxies, retired->proxies, world.deformables.size() + world.colliders.size(),
          lineage);
    if (engine.collisions && old.collisions) engine.collisions->inherit(*old.collisions, lineage);

    Newton* newton = std::get_if<Newton>(&engine.method.value());
    if (newton == nullptr) return;
    newton->inherit(std::get<Newton>(old.method.value()), old.model, engine.model,
                    lineage.old_points);
    for (std::size_t point = 0; point < engine.model.first_body_point; ++point) {
        if (lineage.old_points[point] != no_index && engine.particles.inverse_mass(point) > 0)
            engine.particles.acceleration[point] =
                old.particles.acceleration[lineage.old_points[point]];
    }
}

}  // namespace rumple
