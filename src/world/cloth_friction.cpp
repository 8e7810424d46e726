// Grains and contact pairs, for the contacts of cloth.
#include <algorithm>

#include "world/world_data.h"

namespace rumple {
namespace {

/// Where a Jacobian's points of one sign act, and the one that has most weight.
struct Side {
    Vec3 place;
    std::uint32_t particle = no_index;
};

Side side_of(const World::Data& world, const Jacobian& jacobian, float sign) {
    const Particles& particles = world.engine->particles;
    Side side;
    float total = 0, most = 0;
    for (std::uint32_t k = 0; k < jacobian.count; ++k) {
        const float weight = sign == 0 ? abs(jacobian.weights[k]) : jacobian.weights[k] * sign;
        if (weight <= 0) continue;
        side.place += particles.start(jacobian.points[k]) * weight;
        total += weight;
        if (weight > most) side.particle = jacobian.points[k];
        most = max(most, weight);
    }
    side.place = particles.origin + side.place / total;
    return side;
}

std::optional<Vec3> grain_on_mesh(const World::Data& world, const MeshBody& body,
                                  const Side& side) {
    if (!body.finish.grain) return {};
    const Particles& particles = world.engine->particles;
    const Surfaces& surfaces = world.engine->collisions->surfaces();
    if (surfaces.skins[side.particle].is_rod) {
        const std::span<const std::uint32_t> beside = surfaces.neighbours[side.particle];
        return normalized(particles.start(beside[0]) -
                          particles.start(beside.size() > 1 ? beside[1] : side.particle));
    }
    const std::uint32_t triangle = surfaces.skins[side.particle].triangle;
    std::array<Vec3, 3> first, now;
    for (std::size_t k = 0; k < 3; ++k) {
        const std::uint32_t point = body.clean.triangles[triangle - body.first_triangle][k];
        first[k] = body.first_positions[point];
        now[k] = particles.origin + particles.start(body.particles[point]);
    }
    return body.finish.grain->field.at(side.place, first, now);
}

}  // namespace

bool has_contact_laws(const World::Data& world) {
    const auto has_grain = [](const MeshBody& body) { return body.finish.grain != nullptr; };
    return !world.contact_pairs.empty() || !world.rigids.bodies.empty() ||
           std::ranges::any_of(world.deformables, has_grain) ||
           std::ranges::any_of(world.colliders, has_grain);
}

void apply_contact_law(const World::Data& world, double fraction, const Candidate& candidate,
                       Contact& contact, AngularJacobian& angular) {
    const std::vector<Skin>& skins = world.engine->collisions->surfaces().skins;
    const Side own = side_of(world, contact.jacobian, candidate.with_cloth ? 1 : 0);
    const Side far =
        candidate.with_shape()
            ? own
            : side_of(world, candidate.with_cloth ? contact.jacobian : candidate.collider,
                      candidate.with_cloth ? -1 : 0);
    const MeshBody& a = world.body(skins[own.particle].body);
    const MeshBody& b =
        world.body(candidate.with_cloth ? skins[far.particle].body : candidate.other_body);
    const PairLaw law = pair_law(a.finish, b.finish, world.contact_pairs, contact.friction);
    contact.friction = static_cast<float>(law.friction);
    const ColliderBody* collider =
        candidate.with_cloth ? nullptr
                             : &world.collider(candidate.other_body - world.deformables.size());
    if (collider != nullptr && collider->rigid) {
        const Jacobian& jacobian = contact.jacobian;
        const float side = jacobian.weights[0] + jacobian.weights[1] + jacobian.weights[2];
        add_rigid_point(
            world, *collider->rigid,
            own.place - vector_cast<double>(contact.normal) * (side * candidate.distance), -side,
            contact.jacobian, angular);
        // Between pins and a body that is not seated, nothing can give.
        if (jacobian.mobility(world.engine->particles.shift.data()) == 0) contact.gap = 1e9F;
    }
    if (!law.grain) return;

    std::optional<Vec3> other;
    if (collider != nullptr && collider->rigid) {
        other = grain_at(b.finish, own.place, world.couplings[*collider->rigid].start);
    } else if (collider != nullptr && collider->is_shape) {
        const Pose& from = collider->from.pose;
        other = grain_at(b.finish, own.place,
                         Motion{from, displacement(from, collider->to.pose)}.after(fraction));
    } else {
        other = grain_on_mesh(world, b, far);
    }
    const FrictionCone<double> cone = matchstick_cone(law, grain_on_mesh(world, a, own), other,
                                                      vector_cast<double>(contact.normal));
    contact.along = vector_cast<float>(cone.along);
    contact.friction = static_cast<float>(cone.coefficients.x);
    contact.friction_across = static_cast<float>(cone.coefficients.y);
}

}  // namespace rumple
