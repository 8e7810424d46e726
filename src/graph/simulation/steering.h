// Reads and drives the bodies of a graph's simulations by their names, between frames.
#pragma once

#include <rumple/running.h>

#include "graph/graph.h"

namespace rumple::graph {

// Each fails, with the nearest name, unless there is a body of a kind that it suits.

/// m/s, at each of the points of cloth, a soft body or springs.
std::vector<Vec3> velocities_of(const Graph& graph, std::string_view body);

struct PinnedPoints {
    std::vector<std::uint32_t> points;  ///< Those past the body's own are inside a soft body.
    std::vector<Vec3> places;           ///< m.
};
PinnedPoints pins_of(const Graph& graph, std::string_view body);

/// They go there in the next step, unless the body's input moves them.
void move_pins(Graph& graph, std::string_view body, std::span<const Vec3> targets);

/// N: one for each point; or one for the whole body, which its points share equally. Only a rigid
/// body takes a torque (N*m). They act until they are set again.
void set_forces(Graph& graph, std::string_view body, std::span<const Vec3> forces,
                const Vec3& torque);

/// The last of the nodes is a body, a joint or a tie, and the others are what it is made from. They
/// may also name those of the scene, and earlier additions. `simulation` may be empty if the scene
/// has only one. Fails, and changes nothing, on any fault.
void add_to_world(Graph& graph, std::vector<SceneNode> nodes, std::string_view simulation);
/// Whether a body, a joint or a tie has that name.
bool is_name_taken(const Graph& graph, std::string_view name);

/// Any joint or tie; or any body, or all those of a node, with their joints and ties.
void remove_from_world(Graph& graph, const std::string& name);

/// It goes there through the next frame: see Drive.
void move_collider(Graph& graph, std::string_view body, const Pose& pose);
void move_collider(Graph& graph, std::string_view body, std::span<const Vec3> points);

// In the units of the `joint` node.
void set_motor(Graph& graph, std::string_view joint, const JointMotor& motor);
std::vector<JointMeasures> measure_joints(const Graph& graph, std::string_view joint);

// Of a rigid body, as in the library.
void set_pose(Graph& graph, std::string_view body, const Vec3& center, const Quat& orientation);
void set_velocity(Graph& graph, std::string_view body, const Vec3& velocity, const Vec3& spin);

// Among the bodies of all the simulations.
std::optional<RayHit> raycast(const Graph& graph, const Vec3& origin, const Vec3& direction);
std::vector<ContactForce> contacts_of(const Graph& graph);

}  // namespace rumple::graph
