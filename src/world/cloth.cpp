// Adding cloth, changing it, and reading it back.
#include <algorithm>
#include <numeric>

#include "world/finishes.h"
#include "world/thin_parts.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

void check_materials(std::string_view name, std::span<const ClothMaterial> materials,
                     std::size_t points) {
    if (materials.size() != 1) check_count(name, "material", materials.size(), points);
    for (const ClothMaterial& material : materials) {
        const Fabric& fabric = material.fabric;
        check_range(name, "density", fabric.density, 1e-6, 1e6);
        check_range(name, "stretch", fabric.warp, 1e-6, 1e12);
        check_range(name, "stretch", fabric.weft, 1e-6, 1e12);
        check_range(name, "shear", fabric.shear, 0, 1e12);
        check_range(name, "compression", fabric.compression, 0, 1e12);
        check_range(name, "poisson", fabric.poisson, 0, 0.9);
        check_range(name, "bend", fabric.bend, 0, 1e6);
        check_range(name, "bend", fabric.weft_bend.value_or(0), 0, 1e6);
        for (const double limit : fabric.max_stretch)
            check_range(name, "max_stretch", limit, 0, never_taut);
        check_range(name, "thickness", fabric.thickness, 1e-6, 10);
        check_range(name, "damping", material.damping, 0, 1e3);
        check_range(name, "friction", material.friction, 0, 1e3);
        check_range(name, "sliding_friction", material.sliding_friction, 0, 1);
        check_range(name, "pressure", material.pressure, -1e15, 1e15);
        check_range(name, "crease", material.crease, 1e-6, never_creases);
        check_range(name, "tear", material.tear, 1e-3, never_tears);
        for (const double scale : material.rest_scale)
            check_range(name, "rest_scale", scale, 0.01, 100);
    }
}

void check_method(const World::Data& world, std::string_view name,
                  std::span<const ClothMaterial> materials) {
    if (takes_only_springs(world.def.method) && std::ranges::any_of(materials, is_rescaled))
        fail("{}: this method takes cloth as springs, which have no rest_scale; choose newton",
             name);
    if (world.def.method != Method::newton &&
        std::ranges::min(materials, {}, &ClothMaterial::crease).crease < never_creases)
        fail("{}: only the method newton can crease; choose that", name);
    if (world.def.method != Method::newton && std::ranges::any_of(materials, can_tear))
        fail("{}: only the method newton can tear; choose that", name);
}

void check_cloth(const ClothDef& def) {
    const std::size_t points = def.positions.size();
    check_mesh(def.name, def.positions, def.triangles, def.weld_groups);
    if (!def.rest.empty()) check_count(def.name, "rest", def.rest.size(), points);
    check_points(def.name, "rest", def.rest);
    if (!def.warp_directions.empty()) {
        check_count(def.name, "warp_directions", def.warp_directions.size(), def.triangles.size());
    }
    if (!def.polygons.empty())
        check_count(def.name, "polygons", def.polygons.size(), def.triangles.size());
    check_points(def.name, "warp_directions", def.warp_directions);
    check_vector(def.name, "velocity", def.velocity);
    check_range(def.name, "sewing_time", def.sewing_time, 0, 1e6);
    check_pins(def.name, def.pins, points);
    for (std::size_t k = 0; k < def.stitches.size(); ++k) {
        for (const std::uint32_t point : def.stitches[k])
            check_index(def.name, "stitch", k, point, points);
    }
}

/// Binds each pin to the nearest point of the host, no nearer to it than their thicknesses allow.
void bind_pins(const World::Data& world, const Deformable& host, Deformable& cloth) {
    std::vector<Vec3> surface(host.positions.size());
    for (std::uint32_t point = 0; point < surface.size(); ++point)
        surface[point] = position_of(world, host, point);
    std::vector<Vec3> points;
    points.reserve(cloth.pins.size());
    for (const PinState& pin : cloth.pins) points.push_back(pin.from);
    const std::vector<SurfaceBinding> bindings =
        bind_to_surface(points, surface, host.clean.triangles);
    const double room =
        (host.materials[0].fabric.thickness + cloth.materials[0].fabric.thickness) / 2;
    for (std::size_t k = 0; k < bindings.size(); ++k) {
        SurfaceBinding& binding = cloth.pins[k].binding = bindings[k];
        cloth.pins[k].host_points = host.clean.triangles[binding.triangle];
        const double needed =
            sqrt(max(square(room) - square(binding.offset.x) - square(binding.offset.y), 0.0));
        if (abs(binding.offset.z) < needed)
            binding.offset.z = binding.offset.z < -1e-9 ? -needed : needed;
    }
}

double mean_friction(std::span<const ClothMaterial> materials) {
    double sum = 0;
    for (const ClothMaterial& material : materials) sum += material.friction;
    return min(sum / static_cast<double>(materials.size()), greatest_friction);
}

/// The two sides of a seam that start out touching would pass through each other until it closed.
void close_touching_stitches(Deformable& cloth) {
    std::vector<Stitch>& stitches = cloth.cloth()->stitches;
    const auto open = std::ranges::stable_partition(stitches, [&](const Stitch& stitch) {
        return length(cloth.positions[stitch[0]] - cloth.positions[stitch[1]]) <
               cloth.materials[0].fabric.thickness;
    });
    std::vector<Stitch> left(open.begin(), open.end());
    stitches.erase(open.begin(), open.end());
    cloth.welded = sewn_points(cloth);
    stitches = std::move(left);
}

Deformable make_cloth(const ClothDef& def) {
    Deformable cloth;
    cloth.name = def.name;
    cloth.positions.assign(def.positions.begin(), def.positions.end());
    cloth.first_positions = cloth.positions;
    cloth.velocities.assign(def.positions.size(), def.velocity);
    cloth.triangles.assign(def.triangles.begin(), def.triangles.end());
    const std::span<const Vec3> rest = def.rest.empty() ? def.positions : def.rest;
    cloth.rest.assign(rest.begin(), rest.end());
    ClothParts& own = cloth.parts.emplace<ClothParts>();
    own.warp_directions.assign(def.warp_directions.begin(), def.warp_directions.end());
    const auto materials = def.painted.empty() ? std::span(&def.material, 1) : def.painted;
    check_materials(def.name, materials, def.positions.size());
    cloth.materials.assign(materials.begin(), materials.end());
    cloth.finish = checked_finish({def.name,
                                   def.material_name,
                                   mean_friction(materials),
                                   0,
                                   def.grain,
                                   {},
                                   def.positions,
                                   def.triangles});
    for (const Pin& pin : def.pins) {
        cloth.pins.push_back(
            {pin.point, pin.weight, def.positions[pin.point], def.positions[pin.point]});
    }
    own.stitches.assign(def.stitches.begin(), def.stitches.end());
    own.sewing_time = own.sewing_left = def.sewing_time;
    if (std::ranges::any_of(materials, is_rescaled)) own.scaling_left = scaling_time;
    own.layer = def.layer;
    own.polygons.assign(def.polygons.begin(), def.polygons.end());
    cloth.self_collision = def.self_collision;
    cloth.welded = def.weld ? weld_points(def.positions, def.triangles, def.weld_groups)
                            : unwelded(def.positions.size());
    close_touching_stitches(cloth);
    clean_cloth(cloth);
    if (cloth.clean.triangles.empty()) {
        fail("{}: it has no face with any area; cloth needs a surface", def.name);
    }
    return cloth;
}

/// A point that only degenerate faces use keeps its place beside their other corners.
void carry_along(const Deformable& cloth, std::span<Vec3> positions) {
    const auto simulated = [&](std::uint32_t point) { return cloth.particles[point] != no_index; };
    for (const Triangle& triangle : cloth.triangles) {
        for (std::size_t k = 0; k < 3; ++k) {
            std::uint32_t a = triangle[(k + 1) % 3];
            std::uint32_t b = triangle[(k + 2) % 3];
            if (simulated(triangle[k]) || (!simulated(a) && !simulated(b))) continue;
            if (!simulated(a)) a = b;
            if (!simulated(b)) b = a;
            const std::vector<Vec3>& first = cloth.first_positions;
            const Vec3 away = first[triangle[k]] - first[a];
            const double along =
                unit_ratio(dot(away, first[b] - first[a]), length_squared(first[b] - first[a]));
            positions[triangle[k]] =
                lerp(positions[a], positions[b], along) + away - (first[b] - first[a]) * along;
        }
    }
}

}  // namespace

void check_pins(std::string_view name, std::span<const Pin> pins, std::size_t points) {
    for (std::size_t k = 0; k < pins.size(); ++k) {
        check_index(name, "pin", k, pins[k].point, points);
        check_range(name, "pin_weight", pins[k].weight, 0, 1);
    }
}

ClothId add_deformable(World::Data& world, Deformable body, const PinHost& host) {
    const auto ride_on = [&](auto id) {
        const Deformable& other = find_body(id, world.handles, world.deformables);
        if (other.rod())
            fail("{}: pins cannot ride on {}, as a rod has no surface; tie them with an attachment",
                 body.name, other.name);
        bind_pins(world, other, body);
        body.pin_to = world.handles.index_of(id);
    };
    if (const auto* cloth = std::get_if<ClothId>(&host)) ride_on(*cloth);
    if (const auto* soft = std::get_if<SoftId>(&host)) ride_on(*soft);
    if (const auto* rigid = std::get_if<RigidId>(&host)) {
        const Placement place =
            placement_of(find_body(*rigid, world.handles, world.rigids.bodies).pose);
        for (PinState& pin : body.pins) pin.from = pin.to = within(place, pin.from);
        body.pin_to_rigid = world.handles.index_of(*rigid);
    }
    set_engine_aside(world);
    world.deformables.push_back(std::move(body));
    return world.handles.issue<ClothId>();
}

void clean_cloth(Deformable& cloth) {
    cloth.clean = clean_triangles(cloth.rest, cloth.triangles, cloth.welded);
    const std::vector<Triangle>& triangles = cloth.clean.triangles;
    const Pieces pieces = find_pieces(cloth.positions.size(), triangles);
    std::vector<bool> open(pieces.count, false);
    for (const Edge& edge : find_edges(triangles)) {
        if (edge.side_count % 2 == 1) open[pieces.of_point[edge.points[0]]] = true;
    }
    cloth.closed = std::ranges::count(open, true) == 0;

    // Sewn panels are flat at rest and apart at first, so only the present shape tells inside from
    // out.
    std::vector<double> volumes(pieces.count);
    const std::vector<Vec3>& shape = cloth.soft() ? cloth.rest : cloth.positions;
    const Vec3 corner = shape[0];
    for (const auto& [a, b, c] : triangles) {
        volumes[pieces.of_point[a]] +=
            dot(shape[a] - corner, cross(shape[b] - corner, shape[c] - corner));
    }
    cloth.outward.clear();
    for (const Triangle& triangle : triangles) {
        const std::uint32_t piece = pieces.of_point[triangle[0]];
        cloth.outward.push_back(!open[piece] && volumes[piece] < 0 ? -1 : 1);
    }
}

std::vector<std::uint32_t> sewn_points(const Deformable& cloth) {
    std::vector<std::uint32_t> welded = cloth.welded;
    DisjointSets sets(welded.size());
    for (std::uint32_t point = 0; point < welded.size(); ++point) sets.join(point, welded[point]);
    for (const Stitch& stitch : cloth.stitches()) sets.join(stitch[0], stitch[1]);
    for (std::uint32_t& point : welded) point = sets.find(point);
    return welded;
}

Vec3 position_of(const World::Data& world, const Deformable& cloth, std::uint32_t point) {
    if (!world.engine || !world.engine->stepped || cloth.particles[point] == no_index) {
        return cloth.positions[point];
    }
    return world.engine->particles.origin + world.engine->particles.start(cloth.particles[point]);
}

Vec3 velocity_of(const World::Data& world, const Deformable& cloth, std::uint32_t point) {
    if (!world.engine) return cloth.velocities[point];
    if (cloth.particles[point] == no_index) return {};
    const Particles& particles = world.engine->particles;
    const Float4& acceleration = particles.acceleration[cloth.particles[point]];
    return vector_cast<double>(particles.velocity[cloth.particles[point]].xyz()) +
           vector_cast<double>(acceleration.xyz()) * (world.engine->substep / 2);
}

Result<ClothId> add_cloth(World& world, const ClothDef& def) {
    return attempt([&] {
        World::Data& data = world.data();
        check_cloth(def);
        check_method(data, def.name,
                     def.painted.empty() ? std::span(&def.material, 1) : def.painted);
        return add_deformable(data, make_cloth(def), def.pin_to);
    });
}

Result<void> move_pins(World& world, ClothId id, std::span<const Vec3> targets) {
    return attempt([&] {
        Deformable& cloth = find_body(id, world.data().handles, world.data().deformables);
        check_count(cloth.name, "targets", targets.size(), cloth.given_pins());
        check_points(cloth.name, "targets", targets);
        if (cloth.pin_to_rigid) return;
        auto pin = cloth.pins.begin();
        for (const Vec3& target : targets) (pin++)->to = target;
        for (const auto [a, b] : cloth.middle_pins()) (pin++)->to = halfway(targets[a], targets[b]);
    });
}

Result<void> set_pin_weights(World& world, ClothId id, std::span<const double> weights) {
    return attempt([&] {
        World::Data& data = world.data();
        Deformable& cloth = find_body(id, data.handles, data.deformables);
        check_count(cloth.name, "pin_weight", weights.size(), cloth.given_pins());
        for (const double weight : weights) check_range(cloth.name, "pin_weight", weight, 0, 1);
        for (std::size_t k = 0; k < cloth.pins.size(); ++k) {
            const auto own = static_cast<std::uint32_t>(k);
            const auto [a, b] =
                k < weights.size() ? EdgeEnds{own, own} : cloth.middle_pins()[k - weights.size()];
            const double weight = min(weights[a], weights[b]);
            if (cloth.pins[k].weight != weight) {
                data.stir();
                if (cloth.rod() != nullptr) data.change_materials();  // For its clamps.
            }
            const bool was_exact = std::exchange(cloth.pins[k].weight, weight) == 1;
            if (cloth.soft() && was_exact && weight == 0) cloth.soft()->maybe_crushed = true;
            if (was_exact != (weight == 1)) data.change_materials();
        }
    });
}

Result<void> set_material(World& world, ClothId id, std::span<const ClothMaterial> material) {
    return attempt([&] {
        World::Data& data = world.data();
        Deformable& cloth = find_body(id, data.handles, data.deformables);
        if (cloth.cloth() == nullptr) fail("{}: it is not cloth, and has no fabric", cloth.name);
        std::vector<ClothMaterial> all = with_copies(cloth, material);
        check_materials(cloth.name, all, cloth.positions.size());
        check_method(data, cloth.name, all);
        if (all == cloth.materials) return;
        cloth.materials = std::move(all);
        cloth.finish.friction = mean_friction(material);
        data.change_materials();
    });
}

Result<void> set_rest(World& world, ClothId id, std::span<const Vec3> rest) {
    return attempt([&] {
        World::Data& data = world.data();
        Deformable& cloth = find_body(id, data.handles, data.deformables);
        if (cloth.cloth() == nullptr) fail("{}: only cloth can change its rest shape", cloth.name);
        std::vector<Vec3> all = with_copies(cloth, rest);
        check_count(cloth.name, "rest", all.size(), cloth.positions.size());
        check_points(cloth.name, "rest", all);
        for (const std::uint32_t source : cloth.clean.sources) {
            const auto [a, b, c] = cloth.triangles[source];
            if (is_degenerate(all[a], all[b], all[c]))
                fail("{}: its rest shape leaves triangle {} with no area", cloth.name, source);
        }
        cloth.cloth()->moved_rest = std::move(all);
        data.change_materials();
    });
}

Result<void> read_positions(const World& world, ClothId id, std::span<Vec3> positions) {
    return attempt([&] {
        const World::Data& data = world.data();
        const Deformable& cloth = find_body(id, data.handles, data.deformables);
        check_count(cloth.name, "positions", positions.size(), cloth.given_points());
        for (std::uint32_t point = 0; point < positions.size(); ++point)
            positions[point] = position_of(data, cloth, point);
        if (data.time > 0 && !cloth.soft() && !cloth.particles.empty() &&
            cloth.clean.triangles.size() < cloth.triangles.size()) {
            carry_along(cloth, positions);
        }
    });
}

Result<void> read_velocities(const World& world, ClothId id, std::span<Vec3> velocities) {
    return attempt([&] {
        const World::Data& data = world.data();
        const Deformable& cloth = find_body(id, data.handles, data.deformables);
        check_count(cloth.name, "velocities", velocities.size(), cloth.given_points());
        for (std::uint32_t point = 0; point < velocities.size(); ++point)
            velocities[point] = velocity_of(data, cloth, point);
    });
}

}  // namespace rumple
