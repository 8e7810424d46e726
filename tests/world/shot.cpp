#include "world/shot.h"

#include <algorithm>
#include <numbers>

#include "core/rotation.h"
#include "geometry/crossings.h"
#include "geometry/primitives.h"
#include "geometry/topology.h"

namespace rumple::testing {
namespace {

Mesh shape_mesh(const Shape& shape) {
    if (shape.kind == Shape::Kind::sphere) return make_sphere(shape.radius);
    if (shape.kind == Shape::Kind::box) return make_box(shape.size);
    if (shape.kind == Shape::Kind::cylinder) return make_cylinder(shape.radius, shape.height);
    if (shape.kind == Shape::Kind::capsule) return make_capsule(shape.radius, shape.height);
    return {};
}

}  // namespace

ClothMaterial plain_cloth(double stretch, double poisson, double bend) {
    return {.fabric = {.density = 0.2,
                       .warp = stretch,
                       .weft = stretch,
                       .shear = 0,
                       .poisson = poisson,
                       .bend = bend}};
}

Mesh mapped(Mesh mesh, const PointMap& map) {
    for (Vec3& point : mesh.points) point = map(point);
    return mesh;
}

Mesh turned(const Mesh& mesh, const Vec3& axis, double degrees) {
    const Quat turn = rotation_about(normalized(axis), degrees * std::numbers::pi / 180);
    return mapped(mesh, [&](const Vec3& point) { return rotate(turn, point); });
}

std::vector<Pin> pins_where(const Mesh& mesh, const std::function<bool(const Vec3&)>& chosen) {
    std::vector<Pin> pins;
    for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
        if (chosen(mesh.points[point])) pins.push_back({point});
    }
    return pins;
}

Shot::Shot(const WorldDef& def) : world(World::create(def).value()) {}

Shot::Body& Shot::add_cloth(const Mesh& mesh, ClothDef def) {
    def.positions = mesh.points;
    def.triangles = mesh.faces->triangles;
    return bodies.emplace_back(Body{mesh,
                                    mesh,
                                    rumple::add_cloth(world, def).value(),
                                    {},
                                    {},
                                    {def.pins.begin(), def.pins.end()}});
}

Shot::Body& Shot::add_mesh(const Mesh& mesh, double friction) {
    const MeshColliderDef def{
        .positions = mesh.points, .triangles = mesh.faces->triangles, .friction = friction};
    return bodies.emplace_back(Body{mesh, mesh, {}, add_collider(world, def).value()});
}

Shot::Body& Shot::add_shape(const Shape& shape, const Pose& pose, double friction) {
    const ShapeColliderDef def{.shape = shape, .pose = pose, .friction = friction};
    Body& body = bodies.emplace_back(
        Body{shape_mesh(shape), {}, {}, add_collider(world, def).value(), shape});
    move(body, pose);
    return body;
}

void Shot::add_ground(double friction) {
    add_shape({}, {}, friction);
}

void Shot::move(Body& body, const PointMap& map) {
    if (body.collider) {
        body.mesh = mapped(body.first, map);
        move_collider(world, body.collider, body.mesh.points).value();
        return;
    }
    std::vector<Vec3> targets(body.pins.size());
    std::ranges::transform(body.pins, targets.begin(),
                           [&](const Pin& pin) { return map(body.first.points[pin.point]); });
    move_pins(world, body.cloth, targets).value();
}

void Shot::move(Body& body, const Pose& pose) {
    body.mesh = mapped(body.first, [&](const Vec3& point) { return to_world(pose, point); });
    move_collider(world, body.collider, body.shape, pose).value();
}

StepReport Shot::step(double seconds) {
    StepReport report = rumple::step(world, seconds).value();
    time += seconds;
    for (Body& body : bodies) {
        if (body.cloth) read_positions(world, body.cloth, body.mesh.points).value();
    }
    return report;
}

void Shot::run(double seconds) {
    for (long frame = std::lround(seconds / frame_time); frame > 0; --frame) step();
}

std::size_t Shot::crossings(bool with_colliders) const {
    std::vector<Surface> surfaces;
    std::vector<bool> is_cloth;
    for (const Body& body : bodies) {
        if (!body.cloth && !with_colliders) continue;
        surfaces.push_back({body.mesh.points, body.mesh.faces->triangles});
        is_cloth.push_back(static_cast<bool>(body.cloth));
    }
    return std::ranges::count_if(find_crossings(surfaces), [&](const Crossing& crossing) {
        return is_cloth[crossing.edge_surface] || is_cloth[crossing.triangle_surface];
    });
}

double Shot::top_speed(const Body& body) const {
    std::vector<Vec3> velocities(body.mesh.points.size());
    read_velocities(world, body.cloth, velocities).value();
    return length(
        std::ranges::max(velocities, {}, [](const Vec3& v) { return length_squared(v); }));
}

BodyMeasures Shot::measure(const Body& body) {
    return rumple::measure(world, body.cloth).value();
}

double mean_stretch(const Shot::Body& body) {
    const std::vector<Edge> edges = find_edges(body.mesh.faces->triangles);
    double sum = 0;
    for (const Edge& edge : edges) {
        const auto [a, b] = edge.points;
        sum += abs(length(body.mesh.points[a] - body.mesh.points[b]) /
                       length(body.first.points[a] - body.first.points[b]) -
                   1);
    }
    return sum / static_cast<double>(edges.size());
}

}  // namespace rumple::testing
