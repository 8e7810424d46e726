// Adding rigid bodies, reading them, and stepping them among the colliders.
#include <algorithm>

#include "world/finishes.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

void check_shapes(std::string_view name, std::span<const PlacedShape> shapes) {
    for (const auto& [shape, pose] : shapes) {
        check_shape(name, shape, pose);
        if (shape.kind == Shape::Kind::ground)
            fail("{}: the ground cannot be a rigid body; add it as a collider", name);
        double least = shape.kind == Shape::Kind::box
                           ? std::min({shape.size.x, shape.size.y, shape.size.z})
                           : shape.radius;
        if (shape.kind == Shape::Kind::cylinder) least = min(least, shape.height);
        if (least < 1e-7)
            fail("{}: one of its shapes has no thickness; give each a size above zero", name);
    }
}

RigidBody& find_rigid(World::Data& world, RigidId id) {
    return find_body(id, world.handles, world.rigids.bodies);
}

void set_finish(World::Data& world, double& value, double wanted) {
    if (std::exchange(value, wanted) != wanted) world.rigids.edited = true;
}

}  // namespace

Result<RigidId> add_rigid(World& world, const RigidDef& def) {
    return attempt([&] {
        check_shapes(def.name, def.shapes);
        if (!def.positions.empty() || !def.triangles.empty())
            check_mesh(def.name, def.positions, def.triangles, def.weld_groups);
        check_range(def.name, "density", def.density, 1e-6, 1e12);
        check_vector(def.name, "velocity", def.velocity);
        check_vector(def.name, "spin", def.spin);
        std::vector<PlacedShape> shapes(def.shapes.begin(), def.shapes.end());
        for (PlacedShape& shape : shapes)
            shape.pose.orientation = normalized(shape.pose.orientation);
        RigidDef checked = def;
        checked.shapes = shapes;
        auto [solid, pose] = make_solid(checked);

        RigidBody body;
        body.finish = checked_finish({def.name, def.material_name, def.friction, def.restitution,
                                      def.grain, pose, def.positions, def.triangles});
        body.pose = body.start = pose;
        body.velocity = {def.velocity, def.spin};
        body.mass = solid.volume * def.density;
        body.moments = solid.moments * def.density;
        body.solid = std::move(solid);
        body.name = def.name;
        RigidScene& scene = world.data().rigids;
        note_solids_change(world.data());
        scene.edited |= scene.bodies.empty();  // No search has been following the obstacles.
        scene.bodies.push_back(std::move(body));
        scene.paces.emplace_back();
        world.data().couplings.push_back({.start = pose});
        return world.data().handles.issue<RigidId>();
    });
}

Result<void> set_velocity(World& world, RigidId id, Vec3 velocity, Vec3 spin) {
    return attempt([&] {
        RigidBody& body = find_rigid(world.data(), id);
        check_vector(body.name, "velocity", velocity);
        check_vector(body.name, "spin", spin);
        body.velocity = {velocity, spin};
        world.data().rigids.wake(world.data().handles.index_of(id));
    });
}

Result<void> set_pose(World& world, RigidId id, Vec3 center, Quat orientation) {
    return attempt([&] {
        World::Data& data = world.data();
        RigidBody& body = find_rigid(data, id);
        check_vector(body.name, "center", center);
        check_shape(body.name, {Shape::Kind::sphere, 1}, {center, orientation});
        wake_what_touches(data, id);
        body.pose = {center, normalized(orientation) * body.start.orientation};
        wake_body(data, id);
        data.ray_targets.reset();
        replace_proxies(data, data.handles.index_of(id));
    });
}

Result<void> set_friction(World& world, RigidId id, double friction) {
    return attempt([&] {
        RigidBody& body = find_rigid(world.data(), id);
        check_range(body.name, "friction", friction, 0, greatest_friction);
        set_finish(world.data(), body.finish.friction, friction);
    });
}

Result<void> set_restitution(World& world, RigidId id, double restitution) {
    return attempt([&] {
        RigidBody& body = find_rigid(world.data(), id);
        check_range(body.name, "restitution", restitution, 0, 1);
        set_finish(world.data(), body.finish.restitution, restitution);
    });
}

Result<Pose> read_pose(const World& world, RigidId id) {
    return attempt([&] {
        const RigidBody& body = find_rigid(world.data(), id);
        if (body.pose == body.start) return Pose{};
        const Quat turn = body.pose.orientation * inverse(body.start.orientation);
        return Pose{body.pose.position - rotate(turn, body.start.position), turn};
    });
}

Result<RigidMeasures> measure(World& world, RigidId id) {
    return attempt([&] {
        const RigidBody& body = find_rigid(world.data(), id);
        const Quat& orientation = body.pose.orientation;
        RigidMeasures measures;
        measures.mass = body.mass;
        measures.center = body.pose.position;
        measures.velocity = body.velocity.linear;
        measures.volume = body.solid.volume;
        measures.orientation = read_pose(world, id).value().orientation;
        measures.spin = body.velocity.angular;
        measures.angular_momentum = rotate(
            orientation, row_product(body.moments, rotate(inverse(orientation), measures.spin)));
        measures.kinetic = (body.mass * length_squared(measures.velocity) +
                            dot(measures.spin, measures.angular_momentum)) /
                           2;
        measures.potential = -body.mass * dot(world.data().def.gravity, measures.center);
        measures.asleep = world.data().rigids.paces[world.data().handles.index_of(id)].asleep;
        return measures;
    });
}

namespace {

Obstacle obstacle_of(const ColliderBody& collider) {
    Obstacle obstacle =
        collider.is_shape
            ? Obstacle(collider.finish, collider.from.shape, collider.from.pose)
            : Obstacle(collider.finish, collider.first_positions,
                       collider.grown_at.empty() ? collider.first_positions : collider.grown_at,
                       collider.positions, collider.clean.triangles);
    obstacle.set_surface(collider.surface);
    return obstacle;
}

}  // namespace

void ensure_obstacles(World::Data& world) {
    RigidScene& scene = world.rigids;
    for (std::size_t k = scene.obstacles.size(); k < world.colliders.size(); ++k)
        scene.obstacles.emplace_back(obstacle_of(world.colliders[k])).is_new = !scene.edited;
}

void renew_obstacle(World::Data& world, std::size_t collider) {
    if (collider >= world.rigids.obstacles.size()) return;
    world.rigids.obstacles[collider] = obstacle_of(world.colliders[collider]);
    world.rigids.edited = true;
}

void begin_rigid_step(World::Data& world, double seconds) {
    if (world.rigids.bodies.empty() && world.waters.empty() && world.rigids.obstacles.empty())
        return;
    ensure_obstacles(world);
    for (Joint& joint : world.rigids.joints) joint.begin_step(seconds);
    for (std::size_t k = 0; k < world.colliders.size(); ++k) {
        const ColliderBody& collider = world.colliders[k];
        Obstacle& obstacle = world.rigids.obstacles[k];
        set_finish(world, obstacle.finish.friction, collider.finish.friction);
        if (collider.is_shape) {
            obstacle.send(collider.to.shape, collider.to.pose, seconds);
        } else {
            obstacle.send(collider.targets, seconds);
        }
    }
}

void advance_rigid_bodies(World::Data& world, double time, double duration, int substeps,
                          RigidReport& report) {
    RigidScene& scene = world.rigids;
    for (Obstacle& obstacle : scene.obstacles)
        obstacle.place(scene.bodies.empty() ? time + duration : time);
    if (scene.bodies.empty()) return;
    for (std::uint32_t k = 0; k < scene.bodies.size(); ++k) {
        RigidBody& body = scene.bodies[k];
        if (dot(body.applied, body.applied) > 0) scene.wake(k);
        Twist& load = body.load = body.applied;
        if (world.deformables.empty() && world.waters.empty()) continue;
        world.couplings[k].start = body.pose;
        world.couplings[k].start_velocity = body.velocity;
        load = load + world.couplings[k].contact;
        for (const Water& water : world.waters) {
            if (k < water.on_rigid.size())
                load = load + Twist{water.on_rigid[k].force, water.on_rigid[k].torque};
        }
    }
    const int before = report.substeps;
    report = world.rigid_solver.advance(
        {scene, world.def, world.contact_pairs, world.workers, time, duration}, substeps);
    report.substeps += before;
}

}  // namespace rumple
