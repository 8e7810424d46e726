// Lists the contacts that bear a load, for the caller.
#include "world/world_data.h"

namespace rumple {
namespace {

/// `body` is as contact numbers them.
FoundBody found_surface(const World::Data& world, std::size_t body) {
    if (body < world.deformables.size()) return found_deformable(world, body);
    body -= world.deformables.size();
    const std::optional<std::uint32_t> rigid = world.collider(body).rigid;
    return rigid ? found_rigid(world, *rigid) : found_collider(world, body);
}

/// A manifold's points share its friction as they do its load.
void add_rigid_contacts(const World::Data& world, std::vector<ContactForce>& all) {
    for (const ContactLink& link : world.rigid_solver.links()) {
        const RigidContact& contact = *link.contact;
        const Vec3 normal = -vector_cast<double>(contact.manifold.normal);
        for (std::size_t k = 0; k < contact.manifold.count; ++k) {
            const double load = contact.loads[k];
            if (load <= 0) continue;
            all.push_back(
                {{found_rigid(world, link.a), is_body(link.b)
                                                  ? found_rigid(world, link.b)
                                                  : found_collider(world, link.b - obstacle_bit)},
                 world.rigids[link.a].pose.position + vector_cast<double>(contact.manifold.arms[k]),
                 normal,
                 normal * load - vector_cast<double>(contact.friction) * (load / contact.load())});
        }
    }
}

}  // namespace

FoundBody found_deformable(const World::Data& world, std::size_t index) {
    const Deformable& body = world.deformables[index];
    if (body.soft() != nullptr) return {world.handles.at<SoftId>(index), body.name};
    return {world.handles.at<ClothId>(index), body.name};
}

FoundBody found_rigid(const World::Data& world, std::size_t index) {
    return {world.handles.at<RigidId>(index), world.rigids.bodies[index].name};
}

FoundBody found_collider(const World::Data& world, std::size_t index) {
    for (std::size_t k = 0; k < world.waters.size(); ++k) {
        if (world.waters[k].basin == index)
            return {world.handles.at<WaterId>(k), world.waters[k].name};
    }
    return {world.handles.at<ColliderId>(index), world.colliders[index].name};
}

Result<std::vector<ContactForce>> contacts(const World& world) {
    return attempt([&] {
        const World::Data& data = world.data();
        const RigidMethod method = data.def.rigid_method;
        if (!data.rigids.bodies.empty() && method != RigidMethod::soft_step &&
            method != RigidMethod::prox)
            fail("this rigid method finds no contact forces; choose soft_step or prox");
        std::vector<ContactForce> all;
        add_rigid_contacts(data, all);
        if (!data.engine || !data.engine->collisions) return all;
        for (const auto& [bodies, place, normal, force] : data.engine->collisions->loads()) {
            all.push_back({{found_surface(data, bodies[0]), found_surface(data, bodies[1])},
                           data.engine->particles.origin + vector_cast<double>(place),
                           vector_cast<double>(normal),
                           vector_cast<double>(force)});
        }
        return all;
    });
}

}  // namespace rumple
