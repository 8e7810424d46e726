// Joints, in a simulation.
#pragma once

#include "graph/arguments.h"
#include "graph/simulation/actor.h"

namespace rumple::graph {

std::shared_ptr<const Role> joint_role(std::shared_ptr<const Arguments> arguments);

/// The actor of a `joint` node. Its units are the node's: degrees where the joint turns, or m.
class Joints : public Actor {
public:
    /// From now on, this replaces the node's own motor.
    virtual void drive(World& world, JointMotor motor) = 0;
    /// Of each that is left, as a series has several.
    [[nodiscard]] virtual std::vector<JointMeasures> measures(World& world) const = 0;
};

}  // namespace rumple::graph
