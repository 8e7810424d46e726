// Rigid bodies in the deformable solve. Each has already moved through the pass, under the force
// that it last had from cloth. The solve sees that motion as a collider's, and corrects it.
#include <algorithm>

#include "geometry/static_bvh.h"
#include "solids/hull.h"
#include "solids/solid_mesh.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// Of a body's width, and in radians: see safe_part.
constexpr double greatest_stray = 0.25;

std::uint32_t shift_point(const Engine& engine, std::uint32_t index) {
    return static_cast<std::uint32_t>(engine.model.first_body_point + 2 * block_size * index);
}

std::uint32_t turn_point(const Engine& engine, std::uint32_t index) {
    return shift_point(engine, index) + block_size;
}

/// rad/m: the turn for each unit of the second point's shift.
Basis turning_of(const RigidBody& body) {
    const Basis axes = basis_of(body.pose.orientation);
    return {axes.x * sqrt(body.mass / body.moments.x), axes.y * sqrt(body.mass / body.moments.y),
            axes.z * sqrt(body.mass / body.moments.z)};
}

Twist twist_in(const Engine& engine, const std::vector<Float4>& records, std::uint32_t index,
               const RigidBody& body) {
    return {vector_cast<double>(records[shift_point(engine, index)].xyz()),
            turning_of(body) * vector_cast<double>(records[turn_point(engine, index)].xyz())};
}

/// Of a force that is expected to act through a pass (s), as much as is safe. A light body may slip
/// from under a great load, and the rigid solver must not then shoot it far off its true path.
double safe_part(const RigidBody& body, const Twist& force, double duration) {
    const Twist response = body.yielding().response(force, {}) * (square(duration) / 2);
    return 1 / std::max({1.0, length(response.linear) / (greatest_stray * body.solid.width),
                         length(response.angular) / greatest_stray});
}

Pose part_pose(const Pose& body, const Placement& part) {
    return {to_world(body, part.position), body.orientation * orientation_of(part.axes)};
}

void place_mesh(std::span<const Vec3> local, const Pose& pose, std::vector<Vec3>& points) {
    const Placement place = placement_of(pose);
    points.resize(local.size());
    for (std::size_t k = 0; k < local.size(); ++k) points[k] = place * local[k];
}

std::uint32_t rigid_of(const World::Data& world, std::uint32_t proxy_body) {
    return *world.collider(proxy_body - world.deformables.size()).rigid;
}

std::span<ColliderBody> proxies_of(Engine& engine, std::uint32_t index) {
    return std::ranges::equal_range(engine.proxies, index, {},
                                    [](const ColliderBody& each) { return *each.rigid; });
}

std::vector<Bounds> deformable_bounds(const World::Data& world, double duration) {
    const Particles& particles = world.engine->particles;
    std::vector<Bounds> all;
    for (const Range piece : world.engine->model.pieces) {
        if (piece.begin >= world.engine->model.first_body_point) break;
        Bounds& bounds = all.emplace_back();
        double reach = 0;
        for (std::size_t point = piece.begin; point < piece.end; ++point) {
            if (world.engine->model.mass[point] == 0) continue;
            bounds.grow(particles.origin + vector_cast<double>(particles.anchor[point].xyz()));
            reach = max(reach, 3 * duration * length(particles.velocity[point].xyz()) +
                                   world.engine->collisions->surfaces().skins[point].radius);
        }
        const Vec3 pad = Vec3{1, 1, 1} * (reach + 0.05 * length(bounds.size()));
        bounds = {bounds.low - pad, bounds.high + pad};
    }
    return all;
}

/// A body's contacts with colliders, and its joints to them, hold against what this pass adds to
/// its load. A contact also gives up what the pass takes off, or it would throw the body.
void add_supports(World::Data& world) {
    Engine& engine = *world.engine;
    for (const Joint& joint : world.rigids.joints) {
        const Coupling& coupling = world.couplings[joint.body];
        if (is_body(joint.other) || !coupling.near) continue;
        for (const auto& [place, direction] :
             joint.guides(coupling.start, world.rigids.bodies[joint.body].solid.reach)) {
            // A contact that never closes, and never slips.
            Contact& contact =
                engine.supports.emplace_back(Contact{.normal = vector_cast<float>(direction),
                                                     .gap = 1e9F,
                                                     .friction = 1,
                                                     .preload = 1e12F});
            add_rigid_point(world, joint.body, place, 1, contact.jacobian,
                            engine.angular_jacobians.emplace_back());
        }
    }
    for (const ContactLink& link : world.rigid_solver.links()) {
        if (is_body(link.b) || !world.couplings[link.a].near) continue;
        const RigidContact& support = *link.contact;
        for (std::size_t k = 0; k < support.manifold.count; ++k) {
            if (support.loads[k] == 0 && support.manifold.separations[k] > 1e-3F * support.width)
                continue;
            Contact& contact = engine.supports.emplace_back(
                Contact{.normal = -support.manifold.normal,
                        .friction = min(support.coefficients.x, support.coefficients.y),
                        .offset = 1e-4F * support.width,
                        .preload = support.loads[k],
                        .relief = support.loads[k]});
            add_rigid_point(world, link.a,
                            world.couplings[link.a].start.position +
                                vector_cast<double>(support.manifold.arms[k]),
                            1, contact.jacobian, engine.angular_jacobians.emplace_back());
        }
    }
}

}  // namespace

void add_proxies(const RigidScene& scene, std::uint32_t index, std::vector<ColliderBody>& proxies) {
    const RigidBody& body = scene.bodies[index];
    for (const SolidPart& part : body.solid.parts) {
        ColliderBody& proxy = proxies.emplace_back();
        proxy.name = body.name;
        proxy.finish = body.finish;
        proxy.rigid = index;
        proxy.place = part.place;
        proxy.is_shape = !part.hull && !part.mesh;
        proxy.from = proxy.to = {part.shape, part_pose(body.pose, part.place)};
        if (proxy.is_shape) continue;
        for (const Vec3& point : part.hull ? part.hull->points : part.mesh->points)
            proxy.first_positions.push_back(part.place * point);
        proxy.clean.triangles = part.hull ? part.hull->triangles : part.mesh->triangles;
        proxy.clean.sources.assign(proxy.clean.triangles.size(), no_index);
        proxy.welded = unwelded(proxy.first_positions.size());
        place_mesh(proxy.first_positions, body.pose, proxy.positions);
        proxy.targets = proxy.positions;
    }
}

std::vector<ColliderBody> make_proxies(const RigidScene& scene) {
    std::vector<ColliderBody> proxies;
    for (std::uint32_t index = 0; index < scene.bodies.size(); ++index)
        add_proxies(scene, index, proxies);
    return proxies;
}

void replace_proxies(World::Data& world, std::uint32_t index) {
    if (world.deformables.empty()) return;
    // Before the first step, what it now crosses is a starting tangle.
    if (!world.engine || world.time == 0) return retire_engine(world);
    ensure_engine(world);
    Engine& engine = *world.engine;
    const Placement place = placement_of(world.rigids.bodies[index].pose);
    for (const ColliderBody& proxy : proxies_of(engine, index)) {
        if (!proxy.is_shape) engine.collisions->suspect_tangles();
        for_particles(proxy, [&](std::uint32_t point, std::uint32_t particle) {
            engine.particles.place(particle,
                                   place * proxy.first_positions[point] - engine.particles.origin);
        });
    }
}

void add_rigid_point(const World::Data& world, std::uint32_t index, const Vec3& place, float weight,
                     Jacobian& jacobian, AngularJacobian& angular) {
    const Coupling& coupling = world.couplings[index];
    if (!coupling.near) return;
    const Basis turning = turning_of(world.rigids.bodies[index]);
    angular.point = turn_point(*world.engine, index);
    for (int k = 0; k < 3; ++k)
        angular.columns[k] =
            vector_cast<float>(cross(turning[k], place - coupling.start.position)) * weight;
    jacobian.add(shift_point(*world.engine, index), weight);
    jacobian.angular = &angular;
}

void seat_rigid_bodies(World::Data& world, double duration) {
    Engine& engine = *world.engine;
    engine.supports.clear();
    engine.loaded_bodies.clear();
    engine.angular_jacobians.clear();
    if (world.rigids.bodies.empty()) return;
    Particles& particles = engine.particles;
    const std::vector<Bounds> deformables = deformable_bounds(world, duration);
    // The proxy moves evenly. Against that, the slot starts behind by the part `lead` of the
    // velocity
    // that the body gains, and then gains it all, less what the expected force gave.
    const auto seat = [&](std::uint32_t point, double mass, const Vec3& force, const Vec3& history,
                          const Vec3& gain, double lead) {
        const Vec3 given = gain / duration - force / mass;
        engine.model.mass[point] = static_cast<float>(mass);
        particles.shift[point] = {.w = static_cast<float>(1 / mass)};
        particles.velocity[point] = to_float4(vector_cast<float>(gain * -lead));
        particles.acceleration[point] = to_float4(vector_cast<float>(given + history));
        engine.loads[point] = to_float4(vector_cast<float>((given - world.def.gravity) * mass));
    };
    for (std::uint32_t index = 0; index < world.rigids.bodies.size(); ++index) {
        const RigidBody& body = world.rigids.bodies[index];
        Coupling& coupling = world.couplings[index];
        const Vec3 reach = Vec3{1, 1, 1} * body.solid.reach;
        const Bounds swept{min(body.pose.position, coupling.start.position) - reach,
                           max(body.pose.position, coupling.start.position) + reach};
        coupling.near =
            std::ranges::any_of(deformables,
                                [&](const Bounds& bounds) { return overlap(bounds, swept); }) ||
            is_tied_to(world, index);
        if (!coupling.near) continue;
        if (dot(coupling.contact, coupling.contact) > 0)
            engine.loaded_bodies.push_back(shift_point(engine, index));
        const Twist gain = body.velocity - coupling.start_velocity;
        const Twist ahead =
            displacement(coupling.start, body.pose) * (1 / duration) - coupling.start_velocity;
        const auto lead = [](const Vec3& part, const Vec3& whole) {
            return std::clamp(dot(part, whole) / (length_squared(whole) + 1e-300), 0.5, 1.0);
        };
        const double shift_lead = lead(ahead.linear, gain.linear),
                     turn_lead = lead(ahead.angular, gain.angular);
        const Basis turning = turning_of(body);
        const auto as_shift = [&](const Vec3& turn) {
            return row_product(along(turning, turn), body.moments / body.mass);
        };
        seat(shift_point(engine, index), body.mass, coupling.contact.linear,
             coupling.acceleration.linear, gain.linear, shift_lead);
        seat(turn_point(engine, index), body.mass, along(turning, coupling.contact.angular),
             as_shift(coupling.acceleration.angular), as_shift(gain.angular), turn_lead);
        coupling.seated = {gain.linear * (1 - shift_lead), gain.angular * (1 - turn_lead)};
    }
    add_supports(world);
    for (ColliderBody& proxy : engine.proxies) {
        const RigidBody& body = world.rigids.bodies[*proxy.rigid];
        const Pose& start = world.couplings[*proxy.rigid].start;
        proxy.finish.friction = body.finish.friction;
        proxy.from.pose = part_pose(start, proxy.place);
        proxy.to.pose = part_pose(body.pose, proxy.place);
        proxy.moves = !proxy.is_shape;
        place_mesh(proxy.first_positions, start, proxy.positions);
        place_mesh(proxy.first_positions, body.pose, proxy.targets);
    }
}

bool correct_rigid_bodies(World::Data& world, std::span<Contact> contacts, double duration) {
    Engine& engine = *world.engine;
    Particles& particles = engine.particles;
    if (world.rigids.bodies.empty()) return false;
    std::vector<Float4> supported(particles.cloth_count);
    for (const Contact& support : contacts.last(engine.supports.size()))
        support.jacobian.spread(support.impulse / static_cast<float>(duration), supported.data());
    std::vector<bool> touched(particles.cloth_count);
    for (Contact& contact : contacts.first(contacts.size() - engine.supports.size())) {
        Jacobian& jacobian = contact.jacobian;
        if (jacobian.angular == nullptr) continue;
        // From here on, the correction is part of the body's given motion.
        const Float4 whole = jacobian.combine(particles.shift.data());
        touched[jacobian.points[--jacobian.count]] = true;
        jacobian.weights[jacobian.count] = 0;
        jacobian.angular = nullptr;
        jacobian.drive += jacobian.combine(particles.shift.data()) - whole;
    }
    const auto touch = [&](const auto& tie) {
        if (tie.jacobian.angular != nullptr) touched[tie.jacobian.used().back()] = true;
    };
    std::ranges::for_each(engine.ties, touch);
    std::ranges::for_each(engine.tethers, touch);

    bool corrected = false;
    for (std::uint32_t index = 0; index < world.rigids.bodies.size(); ++index) {
        RigidBody& body = world.rigids.bodies[index];
        Coupling& coupling = world.couplings[index];
        Twist force;
        coupling.acceleration = {};
        if (coupling.near &&
            (touched[shift_point(engine, index)] || dot(coupling.contact, coupling.contact) > 0)) {
            const Twist gained =
                twist_in(engine, particles.velocity, index, body) - coupling.seated;
            const Twist held = twist_in(engine, supported, index, body) * (1 / body.mass);
            const Twist net = gained * (1 / duration) - held;
            const Quat& turn = body.pose.orientation;
            if (touched[shift_point(engine, index)])
                force = coupling.contact +
                        Twist{net.linear * body.mass,
                              rotate(turn, row_product(body.moments,
                                                       rotate(inverse(turn), net.angular)))};
            const Twist given = twist_in(engine, engine.loads, index, body) * (1 / body.mass) +
                                Twist{world.def.gravity, turning_of(body) * world.def.gravity};
            if (touched[shift_point(engine, index)])
                coupling.acceleration =
                    twist_in(engine, particles.acceleration, index, body) - given - held;
            body.velocity = body.velocity + gained;
            body.pose = Motion{body.pose, twist_in(engine, particles.shift, index, body)}.after(1);
            if (length(force.linear) > 1e-4 * body.mass * earth_gravity) world.rigids.wake(index);
            corrected = true;
        }
        // Only what lasts is expected again: a blow is over by the next pass.
        const Twist before = std::exchange(coupling.last_contact, force);
        const double lasting =
            dot(before.linear, force.linear) / (length_squared(force.linear) + 1e-300);
        coupling.contact = force * std::clamp(lasting, 0.0, safe_part(body, force, duration));
    }
    for (std::size_t point = engine.model.first_body_point; point < particles.cloth_count;
         point += block_size)
        particles.shift[point].set({});
    for (ColliderBody& proxy : engine.proxies) {
        const RigidBody& body = world.rigids.bodies[*proxy.rigid];
        proxy.to.pose = part_pose(body.pose, proxy.place);
        const Placement place = placement_of(body.pose);
        for_particles(proxy, [&](std::uint32_t point, std::uint32_t particle) {
            particles.shift[particle] += to_float4(
                vector_cast<float>(place * proxy.first_positions[point] - proxy.targets[point]));
        });
    }
    return corrected;
}

void lift_rigid_body(World::Data& world, std::uint32_t proxy_body, const Vec3f& by) {
    const std::uint32_t index = rigid_of(world, proxy_body);
    world.rigids.bodies[index].pose.position += vector_cast<double>(by);
    world.rigids.wake(index);
    for (ColliderBody& proxy : proxies_of(*world.engine, index)) {
        proxy.to.pose.position += vector_cast<double>(by);
        for_particles(proxy, [&](std::uint32_t /*point*/, std::uint32_t particle) {
            world.engine->particles.shift[particle] += to_float4(by);
        });
    }
}

void carry_rigid_body(World::Data& world, std::uint32_t proxy_body, const Vec3f& by,
                      double duration) {
    const std::uint32_t index = rigid_of(world, proxy_body);
    RigidBody& body = world.rigids.bodies[index];
    Coupling& coupling = world.couplings[index];
    body.pose = {coupling.start.position + vector_cast<double>(by), coupling.start.orientation};
    body.velocity = {vector_cast<double>(by) / duration, {}};
    coupling.contact = coupling.acceleration = {};
    world.rigids.wake(index);
    for (ColliderBody& proxy : proxies_of(*world.engine, index)) {
        proxy.to.pose = part_pose(body.pose, proxy.place);
        for_particles(proxy, [&](std::uint32_t /*point*/, std::uint32_t particle) {
            world.engine->particles.shift[particle].set(by);
        });
    }
}

std::pair<std::uint32_t, Vec3f> seat_of(const World::Data& world, std::uint32_t proxy_body,
                                        double duration) {
    const std::uint32_t index = rigid_of(world, proxy_body);
    return {shift_point(*world.engine, index),
            vector_cast<float>(world.rigids.bodies[index].velocity.linear * duration)};
}

// The repair took each body to be immovable. With P the impulses that it gave the points, the part
// s of them parts the two by s (P . M^-1 P), summed over the points and the body. So the body takes
// its share, as in a collision that does not bounce, and the points keep only that part.
void return_shoves(World::Data& world, double duration) {
    Engine& engine = *world.engine;
    Particles& particles = engine.particles;
    const std::span shoves = engine.collisions->shoves();
    std::ranges::stable_sort(shoves, {}, [](const Repair::Shove& shove) {
        return std::pair(shove.rigid_body, shove.point);
    });
    for (auto first = shoves.begin(), end = first; first != shoves.end(); first = end) {
        RigidBody& body = world.rigids.bodies[rigid_of(world, first->rigid_body)];
        Twist whole;
        double of_points = 1e-300;
        while (end != shoves.end() && end->rigid_body == first->rigid_body) {
            const std::uint32_t point = end->point;
            Vec3 impulse;
            for (;
                 end != shoves.end() && end->rigid_body == first->rigid_body && end->point == point;
                 ++end)
                impulse += vector_cast<double>(end->moment) / duration;
            const Vec3 arm = particles.origin + particles.start(point) +
                             vector_cast<double>(particles.shift[point].xyz()) - body.pose.position;
            whole = whole + Twist{impulse, cross(arm, impulse)};
            of_points += length_squared(impulse) * particles.inverse_mass(point);
        }
        const Twist response = body.yielding().response(whole, {});
        const double part = of_points / (of_points + dot(whole, response));
        body.velocity = body.velocity + response * -part;
        for (const Repair::Shove& shove : std::span(first, end)) {
            particles.velocity[shove.point] +=
                to_float4(shove.moment) *
                static_cast<float>((part - 1) / duration * particles.inverse_mass(shove.point));
        }
    }
}

}  // namespace rumple
