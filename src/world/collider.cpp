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
    note_solids_change(world);
    world.colliders.push_back(std::move(collider));
    return world.handles.issue<ColliderId>();
}

/// m.
constexpr double greatest_offset = 1e3;

/// A box keeps its sharp edges. What has no size still has none.
Shape with_offset(Shape shape, double offset) {
    if (!has_size(shape) || offset == 0) return shape;
    if (shape.kind == Shape::Kind::box) {
        shape.size += Vec3{2, 2, 2} * offset;
    } else {
        shape.radius += offset;
    }
    if (shape.kind == Shape::Kind::cylinder) shape.height += 2 * offset;
    return shape;
}

std::vector<bool> solid_faces(const ColliderBody& collider) {
    std::vector<bool> solid;
    solid.reserve(collider.triangles.size());
    for (const Triangle& face : collider.triangles) solid.push_back(collider.is_solid(face));
    return solid;
}

void change_surface(World::Data& world, std::uint32_t index,
                    std::span<const ColliderSurface> surface) {
    ColliderBody& collider = world.colliders[index];
    if (surface.size() != 1)
        check_count(collider.name, "surface", surface.size(),
                    std::max<std::size_t>(collider.positions.size(), 1));
    double friction = 0;
    for (const ColliderSurface& own : surface) {
        check_range(collider.name, "friction", own.friction, 0, greatest_friction);
        const bool is_ground = collider.is_shape && collider.bare.kind == Shape::Kind::ground;
        check_range(collider.name, "offset", own.offset, 0, is_ground ? 0 : greatest_offset);
        check_range(collider.name, "solid", own.solid, 0, 1);
        friction += own.friction / static_cast<double>(surface.size());
    }
    if (surface.size() == 1 && surface[0] == ColliderSurface{friction}) surface = {};
    if (friction == collider.finish.friction && std::ranges::equal(surface, collider.surface))
        return;

    const std::vector<bool> was_solid = solid_faces(collider);
    collider.finish.friction = friction;
    collider.surface.assign(surface.begin(), surface.end());
    if (solid_faces(collider) != was_solid) return renew_surface(world, index);
    if (index < world.rigids.obstacles.size()) {
        world.rigids.obstacles[index].set_surface(collider.surface);
        world.rigids.edited = true;
    }
    if (collider.is_shape)
        collider.to.shape = with_offset(collider.bare, collider.surface_at(0).offset);
    // One that has just been added starts as it now is, and has yet to touch anything.
    const bool is_new = !is_member(world, found_collider(world, index).id);
    if (collider.is_shape && (world.time == 0 || is_new)) {
        collider.from.shape = collider.to.shape;
        renew_obstacle(world, index);
    }
    if (!is_new) collider.is_shape ? world.stir() : world.change_materials();
}

}  // namespace

Result<ColliderId> add_collider(World& world, const ShapeColliderDef& def) {
    return attempt([&] {
        ColliderBody collider;
        collider.is_shape = true;
        collider.from = collider.to = checked_state(def.name, def.shape, def.pose);
        collider.bare = def.shape;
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
        collider.triangles.assign(def.triangles.begin(), def.triangles.end());
        collider.slivers = find_slivers(def.triangles, def.positions);
        if (def.triangles.empty() || (collider.clean.triangles.empty() && !def.may_grow)) {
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
        ColliderBody& collider = find_body(id, world.data().handles, world.data().colliders);
        if (!collider.is_shape || shape.kind != collider.from.shape.kind) {
            fail("{}: a collider cannot change its kind of shape; add another instead",
                 collider.name);
        }
        collider.to = checked_state(collider.name, shape, pose);
        collider.to.shape = with_offset(collider.bare = shape, collider.surface_at(0).offset);
    });
}

Result<void> move_collider(World& world, ColliderId id, std::span<const Vec3> positions) {
    return attempt([&] {
        ColliderBody& collider = find_body(id, world.data().handles, world.data().colliders);
        if (collider.is_shape) fail("{}: it is an exact shape; move it by its pose", collider.name);
        check_count(collider.name, "positions", positions.size(), collider.positions.size());
        check_points(collider.name, "positions", positions);
        collider.targets.assign(positions.begin(), positions.end());
        collider.moves = collider.targets != collider.positions;
        if (collider.moves && has_outgrown_surface(collider))
            renew_surface(world.data(), world.data().handles.index_of(id));
    });
}

Result<void> set_friction(World& world, ColliderId id, double friction) {
    return attempt([&] {
        const ColliderBody& collider = find_body(id, world.data().handles, world.data().colliders);
        std::vector<ColliderSurface> surface = collider.surface;
        if (surface.empty()) surface.emplace_back();
        for (ColliderSurface& own : surface) own.friction = friction;
        change_surface(world.data(), world.data().handles.index_of(id), surface);
    });
}

Result<void> set_surface(World& world, ColliderId id, std::span<const ColliderSurface> surface) {
    return attempt([&] {
        find_body(id, world.data().handles, world.data().colliders);
        change_surface(world.data(), world.data().handles.index_of(id), surface);
    });
}

}  // namespace rumple
