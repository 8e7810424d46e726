#include <algorithm>

#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

template <class Id>
Result<void> load_points(World::Data& world, Id id, std::span<const Vec3> forces) {
    return attempt([&] {
        Deformable& body = find_body(id, world.handles, world.deformables);
        // A copy that is left out has no force, as its source has all of that.
        const std::size_t count = with_copies(body, forces).size();
        if (count > 0) check_count(body.name, "forces", count, body.given_points());
        check_points(body.name, "forces", forces);
        body.forces.assign(forces.begin(), forces.end());
        body.forces.resize(count);
    });
}

}  // namespace

Result<void> set_forces(World& world, ClothId id, std::span<const Vec3> forces) {
    return load_points(world.data(), id, forces);
}

Result<void> set_forces(World& world, SoftId id, std::span<const Vec3> forces) {
    return load_points(world.data(), id, forces);
}

Result<void> set_force(World& world, RigidId id, Vec3 force, Vec3 torque) {
    return attempt([&] {
        RigidScene& scene = world.data().rigids;
        RigidBody& body = find_body(id, world.data().handles, scene.bodies);
        check_vector(body.name, "force", force);
        check_vector(body.name, "torque", torque);
        body.applied = {force, torque};
        scene.wake(world.data().handles.index_of(id));
    });
}

bool has_forces(const World::Data& world) {
    return std::ranges::any_of(world.deformables, [](const Deformable& body) {
        return !body.forces.empty() || !body.stitches().empty();
    });
}

void add_forces(World::Data& world) {
    Engine& engine = *world.engine;
    for (const Deformable& body : world.deformables) {
        // Panels are held up until they are sewn, or they would fall past the one who is to wear
        // them.
        if (!body.stitches().empty()) {
            for_particles(body, [&](std::uint32_t /*point*/, std::uint32_t particle) {
                engine.loads[particle] +=
                    to_float4(vector_cast<float>(world.def.gravity) * -engine.model.mass[particle]);
            });
        }
        for (std::size_t point = 0; point < body.forces.size(); ++point) {
            if (body.particles[point] != no_index)
                engine.loads[body.particles[point]] +=
                    to_float4(vector_cast<float>(body.forces[point]));
        }
    }
}

}  // namespace rumple
