// Bodies of springs, and the model that the classic methods step.
#include <algorithm>
#include <numbers>

#include "world/finishes.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

void check_method(const World& world, std::string_view name) {
    if (is_classic(world.data().def.method)) return;
    fail(
        "{}: its values are for each spring or point, and newton and xpbd take only measured "
        "materials; choose a classic method, such as rk4 or fast_mass_spring",
        name);
}

void check_springs(const SpringsDef& def) {
    const std::size_t count = def.positions.size();
    check_mesh(def.name, def.positions, def.triangles, def.weld_groups);
    for (const auto& [field, vectors] :
         {std::pair{"rest", def.rest}, {"velocities", def.velocities}}) {
        if (!vectors.empty()) check_count(def.name, field, vectors.size(), count);
        check_points(def.name, field, vectors);
    }
    for (std::size_t k = 0; k < def.springs.size(); ++k) {
        const Spring& spring = def.springs[k];
        for (const std::uint32_t point : spring.points)
            check_index(def.name, "spring", k, point, count);
        check_range(def.name, "a spring's length", spring.length, 0, greatest_coordinate);
        check_range(def.name, "stiffness", spring.stiffness, -1e15, 1e15);
        check_range(def.name, "damping", spring.damping, -1e15, 1e15);
    }
    check_range(def.name, "mass", def.point_mass.value_or(def.mass), 1e-15, 1e15);
    check_range(def.name, "thickness", def.thickness, 1e-6, 10);
    check_pins(def.name, def.pins, count);
}

/// A mesh of equilateral springs has the modulus 2 k / sqrt(3). A spring across each hinge resists
/// folding about as a strip of the fabric would.
void add_cloth_springs(const Deformable& cloth, std::vector<Spring>& springs) {
    const std::vector<Triangle>& triangles = cloth.clean.triangles;
    const auto corner = [&](std::uint32_t side, std::uint32_t turn) {
        return cloth.triangles[cloth.clean.sources[side / 3]][(side + turn) % 3];
    };
    for (const Edge& edge : find_edges(triangles)) {
        const std::uint32_t side = edge.sides[0];
        const ClothMaterial& material =
            cloth.materials[cloth.materials.size() > 1 ? corner(side, 1) : 0];
        const auto add = [&](std::uint32_t a, std::uint32_t b, SpringKind kind, double stiffness) {
            if (cloth.particles[a] != cloth.particles[b])
                springs.push_back({{cloth.particles[a], cloth.particles[b]},
                                   kind,
                                   length(cloth.rest[a] - cloth.rest[b]),
                                   stiffness,
                                   stiffness * material.damping});
        };
        const double modulus = (material.fabric.warp + material.fabric.weft) / 2;
        add(corner(side, 1), corner(side, 2), SpringKind::structural,
            modulus * std::numbers::sqrt3 / (edge.side_count > 1 ? 2 : 4));
        if (edge.side_count < 2 || material.fabric.bend == 0) continue;
        // The two sides of a seam lie apart at rest.
        const std::uint32_t other = edge.sides[1];
        if (std::minmax({corner(side, 1), corner(side, 2)}) !=
            std::minmax({corner(other, 1), corner(other, 2)}))
            continue;
        const double span =
            length_squared(cloth.rest[corner(side, 0)] - cloth.rest[corner(other, 0)]);
        add(corner(side, 0), corner(other, 0), SpringKind::bend,
            min(48 * material.fabric.bend / span, modulus));
    }
}

}  // namespace

void build_classic_model(World::Data& world) {
    Engine& engine = *world.engine;
    ClassicModel& model = world.classic;
    model.settings = world.def.classic;
    model.springs.clear();
    model.has_elements = false;
    model.mass.assign(
        engine.model.mass.begin(),
        engine.model.mass.begin() + static_cast<std::ptrdiff_t>(engine.model.first_body_point));
    for (const Deformable& body : world.deformables) {
        for (Spring spring : body.springs() ? body.springs()->springs : std::span<const Spring>()) {
            for (std::uint32_t& point : spring.points) point = body.particles[point];
            model.springs.push_back(spring);
        }
        if (body.springs()) {
            for_particles(body, [&](std::uint32_t /*point*/, std::uint32_t particle) {
                model.mass[particle] = body.springs()->point_mass;
            });
        } else if (takes_only_springs(world.def.method)) {
            add_cloth_springs(body, model.springs);
            engine.model.sheets.bends = false;
        } else {
            model.has_elements = true;
        }
    }
}

Result<ClothId> add_springs(World& world, const SpringsDef& def) {
    return attempt([&] {
        check_method(world, def.name);
        check_springs(def);
        Deformable body;
        body.name = def.name;
        body.positions.assign(def.positions.begin(), def.positions.end());
        body.first_positions = body.positions;
        body.rest =
            def.rest.empty() ? body.positions : std::vector(def.rest.begin(), def.rest.end());
        body.velocities.assign(def.velocities.begin(), def.velocities.end());
        body.velocities.resize(def.positions.size());
        body.triangles.assign(def.triangles.begin(), def.triangles.end());
        body.welded = def.weld ? weld_points(def.positions, def.triangles, def.weld_groups)
                               : unwelded(def.positions.size());
        SpringParts& own = body.parts.emplace<SpringParts>();
        std::vector<bool> joined(def.positions.size());
        for (Spring spring : def.springs) {
            for (std::uint32_t& point : spring.points) joined[point = body.welded[point]] = true;
            if (spring.points[0] != spring.points[1]) own.springs.push_back(spring);
        }
        if (own.springs.empty())
            fail("{}: it has no springs; give it a grid, a whole lattice or a mesh with faces",
                 def.name);
        own.point_mass = def.point_mass.value_or(
            def.mass / static_cast<double>(std::ranges::count(joined, true)));
        // Its triangles are a sheet with no stiffness, for contact, wind and PBD's hinges.
        body.materials = {{.fabric = {.warp = 0,
                                      .weft = 0,
                                      .shear = 0,
                                      .compression = 0,
                                      .poisson = 0,
                                      .bend = 0,
                                      .thickness = def.thickness},
                           .damping = 0,
                           .friction = def.friction}};
        body.finish =
            checked_finish({def.name, {}, def.friction, 0, {}, {}, def.positions, def.triangles});
        for (const Pin& pin : def.pins)
            body.pins.push_back(
                {pin.point, pin.weight, def.positions[pin.point], def.positions[pin.point]});
        clean_cloth(body);
        body.self_collision = def.self_collision && !body.clean.triangles.empty();
        body.closed &= !body.clean.triangles.empty();
        return add_deformable(world.data(), std::move(body), def.pin_to);
    });
}

Result<void> add_force_field(World& world, std::string_view name, ForceField field) {
    return attempt([&] {
        check_method(world, name);
        check_points(name, "its corners", std::array{field.low, field.high});
        const Vec3 size = field.high - field.low;
        check_range(name, "its least side", std::min({size.x, size.y, size.z}), 1e-9, HUGE_VAL);
        for (const std::uint32_t count : field.nodes) check_range(name, "nodes", count, 1, 1e6);
        check_count(name, "forces", field.forces.size(),
                    std::size_t{1} * field.nodes[0] * field.nodes[1] * field.nodes[2]);
        check_points(name, "forces", field.forces);
        world.data().classic.surroundings.fields.push_back(std::move(field));
    });
}

Result<void> add_penalty(World& world, std::string_view name, Penalty penalty) {
    return attempt([&] {
        check_method(world, name);
        check_range(name, "stiffness", penalty.stiffness, -1e15, 1e15);
        check_range(name, "damping", penalty.damping, -1e15, 1e15);
        if (auto* plane = std::get_if<Penalty::Plane>(&penalty.bound)) {
            const double size = length(plane->normal);
            if (!(size > 0 && std::isfinite(size + plane->offset)))
                fail("{}: its normal has no direction, or a value is not finite", name);
            *plane = {plane->normal / size, plane->offset / size};
        } else {
            const auto [low, high] = std::get<Penalty::Box>(penalty.bound);
            check_points(name, "its corners", std::array{low, high});
        }
        world.data().classic.surroundings.penalties.push_back(penalty);
        retire_engine(world.data());
    });
}

}  // namespace rumple
