// A cut in an animation. What jumps is put in its new place between two steps, and so pushes
// nothing on its way. What it wears goes with it.
#include <algorithm>
#include <map>
#include <set>

#include "core/error.h"
#include "core/polar.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// m/s: at a cut, whatever would go faster than this jumps.
constexpr double jumping_speed = 5;
/// m: a garment's points this near to a collider rest on it.
constexpr double wearing_distance = 0.03;

struct Move {
    Vec3 from, to;
};

/// The rigid motion that fits some moves best.
Pose fit(std::span<const Move> moves) {
    Move mean;
    for (const Move& move : moves) mean = {mean.from + move.from, mean.to + move.to};
    const auto count = static_cast<double>(moves.size());
    mean = {mean.from / count, mean.to / count};
    Basis spread{{}, {}, {}};
    for (const Move& move : moves) {
        const Vec3 from = move.from - mean.from, to = move.to - mean.to;
        spread = {spread.x + to * from.x, spread.y + to * from.y, spread.z + to * from.z};
    }
    const auto agreement = [&](const Quat& turn) {
        const Basis axes = basis_of(turn);
        return dot(axes.x, spread.x) + dot(axes.y, spread.y) + dot(axes.z, spread.z);
    };
    // Newton's method finds the nearest of four stationary turns, which lie half a turn apart.
    Quat best;
    for (const Quat& guess : {Quat{}, Quat{1, 0, 0, 0}, Quat{0, 1, 0, 0}, Quat{0, 0, 1, 0}}) {
        const Quat turn = normalized(nearest_rotation(spread, guess, 20));
        if (agreement(turn) > agreement(best) + 1e-6 * abs(agreement(best))) best = turn;
    }
    return {mean.to - rotate(best, mean.from), best};
}

/// A shape's are of three points on each of its axes.
std::vector<Move> moves_of(const ColliderBody& collider) {
    std::vector<Move> moves;
    moves.reserve(collider.positions.size());
    for (std::size_t point = 0; point < collider.positions.size(); ++point)
        moves.push_back({collider.positions[point], collider.targets[point]});
    if (!collider.is_shape) return moves;
    for (const Vec3& arm : {Vec3{}, Vec3{0.01, 0, 0}, Vec3{0, 0.01, 0}, Vec3{0, 0, 0.01}})
        moves.push_back({to_world(collider.from.pose, arm), to_world(collider.to.pose, arm)});
    return moves;
}

bool jumps(std::span<const Move> moves, double seconds) {
    double sum = 0;
    for (const Move& move : moves) sum += length(move.to - move.from);
    return sum > jumping_speed * seconds * static_cast<double>(moves.size());
}

/// How a collider's surface moves near each of a body's points that rests on it.
std::vector<Move> moves_under(const Deformable& body, const ColliderBody& collider) {
    std::vector<Move> moves;
    if (collider.is_shape) {
        const Placement from = placement_of(collider.from.pose);
        for (const Vec3& point : body.positions) {
            const Vec3 local = within(from, point);
            if (distance_to(collider.from.shape, local).distance < wearing_distance)
                moves.push_back({point, to_world(collider.to.pose, local)});
        }
        return moves;
    }
    const auto bindings = attempt([&] {
        return bind_to_surface(body.positions, collider.positions, collider.clean.triangles);
    });
    if (!bindings) return moves;  // It has no size as yet.
    const std::vector<Vec3> carried =
        bound_points(bindings.value(), collider.targets, collider.clean.triangles);
    for (std::size_t point = 0; point < carried.size(); ++point) {
        if (length(bindings.value()[point].offset) < wearing_distance)
            moves.push_back({body.positions[point], carried[point]});
    }
    return moves;
}

/// Of all that holds it and is animated: pins, a `max_distance`, and attachments to colliders.
std::vector<Move> pin_moves(const World::Data& world, const Deformable& body) {
    std::vector<Move> moves;
    for (const Attachment& attachment : world.attachments) {
        for (const Attachment::Thread& thread : attachment.threads) {
            const Attachment::Host& host = attachment.hosts[thread.host];
            if (&world.deformables[attachment.body] != &body ||
                host.kind != Attachment::Host::Kind::collider)
                continue;
            const auto [from, to] = anchor_path(world, host, thread);
            moves.push_back({from, to});
        }
    }
    for (const PinState& pin : body.pins) {
        if (pin.weight > 0 && !body.pin_to && !body.pin_to_rigid)
            moves.push_back({pin.from, pin.to});
    }
    for (const Leash& leash :
         body.pin_to || body.pin_to_rigid ? std::span<const Leash>() : body.leashes) {
        if (leash.to.radius < any_distance) moves.push_back({leash.from.center, leash.to.center});
    }
    return moves;
}

/// Bodies that go the same way, so that garments stay in their order.
struct Outfit {
    std::vector<Deformable*> bodies;
    std::vector<Move> moves;
    std::set<std::uint32_t> rigids;
};

using Outfits = std::map<std::string, Outfit>;

/// Adds to an outfit what is tied to it, unless something else holds that. Returns whether there
/// was any.
bool add_tied_bodies(World::Data& world, const Outfits& outfits, Outfit& outfit) {
    bool grown = false;
    const auto has = [](const Outfit& some, const Deformable& body) {
        return std::ranges::count(some.bodies, &body) > 0;
    };
    const auto add = [&](Deformable& body) {
        if (!pin_moves(world, body).empty() ||
            std::ranges::any_of(outfits, [&](const auto& each) { return has(each.second, body); }))
            return;
        outfit.bodies.push_back(&body);
        grown = true;
    };
    const auto tie = [&](Deformable& body, std::size_t other, std::optional<std::uint32_t> rigid) {
        if (rigid ? outfit.rigids.contains(*rigid) : has(outfit, world.deformables[other]))
            add(body);
        if (!has(outfit, body)) return;
        if (!rigid) return add(world.deformables[other]);
        if (std::ranges::none_of(world.rigids.joints, [&](const Joint& joint) {
                return joint.body == *rigid || joint.other == *rigid;
            }))
            grown |= outfit.rigids.insert(*rigid).second;
    };
    for (Deformable& body : world.deformables) {
        if (body.pin_to && has(outfit, world.deformables[*body.pin_to])) add(body);
    }
    for (const Attachment& attachment : world.attachments) {
        for (const Attachment::Thread& thread : attachment.threads) {
            const Attachment::Host& host = attachment.hosts[thread.host];
            if (host.kind != Attachment::Host::Kind::collider)
                tie(world.deformables[attachment.body], host.index, host.rigid);
        }
    }
    return grown;
}

/// An attachment lets go if only one of its ends jumps.
void part_attachments(World::Data& world, const Outfits& outfits,
                      const std::vector<bool>& jumping) {
    const auto goes = [&](std::size_t deformable, std::optional<std::uint32_t> rigid) {
        return std::ranges::any_of(outfits, [&](const auto& each) {
            return rigid
                       ? each.second.rigids.contains(*rigid)
                       : std::ranges::count(each.second.bodies, &world.deformables[deformable]) > 0;
        });
    };
    for (Attachment& attachment : world.attachments) {
        if (std::ranges::any_of(attachment.threads, [&](const Attachment::Thread& thread) {
                const Attachment::Host& host = attachment.hosts[thread.host];
                return goes(attachment.body, {}) != (host.kind == Attachment::Host::Kind::collider
                                                         ? bool{jumping[host.index]}
                                                         : goes(host.index, host.rigid));
            }))
            attachment.threads.clear();
    }
}

/// A body goes with its pins. Without any, it goes if more of it rests on what jumps than on what
/// stays. Those that one collider carries are listed under its name.
Outfits find_outfits(World::Data& world, const std::vector<bool>& jumping, double seconds) {
    Outfits outfits;
    for (Deformable& body : world.deformables) {
        std::vector<Move> moves = pin_moves(world, body);
        const bool is_pinned = !moves.empty();
        if (is_pinned && !jumps(moves, seconds)) continue;
        std::string wearer = body.name;
        std::size_t staying = 0;
        for (std::size_t k = 0; k < world.colliders.size(); ++k) {
            const std::vector<Move> under = moves_under(body, world.colliders[k]);
            if (!jumping[k]) {
                staying += under.size();
            } else if (!under.empty()) {
                wearer = world.colliders[k].name;
                moves.insert(moves.end(), under.begin(), under.end());
            }
        }
        if (!is_pinned && moves.size() <= staying) continue;
        Outfit& outfit = outfits[wearer];
        outfit.bodies.push_back(&body);
        outfit.moves.insert(outfit.moves.end(), moves.begin(), moves.end());
    }
    for (auto& [wearer, outfit] : outfits) {
        for (bool grown = true; grown;) grown = add_tied_bodies(world, outfits, outfit);
    }
    return outfits;
}

void carry(Deformable& body, const Pose& motion) {
    for (Vec3& position : body.positions) position = to_world(motion, position);
    for (Vec3& velocity : body.velocities) velocity = rotate(motion.orientation, velocity);
    for (Leash& leash : body.leashes) leash.from = leash.to;
    if (body.rod() != nullptr) carry_frames(body, motion.orientation);
    if (body.pin_to || body.pin_to_rigid) return;
    for (PinState& pin : body.pins) {
        pin.from = pin.to;
        pin.lag = {};
        if (pin.weight == 1)
            body.positions[pin.point] = body.positions[body.welded[pin.point]] = pin.to;
    }
}

void carry(RigidBody& body, const Pose& motion) {
    const Quat& turn = motion.orientation;
    body.pose = {to_world(motion, body.pose.position), turn * body.pose.orientation};
    body.velocity = {rotate(turn, body.velocity.linear), rotate(turn, body.velocity.angular)};
}

void jump(World::Data& world, std::size_t index, double seconds) {
    ColliderBody& collider = world.colliders[index];
    const Quat turn = fit(moves_of(collider)).orientation;
    for (Dent& dent : collider.dents) dent.offset = rotate(turn, dent.offset);
    collider.from = collider.to;
    collider.positions = collider.targets;
    collider.moves = false;
    if (index >= world.rigids.obstacles.size()) return;
    Obstacle& obstacle = world.rigids.obstacles[index];
    if (collider.is_shape)
        obstacle.send(collider.to.shape, collider.to.pose, seconds);
    else
        obstacle.send(collider.targets, seconds);
    world.rigids.edited = true;
}

}  // namespace

Result<void> cut(World& world) {
    return attempt([&] { world.data().is_cut = true; });
}

std::vector<Incident> take_cut(World::Data& world, double seconds) {
    std::vector<Incident> incidents;
    if (!std::exchange(world.is_cut, false)) return incidents;
    // A body of several shapes has one name, and jumps as one.
    for (const ColliderBody& collider : world.colliders) {
        const std::vector<Move> moves = moves_of(collider);
        if (jumps(moves, seconds) &&
            std::ranges::count(incidents, collider.name, &Incident::body) == 0)
            incidents.push_back({Incident::Kind::cut, collider.name, "", moves[0].to});
    }
    std::vector<bool> jumping;
    jumping.reserve(world.colliders.size());
    for (const ColliderBody& collider : world.colliders)
        jumping.push_back(std::ranges::count(incidents, collider.name, &Incident::body) > 0);
    retire_engine(world);
    const Outfits outfits = find_outfits(world, jumping, seconds);
    part_attachments(world, outfits, jumping);
    for (const auto& [wearer, outfit] : outfits) {
        const Pose motion = fit(outfit.moves);
        for (Deformable* body : outfit.bodies) carry(*body, motion);
        for (const std::uint32_t rigid : outfit.rigids) carry(world.rigids.bodies[rigid], motion);
        world.rigids.edited |= !outfit.rigids.empty();
        if (std::ranges::count(incidents, wearer, &Incident::body) == 0)
            incidents.push_back({Incident::Kind::cut, wearer, "", outfit.moves[0].to});
    }
    for (std::size_t k = 0; k < jumping.size(); ++k) {
        if (jumping[k]) jump(world, k, seconds);
    }
    ensure_engine(world);
    return incidents;
}

}  // namespace rumple
