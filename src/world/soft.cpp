// Adding soft bodies. Once added, they are read and driven as cloth is.
#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "deformable/lattice.h"
#include "geometry/crossings.h"
#include "geometry/tetrahedra.h"
#include "world/finishes.h"
#include "world/thin_parts.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// m: the surface keeps half of this clear. It is cloth's usual millimetre, where the cells allow.
double skin_thickness(double cell) {
    return std::clamp(1e-3, 0.005 * cell, 0.05 * cell);
}

void check_soft_mesh(std::string_view name, const SoftMesh& mesh) {
    const std::size_t count = mesh.points.size();
    check_points(name, "points", mesh.points);
    check_mesh(name, mesh.points, mesh.surface, {});
    for (std::size_t k = 0; k < mesh.tetrahedra.size(); ++k) {
        for (const std::uint32_t point : mesh.tetrahedra[k])
            check_index(name, "tetrahedron", k, point, count);
    }
    for (std::size_t k = 0; k < mesh.supports.size(); ++k)
        check_index(name, "support", k, mesh.supports[k], count);
    if (!mesh.filled.empty())
        check_count(name, "filled", mesh.filled.size(), mesh.tetrahedra.size());
    if (6 * mesh.cells.size() > mesh.tetrahedra.size())
        fail("{}: it has {} cells, and too few tetrahedra for each to have six", name,
             mesh.cells.size());
    for (std::size_t k = 0; k < mesh.cells.size(); ++k) {
        const auto& [corners, center, spreads] = mesh.cells[k];
        const auto own = std::span(mesh.tetrahedra).subspan(6 * k, 6) | std::views::join;
        if (!std::ranges::equal(std::set(own.begin(), own.end()),
                                std::multiset(corners.begin(), corners.end())))
            fail("{}: cell {} does not have the corners of its tetrahedra", name, k);
        for (const double part : {center.x, center.y, center.z})
            check_range(name, "a cell's center", part, 0, 1);
        for (const double spread : spreads)
            check_range(name, "a cell's spreads", spread, 1e-30, 1e30);
    }
    for (const double part : mesh.filled) check_range(name, "filled", part, 1e-6, 2);
    for (std::size_t k = 0; k < mesh.embedded.size(); ++k) {
        const Embedding& embedding = mesh.embedded[k];
        check_index(name, "embedding", k, embedding.point, count);
        check_range(name, "an embedding's tetrahedron", embedding.tetrahedron, 0,
                    static_cast<double>(mesh.tetrahedra.size()) - 1);
        check_range(name, "the sum of an embedding's weights",
                    std::accumulate(embedding.weights.begin(), embedding.weights.end(), 0.0),
                    0.9999, 1.0001);
    }
}

void set_materials(Deformable& body, std::span<const SoftMaterial> materials, Method method) {
    if (materials.size() != 1)
        check_count(body.name, "material", materials.size(), body.given_points());
    for (const SoftMaterial& material : materials) {
        check_range(body.name, "density", material.density, 1e-3, 1e8);
        check_range(body.name, "young", material.young, 1e-3, 1e13);
        check_range(body.name, "poisson", material.poisson, 0, 0.499);
        check_range(body.name, "damping", material.damping, 0, 1e3);
        check_range(body.name, "friction", material.friction, 0, greatest_friction);
        check_range(body.name, "yield", material.yield, 1e-3, never_yields);
        if (material.yield < never_yields && method != Method::newton)
            fail("{}: only the method newton can yield; choose that", body.name);
    }
    body.soft()->materials.assign(materials.begin(), materials.end());
    body.materials.assign(materials.size(), {});
    for (std::size_t k = 0; k < materials.size(); ++k) {
        body.materials[k].fabric.thickness = body.soft()->thickness;
        body.materials[k].friction = materials[k].friction;
    }
    if (materials.size() > 1) {
        body.materials =
            with_middles<ClothMaterial>(body.materials, body.soft()->middles,
                                        [](ClothMaterial mean, const ClothMaterial& other) {
                                            mean.friction = (mean.friction + other.friction) / 2;
                                            return mean;
                                        });
    }
    body.finish.friction = materials[0].friction;
}

/// Returns each one's new index, or no_index for one that is flat.
std::vector<std::uint32_t> take_tetrahedra(std::string_view name, const SoftMesh& mesh,
                                           SoftParts& soft) {
    std::vector<std::uint32_t> kept;
    double volume = 0;
    for (std::size_t k = 0; k < mesh.tetrahedra.size(); ++k) {
        const Tetrahedron& corners = mesh.tetrahedra[k];
        Bounds bounds;
        for (const std::uint32_t point : corners) bounds.grow(mesh.points[point]);
        const double size = abs(signed_volume(mesh.points, corners));
        const bool sound = size > 1e-7 * std::pow(length(bounds.size()), 3);
        kept.push_back(sound ? static_cast<std::uint32_t>(soft.tetrahedra.size()) : no_index);
        if (!sound && k < 6 * mesh.cells.size())
            fail("{}: cell {} is flat; give a smaller cell", name, k / 6);
        if (!sound) continue;
        soft.tetrahedra.push_back(corners);
        soft.filled.push_back(mesh.filled.empty() ? 1 : mesh.filled[k]);
        volume += size;
    }
    soft.cell = std::cbrt(6 * volume / static_cast<double>(soft.tetrahedra.size()));
    soft.cells = mesh.cells;
    soft.thickness = skin_thickness(soft.cell);
    return kept;
}

/// A point that is on a corner, or at the same place as another, is welded to that. The rest ride.
void embed_points(const SoftMesh& mesh, std::span<const std::uint32_t> kept, Deformable& body) {
    SoftParts& soft = *body.soft();
    std::map<std::pair<std::uint32_t, std::array<double, 4>>, std::uint32_t> places;
    for (const auto& [point, given, weights] : mesh.embedded) {
        if (kept[given] == no_index)
            fail("{}: point {} is embedded in a flat tetrahedron; choose another", body.name,
                 point);
        const auto heaviest = std::ranges::max_element(weights);
        const bool on_corner = abs(*heaviest - 1) < 1e-7 && std::ranges::min(weights) > -1e-7;
        body.welded[point] = on_corner ? soft.tetrahedra[kept[given]][heaviest - weights.begin()]
                                       : places.try_emplace({given, weights}, point).first->second;
        if (body.welded[point] != point) continue;
        Rider& rider = soft.riders.emplace_back(Rider{
            .point = point, .corners = soft.tetrahedra[kept[given]], .tetrahedron = kept[given]});
        std::ranges::transform(weights, rider.weights.begin(),
                               [](double weight) { return static_cast<float>(weight); });
    }
}

/// Those that are not corners of the surface already.
void take_supports(const SoftMesh& mesh, Deformable& body) {
    std::vector<bool> known(body.rest.size());
    for (const Triangle& triangle : body.clean.triangles) {
        for (const std::uint32_t point : triangle) known[point] = true;
    }
    std::vector<Vec3> places;
    for (const std::uint32_t given : mesh.supports) {
        const std::uint32_t point = body.welded[given];
        if (known[point]) continue;
        known[point] = true;
        body.soft()->supports.push_back({point});
        places.push_back(body.rest[point]);
    }
    if (places.empty()) return;
    auto support = body.soft()->supports.begin();
    for (const SurfaceBinding& binding : bind_to_surface(places, body.rest, body.clean.triangles))
        (support++)->triangle = binding.triangle;
}

void measure_riders(Deformable& body) {
    SoftParts& soft = *body.soft();
    std::vector<double> areas(body.rest.size());
    for (const auto& [a, b, c] : body.clean.triangles) {
        for (const std::uint32_t point : {a, b, c})
            areas[point] +=
                length(cross(body.rest[b] - body.rest[a], body.rest[c] - body.rest[a])) / 6;
    }
    for (const Support& support : soft.supports) areas[support.point] = square(soft.cell) / 2;
    std::vector<bool> held(body.rest.size());
    for (const Tetrahedron& corners : soft.tetrahedra) {
        for (const std::uint32_t point : corners) held[point] = true;
    }
    for (Rider& rider : soft.riders) {
        rider.area = static_cast<float>(
            std::clamp(areas[rider.point], 0.01 * square(soft.cell), square(soft.cell)));
        held[rider.point] = true;
    }
    for (std::size_t point = 0; point < held.size(); ++point) {
        if (areas[point] > 0 && !held[point])
            fail("{}: point {} of the surface is in no tetrahedron; embed it", body.name, point);
    }
}

Deformable make_soft(const SoftDef& def, Method method) {
    const SoftMesh& mesh = def.mesh;
    Deformable body;
    body.name = def.name;
    body.rest = mesh.points;
    body.positions = def.positions.empty()
                         ? mesh.points
                         : std::vector(def.positions.begin(), def.positions.end());
    body.first_positions = body.positions;
    body.velocities.assign(mesh.points.size(), def.velocity);
    body.welded = unwelded(mesh.points.size());
    SoftParts& soft = body.parts.emplace<SoftParts>();
    const std::vector<std::uint32_t> kept = take_tetrahedra(def.name, mesh, soft);
    if (soft.tetrahedra.empty())
        fail("{}: it has no tetrahedron with any volume; a soft body needs one", def.name);
    embed_points(mesh, kept, body);
    body.triangles =
        mesh.surface.empty() ? outer_faces(mesh.points, mesh.tetrahedra) : mesh.surface;
    clean_cloth(body);
    take_supports(mesh, body);
    measure_riders(body);
    for (const Pin& pin : def.pins)
        body.pins.push_back(
            {pin.point, pin.weight, body.positions[pin.point], body.positions[pin.point]});
    if (method == Method::newton) add_middles(body);
    set_materials(body, def.painted.empty() ? std::span(&def.material, 1) : def.painted, method);
    body.finish = checked_finish({def.name,
                                  def.material_name,
                                  body.finish.friction,
                                  0,
                                  def.grain,
                                  {},
                                  body.positions,
                                  body.triangles});
    // Crossings that are part of the rest shape could never be undone.
    body.self_collision =
        def.self_collision && find_crossings(body.rest, body.clean.triangles).empty();
    return body;
}

ClothId as_cloth(const World& world, SoftId id) {
    if (!find_body(id, world.data().handles, world.data().deformables).soft())
        fail("the handle is not a soft body's");
    return {id.index, id.generation};
}

}  // namespace

Result<SoftMesh> fill_with_tetrahedra(const FillDef& def) {
    return attempt([&] {
        check_mesh(def.name, def.positions, def.triangles, def.weld_groups);
        check_range(def.name, "cell", def.cell, 0, greatest_coordinate);
        check_shape(def.name, {}, {{}, def.orientation});
        Result<SoftMesh> mesh = attempt([&] { return fill_lattice(def); });
        if (!mesh) fail("{}: {}", def.name, mesh.error().message);
        return std::move(mesh).value();
    });
}

Result<SoftId> add_soft(World& world, const SoftDef& def) {
    return attempt([&] {
        if (takes_only_springs(world.data().def.method))
            fail(
                "{}: pbd and fast_mass_spring know only springs, which cannot hold a solid's "
                "modulus and ratio; choose another method, or make it of springs",
                def.name);
        check_soft_mesh(def.name, def.mesh);
        if (!def.positions.empty())
            check_count(def.name, "positions", def.positions.size(), def.mesh.points.size());
        check_points(def.name, "positions", def.positions);
        check_vector(def.name, "velocity", def.velocity);
        check_pins(def.name, def.pins, def.mesh.points.size());
        const ClothId id =
            add_deformable(world.data(), make_soft(def, world.data().def.method), def.pin_to);
        return SoftId{id.index, id.generation};
    });
}

Result<void> set_material(World& world, SoftId id, std::span<const SoftMaterial> material) {
    return attempt([&] {
        Deformable& body =
            world.data().deformables[world.data().handles.index_of(as_cloth(world, id))];
        if (std::ranges::equal(material, body.soft()->materials)) return;
        set_materials(body, material, world.data().def.method);
        world.data().change_materials();
    });
}

Result<void> move_pins(World& world, SoftId id, std::span<const Vec3> targets) {
    return attempt([&] { move_pins(world, as_cloth(world, id), targets).value(); });
}
Result<void> set_pin_weights(World& world, SoftId id, std::span<const double> weights) {
    return attempt([&] { set_pin_weights(world, as_cloth(world, id), weights).value(); });
}
Result<void> read_positions(const World& world, SoftId id, std::span<Vec3> positions) {
    return attempt([&] { read_positions(world, as_cloth(world, id), positions).value(); });
}
Result<void> read_velocities(const World& world, SoftId id, std::span<Vec3> velocities) {
    return attempt([&] { read_velocities(world, as_cloth(world, id), velocities).value(); });
}
Result<BodyMeasures> measure(World& world, SoftId id) {
    return attempt([&] { return measure(world, as_cloth(world, id)).value(); });
}

}  // namespace rumple
