// Wakes the bodies that a change reaches, and no others. Each then wakes its own island.
#include "world/world_data.h"

namespace rumple {
namespace {

void wake_rigid(World::Data& world, std::uint32_t index) {
    world.rigids.wake(index);
    // What the deformables did to it is no longer to be expected.
    world.couplings[index] = {.start = world.rigids.bodies[index].pose};
}

/// `index` is the rigid scene's.
void wake_partners(World::Data& world, std::uint32_t index) {
    for (const ContactLink& link : world.rigid_solver.links()) {
        if (link.a == index) world.rigids.wake(link.b);
        if (link.b == index) world.rigids.wake(link.a);
    }
}

}  // namespace

void wake_body(World::Data& world, BodyId body) {
    std::visit(
        [&]<class Id>(Id id) {
            if (!world.handles.holds(id)) return;
            const std::uint32_t index = world.handles.index_of(id);
            if constexpr (std::is_same_v<Id, RigidId>) wake_rigid(world, index);
            if constexpr (std::is_same_v<Id, ClothId> || std::is_same_v<Id, SoftId>)
                world.deformables[index].is_woken = true;
        },
        body);
}

void wake_what_touches(World::Data& world, BodyId body) {
    if (const auto* rigid = std::get_if<RigidId>(&body))
        wake_partners(world, world.handles.index_of(*rigid));
    if (const auto* collider = std::get_if<ColliderId>(&body))
        wake_partners(world, world.handles.index_of(*collider) + obstacle_bit);
    const Engine* engine = world.last_engine();
    if (engine == nullptr || !engine->collisions) return;
    for (const ContactLoad& load : engine->collisions->loads()) {
        for (const std::size_t side : {0, 1}) {
            if (engine->members[load.bodies[side]] == body)
                wake_body(world, engine->members[load.bodies[1 - side]]);
        }
    }
}

void wake_ends(World::Data& world, const Attachment& attachment) {
    world.deformables[attachment.body].is_woken = true;
    for (const Attachment::Host& host : attachment.hosts) {
        if (host.rigid) wake_rigid(world, *host.rigid);
        if (host.kind == Attachment::Host::Kind::deformable)
            world.deformables[host.index].is_woken = true;
    }
}

void wake_overlapped(World::Data& world, std::span<const Contact> contacts) {
    Engine& engine = *world.engine;
    Newton* newton = std::get_if<Newton>(&engine.method.value());
    if (!std::exchange(engine.has_newcomers, false) || newton == nullptr || !engine.collisions)
        return;
    for (const Contact& contact : contacts) {
        if (contact.recovery > 0 && contact.memory.push == 0)
            newton->wake(engine.model.piece_of(contact.jacobian.points[0]));
    }
    for (const Trouble& trouble : engine.collisions->troubles()) {
        if (trouble.tangle) newton->wake(engine.model.piece_of(trouble.point));
    }
}

void pass_on_waking(World::Data& world) {
    Newton* newton = std::get_if<Newton>(&world.engine->method.value());
    for (Deformable& body : world.deformables) {
        if (!std::exchange(body.is_woken, false) || newton == nullptr) continue;
        for_particles(body, [&](std::uint32_t /*point*/, std::uint32_t particle) {
            newton->wake(world.engine->model.piece_of(particle));
        });
    }
}

}  // namespace rumple
