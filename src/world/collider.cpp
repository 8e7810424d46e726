// Adding colliders, and sending them places.
#include <algorithm>

#include "core/rotation.h"
#include "world/finishes.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

MovingShape::State checked_state(std::string_view name, const Shape& shape, const Pose& pose) {
    check_shape(name, shape, pose);
    return {shape, {pose.position, normalized(pose.orientation)}};
}

ColliderId add(World::Data& world, ColliderBody collider, std::string_view name) {
    collider.name = name;
    drop_engine(world);
    world.colliders.push_back(std::move(collider));
    return {static_cast<std::uint32_t>(world.colliders.size() - 1), world.generation};
}

}  // namespace

Result<ColliderId> add_collider(World& world, const ShapeColliderDef& def) {
    return attempt([&] {
        ColliderBody collider;
        collider.is_shape = true;
        collider.from = collider.to = checked_state(def.name, def.shape, def.pose);
        collider.finish = checked_finish({def.name, def.material_name, def.friction,
                                          def.restitution, def.grain, collider.from.pose});
        return add(world.data(), std::move(collider), def.name);
    });
}

Result<ColliderId> add_collider(World& world, const MeshColliderDef& def) {
    return attempt([&] {
        check_mesh(def.name, def.positions, def.triangles, def.weld_groups);
        ColliderBody collider;
        collider.positions.assign(def.positions.begin(), def.positions.end());
        collider.first_positions = collider.targets = collider.positions;
        collider.welded = def.weld ? weld_points(def.positions, def.triangles, def.weld_groups)
                                   : unwelded(def.positions.size());
        collider.clean = clean_triangles(def.positions, def.triangles, collider.welded);
        if (collider.clean.triangles.empty()) {
            fail("{}: it has no face with any area; a collider needs a surface", def.name);
        }
        collider.finish = checked_finish({def.name,
                                          def.material_name,
                                          def.friction,
                                          def.restitution,
                                          def.grain,
                                          {},
                                          def.positions,
                                          def.triangles});
        return add(world.data(), std::move(collider), def.name);
    });
}

Result<void> move_collider(World& world, ColliderId id, const Shape& shape, const Pose& pose) {
    return attempt([&] {
        ColliderBody& collider = find_body(id, world.data().generation, world.data().colliders);
        if (!collider.is_shape || shape.kind != collider.from.shape.kind) {
            fail("{}: a collider cannot change its kind of shape; add another instead",
                 collider.name);
        }
        collider.to = checked_state(collider.name, shape, pose);
    });
}

Result<void> move_collider(World& world, ColliderId id, std::span<const Vec3> positions) {
    return attempt([&] {
        ColliderBody& collider = find_body(id, world.data().generation, world.data().colliders);
        if (collider.is_shape) fail("{}: it is an exact shape; move it by its pose", collider.name);
        check_count(collider.name, "positions", positions.size(), collider.positions.size());
        check_points(collider.name, "positions", positions);
        collider.targets.assign(positions.begin(), positions.end());
        collider.moves = collider.targets != collider.positions;
    });
}

Result<void> set_friction(World& world, ColliderId id, double friction) {
    return attempt([&] {
        World::Data& data = world.data();
        ColliderBody& collider = find_body(id, data.generation, data.colliders);
        check_range(collider.name, "friction", friction, 0, greatest_friction);
        const bool changed = std::exchange(collider.finish.friction, friction) != friction;
        if (changed && data.engine && !collider.is_shape) data.engine->materials_changed = true;
    });
}

}  // namespace rumple
