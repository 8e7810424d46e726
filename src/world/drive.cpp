// Given motion: pins, stitches and colliders.
#include <algorithm>
#include <atomic>

#include "collision/shape_distance.h"
#include "core/rotation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// m/s: how fast a pin or a collider's point returns after cloth has pushed it back.
constexpr double return_speed = 0.5;
/// A point that is pushed back by this many of its edges, and this many metres, has snagged on the
/// cloth. It is let through, and the tangle is then undone.
constexpr double snag_edges = 4;
constexpr double snag_distance = 0.1;

/// Of the thickness: a seam is welded once no stitch is longer, or else so many seconds late.
constexpr double weld_gap = 0.2;
constexpr double longest_weld_wait = 0.1;

Float4 as_float4(const Vec3& v) {
    return to_float4(vector_cast<float>(v));
}

/// A rigid tie takes up its error evenly over the pass. A soft one is a half-damped spring.
void add_pin_tie(Engine& engine, Jacobian jacobian, const Vec3& error, double weight) {
    if (!can_yield(jacobian, engine.particles)) return;
    Tie tie{jacobian, vector_cast<float>(error)};
    if (weight == 1) {
        tie.jacobian.drive += as_float4(-error);
        tie.error = {};
    } else {
        const double mass = engine.model.mass[jacobian.points[0]];
        const double stiffness = mass * earth_gravity / (0.01 * (1 - weight) / weight);
        tie.stiffness = static_cast<float>(stiffness);
        tie.damping = static_cast<float>(sqrt(stiffness * mass));
    }
    engine.ties.push_back(tie);
}

/// From a pin's place at the start of the pass to its target at `fraction` of the step.
Vec3 to_target(const Particles& particles, std::uint32_t particle, const PinState& pin,
               double fraction) {
    return (pin.from - particles.origin) + (pin.to - pin.from) * fraction + pin.dent + pin.lag -
           particles.start(particle);
}

void drive_to_target(Engine& engine, std::uint32_t particle, const PinState& pin,
                     const Interval& interval) {
    Particles& particles = engine.particles;
    if (pin.weight == 1) {
        particles.velocity[particle] =
            as_float4(to_target(particles, particle, pin, interval.to) / interval.duration);
        particles.acceleration[particle] = {};
        return;
    }
    Jacobian jacobian{.drive = as_float4((pin.to - pin.from) * (interval.to - interval.from))};
    jacobian.add(particle, 1);
    add_pin_tie(engine, jacobian, -to_target(particles, particle, pin, interval.from), pin.weight);
}

/// Calls visit(pin, its particle) for each pin that goes exactly where it is told.
template <class Visit>
void for_given_pins(World::Data& world, const Visit& visit) {
    for (Deformable& cloth : world.deformables) {
        if (cloth.pin_to || cloth.pin_to_rigid) continue;
        for (PinState& pin : cloth.pins) {
            const std::uint32_t particle = cloth.particles[pin.point];
            if (particle != no_index && pin.weight == 1) visit(pin, particle);
        }
    }
}

bool is_pinned_fast(const Deformable& cloth, std::uint32_t particle) {
    return std::ranges::any_of(cloth.pins, [&](const PinState& pin) {
        return pin.weight == 1 && cloth.particles[pin.point] == particle;
    });
}

/// `place` (m) is in the body's frame.
void tie_to_rigid(World::Data& world, std::uint32_t rigid, std::uint32_t particle,
                  const Vec3& place, double weight) {
    Engine& engine = *world.engine;
    const Vec3 from = to_world(world.couplings[rigid].start, place);
    Jacobian jacobian{.drive = as_float4(to_world(world.rigids.bodies[rigid].pose, place) - from)};
    jacobian.add(particle, 1);
    add_rigid_point(world, rigid, from, -1, jacobian, engine.angular_jacobians.emplace_back());
    add_pin_tie(engine, jacobian,
                engine.particles.start(particle) - (from - engine.particles.origin), weight);
}

/// Draws two particles together, until this part of their distance is left.
void tie_together(Engine& engine, std::uint32_t a, std::uint32_t b, double kept) {
    if (a == b || a == no_index || b == no_index) return;
    Jacobian jacobian;
    jacobian.add(a, 1);
    jacobian.add(b, -1);
    add_pin_tie(engine, jacobian,
                (engine.particles.start(a) - engine.particles.start(b)) * (1 - kept), 1);
}

void tie_rod(World::Data& world, const Deformable& body) {
    const RodParts& own = *body.rod();
    for (std::size_t k = 0; k < own.junctions.size(); ++k)
        tie_together(*world.engine, body.particles[own.junctions[k][0]],
                     body.particles[body.given_points() + k], 0);
    for (const auto& [pin, point, place] : own.seats) {
        if (body.pins[pin].weight > 0)
            tie_to_rigid(world, *body.pin_to_rigid, body.particles[point], place,
                         body.pins[pin].weight);
    }
}

void drive_pins(World::Data& world, const Deformable& cloth, const Interval& interval) {
    Engine& engine = *world.engine;
    Particles& particles = engine.particles;
    for (const PinState& pin : cloth.pins) {
        const std::uint32_t particle = cloth.particles[pin.point];
        if (particle == no_index || pin.weight == 0) continue;
        Jacobian jacobian;
        jacobian.add(particle, 1);
        if (cloth.pin_to) {
            const Deformable& host = world.deformables[*cloth.pin_to];
            std::array<Vec3, 3> corners;
            for (std::size_t k = 0; k < 3; ++k) {
                const std::uint32_t corner = host.particles[pin.host_points[k]];
                jacobian.add(corner, static_cast<float>(-pin.binding.weights[k]));
                corners[k] = particles.start(corner);
            }
            const Vec3 target = bound_point(pin.binding, corners[0], corners[1], corners[2]);
            add_pin_tie(engine, jacobian, particles.start(particle) - target, pin.weight);
        } else if (cloth.pin_to_rigid) {
            tie_to_rigid(world, *cloth.pin_to_rigid, particle, pin.from, pin.weight);
        } else {
            drive_to_target(engine, particle, pin, interval);
        }
    }
    if (!cloth.hand) return;
    const std::uint32_t held = cloth.particles[cloth.hand->point];
    if (held != no_index && !is_pinned_fast(cloth, held))
        drive_to_target(engine, held, *cloth.hand, interval);
}

/// Stitches shorten by a smooth step, so that the panels start with no jerk, and meet at rest.
void drive_stitches(Engine& engine, Deformable& cloth, double duration) {
    if (!cloth.cloth()) return;
    double& sewing_left = cloth.cloth()->sewing_left;
    const double left = sewing_left - duration;
    const auto length_at = [&](double time) {
        return square(time) * (3 * cloth.cloth()->sewing_time - 2 * time);
    };
    const double kept = left > 0 ? length_at(left) / length_at(sewing_left) : 0;
    sewing_left = left;
    for (const auto [a, b] : cloth.stitches())
        tie_together(engine, cloth.particles[a], cloth.particles[b], kept);
}

void drive_mesh(World::Data& world, std::size_t index, const Interval& interval) {
    Engine& engine = *world.engine;
    Particles& particles = engine.particles;
    ColliderBody& collider = world.collider(index);
    std::vector<Vec3> first_dents(collider.dents.size());
    for_each_point(world.workers, first_dents.size(),
                   [&](std::size_t point) { first_dents[point] = collider.dents[point].offset; });
    const auto is_cloth = [](const Deformable& body) { return body.cloth() != nullptr; };
    if (!collider.rigid && interval.duration > 0 &&
        std::ranges::any_of(world.deformables, is_cloth)) {
        engine.dentings.try_emplace(index, collider, world.deformables)
            .first->second.advance({collider.positions, collider.targets, interval.from,
                                    interval.to, interval.duration},
                                   collider, world.deformables, particles,
                                   engine.collisions->surfaces().skins, world.workers);
    }
    std::atomic<bool> lags = false, snags = false;
    for_particles(collider, world.workers, [&](std::uint32_t point, std::uint32_t particle) {
        Skin& skin = engine.collisions->surfaces().skins[particle];
        const Vec3 path = collider.targets[point] - collider.positions[point];
        const Vec3 dent = first_dents.empty() ? Vec3{} : first_dents[point];
        const Vec3 due = collider.positions[point] - particles.origin + path * interval.from + dent;
        const Vec3 behind = due - particles.start(particle);
        double lag = length(behind);
        Vec3 shift = path * (interval.to - interval.from) + (collider.dent_at(point) - dent);
        if (lag > max(snag_distance, snag_edges * skin.spacing)) {
            particles.place(particle, due);
            snags = true;
            lag = 0;
        } else if (lag > 0) {
            shift += behind * min(1.0, return_speed * interval.duration / lag);
        }
        skin.lag = static_cast<float>(lag);
        if (lag > 1e-7 && !lags) lags = true;
        particles.shift[particle] = as_float4(shift);
    });
    collider.lags = lags;
    if (snags) engine.collisions->suspect_tangles();
}

/// Welding moves a seam's two sides together with no heed of contact, so it waits until they are
/// there already.
bool is_sewn(const World::Data& world, Deformable& cloth) {
    const double left = cloth.cloth()->sewing_left;
    if (left > 1e-9) return false;
    return left < -longest_weld_wait ||
           std::ranges::all_of(
               cloth.stitches(),
               [&](const Stitch& stitch) {
                   return length(position_of(world, cloth, stitch[0]) -
                                 position_of(world, cloth, stitch[1])) <
                          weld_gap * cloth.materials[0].fabric.thickness;
               });
}

void close_seams(Deformable& cloth) {
    cloth.welded = sewn_points(cloth);
    cloth.cloth()->stitches.clear();
    for (std::size_t point = 0; point < cloth.welded.size(); ++point)
        cloth.positions[point] = cloth.positions[cloth.welded[point]];
    clean_cloth(cloth);
}

}  // namespace

MovingShape::State shape_at(const ColliderBody& collider, double fraction, const Vec3& origin) {
    const auto& [first, first_pose] = collider.from;
    const auto& [last, last_pose] = collider.to;
    return {shape_between(first, last, fraction),
            {lerp(first_pose.position - origin, last_pose.position - origin, fraction),
             slerp(first_pose.orientation, last_pose.orientation, fraction)}};
}

Interval path_of(const ColliderBody& collider, const Interval& interval) {
    return collider.rigid ? Interval{0, 1, interval.duration} : interval;
}

Collisions::Input drive(World::Data& world, const Interval& interval) {
    Engine& engine = *world.engine;
    Collisions::Input input{
        engine.particles, {}, world.workers, static_cast<float>(interval.duration)};
    for (Deformable& body : world.deformables) {
        for (PinState& pin : body.pins) {
            pin.dent = {};
            if (pin.lag == Vec3{}) continue;
            pin.lag = pin.lag * max(1 - return_speed * interval.duration / length(pin.lag), 0.0);
            input.pins_move = true;
        }
    }
    for (std::size_t k = 0; engine.collisions && k < world.collider_count(); ++k) {
        ColliderBody& collider = world.collider(k);
        if (collider.is_shape || !(collider.moves || collider.lags || !collider.dents.empty()))
            continue;
        drive_mesh(world, k, path_of(collider, interval));
        input.meshes_move = true;
    }
    engine.ties.clear();
    for (Deformable& cloth : world.deformables) {
        if (interval.duration == 0) continue;
        drive_pins(world, cloth, interval);
        input.pins_move |= cloth.hand || std::ranges::any_of(cloth.pins, [](const PinState& pin) {
                               return pin.from != pin.to;
                           });
        drive_stitches(engine, cloth, interval.duration);
        if (cloth.rod()) tie_rod(world, cloth);
    }
    engine.tethers.clear();
    if (interval.duration > 0) {
        input.pins_move |= drive_clamps(world, interval);
        drive_leashes(world, interval);
        drive_attachments(world, interval);
    }
    input.pins_move |= std::ranges::any_of(engine.tethers,
                                           [](const Tether& tether) { return tether.is_driven(); });
    input.shapes_move = place_shapes(world, interval);
    input.shapes = engine.shapes;
    return input;
}

bool place_shapes(World::Data& world, const Interval& interval) {
    Engine& engine = *world.engine;
    engine.shapes.clear();
    bool moves = false;
    for (std::size_t k = 0; engine.collisions && k < world.collider_count(); ++k) {
        const ColliderBody& collider = world.collider(k);
        if (!collider.is_shape || collider.has_vanished() ||
            (collider.rigid && !world.couplings[*collider.rigid].near))
            continue;
        const Interval path = path_of(collider, interval);
        const Vec3& origin = engine.particles.origin;
        engine.shapes.emplace_back(shape_at(collider, path.from, origin),
                                   shape_at(collider, path.to, origin),
                                   static_cast<float>(collider.finish.friction),
                                   static_cast<std::uint32_t>(world.deformables.size() + k));
        moves |= !collider.rigid && (collider.from.shape != collider.to.shape ||
                                     collider.from.pose != collider.to.pose);
    }
    return moves;
}

void land_pins(World::Data& world, const Interval& interval) {
    Particles& particles = world.engine->particles;
    for_given_pins(world, [&](const PinState& pin, std::uint32_t particle) {
        particles.shift[particle] = as_float4(to_target(particles, particle, pin, interval.to));
    });
}

void note_held_pins(World::Data& world, const Interval& interval) {
    const Particles& particles = world.engine->particles;
    for_given_pins(world, [&](PinState& pin, std::uint32_t particle) {
        const Float4 due = as_float4(to_target(particles, particle, pin, interval.to));
        pin.lag += vector_cast<double>((particles.shift[particle] - due).xyz());
    });
}

void finish_driving(World::Data& world) {
    for (ColliderBody& collider : world.colliders) {
        collider.from = collider.to;
        if (std::exchange(collider.moves, false)) collider.positions = collider.targets;
    }
    for (Deformable& cloth : world.deformables) {
        for (PinState& pin : cloth.pins) pin.from = pin.to;
        for (Leash& leash : cloth.leashes) leash.from = leash.to;
        for (RodClamp& clamp : cloth.rod() ? cloth.rod()->clamps : std::span<RodClamp>())
            clamp.from = clamp.to;
        if (cloth.hand) cloth.hand->from = cloth.hand->to;
        if (cloth.stitches().empty() || !is_sewn(world, cloth)) continue;
        retire_engine(world);
        close_seams(cloth);
    }
}

}  // namespace rumple
