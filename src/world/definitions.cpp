// The bodies themselves, as bytes: what a state needs besides, to bring back one that was removed.
#include <map>

#include "solids/hull.h"
#include "solids/solid_mesh.h"
#include "world/state.h"
#include "world/world_data.h"

namespace rumple {
namespace {

void transfer_lists(Lists& lists, Archive& archive) {
    std::vector<std::vector<std::uint32_t>> rows(lists.size());
    for (std::size_t k = 0; k < rows.size(); ++k) rows[k].assign(lists[k].begin(), lists[k].end());
    archive(rows);
    if (!archive.is_loading()) return;
    lists = Lists(rows.size(), [&](const auto& add) {
        for (std::uint32_t k = 0; k < rows.size(); ++k) {
            for (const std::uint32_t item : rows[k]) add(k, item);
        }
    });
}

void transfer_finish(Finish& finish, Archive& archive) {
    archive(finish.friction, finish.restitution, finish.labels);
    if (!archive.pass(finish.grain != nullptr)) return;
    SurfaceGrain grain = finish.grain ? *finish.grain : SurfaceGrain{GrainField({})};
    archive(grain.field, grain.coefficients);
    if (archive.is_loading()) finish.grain = std::make_shared<SurfaceGrain>(std::move(grain));
}

void transfer_part(SolidPart& part, Archive& archive) {
    archive(part.kind, part.shape, part.place, part.bounds, part.size);
    if (archive.pass(part.hull != nullptr)) {
        Hull hull = part.hull ? *part.hull : Hull();
        archive(hull.points, hull.triangles, hull.normals, hull.starts);
        for (Lists* lists : {&hull.corners, &hull.faces_at, &hull.neighbours})
            transfer_lists(*lists, archive);
        if (archive.is_loading()) part.hull = std::make_shared<Hull>(std::move(hull));
    }
    if (!archive.pass(part.mesh != nullptr)) return;
    if (!archive.is_loading())
        return archive(part.mesh->points, part.mesh->triangles, part.mesh->width);
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    double width = 0;
    archive(points, triangles, width);
    part.mesh = std::make_shared<SolidMesh>(std::move(points), std::move(triangles), width);
}

void define(RigidBody& body, Archive& archive) {
    Solid& solid = body.solid;
    archive(body.name, body.mass, body.moments, body.start, body.pose, solid.volume, solid.moments,
            solid.reach, solid.width);
    transfer_finish(body.finish, archive);
    archive.list(solid.parts, [&](SolidPart& part) { transfer_part(part, archive); });
}

void define(ColliderBody& body, Archive& archive) {
    archive(body.name, body.is_shape, body.triangles, body.positions, body.targets, body.from,
            body.to, body.surface);
    transfer_finish(body.finish, archive);
}

void define(ClothParts& cloth, Archive& archive) {
    archive(cloth.sewing_time, cloth.layer, cloth.polygons);
}

void define(SoftParts& soft, Archive& archive) {
    archive(soft.tetrahedra, soft.filled, soft.cells, soft.quadratics, soft.middles,
            soft.middle_pins, soft.riders, soft.supports, soft.cell, soft.thickness);
}

void define(SpringParts& springs, Archive& archive) {
    archive(springs.springs, springs.point_mass);
}

void define(RodParts& rod, Archive& archive) {
    archive.list(rod.curves, [&](RodCurve& curve) { archive(curve.points, curve.closed); });
    archive(rod.junctions, rod.junction_pins, rod.straight, rod.twist, rod.seats);
}

void define(Deformable& body, Archive& archive) {
    archive(body.name, body.pin_to, body.pin_to_rigid, body.self_collision);
    transfer_finish(body.finish, archive);
    const std::size_t kind = archive.pass(body.parts.index());
    if (archive.is_loading()) {
        using Parts = decltype(body.parts);
        body.parts =
            std::array<Parts, 4>{ClothParts(), SoftParts(), SpringParts(), RodParts()}.at(kind);
    }
    // A cloth's can tear, and so are in its state.
    if (body.cloth() == nullptr) archive(body.triangles, body.rest, body.first_positions);
    std::visit([&](auto& parts) { define(parts, archive); }, body.parts);
}

void define(Attachment& attachment, Archive& archive) {
    archive(attachment.name, attachment.body, attachment.slides);
    archive.list(attachment.hosts, [&](Attachment::Host& host) {
        archive(host.kind, host.index, host.rigid, host.triangles);
        transfer_lists(host.triangles_at, archive);
    });
}

void define(Water& water, Archive& archive) {
    WaterGrid& grid = water.pool.grid;
    archive(water.name, water.first_heights, water.basin, water.pool.density, grid.nx, grid.nz,
            grid.stride, grid.origin, grid.dx, grid.dz);
}

void define(ForceField& field, Archive& archive) {
    archive(field.low, field.high, field.nodes, field.forces);
}

void define_all(World::Data& world, Archive& archive) {
    const auto define_each = [&](auto& items) {
        if (archive.is_loading()) items.clear();
        archive.list(items, [&](auto& item) { define(item, archive); });
    };
    define_each(world.deformables);
    define_each(world.colliders);
    define_each(world.rigids.bodies);
    define_each(world.attachments);
    define_each(world.waters);
    define_each(world.classic.surroundings.fields);
    archive(world.classic.surroundings.penalties);
    world.rigids.joints.resize(archive.pass(world.rigids.joints.size()));
    world.contact_pairs.resize(archive.pass(world.contact_pairs.size()), ContactPair({}));
    for (ContactPair& pair : world.contact_pairs) archive(pair);
}

}  // namespace

std::string save_definitions(World& world) {
    Archive archive;
    define_all(world.data(), archive);
    return std::move(archive).saved();
}

void load_definitions(World& world, std::string_view bytes, const Handles* handles) {
    World::Data& data = world.data();
    // Code is not bytes, so only a body that is still there keeps the energies added to it.
    std::map<std::uint32_t, std::vector<TermMaker>> terms;
    for (std::size_t k = 0; k < data.deformables.size(); ++k)
        terms[data.handles.at<ClothId>(k).index] = std::move(data.deformables[k].terms);
    data.engine.reset();
    data.retired.reset();
    Archive archive(bytes);
    define_all(data, archive);
    if (handles != nullptr) data.handles.return_to(*handles);
    for (std::size_t k = 0; k < data.deformables.size(); ++k)
        data.deformables[k].terms = std::move(terms[data.handles.at<ClothId>(k).index]);
    data.rigids.obstacles.clear();
    data.rigid_surfaces.clear();
    data.couplings.assign(data.rigids.bodies.size(), {});
}

}  // namespace rumple
