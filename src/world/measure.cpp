#include "deformable/rod_forces.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

void measure_motion(const World::Data& world, const Deformable& cloth, BodyMeasures& measures) {
    for_particles(cloth, [&](std::uint32_t point, std::uint32_t particle) {
        const double mass = world.engine->model.mass[particle];
        const Vec3 velocity = velocity_of(world, cloth, point);
        ++measures.simulated_points;
        measures.mass += mass;
        measures.center += position_of(world, cloth, point) * mass;
        measures.velocity += velocity * mass;
        measures.kinetic += mass * length_squared(velocity) / 2;
    });
    measures.potential = 0 - dot(world.def.gravity, measures.center);
    measures.center = measures.center / measures.mass;
    measures.velocity = measures.velocity / measures.mass;
}

double enclosed_volume(const World::Data& world, const Deformable& cloth, const Vec3& center) {
    double volume = 0;
    for (std::size_t t = 0; t < cloth.clean.triangles.size(); ++t) {
        const auto corner = [&](int k) {
            return position_of(world, cloth, cloth.clean.triangles[t][k]) - center;
        };
        volume += cloth.outward[t] * dot(corner(0), cross(corner(1), corner(2))) / 6;
    }
    return volume;
}

double rod_energy(const World::Data& world, const Deformable& body) {
    const Model& model = world.engine->model;
    std::vector<bool> own(model.pieces.size());
    for (const RodCurve& curve : body.rod()->curves)
        own[model.piece_of(body.particles[curve.points[0]])] = true;
    std::vector<Task> bundles = model.tasks.rods;
    std::erase_if(bundles, [&](const Task& task) { return !own[task.piece]; });
    return elastic_energy(world.view(), bundles);
}

/// PBD's constraints hold none.
double spring_energy(const World::Data& world, const Deformable& body) {
    const Particles& particles = world.engine->particles;
    std::vector<bool> own(particles.cloth_count);
    for_particles(body, [&](std::uint32_t /*point*/, std::uint32_t particle) {
        own[particle] = world.def.method != Method::pbd;
    });
    double energy = 0;
    for (const Spring& spring : world.classic.springs) {
        const auto [a, b] = spring.points;
        if (own[a])
            energy += spring.stiffness *
                      square(length(particles.start(b) - particles.start(a)) - spring.length) / 2;
    }
    return energy;
}

}  // namespace

Result<BodyMeasures> measure(World& world, ClothId id) {
    return attempt([&] {
        World::Data& data = world.data();
        const Deformable& cloth = find_body(id, data.handles, data.deformables);
        ensure_engine(data);
        BodyMeasures measures;
        measure_motion(data, cloth, measures);
        if (cloth.soft()) {
            const Volumes& volumes = data.engine->model.volumes;
            for_material_points(
                volumes, data.engine->particles, tetrahedra_of(cloth),
                [&](const MaterialPoint& point) {
                    measures.elastic += point.energy(
                        volumes.yields()
                            ? data.engine->state.plastic[point.block].get<double>(point.lane)
                            : PlasticState<double>());
                });
            double volume = 0;
            for_slots(*data.engine, cloth, [&](std::size_t slot) {
                const VolumeState<double> state = state_of(volumes, data.engine->particles, slot);
                volume += volumes.sizes[slot] * volumes.filled[slot] * (1 + state.swelling);
            });
            measures.volume = volume;
            return measures;
        }
        if (cloth.rod()) {
            measures.elastic = rod_energy(data, cloth);
            return measures;
        }
        if (cloth.closed) measures.volume = enclosed_volume(data, cloth, measures.center);
        const Model& model = data.engine->model;
        if (cloth.springs() || takes_only_springs(data.def.method)) {
            measures.elastic = spring_energy(data, cloth);
            return measures;
        }
        for (std::size_t slot = 0; slot < model.sheets.slot_count(); ++slot) {
            if (model.sheets.triangle_of_slot[slot] - cloth.first_sheet >=
                cloth.clean.triangles.size())
                continue;
            measures.elastic += elastic_energy(
                model, data.engine->particles, slot,
                model.sheets.creases()
                    ? data.engine->state.creases[slot / block_size].get<double>(slot % block_size)
                    : Vec3{});
        }
        return measures;
    });
}

}  // namespace rumple
