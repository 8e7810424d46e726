#include "world/marks.h"

#include <algorithm>

#include "core/affine.h"
#include "world/world_data.h"

namespace rumple {
namespace {

template <class Item>
void thin(std::vector<Item>& items) {
    if (items.size() <= Marks::most) return;
    for (std::size_t k = 0; k < Marks::most; ++k) items[k] = items[k * items.size() / Marks::most];
    items.resize(Marks::most);
    items.shrink_to_fit();
}

void add_contacts(const World::Data& world, std::vector<Marks::Arrow>& contacts) {
    for (const ContactLink& link : world.rigid_solver.links()) {
        const Manifold& manifold = link.contact->manifold;
        for (std::uint32_t k = 0; k < manifold.count; ++k) {
            if (link.contact->loads[k] <= 0 && manifold.separations[k] > 0) continue;
            contacts.push_back(
                {world.rigids[link.a].pose.position + vector_cast<double>(manifold.arms[k]),
                 vector_cast<double>(manifold.normal)});
        }
    }
    if (!world.engine || !world.engine->collisions) return;
    const Engine& engine = *world.engine;
    for (const Contact& contact : engine.collisions->contacts()) {
        // The side whose weights have the sign of the first.
        Vec3 sum;
        double weight = 0;
        for (std::uint32_t k = 0; k < contact.jacobian.count; ++k) {
            if (contact.jacobian.weights[k] * contact.jacobian.weights[0] <= 0 ||
                contact.jacobian.points[k] >= engine.model.first_body_point)
                continue;
            sum += engine.particles.start(contact.jacobian.points[k]) * contact.jacobian.weights[k];
            weight += contact.jacobian.weights[k];
        }
        if (weight != 0 && contact.memory.push > 0)
            contacts.push_back(
                {engine.particles.origin + sum / weight, vector_cast<double>(contact.normal)});
    }
}

/// Calls visit(point, pitch) over the faces of a box about the origin, evenly.
void for_points_on_box(const Vec3& size, int along_longest,
                       FunctionRef<void(const Vec3&, double)> visit) {
    const double pitch = std::max({size.x, size.y, size.z}) / along_longest;
    const auto middles = [&](int axis) {
        const double side = component(size, axis % 3);
        std::vector<Vec3> all(static_cast<std::size_t>(max(1.0, std::round(side / pitch))));
        for (std::size_t k = 0; k < all.size(); ++k)
            all[k] = Affine{}.axes[axis % 3] * (side * ((k + 0.5) / all.size() - 0.5));
        return all;
    };
    for (int face = 0; face < 6 && pitch > 0; ++face) {
        const Vec3 out =
            Affine{}.axes[face % 3] * (component(size, face % 3) * (face < 3 ? 0.5 : -0.5));
        for (const Vec3& row : middles(face + 1)) {
            for (const Vec3& column : middles(face + 2)) visit(out + row + column, pitch);
        }
    }
}

/// The same over an exact shape, in its own coordinates.
void for_points_on(const Shape& shape, int along_longest,
                   FunctionRef<void(const Vec3&, double)> visit) {
    using enum Shape::Kind;
    if (shape.kind == box) return for_points_on_box(shape.size, along_longest, visit);
    const double radius = shape.radius, half = shape.kind == sphere ? 0 : shape.height / 2;
    const Vec3 size = Vec3{radius, half + (shape.kind == cylinder ? 0 : radius), radius} * 2.0;
    for_points_on_box(size, along_longest, [&](const Vec3& point, double pitch) {
        const Vec3 on_axis{0, std::clamp(point.y, -half, half), 0};
        const double reach = shape.kind == cylinder ? max(abs(point.x), abs(point.z)) : radius;
        visit(on_axis + normalized(point - on_axis) * reach, pitch);
    });
}

/// At the middle of each triangle. `now(point)` is where that is.
void add_mesh_grain(const MeshBody& body, FunctionRef<Vec3(std::uint32_t)> now,
                    std::vector<Marks::Arrow>& grains) {
    for (std::size_t k = 0; body.finish.grain && k < body.triangles.size();
         k += 1 + body.triangles.size() / Marks::most) {
        const auto [a, b, c] = body.triangles[k];
        const std::array corners{now(a), now(b), now(c)};
        const Vec3 middle = (corners[0] + corners[1] + corners[2]) / 3;
        const auto& first = body.first_positions;
        grains.push_back(
            {middle, body.finish.grain->field.at(middle, {first[a], first[b], first[c]}, corners),
             0.7 * sqrt(length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2)});
    }
}

void add_grains(const World::Data& world, std::vector<Marks::Arrow>& grains) {
    const auto add = [&](const Finish& finish, const Vec3& place, const Pose& pose, double pitch) {
        grains.push_back({place, finish.grain->field.at(place, pose), 0.6 * pitch});
    };
    for (const Deformable& body : world.deformables)
        add_mesh_grain(
            body, [&](std::uint32_t point) { return position_of(world, body, point); }, grains);
    for (const ColliderBody& body : world.colliders) {
        add_mesh_grain(body, [&](std::uint32_t point) { return body.positions[point]; }, grains);
        if (!body.is_shape || !body.finish.grain) continue;
        for_points_on(body.to.shape, 24, [&](const Vec3& point, double pitch) {
            add(body.finish, to_world(body.to.pose, point), body.to.pose, pitch);
        });
    }
    for (const RigidBody& body : world.rigids.bodies) {
        if (!body.finish.grain || grains.size() > 8 * Marks::most) continue;
        for (const SolidPart& part : body.solid.parts) {
            const bool is_exact = !part.hull && !part.mesh;
            const Shape box{.kind = Shape::Kind::box, .size = part.bounds.size()};
            const Shape& shape = is_exact ? part.shape : box;
            for_points_on(shape, 4, [&](const Vec3& point, double pitch) {
                add(body.finish, to_world(body.pose, part.place * (point + part.bounds.center())),
                    body.pose, pitch);
            });
        }
    }
}

}  // namespace

void add_marks(const World& world, Marks& marks) {
    const World::Data& data = world.data();
    for (const Deformable& body : data.deformables) {
        for (const PinState& pin : body.pins) {
            if (pin.weight > 0) marks.pins.push_back(position_of(data, body, pin.point));
        }
    }
    add_contacts(data, marks.contacts);
    add_grains(data, marks.grains);
    thin(marks.pins);
    thin(marks.contacts);
    thin(marks.grains);
}

std::vector<NamedSprings> springs_of(const World& world) {
    std::vector<NamedSprings> all;
    for (const Deformable& body : world.data().deformables) {
        if (body.springs()) all.push_back({body.name, body.springs()->springs});
    }
    return all;
}

std::size_t point_count(const World& world, ClothId id) {
    return world.data().deformables.at(world.data().handles.index_of(id)).given_points();
}

std::vector<std::uint32_t> pinned_points(const World& world, ClothId id) {
    const Deformable& body = world.data().deformables.at(world.data().handles.index_of(id));
    const std::span pins = std::span(body.pins).first(body.given_pins());
    std::vector<std::uint32_t> points(pins.size());
    std::ranges::transform(pins, points.begin(), &PinState::point);
    return points;
}

}  // namespace rumple
