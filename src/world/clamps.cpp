// Clamps: the pins of a rod that also hold its direction and its roll.
#include <algorithm>

#include "core/rotation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// Radians. Rounding alone turns a clamp that stands still by less than this.
constexpr double least_turn = 1e-6;
/// Radians. Past a slighter bend, a point has too short an arm to hold a roll.
constexpr double least_bend = 0.05;

/// How what a pin rides on is turned at the end of a pass. A cloth is as the pass finds it.
Quat host_turn(const World::Data& world, const Deformable& body, std::size_t pin, double fraction) {
    const RodClamp& clamp = body.rod()->clamps[pin];
    if (!body.pin_to) return slerp(clamp.from, clamp.to, fraction);
    const auto corner = [&](std::size_t k) {
        return position_of(world, world.deformables[*body.pin_to], body.pins[pin].host_points[k]);
    };
    const Vec3 x = normalized(corner(1) - corner(0));
    const Vec3 z = normalized(cross(x, corner(2) - corner(0)));
    return orientation_of({x, cross(z, x), z});
}

/// The points next to a pin hold the rod's direction. Where it bends there, those after them hold
/// its roll.
void seat_on_rigid(const Placement& place, Deformable& body) {
    std::vector<std::uint32_t> pin_at(body.positions.size(), no_index);
    for (std::uint32_t k = 0; k < body.pins.size(); ++k)
        pin_at[body.welded[body.pins[k].point]] = k;
    const auto seat_after = [&](const std::vector<std::uint32_t>& points, std::size_t k,
                                bool closed) {
        const auto at = [&](std::size_t more) { return points[(k + more) % points.size()]; };
        const auto edge = [&](std::size_t more) {
            return normalized(body.positions[at(more)] - body.positions[at(more - 1)]);
        };
        for (std::size_t more = 1; more <= 2 && (closed || k + more < points.size()); ++more) {
            if (pin_at[at(more)] != no_index ||
                (more == 2 && length(edge(2) - edge(1)) < least_bend))
                return;
            body.rod()->seats.push_back(
                {pin_at[at(0)], at(more), within(place, body.positions[at(more)])});
        }
    };
    for (auto [points, closed] : body.rod()->curves) {
        for (int way = 0; way < 2; ++way, std::ranges::reverse(points)) {
            for (std::size_t k = 0; k < points.size(); ++k) {
                if (pin_at[points[k]] != no_index) seat_after(points, k, closed);
            }
        }
    }
    body.rod()->clamps.clear();
}

}  // namespace

void seat_clamps(const World::Data& world, Deformable& body) {
    if (body.pin_to_rigid && !body.rod()->clamps.empty())
        return seat_on_rigid(placement_of(world.rigids.bodies[*body.pin_to_rigid].pose), body);
    for (std::size_t k = 0; k < body.rod()->clamps.size(); ++k) {
        RodClamp& clamp = body.rod()->clamps[k];
        clamp.held = inverse(host_turn(world, body, k, 0)) * clamp.frame;
    }
}

bool drive_clamps(World::Data& world, const Interval& interval) {
    const Model& model = world.engine->model;
    RodState& state = world.engine->state.rods;
    for (const Bundle& bundle : model.rods.bundles) {
        copy_range(state.last.frames, bundle.clamps, state.clamp_starts);
        copy_range(state.last.frames, bundle.clamps, state.clamp_ends);
    }
    std::ranges::fill(state.turns, 0);
    for (const Deformable& body : world.deformables) {
        for (std::size_t k = 0; body.rod() != nullptr && k < body.rod()->clamps.size(); ++k) {
            const std::uint32_t particle = body.particles[body.pins[k].point];
            if (particle == no_index) continue;
            const std::size_t frame = model.rods.clamp_of_row[model.rods.row_of(particle)];
            const Quat start =
                quat_of(state.clamp_starts[frame].get<double>(particle % block_size));
            const Quat end = nearer_sign(
                host_turn(world, body, k, interval.to) * body.rod()->clamps[k].held, start);
            if (length(turn_of(end * inverse(start))) < least_turn) continue;
            state.clamp_ends[frame].set(particle % block_size, versor_of(end));
            if (body.pins[k].weight > 0)
                state.turns[model.piece_of(particle) - model.rods.first_piece] = 1;
        }
    }
    return std::ranges::count(state.turns, 1) > 0;
}

void carry_frames(Deformable& body, const Quat& turn) {
    for (Quat& frame : body.rod()->frames) frame = turn * frame;
    for (RodClamp& clamp : body.rod()->clamps) {
        clamp.from = clamp.to;
        clamp.frame = body.pin_to ? turn * clamp.frame : clamp.to * clamp.held;
    }
}

}  // namespace rumple
