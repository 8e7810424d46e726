#include "rigid/rigid_solver.h"

#include <algorithm>

#include "core/archive.h"
#include "core/error.h"
#include "rigid/lab_methods.h"

namespace rumple {
namespace {

// Hz. Defaults are rates and not counts, so that the frame rate changes nothing.
constexpr double substep_rate = 240;
constexpr double least_pass_rate = 60;
constexpr double greatest_pass_rate = 1920;
/// In a pass, gravity may move a body by this part of its width.
constexpr double greatest_fall = 0.05;

/// Hz. A search costs little in a small scene, and more of them follow rims and edges more closely.
double affordable_pass_rate(std::size_t bodies) {
    if (bodies <= 128) return substep_rate;
    return bodies <= 512 ? 2 * least_pass_rate : least_pass_rate;
}

int count_at(double rate, double seconds) {
    return static_cast<int>(max(std::ceil(seconds * rate - 1e-6), 1.0));
}

void check_bodies(const RigidScene& scene) {
    for (const RigidBody& body : scene.bodies) {
        if (is_finite(body.pose.position) && is_finite(body.velocity.angular)) continue;
        fail(ErrorKind::simulation,
             "{}: the simulation diverged; check the units of its size, its density and its speed, "
             "and the solver's settings",
             body.name);
    }
}

}  // namespace

void RigidSolver::search(const RigidPass& pass, double rate) {
    for (Obstacle& obstacle : pass.scene.obstacles) obstacle.place(pass.time);
    contacts_.find(pass);
    islands_.arrange(pass, contacts_.links(), rate);
}

void RigidSolver::run_soft_pass(const RigidPass& pass, int substeps, RigidReport& report) {
    search(pass, pass.def.substeps > 0 ? 0 : substeps / pass.duration);
    waves_.strike(pass, contacts_.links());
    unsigned levels = 0;
    for (const Pace& pace : pass.scene.paces) levels |= pace.asleep ? 0U : 1U << pace.level;
    for (int level = 0; level <= highest_level; ++level) {
        if ((levels >> level & 1U) == 0) continue;
        soft_step_.advance(pass, contacts_.links(), islands_, level, substeps << level);
        report.substeps = std::max(report.substeps, substeps << level);
    }
    waves_.restore_approach(pass);
    contacts_.hold_back(pass);
}

void RigidSolver::run_prox_pass(RigidPass pass, RigidReport& report) {
    using Stepper = ProxSettings::Stepper;
    const Stepper stepper = pass.def.prox.stepper;
    const double lead = stepper == Stepper::moreau ? pass.duration / 2 : 0;
    drift(pass.scene, lead);
    pass.time += lead;
    search(pass, 0);
    if (stepper == Stepper::empty) return;
    prox_.solve(pass, contacts_.links(), report.sweeps);
    drift(pass.scene, pass.duration - lead);
    prox_.stabilize(pass, pass.duration - lead);
}

void RigidSolver::run_lab_pass(const RigidPass& pass) {
    search(pass, 0);
    const auto advance = pass.def.rigid_method == RigidMethod::impulse ? advance_by_impulses
                                                                       : advance_by_shape_matching;
    advance(pass, contacts_.links(), plain_bodies_);
}

RigidReport RigidSolver::advance(const RigidPass& part, int given_substeps) {
    RigidScene& scene = part.scene;
    const WorldDef& def = part.def;
    if (scene.edited) {
        thinnest_ = HUGE_VAL;

        for (std::uint32_t index = 0; index < scene.bodies.size(); ++index) {
            thinnest_ = min(thinnest_, scene.bodies[index].solid.width);
            scene.wake(index);
        }
    }
    for (const Joint& joint : scene.joints) {
        if (joint.is_driven()) scene.wake(joint.body);
    }

    const double pass_rate = std::clamp(sqrt(length(def.gravity) / (greatest_fall * thinnest_)),
                                        least_pass_rate, greatest_pass_rate);
    const int substeps = given_substeps > 0
                             ? given_substeps
                             : count_at(max(substep_rate, 2 * pass_rate), part.duration);
    const bool soft = def.rigid_method == RigidMethod::soft_step;
    int passes = substeps;
    if (soft)
        passes = std::min(def.collision_passes > 0
                              ? def.collision_passes
                              : count_at(max(pass_rate, affordable_pass_rate(scene.bodies.size())),
                                         part.duration),
                          substeps);
    while (given_substeps > 0 && substeps % passes != 0) --passes;
    RigidPass pass = part;
    pass.duration = part.duration / passes;
    if (def.rigid_method == RigidMethod::prox && def.prox.time_step > 0) {
        pass.duration = def.prox.time_step;
        passes = count_at(1 / pass.duration, part.duration);
    }

    RigidReport report{.substeps = 1};
    const bool still = std::ranges::all_of(scene.paces, &Pace::asleep) &&
                       std::ranges::none_of(scene.obstacles, &Obstacle::moves);
    for (int index = 0; index < passes && !still; ++index) {
        if (index + 1 == passes) pass.duration = part.time + part.duration - pass.time;
        if (soft) {
            run_soft_pass(pass, (substeps + passes - 1) / passes, report);
        } else if (def.rigid_method == RigidMethod::prox) {
            run_prox_pass(pass, report);
        } else {
            run_lab_pass(pass);
        }
        check_bodies(scene);
        pass.time += pass.duration;
    }
    for (Obstacle& obstacle : scene.obstacles) obstacle.place(part.time + part.duration);
    report.substeps *= still ? 0 : passes;
    report.awake = static_cast<int>(std::ranges::count(scene.paces, false, &Pace::asleep));
    contacts_.report(report);
    return report;
}

void RigidSolver::transfer(Archive& archive) {
    archive(thinnest_, contacts_);
}

}  // namespace rumple
