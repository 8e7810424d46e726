// Each kind of joint, by the period of a pendulum or the force that it bears.
#include "verify/check.h"

namespace rumple::verify {
namespace {

constexpr std::array joint_solvers{"soft_step", "prox"};
constexpr double joint_step = 1.0 / 240;  // s.
constexpr double swing_angle = 20 * degree;

// A block of 20 kg hangs with its centre 0.5 m below the origin.
constexpr double block_mass = 20, block_arm = 0.5;
// m^2: its inertias over its mass, about its centre.
constexpr double gyration_x = (0.5 * 0.5 + 0.1 * 0.1) / 12,
                 gyration_z = (0.4 * 0.4 + 0.5 * 0.5) / 12;

/// `joint` is the inside of the block's joint to the world. Gravity leans by `lean`, toward `side`.
graph::Scene jointed_block(const char* solver, const std::string& joint, double lean,
                           const Vec3& side, const std::string& more = {},
                           const std::vector<std::string>& edits = {}) {
    const Vec3 pull = (side * std::sin(lean) - Vec3{0, std::cos(lean), 0}) * gravity;
    return scene_with(with(R"($
        "shape": {"type": "box", "size": [0.4, 0.5, 0.1], "center": [0, -0.5, 0]},
        "block": {"type": "rigid", "in": "shape"},
        "pivot": {"type": "joint", "body": "block", $},
        "sim": {"type": "simulate", "in": ["block", "pivot"], "rigid_method": "$", "gravity": $})",
                           more, joint, solver, to_json(graph::value_of(pull))),
                      edits);
}

/// Compares the block's swing toward `side` with that of a simple pendulum of this length (m).
void time_swing(Findings& found, const std::string& name, graph::Scene scene, const Vec3& side,
                double reduced_length) {
    // The exact period is that of a small swing, over the arithmetic-geometric mean of
    // 1 and cos(a / 2).
    double mean = 1, geometric = std::cos(swing_angle / 2);
    for (int round = 0; round < 5; ++round)
        geometric = sqrt(geometric * std::exchange(mean, (mean + geometric) / 2));
    const double rate = sqrt(gravity / reduced_length), period = 2 * std::numbers::pi / rate / mean;

    Play shot = found.play(std::move(scene));
    std::vector<double> passes;  // s: when it goes forward through its lowest place.
    double last = -swing_angle, slack = 0;
    shot.until(1.5 * period, [&] {
        const Vec3 center = shot["block"].center;
        const double angle = std::atan2(dot(center, side), -center.y) - swing_angle;
        if (last < 0 && angle >= 0) passes.push_back(shot.time() - angle / (angle - last) / 60);
        last = angle;
        slack = max(slack, abs(length(center) - block_arm));
    });
    // A step of first order may lose w h of the swing's energy in a swing. The period has a^2 / 16
    // of that, and the step's own error is under (w h)^2.
    const double error = rate * joint_step * square(swing_angle) / 16 + square(rate * joint_step);
    found.close(name + ": period, s", passes.size() == 2 ? passes[1] - passes[0] : NAN, period,
                error);
    // It gives no more than the block would fall in a step.
    found.at_most(name + ": give of the joint, mm", 1000 * slack,
                  1000 * gravity * square(joint_step));
}

void hinge_joint(Findings& found) {
    const std::string hinge = R"("kind": "hinge", "anchor": [0, 0, 0], "axis": [0, 0, 1])";
    for (const char* solver : joint_solvers) {
        time_swing(found, solver, jointed_block(solver, hinge, swing_angle, {1, 0, 0}), {1, 0, 0},
                   block_arm + gyration_z / block_arm);

        Play along = found.play(jointed_block(solver, hinge, swing_angle, {0, 0, 1}));
        along.until(0.5);
        found.at_most(with("$: give when pulled along its axis, mm", solver),
                      1000 * abs(along["block"].center.z), 1000 * gravity * square(joint_step));

        // Held out level by a brake, it needs the torque m g L. What the brake lacks turns it.
        const double needed = block_mass * gravity * block_arm,
                     inertia = block_mass * (square(block_arm) + gyration_z);
        for (const double part : {1.01, 0.9}) {
            Play shot = found.play(
                jointed_block(solver, hinge + with(R"(, "motor": {"strength": $})", part * needed),
                              90 * degree, {1, 0, 0}));
            shot.until(0.1);
            found.near(with("$, brake at $ of m g L: torque borne, N m", solver, part),
                       needed - inertia * shot["block"].spin.z / 0.1, min(part, 1.0) * needed,
                       0.002 * needed);
        }
    }
}

void ball_joint(Findings& found) {
    const std::string ball = R"("kind": "ball", "anchor": [0, 0, 0])";
    for (const char* solver : joint_solvers) {
        time_swing(found, with("$, about Z", solver),
                   jointed_block(solver, ball, swing_angle, {1, 0, 0}), {1, 0, 0},
                   block_arm + gyration_z / block_arm);
        time_swing(found, with("$, about X", solver),
                   jointed_block(solver, ball, swing_angle, {0, 0, 1}), {0, 0, 1},
                   block_arm + gyration_x / block_arm);
    }
}

/// Tied at its centre, the block does not turn, so its shape plays no part.
void distance_joint(Findings& found) {
    for (const char* solver : joint_solvers)
        time_swing(found, solver,
                   jointed_block(solver, R"("kind": "distance", "other_anchor": [0, 0, 0])",
                                 swing_angle, {1, 0, 0}),
                   {1, 0, 0}, block_arm);
}

/// A cube of 8 kg is fixed to the block, with its centre 1 m below the hinge.
void fixed_joint(Findings& found) {
    const double inertia =
        block_mass * (square(block_arm) + gyration_z) + 8 * (1 + square(0.2) / 6);
    for (const char* solver : joint_solvers) {
        time_swing(
            found, solver,
            jointed_block(solver, R"("kind": "hinge", "anchor": [0, 0, 0], "axis": [0, 0, 1])",
                          swing_angle, {1, 0, 0}, R"(
            "cube": {"type": "box", "size": [0.2, 0.2, 0.2], "center": [0, -1, 0]},
            "bob": {"type": "rigid", "in": "cube"},
            "weld": {"type": "joint", "kind": "fixed", "body": "bob", "other": "block"},)",
                          {R"(sim.in=["block", "bob", "pivot", "weld"])"}),
            {1, 0, 0}, inertia / (block_mass * block_arm + 8));
    }
}

/// On a level rail, under gravity that leans by 30 degrees. The joint's force is m (a - g).
void slider_joint(Findings& found) {
    const double weight = block_mass * gravity;
    for (const char* solver : joint_solvers) {
        for (const double brake : {0.0, 0.3, 0.51}) {
            Play shot = found.play(jointed_block(
                solver,
                with(
                    R"("kind": "slider", "anchor": [0.3, 0, 0], "axis": [1, 0, 0], "motor": {"strength": $})",
                    brake * weight),
                30 * degree, {1, 0, 0}));
            shot.until(0.5);
            const RigidMeasures block = shot["block"];
            const Vec3 force =
                block.velocity * (block_mass / 0.5) - Vec3{0.5, -std::cos(30 * degree), 0} * weight;
            // The forces are constant, so the velocity is exact at any step, once the joint has
            // taken up its load.
            const std::string name = with("$, brake at $ of m g: ", solver, brake);
            found.near(name + "force along the rail, N", -force.x, min(brake, 0.5) * weight,
                       0.001 * weight);
            found.near(name + "force across it, N", force.y, std::cos(30 * degree) * weight,
                       0.001 * weight);
            found.at_most(name + "spin, rad/s", length(block.spin), 1e-3);
        }
    }
}

}  // namespace

std::vector<Check> joint_checks() {
    return {
        {"joint.hinge",
         "A block on a hinge swings as a compound pendulum, only about its axis, and a brake holds "
         "it out with the torque mgL.",
         hinge_joint},
        {"joint.ball",
         "A block on a ball joint swings either way, each with the period of its inertia that way.",
         ball_joint},
        {"joint.distance", "A block that is tied at its centre swings as a simple pendulum.",
         distance_joint},
        {"joint.fixed", "Two bodies that are fixed together swing as one.", fixed_joint},
        {"joint.slider",
         "A rail bears all of the weight across it, and along it only what its brake can.",
         slider_joint},
    };
}

}  // namespace rumple::verify
