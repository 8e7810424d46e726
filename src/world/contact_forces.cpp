// Lists the contacts that bear a load, for the caller.
#include "world/world_data.h"

namespace rumple {
namespace {

/// Nothing if it has been removed.
std::optional<FoundBody> found_member(const World::Data& world, const BodyId& body) {
    return std::visit(
        [&]<class Id>(Id id) -> std::optional<FoundBody> {
            if (!world.handles.holds(id)) return {};
            const std::uint32_t index = world.handles.index_of(id);
            if (std::is_same_v<Id, RigidId>) return found_rigid(world, index);
            if (std::is_same_v<Id, ColliderId>) return found_collider(world, index);
            if (std::is_same_v<Id, WaterId>) return FoundBody{id, world.waters[index].name};
            return found_deformable(world, index);
        },
        body);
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
        std::vector<ContactForce> all;
        add_rigid_contacts(data, all);
        const Engine* engine = data.last_engine();
        if (engine == nullptr || !engine->collisions) return all;
        for (const auto& [bodies, place, normal, force] : engine->collisions->loads()) {
            const auto first = found_member(data, engine->members[bodies[0]]);
            const auto second = found_member(data, engine->members[bodies[1]]);
            if (!first || !second) continue;
            all.push_back({{*first, *second},
                           engine->particles.origin + vector_cast<double>(place),
                           vector_cast<double>(normal),
                           vector_cast<double>(force)});
        }
        return all;
    });
}

}  // namespace rumple
