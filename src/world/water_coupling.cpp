// What is in the water. As with cloth, a body moves under the water's last push, which the water
// then corrects.
#include <algorithm>

#include "deformable/lump.h"
#include "geometry/primitives.h"
#include "solids/hull.h"
#include "solids/mass.h"
#include "solids/solid_mesh.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// m: cloth is buoyed more and more over this depth, if it is thinner.
constexpr double least_draft = 4e-3;
/// m/s: cloth's drag is density * area * (this + half its speed).
constexpr double creeping_speed = 0.1;

/// Its mesh is scaled to have the true volume.
ClosedSurface surface_of(const Shape& shape) {
    constexpr std::uint32_t segments = 20;
    Mesh mesh = make_box(shape.size);
    if (shape.kind == Shape::Kind::sphere) mesh = make_icosphere(shape.radius, 2);
    if (shape.kind == Shape::Kind::cylinder)
        mesh = make_cylinder(shape.radius, shape.height, {}, segments);
    if (shape.kind == Shape::Kind::capsule)
        mesh = make_capsule(shape.radius, shape.height, {}, segments);
    const double ratio = integrate(shape, {}).volume /
                         (integrate(mesh.points, mesh.faces->triangles).volume + 1e-300);
    const Vec3 scale = shape.kind == Shape::Kind::cylinder ? Vec3{sqrt(ratio), 1, sqrt(ratio)}
                                                           : Vec3{1, 1, 1} * std::cbrt(ratio);
    for (Vec3& point : mesh.points) point = row_product(point, scale);
    return {std::move(mesh.points), mesh.faces->triangles};
}

/// In the solid's coordinates. A collider's mesh counts only if it is closed.
ClosedSurface surface_of(const Solid& solid) {
    ClosedSurface whole;
    for (const SolidPart& part : solid.parts) {
        if (part.kind == SolidPart::Kind::ground) continue;
        ClosedSurface own =
            part.hull ? ClosedSurface{part.hull->points, part.hull->triangles} : ClosedSurface{};
        if (part.mesh) own = {part.mesh->points, part.mesh->triangles};
        if (!part.hull && !part.mesh) own = surface_of(part.shape);
        const auto is_open = [](const SolidMesh::Links& links) {
            return std::ranges::count(links.wings, no_index) > 0;
        };
        if (part.mesh && !part.mesh->is_solid() && std::ranges::any_of(part.mesh->links, is_open))
            continue;
        const bool inward = integrate(own.points, own.triangles).volume < 0;
        const auto first = static_cast<std::uint32_t>(whole.points.size());
        for (const Vec3& point : own.points) whole.points.push_back(part.place * point);
        for (const auto& [a, b, c] : own.triangles)
            whole.triangles.push_back(
                {first + a, first + (inward ? c : b), first + (inward ? b : c)});
    }
    return whole;
}

bool may_be_wet(const WaterGrid& grid, const Bounds& bounds, float highest) {
    const Vec3 low = bounds.low - grid.origin, high = bounds.high - grid.origin;
    return low.y < highest && high.x > -grid.dx && high.z > -grid.dz &&
           low.x < static_cast<double>(grid.nx) * grid.dx &&
           low.z < static_cast<double>(grid.nz) * grid.dz;
}

void cut(const WaterGrid& grid, ClosedSurface surface, const Pose& pose, Footprint& footprint) {
    const Placement place = placement_of({pose.position - grid.origin, pose.orientation});
    for (Vec3& point : surface.points) point = place * point;
    footprint.cut(grid, surface.points, surface.triangles);
}

/// A collider that stands on the bed raises it, in the columns that it mostly covers; or if it is a
/// thin wall, in all that it crosses. Returns whether it does anywhere.
bool raise_bed(WaterGrid& grid, const Obstacle& obstacle) {
    if (obstacle.has_vanished()) return false;
    if (obstacle.solid.is(SolidPart::Kind::ground)) {
        if (rotate(obstacle.pose.orientation, {0, 1, 0}).y < 1 - 1e-9) return false;
        for (float& bed : grid.bed)
            bed = max(bed, grid.rounded(obstacle.pose.position.y - grid.origin.y));
        return true;
    }
    const ClosedSurface surface = surface_of(obstacle.solid);
    const Integrals sums = integrate(surface.points, surface.triangles);
    const double least =
        min(0.5, sums.volume / (sums.area * max(grid.dx, grid.dz) + 1e-300)) * grid.area();
    Footprint footprint;
    cut(grid, surface, obstacle.pose, footprint);
    bool stands = false;
    footprint.for_columns([&](std::size_t cell, std::span<const Footprint::Piece> pieces) {
        if (immersion(pieces, grid.bed[cell] + 0.02 * grid.deepest).area < 0.9 * least) return;
        for (const Footprint::Piece& piece : pieces)
            grid.bed[cell] = max(grid.bed[cell], grid.rounded(piece.center.y));
        stands = true;
    });
    return stands;
}

Lump lump_of(const Engine& engine, const Deformable& body) {
    return {engine.particles, engine.model.mass, [&](const auto& visit) {
                for_particles(body, [&](std::uint32_t /*point*/, std::uint32_t particle) {
                    visit(particle);
                });
            }};
}

/// Whose each swimmer is: the index of a rigid body, or after those, of a deformable; or no_index.
std::vector<std::uint32_t> gather_swimmers(World::Data& world, Water& water) {
    const WaterGrid& grid = water.pool.grid;
    const RigidScene& scene = world.rigids;
    water.on_rigid.resize(scene.bodies.size());
    water.on_soft.resize(world.deformables.size());
    water.on_collider.resize(scene.obstacles.size());
    water.swimmers.clear();
    std::vector<std::uint32_t> owners;
    if (scene.bodies.empty() && world.deformables.empty() && scene.obstacles.size() == 1)
        return owners;
    float highest = -HUGE_VALF;
    for (std::size_t cell = 0; cell < grid.level.size(); ++cell)
        highest = max(highest, grid.level[cell] > grid.bed[cell] ? water.pool.head(cell) : highest);
    const auto add = [&](std::size_t owner, ClosedSurface surface, const Motion& motion,
                         const Yielding& yielding, Wetting& wetting) {
        const Integrals sums = integrate(surface.points, surface.triangles);
        if (!(sums.volume > 0)) return;
        owners.push_back(static_cast<std::uint32_t>(owner));
        water.swimmers.push_back({&wetting,
                                  {},
                                  motion.pose.position - grid.origin,
                                  motion.velocity.linear,
                                  motion.velocity.angular,
                                  yielding.inverse_mass,
                                  yielding.inverse_inertia,
                                  6 * sums.volume / sums.area});
        cut(grid, std::move(surface), motion.pose, water.swimmers.back().footprint);
    };
    world.rigid_surfaces.resize(scene.bodies.size());
    for (std::size_t k = 0; k < scene.bodies.size(); ++k) {
        const RigidBody& body = scene.bodies[k];
        if (!water.on_rigid[k].waterline &&
            !may_be_wet(grid, bounds_of(body.solid, placement_of(body.pose)), highest))
            continue;
        if (world.rigid_surfaces[k].points.empty())
            world.rigid_surfaces[k] = surface_of(body.solid);
        add(k, world.rigid_surfaces[k], body, body.yielding(), water.on_rigid[k]);
    }
    for (std::size_t k = 0; k < scene.obstacles.size(); ++k) {
        const Obstacle& obstacle = scene.obstacles[k];
        if ((k < water.in_bed.size() && water.in_bed[k]) || obstacle.has_vanished() ||
            !may_be_wet(grid, bounds_of(obstacle.solid, placement_of(obstacle.pose)), highest))
            continue;
        if (k != water.basin)
            add(no_index, surface_of(obstacle.solid), obstacle, {}, water.on_collider[k]);
    }
    for (std::size_t k = 0; k < world.deformables.size(); ++k) {
        const Deformable& body = world.deformables[k];
        if (!body.soft()) continue;
        const Lump lump = lump_of(*world.engine, body);
        const Vec3 center = world.engine->particles.origin + lump.center;
        ClosedSurface surface{std::vector<Vec3>(body.positions.size()), body.clean.triangles};
        Bounds bounds;
        for_particles(body, [&](std::uint32_t point, std::uint32_t particle) {
            surface.points[point] = world.engine->particles.start(particle) - lump.center;
            bounds.grow(surface.points[point] + center);
        });
        if (!water.on_soft[k].waterline && !may_be_wet(grid, bounds, highest)) continue;
        for (std::size_t t = 0; t < surface.triangles.size(); ++t) {
            if (body.outward[t] < 0) std::swap(surface.triangles[t][0], surface.triangles[t][1]);
        }
        add(scene.bodies.size() + k, std::move(surface), {{center}, {lump.velocity, lump.spin}},
            {1 / lump.mass, lump.inverse_inertia}, water.on_soft[k]);
    }
    return owners;
}

/// Cloth is too thin to be a hull. Each point is buoyed by its own volume, and dragged by its area.
void load_cloth(World::Data& world, Water& water, const Deformable& cloth, double duration) {
    Engine& engine = *world.engine;
    Pool& pool = water.pool;
    const WaterGrid& grid = pool.grid;
    for_particles(cloth, [&](std::uint32_t point, std::uint32_t particle) {
        const Vec3 place = engine.particles.origin - grid.origin + engine.particles.start(particle);
        const double i = std::round(place.x / grid.dx), k = std::round(place.z / grid.dz);
        if (!(i >= 0 && k >= 0 && i < static_cast<double>(grid.nx) &&
              k < static_cast<double>(grid.nz)))
            return;
        const std::size_t cell =
            grid.cell(static_cast<std::size_t>(i), static_cast<std::size_t>(k));
        const Fabric& fabric = cloth.materials[cloth.materials.size() > 1 ? point : 0].fabric;
        const double wet =
            min(0.5 + (pool.head(cell) - place.y) / max(fabric.thickness, least_draft), 1.0);
        if (wet <= 0 || grid.level[cell] <= grid.bed[cell] ||
            place.y < grid.bed[cell] - least_draft)
            return;
        const double mass = engine.model.mass[particle];
        const double water_per_metre = pool.density * wet * mass / fabric.density;
        const Vec3 slip =
            vector_cast<double>(engine.particles.velocity[particle].xyz()) - pool.flow(cell);
        const double resistance = water_per_metre * (creeping_speed + length(slip) / 2);
        const Vec3 lift{0, -water_per_metre * fabric.thickness * world.def.gravity.y, 0};
        engine.loads[particle] += to_float4(vector_cast<float>(lift + pool.flow(cell) * resistance),
                                            static_cast<float>(resistance));
        // What it bears down with: the two forces, at the speed that they leave it.
        const Vec3 left = (slip + (world.def.gravity + lift / mass) * duration) /
                          (1 + resistance * duration / mass);
        pool.press(cell, left * resistance - lift);
    });
}

template <class Visit>
void for_rigid_field(Engine& engine, const Deformable& body, const Lump& lump, const Twist& field,
                     const Visit& visit) {
    for_particles(body, [&](std::uint32_t /*point*/, std::uint32_t k) {
        if (engine.particles.inverse_mass(k) > 0)
            visit(k, to_float4(vector_cast<float>(
                         at_arm(field, engine.particles.start(k) - lump.center).linear)));
    });
}

}  // namespace

void build_bed(World::Data& world, Water& water) {
    WaterGrid& grid = water.pool.grid;
    const std::vector<float> before = grid.bed;
    if (water.bare_bed.empty()) water.bare_bed = before;
    grid.bed = water.bare_bed;
    for (std::size_t k = 0; k < water.in_bed.size(); ++k)
        water.in_bed[k] = water.in_bed[k] && raise_bed(grid, world.rigids.obstacles[k]);
    // At the start the surface stays. Later it is each column's water that does.
    for (std::size_t cell = 0; cell < before.size(); ++cell) {
        grid.level[cell] = water.settled ? grid.level[cell] + (grid.bed[cell] - before[cell])
                                         : max(grid.level[cell], grid.bed[cell]);
    }
}

void settle_waters(World::Data& world) {
    for (Water& water : world.waters) {
        if (water.settled) continue;
        ensure_obstacles(world);
        ensure_engine(world);
        water.in_bed.assign(world.colliders.size(), true);
        water.in_bed[water.basin] = false;
        if (world.colliders.size() > 1) build_bed(world, water);
        gather_swimmers(world, water);
        water.pool.make_room(water.swimmers);
        water.settled = true;
    }
}

void add_water_loads(World::Data& world, double duration) {
    Engine& engine = *world.engine;
    for (Water& water : world.waters) {
        for (std::size_t k = 0; k < water.on_soft.size() && world.def.gravity.y < 0; ++k) {
            const Deformable& body = world.deformables[k];
            const Wetting& push = water.on_soft[k];
            if (!body.soft()) load_cloth(world, water, body, duration);
            if (push.force == Vec3{}) continue;
            const Lump lump = lump_of(engine, body);
            for_rigid_field(
                engine, body, lump, {push.force / lump.mass, lump.inverse_inertia * push.torque},
                [&](std::uint32_t particle, const Float4& acceleration) {
                    engine.loads[particle] += acceleration * engine.model.mass[particle];
                });
        }
    }
}

int advance_waters(World::Data& world, double duration) {
    RigidScene& scene = world.rigids;
    int substeps = 0;
    for (Water& water : world.waters) {
        bool loosened = false;
        for (std::size_t k = 0; k < water.in_bed.size(); ++k) {
            if (!water.in_bed[k] ||
                !(scene.obstacles[k].moves() || scene.obstacles[k].has_vanished()))
                continue;
            water.in_bed[k] = false;
            loosened = true;
        }
        if (loosened) build_bed(world, water);
        if (world.def.gravity.y >= 0) {
            water.on_rigid.clear();
            continue;
        }
        const std::vector<std::uint32_t> owners = gather_swimmers(world, water);
        substeps = std::max(substeps, water.pool.advance(water.swimmers, -world.def.gravity.y,
                                                         duration, world.workers));
        for (std::size_t k = 0; k < owners.size(); ++k) {
            const Swimmer& swimmer = water.swimmers[k];
            const Twist added{swimmer.added_velocity, swimmer.added_spin};
            if (owners[k] < scene.bodies.size()) {
                RigidBody& body = scene.bodies[owners[k]];

                body.velocity = body.velocity + added;
                // With cloth about, a jump could land the body in it unseen.
                if (!world.couplings[owners[k]].near)
                    body.pose =
                        Motion{body.pose, {swimmer.added_travel, swimmer.added_turn}}.after(1);
                if (swimmer.wetting->force != Vec3{}) scene.wake(owners[k]);
            } else if (owners[k] != no_index) {
                const Deformable& body = world.deformables[owners[k] - scene.bodies.size()];

                for_rigid_field(*world.engine, body, lump_of(*world.engine, body), added,
                                [&](std::uint32_t particle, const Float4& gain) {
                                    world.engine->particles.velocity[particle] += gain;
                                });
            }
        }
    }
    return substeps;
}

}  // namespace rumple
