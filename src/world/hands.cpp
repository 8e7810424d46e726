#include <algorithm>

#include "world/thin_parts.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

template <class Id>
Result<void> hold(World::Data& world, Id id, std::uint32_t point, const Vec3& target) {
    return attempt([&] {
        Deformable& body = find_body(id, world.handles, world.deformables);
        check_range(body.name, "point", point, 0, static_cast<double>(body.given_points()) - 1);
        check_points(body.name, "target", {&target, 1});
        if (!body.hand || body.hand->point != point) {
            // A pin's own weight hangs by (1 - weight) / weight centimetres.
            const auto count = static_cast<double>(body.positions.size());
            const bool is_pin = is_classic(world.def.method);
            body.hand = {point, is_pin ? 1 : count / (count + 1), position_of(world, body, point)};
            if (is_pin) world.change_materials();
        }
        body.hand->to = target;
    });
}

template <class Id>
Result<void> release(World::Data& world, Id id) {
    return attempt([&] {
        const auto hand = std::exchange(find_body(id, world.handles, world.deformables).hand, {});
        if (hand && hand->weight == 1) world.change_materials();
    });
}

template <class Id>
Result<void> kick(World::Data& world, Id id, const Vec3& change) {
    return attempt([&] {
        Deformable& body = find_body(id, world.handles, world.deformables);
        check_vector(body.name, "change", change);
        retire_engine(world);
        for (Vec3& velocity : body.velocities) velocity += change;
    });
}

bool has_same_bodies(const World::Data& a, const World::Data& b) {
    const auto alike = [](const MeshBody& one, const MeshBody& other) {
        return one.positions.size() == other.positions.size() && one.welded == other.welded;
    };
    // Only one method adds middles.
    const auto given = [](const Deformable& body) {
        return std::span(body.welded).first(body.given_points());
    };
    return std::ranges::equal(a.deformables, b.deformables, std::ranges::equal, given, given) &&
           std::ranges::equal(a.colliders, b.colliders, alike) &&
           a.rigids.bodies.size() == b.rigids.bodies.size() &&
           std::ranges::equal(a.waters, b.waters, [](const Water& one, const Water& other) {
               return one.pool.grid.level.size() == other.pool.grid.level.size();
           });
}

}  // namespace

Result<void> hold_point(World& world, ClothId id, std::uint32_t point, Vec3 target) {
    return hold(world.data(), id, point, target);
}
Result<void> hold_point(World& world, SoftId id, std::uint32_t point, Vec3 target) {
    return hold(world.data(), id, point, target);
}
Result<void> let_go(World& world, ClothId id) {
    return release(world.data(), id);
}
Result<void> let_go(World& world, SoftId id) {
    return release(world.data(), id);
}
Result<void> add_velocity(World& world, ClothId id, Vec3 change) {
    return kick(world.data(), id, change);
}
Result<void> add_velocity(World& world, SoftId id, Vec3 change) {
    return kick(world.data(), id, change);
}

Result<void> take_over(World& world, const World& old) {
    return attempt([&] {
        World::Data& to = world.data();
        const World::Data& from = old.data();
        if (!has_same_bodies(to, from)) fail("the two worlds have different bodies");
        retire_engine(to);
        for (std::size_t k = 0; k < to.deformables.size(); ++k) {
            Deformable& body = to.deformables[k];
            const Deformable& old_body = from.deformables[k];
            for (std::uint32_t point = 0; point < body.positions.size(); ++point) {
                const bool is_known = point < body.given_points() ||
                                      old_body.positions.size() == body.positions.size();
                const auto [a, b] =
                    is_known ? EdgeEnds{point, point} : body.middles()[point - body.given_points()];
                body.positions[point] =
                    halfway(position_of(from, old_body, a), position_of(from, old_body, b));
                body.velocities[point] =
                    halfway(velocity_of(from, old_body, a), velocity_of(from, old_body, b));
            }
            for (PinState& pin : body.pins) {
                if (!body.pin_to_rigid) pin.from = body.positions[pin.point];
            }
            for (std::size_t point = 0; point < body.leashes.size(); ++point)
                body.leashes[point].from.center = body.positions[point];
        }
        // Each collider goes from where the old one is to where it is next sent.
        for (std::size_t k = 0; k < to.colliders.size(); ++k) {
            ColliderBody& collider = to.colliders[k];
            collider.from = from.colliders[k].from;
            collider.positions = from.colliders[k].positions;
            collider.moves = !collider.is_shape && collider.positions != collider.targets;
        }
        for (std::size_t k = 0; k < to.rigids.bodies.size(); ++k) {
            to.rigids.bodies[k].pose = from.rigids.bodies[k].pose;
            to.rigids.bodies[k].velocity = from.rigids.bodies[k].velocity;
        }
        to.rigids.edited = true;
        for (std::size_t k = 0; k < to.waters.size(); ++k) {
            Pool pool = from.waters[k].pool;
            pool.density = to.waters[k].pool.density;
            pool.damping = to.waters[k].pool.damping;
            to.waters[k].pool = std::move(pool);
        }
        to.time = from.time;
        to.air_travel = from.air_travel;
    });
}

}  // namespace rumple
