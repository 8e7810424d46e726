// Builds the solver's tables from the bodies.
#include <algorithm>

#include "deformable/terms/term.h"
#include "world/world_data.h"

namespace rumple {
namespace {

void add_volume(const Deformable& body, std::uint32_t first_point, bool takes_cells,
                VolumeInput& volumes) {
    for (std::size_t k = 0; takes_cells && k < body.soft()->cells.size(); ++k) {
        CellInput& cell = volumes.cells.emplace_back(CellInput{
            body.soft()->cells[k], static_cast<std::uint32_t>(volumes.tetrahedra.size() + 6 * k)});
        for (std::uint32_t& corner : cell.corners) corner += first_point;
    }
    for (QuadraticInput element : body.soft()->quadratics) {
        const std::uint32_t corner = first_point + body.soft()->tetrahedra[element.tetrahedron][0];
        element.tetrahedron += static_cast<std::uint32_t>(body.first_tetrahedron);
        for (std::uint32_t& middle : element.middles) {
            if (middle == no_index) continue;
            middle += first_point;
            volumes.links.push_back({corner, middle, middle});
        }
        volumes.quadratics.push_back(element);
    }
    for (const auto& [a, b, c, d] : body.soft()->tetrahedra)
        volumes.tetrahedra.push_back(
            {first_point + a, first_point + b, first_point + c, first_point + d});
    volumes.filled.insert(volumes.filled.end(), body.soft()->filled.begin(),
                          body.soft()->filled.end());
    for (Rider rider : body.soft()->riders) {
        rider.point += first_point;
        rider.tetrahedron += static_cast<std::uint32_t>(body.first_tetrahedron);
        rider.corners = volumes.tetrahedra[rider.tetrahedron];
        volumes.riders.push_back(rider);
    }
}

/// Numbers all points one body after another, lays them out, and tells each body of it.
Model lay_out(std::span<Deformable> deformables, std::span<const float> rigid_sizes,
              bool takes_cells) {
    std::size_t sheet_count = 0;
    VolumeInput volumes;
    std::uint32_t first_point = 0;
    for (Deformable& cloth : deformables) {
        cloth.first_sheet = sheet_count;
        cloth.first_tetrahedron = volumes.tetrahedra.size();
        if (cloth.soft() || cloth.springs()) {
            volumes.rest.resize(first_point);
            volumes.rest.insert(volumes.rest.end(), cloth.rest.begin(), cloth.rest.end());
        }
        if (cloth.soft()) add_volume(cloth, first_point, takes_cells, volumes);
        for (const Spring& spring :
             cloth.springs() ? cloth.springs()->springs : std::span<const Spring>())
            volumes.links.push_back({first_point + spring.points[0], first_point + spring.points[1],
                                     first_point + spring.points[1]});
        if (!cloth.soft()) sheet_count += cloth.clean.triangles.size();
        first_point += static_cast<std::uint32_t>(cloth.positions.size());
    }
    std::vector<std::uint32_t> particle_of_point;
    Model model = build_model(first_point, sheet_triangles(deformables), particle_of_point, volumes,
                              rigid_sizes, rod_inputs(deformables));
    first_point = 0;
    for (Deformable& cloth : deformables) {
        cloth.particles.clear();
        for (const std::uint32_t point : cloth.welded)
            cloth.particles.push_back(particle_of_point[first_point + point]);
        first_point += static_cast<std::uint32_t>(cloth.positions.size());
    }
    return model;
}

void place_particles(World::Data& world) {
    Particles& particles = world.engine->particles;
    Bounds bounds;
    for (const Deformable& cloth : world.deformables) {
        for_particles(cloth, [&](std::uint32_t point, std::uint32_t /*particle*/) {
            bounds.grow(cloth.positions[point]);
        });
    }
    if (!bounds.empty()) particles.origin = bounds.center();
    if (world.retired && world.retired->is_undisturbed) {
        particles.origin = world.retired->engine->particles.origin;
    } else {
        for (ColliderBody& collider : world.colliders) collider.lags = false;
    }
    place_collider_particles(world);
    // The classic methods keep velocities as they are given, and not half a substep behind.
    const bool falls = !is_classic(world.def.method);
    for (const Deformable& cloth : world.deformables) {
        for_particles(cloth, [&](std::uint32_t point, std::uint32_t particle) {
            particles.place(particle, cloth.positions[point] - particles.origin);
            particles.velocity[particle] = to_float4(vector_cast<float>(cloth.velocities[point]));
            particles.acceleration[particle] = to_float4(vector_cast<float>(
                falls ? world.def.gravity - cloth.velocities[point] * world.def.drag : Vec3{}));
        });
    }
}

void apply_cloth_materials(World::Data& world) {
    Engine& engine = *world.engine;
    std::vector<bool> pinned(engine.model.point_count, false);
    for (const Deformable& cloth : world.deformables) {
        for (const PinState& pin : cloth.pins) {
            const std::uint32_t particle = cloth.particles[pin.point];
            if (pin.weight == 1 && !cloth.pin_to && !cloth.pin_to_rigid && particle != no_index)
                pinned[particle] = true;
        }
        if (cloth.hand && cloth.hand->weight == 1 && cloth.particles[cloth.hand->point] != no_index)
            pinned[cloth.particles[cloth.hand->point]] = true;
    }
    apply_sheet_materials(world, pinned);
    const auto soft_material = [&](std::uint32_t tetrahedron) {
        const Deformable& body = *(std::ranges::upper_bound(world.deformables, tetrahedron, {},
                                                            &Deformable::first_tetrahedron) -
                                   1);
        SoftMaterial own = material_of(*body.soft(), tetrahedron - body.first_tetrahedron);
        // While it is helped back into shape, it does not resist.
        if (body.soft()->crush && body.soft()->crush->helped)
            own.young = min(own.young, own.density * square(10 * body.soft()->cell));
        return own;
    };
    set_materials(engine.model.volumes, soft_material, engine.model.mass);
    apply_rod_materials(world);
    apply_plasticity(world);
    for (const Deformable& body : world.deformables) {
        if (!body.springs()) continue;
        for_particles(body, [&](std::uint32_t /*point*/, std::uint32_t particle) {
            engine.model.mass[particle] = static_cast<float>(body.springs()->point_mass);
        });
    }
    if (is_classic(world.def.method)) build_classic_model(world);
    for (std::size_t point = engine.model.first_body_point; point < pinned.size();
         point += block_size)
        engine.model.mass[point] = 1;
    for (std::size_t particle = 0; particle < pinned.size(); ++particle) {
        const float mass = engine.model.mass[particle];
        engine.particles.shift[particle].w = pinned[particle] || mass == 0 ? 0 : 1 / mass;
        if (pinned[particle]) engine.particles.acceleration[particle] = {};
    }
}

void choose_rate(Engine& engine) {
    visit_method(engine, [&](const auto& method) {
        if constexpr (requires { method.usual_rate(engine.model); })
            engine.usual_rate = method.usual_rate(engine.model);
    });
}

}  // namespace

std::vector<float> slot_sizes(const World::Data& world, std::size_t slots) {
    std::vector<float> sizes(slots, 1);
    for (std::size_t k = 0; k < std::min(slots, world.rigids.bodies.size()); ++k)
        sizes[k] = static_cast<float>(2 * world.rigids.bodies[k].solid.reach);
    return sizes;
}

void place_collider_particles(World::Data& world) {
    Particles& particles = world.engine->particles;
    const Model& model = world.engine->model;
    std::size_t count = particles.cloth_count = model.point_count;
    world.for_colliders([&](ColliderBody& collider) {
        collider.particles.assign(collider.positions.size(), no_index);
        for (const Triangle& triangle : collider.clean.triangles) {
            for (const std::uint32_t point : triangle) {
                if (collider.particles[point] == no_index)
                    collider.particles[point] = static_cast<std::uint32_t>(count++);
            }
        }
    });
    const auto renew = [&](std::vector<Float4>& records, std::size_t size) {
        records.resize(model.first_body_point);
        records.resize(size);
    };
    for (auto* records : {&particles.anchor, &particles.remainder, &particles.shift})
        renew(*records, count);
    for (auto* records : {&particles.velocity, &particles.acceleration})
        renew(*records, particles.cloth_count);
    for (std::size_t slot = model.first_body_point; slot < model.point_count; slot += block_size)
        particles.shift[slot].w = 1;
    world.for_colliders([&](const ColliderBody& collider) {
        for_particles(collider, [&](std::uint32_t point, std::uint32_t particle) {
            particles.place(particle,
                            collider.positions[point] + collider.dent_at(point) - particles.origin);
        });
    });
}

void choose_method(World::Data& world) {
    Engine& engine = *world.engine;
    const Method method = world.def.method;
    if (method == Method::newton) {
        Newton newton(world.view(), world.def.quality);
        for (const Deformable& body : world.deformables) {
            for (const TermMaker& make : body.terms) newton.add_term(make(body.particles));
        }
        engine.method.emplace(std::move(newton));
    } else if (method == Method::xpbd) {
        engine.method.emplace(std::in_place_type<Xpbd>, world.view());
    } else if (method == Method::pbd) {
        engine.method.emplace(std::in_place_type<Pbd>, world.classic, engine.model);
    } else if (is_explicit(method)) {
        engine.method.emplace(std::in_place_type<Explicit>, world.classic, method);
    } else {
        engine.method.emplace(std::in_place_type<Minimiser>, world.classic, method);
    }
    choose_rate(engine);
}

void build_engine(World::Data& world, std::size_t slots) {
    ++world.revision;
    const bool meets_rigid = !world.deformables.empty();
    slots = meets_rigid ? std::max(slots, world.rigids.bodies.size()) : 0;
    world.engine = std::make_unique<Engine>(
        lay_out(world.deformables, slot_sizes(world, slots), world.def.method == Method::newton));
    if (meets_rigid) world.engine->proxies = make_proxies(world.rigids);
    world.engine->members = list_members(world);
    for (Coupling& coupling : world.couplings) {
        coupling.near = meets_rigid;
        if (!meets_rigid) coupling.contact = {};
    }
    place_particles(world);
    const Lineage lineage = inherit_places(world);
    give_rod_frames(world);
    find_crushed_bodies(world);
    apply_cloth_materials(world);
    begin_pass(world.view());
    remember_shape(world.view());
    choose_method(world);
    world.first_tangles.clear();
    build_collisions(world);
    inherit_history(world, lineage);
}

SoftMaterial material_of(const SoftParts& soft, std::size_t tetrahedron) {
    if (soft.materials.size() == 1) return soft.materials[0];
    SoftMaterial mean = soft.materials[soft.tetrahedra[tetrahedron][0]];
    for (const auto field : painted_soft_fields) {
        mean.*field = 0;
        for (const std::uint32_t point : soft.tetrahedra[tetrahedron])
            mean.*field += soft.materials[point].*field / 4;
    }
    return mean;
}

void refresh_materials(World::Data& world) {
    Engine& engine = *world.engine;
    engine.materials_changed = false;
    find_crushed_bodies(world);
    apply_cloth_materials(world);
    begin_pass(world.view());
    remember_shape(world.view());
    visit_method(engine, [&](auto& method) { method.invalidate(); });
    choose_rate(engine);
    if (!engine.collisions) return;
    apply_skins(world, engine.collisions->surfaces());
    engine.collisions->replan();
}

void ensure_engine(World::Data& world) {
    if (!world.engine) world.workers.run([&] { build_engine(world); });
    if (world.engine->solids_changed) world.workers.run([&] { refit_solids(world); });
    if (world.engine->materials_changed) {
        ++world.revision;
        world.workers.run([&] { refresh_materials(world); });
    }
    pass_on_waking(world);
}

}  // namespace rumple
