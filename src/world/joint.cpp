// Adding joints, and changing and reading them.
#include "solids/solid_mesh.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

void check_limit(std::string_view name, const JointLimit& limit) {
    if (limit.low <= limit.high && limit.low < HUGE_VAL && limit.high > -HUGE_VAL) return;
    fail("{}.limit: it runs from {} to {}; put the lower end first", name, limit.low, limit.high);
}

void check_motor(std::string_view name, const JointMotor& motor) {
    check_range(name, "motor.speed", motor.speed, -greatest_coordinate, greatest_coordinate);
    check_range(name, "motor.strength", motor.strength, 0, HUGE_VAL);
    check_range(name, "motor.target", motor.target.value_or(0), -greatest_coordinate,
                greatest_coordinate);
}

void check_joint(const JointDef& def) {
    check_vector(def.name, "anchor", def.anchor);
    check_vector(def.name, "other_anchor", def.other_anchor);
    check_vector(def.name, "axis", def.axis);
    check_range(def.name, "cone", def.cone, 0, std::numbers::pi);
    check_limit(def.name, def.limit);
    check_motor(def.name, def.motor);
    if (length(def.axis) < 1e-12) fail("{}.axis: it is zero; give it a direction", def.name);
    if (def.kind == JointKind::distance && def.anchor == def.other_anchor &&
        def.limit == JointLimit{}) {
        fail("{}: its two ends are at one place; move them apart, or use a ball joint", def.name);
    }
}

Joint& find_joint(World::Data& world, JointId id) {
    return find_body(id, world.handles, world.rigids.joints);
}

}  // namespace

Result<JointId> add_joint(World& world, const JointDef& def) {
    return attempt([&] {
        World::Data& data = world.data();
        RigidScene& scene = data.rigids;
        check_joint(def);
        const RigidBody& body = find_body(def.body, data.handles, scene.bodies);
        std::uint32_t other = the_world;
        std::uint32_t triangle = 0;
        if (const auto* rigid = std::get_if<RigidId>(&def.other)) {
            if (&find_body(*rigid, data.handles, scene.bodies) == &body)
                fail("{}: it joins {} to itself; name two different bodies", def.name, body.name);
            other = data.handles.index_of(*rigid);
        } else if (const auto* collider = std::get_if<ColliderId>(&def.other)) {
            find_body(*collider, data.handles, data.colliders);
            ensure_obstacles(data);
            other = data.handles.index_of(*collider) + obstacle_bit;
            if (const SolidMesh* mesh = scene[other].solid.mesh()) {
                const Vec3& anchor =
                    def.kind == JointKind::distance ? def.other_anchor : def.anchor;
                triangle = bind_to_surface({&anchor, 1}, mesh->points, mesh->triangles)[0].triangle;
            }
        }
        Joint& joint = scene.joints.emplace_back(def, body.pose, scene.mount(other, triangle).pose);
        joint.body = data.handles.index_of(def.body);
        joint.other = other;
        joint.triangle = triangle;
        scene.note_joint(joint);
        return data.handles.issue<JointId>();
    });
}

Result<void> set_limit(World& world, JointId id, const JointLimit& limit) {
    return attempt([&] {
        Joint& joint = find_joint(world.data(), id);
        check_limit(joint.name, limit);
        if (std::exchange(joint.limit, limit) != limit) world.data().rigids.wake(joint.body);
    });
}

Result<void> set_motor(World& world, JointId id, const JointMotor& motor) {
    return attempt([&] {
        Joint& joint = find_joint(world.data(), id);
        check_motor(joint.name, motor);
        if (std::exchange(joint.motor, motor) != motor) world.data().rigids.wake(joint.body);
    });
}

Result<JointMeasures> measure(World& world, JointId id) {
    return attempt([&] {
        const Joint& joint = find_joint(world.data(), id);
        const RigidScene& scene = world.data().rigids;
        return joint.measure(scene.bodies[joint.body].pose,
                             scene.mount(joint.other, joint.triangle).pose);
    });
}

}  // namespace rumple
