// Keeps each point of a cloth within a ball that moves. Theory: docs/ties.md.
#include <algorithm>

#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// A point counts as held by a contact if it has this much of its weight.
constexpr float held_weight = 0.3F;

}  // namespace

Result<void> set_max_distance(World& world, ClothId id, std::span<const Vec3> centers,
                              std::span<const double> distances) {
    return attempt([&] {
        World::Data& data = world.data();
        Deformable& cloth = find_body(id, data.handles, data.deformables);
        if (cloth.cloth() == nullptr || data.def.method != Method::newton)
            fail("{}: only cloth under the method newton takes a max_distance", cloth.name);
        const std::vector<Vec3> places = with_copies(cloth, centers);
        const std::vector<double> radii = with_copies(cloth, distances);
        check_count(cloth.name, "centers", places.size(), cloth.positions.size());
        check_points(cloth.name, "centers", centers);
        if (distances.size() != 1)
            check_count(cloth.name, "max_distance", radii.size(), places.size());
        for (const double distance : distances)
            check_range(cloth.name, "max_distance", distance, 0, any_distance);
        const bool is_new = cloth.leashes.empty();
        cloth.leashes.resize(places.size());
        for (std::size_t point = 0; point < places.size(); ++point) {
            Leash& leash = cloth.leashes[point];
            leash.to = {places[point], radii[radii.size() > 1 ? point : 0]};
            if (is_new) leash.from = leash.to;
        }
        cloth.is_woken |= is_new;
    });
}

void drive_leashes(World::Data& world, const Interval& interval) {
    Engine& engine = *world.engine;
    const Particles& particles = engine.particles;
    engine.leash_of.clear();
    for (Deformable& cloth : world.deformables) {
        if (!cloth.leashes.empty()) engine.leash_of.resize(particles.cloth_count, no_index);
        for (std::size_t point = 0; point < cloth.leashes.size(); ++point) {
            auto& [from, to, memory] = cloth.leashes[point];
            const std::uint32_t particle = cloth.particles[point];
            if (particle == no_index || particles.inverse_mass(particle) == 0 ||
                to.radius == any_distance)
                continue;
            // A thread is stretched to the radius by the time that it bears its load.
            const auto length_at = [&](double fraction) {
                return static_cast<float>(std::lerp(from.radius, to.radius, fraction)) *
                       (1 - tether_stretch);
            };
            const Vec3 path = to.center - from.center;
            Tether tether{
                .jacobian = {.drive = to_float4(
                                 vector_cast<float>(path * (interval.to - interval.from)))},
                .span = vector_cast<float>(particles.start(particle) -
                                           (from.center - particles.origin + path * interval.from)),
                .first_length = length_at(interval.from),
                .last_length = length_at(interval.to),
                .memory = &memory};
            tether.jacobian.add(particle, 1);
            // Of points that are welded, the shortest counts.
            if (std::uint32_t& known = engine.leash_of[particle]; known == no_index) {
                known = static_cast<std::uint32_t>(engine.tethers.size());
                engine.tethers.push_back(tether);
            } else if (tether.last_length < engine.tethers[known].last_length) {
                engine.tethers[known] = tether;
            }
        }
    }
}

void slacken_leashes(Engine& engine, std::span<const Contact> contacts) {
    if (engine.leash_of.empty()) return;
    for (const Contact& contact : contacts) {
        const Jacobian& jacobian = contact.jacobian;
        for (std::uint32_t k = 0; k < jacobian.count && !contact.within_cloth; ++k) {
            const std::uint32_t leash = engine.leash_of[jacobian.points[k]];
            if (leash == no_index || abs(jacobian.weights[k]) < held_weight || contact.bears)
                continue;
            Tether& tether = engine.tethers[leash];
            // How far the contact's plane is in front of the centre.
            const float side = std::copysign(1.0F, jacobian.weights[k]);
            const float first = side * dot(contact.normal, tether.span) - contact.gap;
            const float last =
                first + dot(contact.normal, (jacobian.drive - tether.jacobian.drive * side).xyz());
            tether.first_length = max(tether.first_length, first * (1 + tether_stretch));
            tether.last_length = max(tether.last_length, last * (1 + tether_stretch));
        }
    }
}

void enforce_leashes(Engine& engine) {
    Particles& particles = engine.particles;
    for (std::size_t particle = 0; particle < engine.leash_of.size(); ++particle) {
        if (engine.leash_of[particle] == no_index) continue;
        const Tether& tether = engine.tethers[engine.leash_of[particle]];
        const Vec3f span = tether.span_at(particles.shift.data(), 1);
        const float most = tether.last_length * (1 + 2 * tether_stretch);
        if (length(span) > most)
            particles.shift[particle] += to_float4(span * (most / length(span) - 1));
    }
}

}  // namespace rumple
