#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/simulation/joint_role.h"

namespace rumple::graph {
namespace {

Stream cook_joint(Cook& cook) {
    return stream_of(
        Object{.name = cook.arguments.node_name(), .role = joint_role(cook.shared_arguments)});
}

}  // namespace

NodeType joint_node() {
    return {
        .name = "joint",
        .family = Family::influence,
        .help =
            "Ties a rigid body to another, to a collider or to the world. It is an input of "
            "`simulate`. Its points and its axis are given in the world, at frame 0.",
        .inputs = Inputs::none,
        .parameters =
            {
                {.name = "kind",
                 .kind = Kind::choice,
                 .choices = {"ball", "hinge", "slider", "fixed", "distance"},
                 .initial = R"("ball")",
                 .help = "Limits and motors act on a ball joint's twist and a hinge's turn "
                         "(degrees), and on a slider's travel and a distance joint's length (m)."},
                {.name = "body",
                 .kind = Kind::text,
                 .required = true,
                 .help = "A rigid node that holds one body, or one body of a node, such as "
                         "\"links.3\"."},
                {.name = "other",
                 .kind = Kind::text,
                 .help = "The rigid body or collider that it moves relative to. By default, the "
                         "world."},
                flag_parameter("series", false,
                               "Instead, joins each body of the node `body` to the one before it."),
                {.name = "anchor",
                 .size = 3,
                 .unit = "m",
                 .help =
                     "The joint's point, or a distance joint's end on `body`. By default the "
                     "body's centre, or for a joint between two bodies, midway between theirs."},
                {.name = "other_anchor",
                 .size = 3,
                 .unit = "m",
                 .help = "A distance joint's end on `other`. By default, that body's centre."},
                {.name = "axis",
                 .size = 3,
                 .initial = "[0, 1, 0]",
                 .help = "What it turns about, or slides along."},
                {.name = "limit",
                 .size = 2,
                 .keyed = true,
                 .help = "The least and the greatest value. With this or a motor, a distance "
                         "joint's length is free, as a rope's is."},
                {.name = "cone",
                 .unit = "degrees",
                 .range = {0, 180},
                 .initial = "180",
                 .help = "How far a ball joint's axis may swing."},
                {.name = "motor", .kind = Kind::group, .help = "Drives the joint."},
                {.name = "motor.speed",
                 .unit = "degrees/s or m/s",
                 .initial = "0",
                 .keyed = true,
                 .help = "At 0 it is a brake."},
                {.name = "motor.target",
                 .unit = "degrees or m",
                 .keyed = true,
                 .help = "A value to go to and follow, in place of a speed."},
                {.name = "motor.strength",
                 .unit = "N*m or N",
                 .range = {0, 1e30},
                 .keyed = true,
                 .help = "The most that it can exert. By default, there is no limit."},
                flag_parameter("collide", false, "Lets the two still collide with each other."),
            },
        .cook = cook_joint,
    };
}

}  // namespace rumple::graph
