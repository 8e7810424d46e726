// Only what a step hands on to the next is kept. The tables are built again.
#include "world/state.h"

#include <fmt/format.h>

#include "core/seal.h"
#include "world/world_data.h"

namespace rumple {
namespace {

void transfer_body(Deformable& body, Archive& archive) {
    archive(body.finish.friction, body.materials, body.pins, body.leashes, body.hand, body.forces);
    if (ClothParts* cloth = body.cloth())
        archive(cloth->stitches, cloth->sewing_left, cloth->scaling_left, cloth->moved_rest,
                cloth->creases);
    if (SoftParts* soft = body.soft())
        archive(soft->materials, soft->maybe_crushed, soft->crush, soft->plastic);
    if (RodParts* rod = body.rod()) archive(rod->materials, rod->frames, rod->clamps);
}

/// What tearing changes.
void transfer_copies(Deformable& cloth, bool whole, Archive& archive) {
    if (archive.pass(whole || cloth.was_rebuilt))
        archive(cloth.cloth()->copied, cloth.cloth()->warp_directions, cloth.triangles, cloth.rest,
                cloth.first_positions);
}

void transfer_host(const World::Data& world, Attachment::Host& host, Archive& archive) {
    if (host.kind != Attachment::Host::Kind::deformable) return;
    archive(host.triangles);
    if (archive.is_loading())
        host.triangles_at =
            list_triangles(world.deformables[host.index].positions.size(), host.triangles);
}

void transfer_collider(ColliderBody& body, Archive& archive) {
    archive(body.finish.friction, body.finish.restitution, body.positions, body.targets, body.from,
            body.to, body.moves, body.lags, body.dents, body.bare, body.surface);
}

void transfer_bodies(World::Data& world, Archive& archive) {
    for (Deformable& body : world.deformables) transfer_body(body, archive);
    for (ColliderBody& body : world.colliders) transfer_collider(body, archive);
    for (Attachment& attachment : world.attachments)
        archive(attachment.threads, attachment.strength, attachment.load);
    archive(world.def.gravity, world.def.drag, world.wind, world.air_travel, world.time,
            world.is_cut, world.couplings);
}

void transfer_rigids(World::Data& world, Archive& archive) {
    RigidScene& scene = world.rigids;
    for (RigidBody& body : scene.bodies)
        archive(body.pose, body.velocity, body.load, body.applied, body.finish.friction,
                body.finish.restitution);
    for (std::size_t k = 0; k < scene.obstacles.size(); ++k) {
        if (archive.is_loading()) scene.obstacles[k].set_surface(world.colliders[k].surface);
        archive(scene.obstacles[k]);
    }
    for (Joint& joint : scene.joints) archive(joint);
    archive(scene.paces, scene.edited, scene.joints_changed, world.rigid_solver);
}

void transfer_engine(World::Data& world, Archive& archive) {
    Engine& engine = *world.engine;
    Particles& particles = engine.particles;
    ElementState& state = engine.state;
    archive(particles.origin, particles.anchor, particles.remainder, particles.shift,
            particles.velocity, particles.acceleration, engine.model.mass, engine.substep,
            engine.stirred, engine.stepped, engine.materials_changed, engine.is_reshaped,
            engine.has_newcomers);
    visit_method(engine, [&](auto& method) { method.transfer(archive, world.view()); });
    archive(state.last_strain, state.last_angle, state.response, state.last_volume_strain,
            state.last_cell_strain, state.last_hourglass, state.last_gauss_strain,
            state.last_rider_offsets, state.rods.last);
    for (ColliderBody& proxy : engine.proxies) transfer_collider(proxy, archive);
    if (engine.collisions) archive(*engine.collisions);
}

/// What a state holds no record of, and so must be the same where it is restored.
std::string settings_of(const World::Data& world) {
    const WorldDef& def = world.def;
    return fmt::format("{} {} {} {} {} {} {} {} {} {} {} {}", sizeof(World::Data), sizeof(Engine),
                       sizeof(Skin), sizeof(RigidContact), static_cast<int>(def.method),
                       static_cast<int>(def.quality), static_cast<int>(def.rigid_method),
                       def.substeps, def.iterations, def.collision_passes, def.sleep,
                       world.backend != nullptr);
}

/// The same for two worlds that were given the same bodies.
std::size_t digest_of_bodies(const World::Data& world) {
    const Surroundings& surroundings = world.classic.surroundings;
    std::string text = fmt::format("{} {} {}", world.contact_pairs.size(),
                                   surroundings.fields.size(), surroundings.penalties.size());
    const auto add = [&](char kind, const std::string& name, const auto&... numbers) {
        text += fmt::format("\n{}{:?}", kind, name);
        ((text += fmt::format(" {}", numbers)), ...);
    };
    for (const Deformable& body : world.deformables) {
        const std::size_t copies = body.cloth() != nullptr ? body.cloth()->copied.size() : 0;
        add('d', body.name, body.parts.index(), body.triangles.size(),
            body.pin_to.value_or(no_index), body.pin_to_rigid.value_or(no_index));
        for (const Vec3& point : std::span(body.rest).first(body.rest.size() - copies))
            text.append(std::bit_cast<std::array<char, sizeof(Vec3)>>(point).data(), sizeof(Vec3));
    }
    for (const ColliderBody& body : world.colliders)
        add('c', body.name, body.triangles.size(), body.positions.size(),
            static_cast<int>(body.to.shape.kind));
    for (const RigidBody& body : world.rigids.bodies)
        add('r', body.name, body.mass, body.solid.reach, body.start.position.x,
            body.start.position.y, body.start.position.z);
    for (const Joint& joint : world.rigids.joints) add('j', joint.name, joint.body, joint.other);
    for (const Attachment& own : world.attachments) add('a', own.name, own.body, own.hosts.size());
    for (const Water& water : world.waters)
        add('w', water.name, water.pool.grid.nx, water.pool.grid.nz);
    return std::hash<std::string>()(text);
}

/// What comes before a state.
struct Heading {
    std::uint64_t identity = 0;  ///< Of the world that saved it.
    std::size_t digest = 0;      ///< Of its bodies.
    std::string definitions;
    Handles handles{0};

    void transfer(Archive& archive) { archive(identity, digest, definitions, handles); }
};

/// Those by which this world knows the bodies of a state.
const Handles& handles_for(World::Data& world, const Heading& heading) {
    if (heading.identity == world.identity) return heading.handles;
    const std::pair key(heading.identity, heading.digest);
    if (heading.digest == digest_of_bodies(world))
        world.borrowed.insert_or_assign(key, world.handles);
    const auto found = world.borrowed.find(key);
    if (found == world.borrowed.end())
        fail("restore: the state is from another world, whose bodies were different");
    return found->second;
}

}  // namespace

Result<std::string> save(World& world) {
    return attempt([&] {
        World::Data& data = world.data();
        if (data.failure) throw Failure(*data.failure);
        Heading heading{data.identity, digest_of_bodies(data), save_definitions(world),
                        data.handles};
        Archive archive;
        archive(heading);
        transfer_state(world, archive, true);
        return sealed(settings_of(data), std::move(archive).saved());
    });
}

Result<void> restore(World& world, std::string_view state) {
    return attempt([&] {
        World::Data& data = world.data();
        Archive archive(unsealed(settings_of(data), state));
        Heading heading;
        archive(heading);
        const Handles& handles = handles_for(data, heading);
        if (!handles.names_the_same(data.handles) || heading.digest != digest_of_bodies(data))
            load_definitions(world, heading.definitions, &handles);
        transfer_state(world, archive, true);
        data.failure.reset();
    });
}

void transfer_state(World& world, Archive& archive, bool whole) {
    World::Data& data = world.data();
    if (!archive.is_loading()) {
        ensure_engine(data);
        settle_waters(data);
    }
    for (std::size_t k = 0; k < data.colliders.size(); ++k) {
        ColliderBody& body = data.colliders[k];
        if (!archive.pass(whole ? !body.is_shape : !body.grown_at.empty())) continue;
        archive(body.grown_at, body.first_positions, body.welded, body.clean.triangles,
                body.clean.sources, body.slivers);
        if (archive.is_loading()) renew_obstacle(data, k);
    }
    if (archive.pass(!data.rigids.obstacles.empty())) {
        ensure_obstacles(data);
    } else {
        data.rigids.obstacles.clear();
    }
    // Closed seams and moved materials change the tables, and building those changes the bodies.
    for (Deformable& body : data.deformables) {
        if (archive.pass(whole || body.was_rebuilt))
            archive(body.was_rebuilt, body.positions, body.velocities, body.welded,
                    body.clean.triangles, body.clean.sources, body.closed, body.outward);
        if (body.cloth() != nullptr) transfer_copies(body, whole, archive);
        transfer_body(body, archive);
    }
    for (Attachment& attachment : data.attachments) {
        for (Attachment::Host& host : attachment.hosts) transfer_host(data, host, archive);
    }
    const std::size_t slots = archive.pass(data.engine ? rigid_slots(data.engine->model) : 0);
    if (archive.is_loading()) {
        data.engine.reset();
        data.retired.reset();
        data.ray_targets.reset();
        for (Deformable& body : data.deformables) body.is_woken = false;
        data.workers.run([&] { build_engine(data, slots); });
    }
    transfer_bodies(data, archive);
    transfer_rigids(data, archive);
    for (Water& water : data.waters)
        archive(water.pool, water.bare_bed, water.settled, water.in_bed, water.on_rigid,
                water.on_soft, water.on_collider);
    data.workers.run([&] { transfer_engine(data, archive); });
    ++data.revision;
}

}  // namespace rumple
