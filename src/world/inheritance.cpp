// Carries a running world over a change of its topology. An element's history needs no carrying: it
// is the strain that the element has, which the new model finds for itself.
#include "world/world_data.h"

namespace rumple {
namespace {

/// The last solve's are a rod's guess at its next.
void keep_tensions(Engine& engine, const Engine& old, const Lineage& lineage) {
    const Rods& rods = engine.model.rods;
    for (std::size_t point = rods.points.begin; point < rods.points.end; ++point) {
        if (const std::uint32_t source = lineage.old_points[point]; source != no_index)
            engine.state.rods.last.tensions[rods.row_of(point)][point % block_size] =
                old.state.rods.last.tensions[old.model.rods.row_of(source)][source % block_size];
    }
}

}  // namespace

void set_engine_aside(World::Data& world) {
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
    std::vector<Places> places = list_places(world);
    world.retired = {std::move(world.engine), std::move(places), !world.deformables.empty()};
}

void retire_engine(World::Data& world) {
    set_engine_aside(world);
    if (world.retired) world.retired->is_undisturbed = false;
}

void keep_places(Particles& particles, const Particles& old, const Lineage& lineage) {
    for (std::size_t point = 0; point < particles.size(); ++point) {
        if (lineage.old_points[point] == no_index) continue;
        particles.anchor[point] = old.anchor[lineage.old_points[point]];
        particles.remainder[point] = old.remainder[lineage.old_points[point]];
    }
}

Lineage inherit_places(World::Data& world) {
    if (!world.retired) return {};
    const Engine& old = *world.retired->engine;
    Lineage lineage =
        trace_members(world, old.members, world.retired->places, old.model.first_body_point);
    if (world.retired->is_undisturbed) keep_places(world.engine->particles, old.particles, lineage);
    return lineage;
}

void inherit_history(World::Data& world, const Lineage& lineage) {
    const std::optional<RetiredEngine> retired = std::exchange(world.retired, {});
    if (!retired) return;
    Engine& engine = *world.engine;
    const Engine& old = *retired->engine;
    const bool resumes = retired->is_undisturbed && !old.materials_changed;
    if (engine.collisions && old.collisions) {
        engine.collisions->inherit(*old.collisions, lineage);
        engine.collisions->inherit_loads(
            *old.collisions, lineage,
            vector_cast<float>(old.particles.origin - engine.particles.origin));
        if (resumes) engine.collisions->resume(*old.collisions, lineage);
    }

    Newton* newton = std::get_if<Newton>(&engine.method.value());
    if (newton == nullptr) return;
    const auto& old_newton = std::get<Newton>(old.method.value());
    newton->inherit(old_newton, old.model, engine.model, lineage.old_points);
    for (std::size_t point = 0; point < engine.model.first_body_point; ++point) {
        if (lineage.old_points[point] != no_index && engine.particles.inverse_mass(point) > 0)
            engine.particles.acceleration[point] =
                old.particles.acceleration[lineage.old_points[point]];
    }
    if (!resumes) return;
    newton->resume(old_newton, old.model, engine.model, lineage.old_points);
    keep_tensions(engine, old, lineage);
    engine.stirred = old.stirred;
    engine.has_newcomers = true;
}

}  // namespace rumple
