// Takes bodies, joints and attachments out of a world, and closes up the lists that they were in.
#include "world/removal.h"

#include <algorithm>

#include "world/world_data.h"

namespace rumple {
namespace {

using HostKind = Attachment::Host::Kind;

/// Some lists are filled only when they are first needed.
template <class Items>
void erase_at(Items& items, std::size_t index) {
    if (index < items.size()) items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
}

template <class Index>
void close_up(Index& index, std::size_t removed, std::size_t count = 1) {
    if (index > removed) index -= static_cast<Index>(count);
}

void erase_joint(World::Data& world, std::size_t index) {
    world.rigids.note_joint(world.rigids.joints[index]);
    erase_at(world.rigids.joints, index);
    world.handles.withdraw<JointId>(index);
}

void erase_attachment(World::Data& world, std::size_t index) {
    erase_at(world.attachments, index);
    world.handles.withdraw<AttachmentId>(index);
}

/// Drops the threads that end on some hosts of one kind, and any attachment that has no other.
void drop_hosts(World::Data& world, HostKind kind, Range gone) {
    for (std::size_t k = world.attachments.size(); k-- > 0;) {
        Attachment& attachment = world.attachments[k];
        for (std::size_t index = attachment.hosts.size(); index-- > 0;) {
            Attachment::Host& host = attachment.hosts[index];
            if (host.kind != kind || host.index < gone.begin) continue;
            if (host.index >= gone.end) {
                host.index -= gone.size();
                continue;
            }
            world.deformables[attachment.body].is_woken = true;
            std::erase_if(attachment.threads,
                          [&](const Attachment::Thread& thread) { return thread.host == index; });
            for (Attachment::Thread& thread : attachment.threads) close_up(thread.host, index);
            erase_at(attachment.hosts, index);
        }
        if (attachment.hosts.empty()) erase_attachment(world, k);
    }
}

/// `gone` is an index of the rigid scene: a body's, or an obstacle's.
void drop_occupant(World::Data& world, std::uint32_t gone) {
    RigidScene& scene = world.rigids;
    for (std::size_t k = scene.joints.size(); k-- > 0;) {
        Joint& joint = scene.joints[k];
        if (joint.body == gone || joint.other == gone) {
            erase_joint(world, k);
            continue;
        }
        joint.body = index_without(joint.body, gone);
        joint.other = index_without(joint.other, gone);
    }
    world.rigid_solver.remove(gone);
}

/// Its pins stay where they are, with no weight.
void unseat(World::Data& world, Deformable& rider) {
    rider.is_woken = true;
    rider.pin_to.reset();
    rider.pin_to_rigid.reset();
    for (PinState& pin : rider.pins) {
        const Vec3 place = position_of(world, rider, pin.point);
        pin = {pin.point, 0, place, place};
    }
    if (rider.rod() == nullptr) return;
    world.change_materials();  // For its clamps.
    rider.rod()->seats.clear();
    for (RodClamp& clamp : rider.rod()->clamps) clamp = {clamp.frame, clamp.frame};
}

void remove_deformable(World::Data& world, std::size_t index) {
    set_engine_aside(world);
    const Deformable& body = world.deformables[index];
    if (body.pin_to) world.deformables[*body.pin_to].is_woken = true;
    if (body.pin_to_rigid) wake_body(world, world.handles.at<RigidId>(*body.pin_to_rigid));
    for (std::size_t k = world.attachments.size(); k-- > 0;) {
        if (world.attachments[k].body != index) continue;
        wake_ends(world, world.attachments[k]);
        erase_attachment(world, k);
    }
    drop_hosts(world, HostKind::deformable, {index, index + 1});
    for (Attachment& attachment : world.attachments) close_up(attachment.body, index);
    for (Deformable& rider : world.deformables) {
        if (rider.pin_to == index) unseat(world, rider);
        if (rider.pin_to) close_up(*rider.pin_to, index);
    }
    for (Water& water : world.waters) erase_at(water.on_soft, index);
    erase_at(world.deformables, index);
    world.handles.withdraw<ClothId>(index);
}

void remove_rigid(World::Data& world, std::uint32_t index) {
    note_solids_change(world);
    RigidScene& scene = world.rigids;
    std::size_t first_proxy = 0;
    for (std::size_t k = 0; k < index && !world.attachments.empty(); ++k)
        first_proxy += scene.bodies[k].solid.parts.size();
    drop_hosts(world, HostKind::proxy,
               {first_proxy, first_proxy + scene.bodies[index].solid.parts.size()});
    for (Attachment& attachment : world.attachments) {
        for (Attachment::Host& host : attachment.hosts) {
            if (host.rigid) close_up(*host.rigid, index);
        }
    }
    for (Deformable& rider : world.deformables) {
        if (rider.pin_to_rigid == index) unseat(world, rider);
        if (rider.pin_to_rigid) close_up(*rider.pin_to_rigid, index);
    }
    drop_occupant(world, index);
    for (Water& water : world.waters) erase_at(water.on_rigid, index);
    erase_at(scene.bodies, index);
    erase_at(scene.paces, index);
    erase_at(world.couplings, index);
    erase_at(world.rigid_surfaces, index);
    world.handles.withdraw<RigidId>(index);
}

void remove_collider(World::Data& world, std::uint32_t index) {
    note_solids_change(world);
    drop_hosts(world, HostKind::collider, {index, index + std::size_t{1}});
    if (index < world.rigids.obstacles.size()) drop_occupant(world, index + obstacle_bit);
    erase_at(world.rigids.obstacles, index);
    erase_at(world.colliders, index);
    world.handles.withdraw<ColliderId>(index);
    for (Water& water : world.waters) {
        const bool was_bed = index < water.in_bed.size() && water.in_bed[index];
        erase_at(water.in_bed, index);
        erase_at(water.on_collider, index);
        close_up(water.basin, index);
        if (was_bed) build_bed(world, water);
    }
}

void remove_water(World::Data& world, std::size_t index) {
    note_solids_change(world);
    world.wake();
    const std::size_t basin = world.waters[index].basin;
    erase_at(world.waters, index);
    world.handles.withdraw<WaterId>(index);
    remove_collider(world, static_cast<std::uint32_t>(basin));
}

}  // namespace

Result<void> remove(World& world, BodyId body) {
    return attempt([&] {
        World::Data& data = world.data();
        const std::uint32_t index =
            std::visit([&](auto id) { return data.handles.index_of(id); }, body);
        wake_what_touches(data, body);
        if (std::holds_alternative<RigidId>(body)) return remove_rigid(data, index);
        if (std::holds_alternative<ColliderId>(body)) return remove_collider(data, index);
        if (std::holds_alternative<WaterId>(body)) return remove_water(data, index);
        remove_deformable(data, index);
    });
}

Result<void> remove(World& world, JointId joint) {
    return attempt([&] { erase_joint(world.data(), world.data().handles.index_of(joint)); });
}

Result<void> remove(World& world, AttachmentId attachment) {
    return attempt([&] {
        World::Data& data = world.data();
        wake_ends(data, find_body(attachment, data.handles, data.attachments));
        erase_attachment(data, data.handles.index_of(attachment));
    });
}

Census take_census(const World& world) {
    const World::Data& data = world.data();
    return {data.deformables.size(), data.rigids.bodies.size(), data.colliders.size(),
            data.waters.size(),      data.rigids.joints.size(), data.attachments.size()};
}

void take_back_additions(World& world, const Census& before) {
    World::Data& data = world.data();
    const auto trim = [&]<class Id>(Id /*kind*/, const auto& items, std::size_t count) {
        while (items.size() > count) remove(world, data.handles.at<Id>(items.size() - 1)).value();
    };
    trim(AttachmentId(), data.attachments, before.attachments);
    trim(JointId(), data.rigids.joints, before.joints);
    trim(ClothId(), data.deformables, before.deformables);
    trim(RigidId(), data.rigids.bodies, before.rigids);
    trim(WaterId(), data.waters, before.waters);
    trim(ColliderId(), data.colliders, before.colliders);
}

bool exists(const World& world, BodyId body) {
    return std::visit([&](auto id) { return world.data().handles.holds(id); }, body);
}

bool exists(const World& world, JointId joint) {
    return world.data().handles.holds(joint);
}

bool exists(const World& world, AttachmentId attachment) {
    return world.data().handles.holds(attachment);
}

}  // namespace rumple
