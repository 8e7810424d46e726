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
        const Deformable& cloth = find_body(id, data.generation, data.deformables);
        ensure_engine(data);
        BodyMeasures measures;
        measure_motion(data, cloth, measures);
        if (cloth.soft()) {
            const Volumes& volumes = data.engine->model.volumes;
            const Cells& cells = volumes.cells;
            const auto is_own = [&](std::uint32_t tetrahedron) {
                return tetrahedron - cloth.first_tetrahedron < cloth.soft()->tetrahedra.size();
            };
            for (std::size_t slot = 0; slot < cells.slot_count(); ++slot) {
                if (is_own(cells.first_tetrahedra[slot]))
                    measures.elastic += cell_energy(cells, data.engine->particles, slot);
            }
            for (std::size_t slot = 0; slot < volumes.quadratics.slot_count(); ++slot) {
                if (is_own(volumes.quadratics.tetrahedra[slot]))
                    measures.elastic +=
                        quadratic_energy(volumes.quadratics, data.engine->particles, slot);
            }
            double volume = 0;
            for_slots(*data.engine, cloth, [&](std::size_t slot) {
                const VolumeState<double> state = state_of(volumes, data.engine->particles, slot);
                volume += volumes.sizes[slot] * volumes.filled[slot] * (1 + state.swelling);
                if (slot >= volumes.first_covered) return;
                measures.elastic += volume_energy(
                    volumes.blocks[slot / block_size].material.get<double>(slot % block_size),
                    state);
            });
            measures.volume = volume;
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
            measures.elastic += elastic_energy(model, data.engine->particles, slot);
        }
        return measures;
    });
}

}  // namespace rumple
