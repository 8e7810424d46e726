#include "graph/simulation/steering.h"

#include <rumple/forces.h>

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "graph/names.h"
#include "graph/parts.h"
#include "graph/simulation/joint_role.h"
#include "graph/simulation/simulation.h"
#include "world/marks.h"

namespace rumple::graph {
namespace {

struct Found {
    World& world;
    PinHost id;
    /// The engine's index of each point of the user's mesh. It may have others besides.
    std::vector<std::uint32_t> points;

    /// The engine keeps soft bodies in one list with cloth.
    [[nodiscard]] ClothId deformable(std::string_view name) const {
        if (const auto* soft = std::get_if<SoftId>(&id)) return {soft->index, soft->generation};
        if (const auto* cloth = std::get_if<ClothId>(&id)) return *cloth;
        fail(
            "{}: this is for cloth, soft bodies and springs; the report has the motion of other "
            "bodies",
            printable(name));
    }
};

std::vector<std::uint32_t> points_shown(const World& world, const Player& player) {
    std::vector<std::uint32_t> points = player.actor->shown_points(world);
    if (!points.empty()) return points;
    points.resize(count_points(player.input.parts));
    std::iota(points.begin(), points.end(), 0U);
    return points;
}

Found find(const Graph& graph, std::string_view name) {
    std::vector<std::string> known;
    // Only a search that has failed goes on to list them all.
    for (const bool lists : {false, true}) {
        for (Simulation* simulation : graph.simulations()) {
            for (const Player& player : simulation->players()) {
                if (!player.actor || !(lists || name.starts_with(player.input.name))) continue;
                if (!player.input.role->moves()) {
                    if (player.input.name != name || player.input.parts.empty()) continue;
                    fail(
                        "{}: this is for bodies that move by themselves; a collider is sent by "
                        "move_collider",
                        printable(name));
                }
                World& world = simulation->world();
                for (auto& [its_name, id] : player.actor->bodies(player.input)) {
                    if (its_name == name) return {world, id, points_shown(world, player)};
                    if (lists) known.push_back(std::move(its_name));
                }
            }
        }
    }
    fail_unknown("moving body", name, std::vector<std::string_view>(known.begin(), known.end()));
}

std::pair<World&, RigidId> find_rigid_body(const Graph& graph, std::string_view name) {
    const Found found = find(graph, name);
    const auto* id = std::get_if<RigidId>(&found.id);
    if (id == nullptr)
        fail("{}: this is for rigid bodies; move others by their pins or by forces",
             printable(name));
    return {found.world, *id};
}

/// Among those that suit.
std::pair<World&, Player&> find_player(const Graph& graph, std::string_view what,
                                       std::string_view name,
                                       FunctionRef<bool(const World&, const Player&)> suits) {
    std::vector<std::string_view> known;
    for (Simulation* simulation : graph.simulations()) {
        for (Player& player : simulation->players()) {
            if (!player.actor || !suits(simulation->world(), player)) continue;
            if (player.input.name == name) return {simulation->world(), player};
            known.emplace_back(player.input.name);
        }
    }
    fail_unknown(what, name, known);
}

std::pair<World&, Joints&> find_joints(const Graph& graph, std::string_view name) {
    const auto [world, player] =
        find_player(graph, "joint", name, [](const World& its_world, const Player& own) {
            return dynamic_cast<const Joints*>(own.actor.get()) && own.actor->joins(its_world);
        });
    return {world, static_cast<Joints&>(*player.actor)};
}

void send_collider(const Graph& graph, std::string_view name, const auto& target) {
    Player& player = find_player(graph, "collider", name, [](const World&, const Player& own) {
                         return !own.input.parts.empty() && !own.input.role->moves();
                     }).second;
    Drive drive = player.drive.value_or(Drive());
    drive.send(player.input, target);
    player.drive = std::move(drive);
}

Simulation& find_simulation(const Graph& graph, std::string_view name) {
    const std::vector<Simulation*> all = graph.simulations();
    if (all.empty()) fail("the scene has no simulate node to add to; give it one before it starts");
    if (name.empty() && all.size() == 1) return *all[0];
    std::vector<std::string_view> known;
    for (Simulation* simulation : all) {
        if (simulation->name() == name) return *simulation;
        known.emplace_back(simulation->name());
    }
    if (name.empty())
        fail("the scene has {} simulations; say which to add to, such as {}", all.size(),
             quote(known.back()));
    fail_unknown("simulation", name, known);
}

}  // namespace

bool is_name_taken(const Graph& graph, std::string_view name) {
    return std::ranges::any_of(graph.simulations(),
                               [&](const Simulation* own) { return own->has(name); });
}

void add_to_world(Graph& graph, std::vector<SceneNode> nodes, std::string_view simulation) {
    Simulation& host = find_simulation(graph, simulation);
    if (const std::string& name = nodes.back().name; is_name_taken(graph, name))
        fail("the world already has something called {}; choose another name", quote(name));
    Edit edit = addition_of(std::move(nodes), graph, host.edits());
    auto guest = std::make_shared<Guest>(graph, edit);
    host.add(std::move(edit), std::move(guest));
}

void remove_from_world(Graph& graph, const std::string& name) {
    std::vector<std::string> known;
    for (Simulation* simulation : graph.simulations()) {
        if (simulation->has(name)) return simulation->remove(name);
        std::ranges::move(simulation->removable(), std::back_inserter(known));
    }
    fail_unknown("body, joint or tie", name,
                 std::vector<std::string_view>(known.begin(), known.end()));
}

void move_collider(Graph& graph, std::string_view body, const Pose& pose) {
    send_collider(graph, body, pose);
}

void move_collider(Graph& graph, std::string_view body, std::span<const Vec3> points) {
    send_collider(graph, body, points);
}

void set_motor(Graph& graph, std::string_view joint, const JointMotor& motor) {
    const auto [world, joints] = find_joints(graph, joint);
    joints.drive(world, motor);
}

std::vector<JointMeasures> measure_joints(const Graph& graph, std::string_view joint) {
    const auto [world, joints] = find_joints(graph, joint);
    return joints.measures(world);
}

void set_pose(Graph& graph, std::string_view body, const Vec3& center, const Quat& orientation) {
    const auto [world, id] = find_rigid_body(graph, body);
    set_pose(world, id, center, orientation).value();
}

void set_velocity(Graph& graph, std::string_view body, const Vec3& velocity, const Vec3& spin) {
    const auto [world, id] = find_rigid_body(graph, body);
    set_velocity(world, id, velocity, spin).value();
}

std::optional<RayHit> raycast(const Graph& graph, const Vec3& origin, const Vec3& direction) {
    std::optional<RayHit> nearest;
    for (Simulation* simulation : graph.simulations()) {
        const std::optional<RayHit> hit = raycast(simulation->world(), origin, direction).value();
        if (hit && (!nearest || hit->distance < nearest->distance)) nearest = hit;
    }
    return nearest;
}

std::vector<ContactForce> contacts_of(const Graph& graph) {
    std::vector<ContactForce> all;
    for (Simulation* simulation : graph.simulations())
        std::ranges::copy(contacts(simulation->world()).value(), std::back_inserter(all));
    return all;
}

std::vector<Vec3> velocities_of(const Graph& graph, std::string_view body) {
    const Found found = find(graph, body);
    const ClothId id = found.deformable(body);
    std::vector<Vec3> velocities(point_count(found.world, id));
    read_velocities(found.world, id, velocities).value();
    std::vector<Vec3> shown;
    shown.reserve(found.points.size());
    for (const std::uint32_t point : found.points) shown.push_back(velocities[point]);
    return shown;
}

PinnedPoints pins_of(const Graph& graph, std::string_view body) {
    const Found found = find(graph, body);
    const ClothId id = found.deformable(body);
    std::vector<Vec3> all(point_count(found.world, id));
    read_positions(found.world, id, all).value();
    PinnedPoints pins{pinned_points(found.world, id)};
    for (const std::uint32_t point : pins.points) pins.places.push_back(all[point]);
    return pins;
}

void move_pins(Graph& graph, std::string_view body, std::span<const Vec3> targets) {
    const Found found = find(graph, body);
    move_pins(found.world, found.deformable(body), targets).value();
}

void set_forces(Graph& graph, std::string_view body, std::span<const Vec3> forces,
                const Vec3& torque) {
    const Found found = find(graph, body);
    if (const auto* rigid = std::get_if<RigidId>(&found.id)) {
        if (forces.size() != 1)
            fail("{}: a rigid body takes one force, at its centre of mass", printable(body));
        return set_force(found.world, *rigid, forces[0], torque).value();
    }
    const ClothId id = found.deformable(body);
    if (torque != Vec3{})
        fail("{}: only a rigid body takes a torque; give a force for each point", printable(body));
    if (forces.size() != 1 && forces.size() != found.points.size())
        fail("{}: there are {} forces for its {} points; give one for each, or one for all",
             printable(body), forces.size(), found.points.size());
    std::vector<Vec3> all(point_count(found.world, id));
    for (std::size_t k = 0; k < found.points.size(); ++k)
        all[found.points[k]] =
            forces.size() == 1 ? forces[0] / static_cast<double>(found.points.size()) : forces[k];
    if (forces.size() == 1 && forces[0] == Vec3{}) all.clear();
    set_forces(found.world, id, all).value();
}

}  // namespace rumple::graph
