#include "rigid/rigid_solver.h"

#include <algorithm>
#include <bit>

#include "core/archive.h"
#include "core/error.h"
#include "rigid/lab_methods.h"

namespace rumple {
namespace {

void place_obstacles(RigidScene& scene, double time) {
    for (Obstacle& obstacle : scene.obstacles) obstacle.place(time);
}

/// Calls run(pass) for each of the passes of this length (s) that make up a part. The last one ends
/// with the part.
template <class Run>
void for_passes(const RigidPass& part, double duration, const Run& run) {
    RigidPass pass = part;
    pass.duration = duration;
    for (int left = count_at(1 / duration, part.duration); left > 0; --left) {
        if (left == 1) pass.duration = part.time + part.duration - pass.time;
        run(pass);
        pass.time += pass.duration;
    }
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

Lists RigidSolver::forecast(const RigidPass& pass, bool has_moved) {
    place_obstacles(pass.scene, pass.time);
    return contacts_.forecast(pass, has_moved);
}

void RigidSolver::search(const RigidPass& pass, const Lists& near, double rate) {
    contacts_.find(pass, near);
    islands_.arrange(pass, contacts_.links(), rate);
}

int RigidSolver::run_soft_pass(const RigidPass& pass, const Lists& near) {
    const int substeps = pass.rhythm.substeps;
    search(pass, near, pass.def.substeps > 0 ? 0 : substeps / pass.duration);
    waves_.strike(pass, contacts_.links());
    unsigned levels = 0;
    for (std::size_t body = 0; body < pass.scene.paces.size(); ++body) {
        const Pace& pace = pass.scene.paces[body];
        if (pass.moves(body) && !pace.asleep) levels |= 1U << pace.level;
    }
    for (int level = 0; level <= highest_level; ++level) {
        if ((levels >> level & 1U) != 0)
            soft_step_.advance(pass, contacts_.links(), islands_, level, substeps << level);
    }
    waves_.restore_approach(pass);
    contacts_.hold_back(pass);
    return substeps * static_cast<int>(std::bit_floor(levels));
}

int RigidSolver::run_tick(const RigidPass& tick) {
    const Lists near = forecast(tick, true);
    neighbourhoods_.arrange(tick, near, contacts_.links());
    const bool is_mixed = neighbourhoods_.used().size() > 1;
    RigidPass part = tick;
    if (is_mixed) {
        part.rhythms = neighbourhoods_.rhythms();
        contacts_.part_company();
    }
    int most = 0;
    for (const Rhythm& rhythm : neighbourhoods_.used()) {
        part.rhythm = rhythm;
        // Those that take one pass come first, while the tick's own forecast still stands.
        for_passes(part, tick.duration / rhythm.passes, [&](const RigidPass& pass) {
            const int substeps = rhythm.passes == 1
                                     ? run_soft_pass(pass, near)
                                     : run_soft_pass(pass, forecast(pass, pass.time > tick.time));
            most = std::max(most, substeps * rhythm.passes);
        });
    }
    if (is_mixed) contacts_.rejoin(tick, part.rhythms);
    return most;
}

void RigidSolver::run_prox_pass(RigidPass pass, RigidReport& report) {
    using Stepper = ProxSettings::Stepper;
    const Stepper stepper = pass.def.prox.stepper;
    const double lead = stepper == Stepper::moreau ? pass.duration / 2 : 0;
    drift(pass.scene, lead);
    pass.time += lead;
    search(pass, forecast(pass, true), 0);
    if (stepper == Stepper::empty) return;
    prox_.solve(pass, contacts_.links(), report.sweeps);
    drift(pass.scene, pass.duration - lead);
    prox_.stabilize(pass, pass.duration - lead);
}

void RigidSolver::run_lab_pass(const RigidPass& pass) {
    search(pass, forecast(pass, true), 0);
    dilute_forces(pass, contacts_.links());
    const auto advance = pass.def.rigid_method == RigidMethod::impulse ? advance_by_impulses
                                                                       : advance_by_shape_matching;
    advance(pass, contacts_.links(), plain_bodies_);
}

void RigidSolver::run_together(RigidPass part, int given_substeps, RigidReport& report) {
    const WorldDef& def = part.def;
    double thinnest = HUGE_VAL;
    for (const RigidBody& body : part.scene.bodies) thinnest = min(thinnest, body.solid.width);
    const Rates rates = rates_for(def, part.scene.bodies.size(), thinnest);
    const int substeps =
        given_substeps > 0 ? given_substeps : count_at(rates.substeps, part.duration);
    const bool soft = def.rigid_method == RigidMethod::soft_step;
    const int wanted =
        def.collision_passes > 0 ? def.collision_passes : count_at(rates.passes, part.duration);
    int passes = soft ? std::min(wanted, substeps) : substeps;
    while (given_substeps > 0 && substeps % passes != 0) --passes;
    part.rhythm = {passes, (substeps + passes - 1) / passes};

    const bool prox = def.rigid_method == RigidMethod::prox;
    const double duration =
        prox && def.prox.time_step > 0 ? def.prox.time_step : part.duration / passes;
    int most = 1;
    for_passes(part, duration, [&](const RigidPass& pass) {
        if (soft) {
            most = std::max(most, run_soft_pass(pass, forecast(pass, true)));
        } else if (prox) {
            run_prox_pass(pass, report);
        } else {
            run_lab_pass(pass);
        }
        check_bodies(pass.scene);
    });
    report.substeps = most * count_at(1 / duration, part.duration);
}

RigidReport RigidSolver::advance(const RigidPass& part, int given_substeps) {
    RigidScene& scene = part.scene;
    const WorldDef& def = part.def;
    for (std::uint32_t index = 0; scene.edited && index < scene.bodies.size(); ++index)
        scene.wake(index);
    for (const Joint& joint : scene.joints) {
        if (joint.is_driven()) scene.wake(joint.body);
    }

    RigidReport report;
    const bool stirs = !std::ranges::all_of(scene.paces, &Pace::asleep) ||
                       std::ranges::any_of(scene.obstacles, &Obstacle::stirs);
    const bool is_free = def.rigid_method == RigidMethod::soft_step && given_substeps == 0 &&
                         def.collision_passes == 0;
    if (stirs && is_free) {
        const double duration = part.duration / count_at(tick_rate, part.duration);
        for_passes(part, duration, [&](const RigidPass& tick) {
            report.substeps += run_tick(tick);
            check_bodies(scene);
        });
    } else if (stirs) {
        run_together(part, given_substeps, report);
    }
    place_obstacles(scene, part.time + part.duration);
    for (Obstacle& obstacle : scene.obstacles) obstacle.is_new = false;
    report.awake = static_cast<int>(std::ranges::count(scene.paces, false, &Pace::asleep));
    contacts_.report(report);
    return report;
}

void RigidSolver::transfer(Archive& archive) {
    archive(contacts_);
}

}  // namespace rumple
