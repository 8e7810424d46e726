// Sheets and cubes of springs, under the classic methods.
#include "verify/check.h"
#include "verify/play.h"

namespace rumple::verify {
namespace {

/// The sheet of the GAMES103 cloth lab, at one step a frame.
graph::Scene lab_sheet(const std::string& method, std::vector<std::string> edits = {}) {
    edits.push_back("sim.method=" + method);
    return scene_with(R"(
        "sheet": {"type": "grid", "size": [2, 2], "points": 21, "center": [0, 2, 0]},
        "cloth": {"type": "springs", "in": "sheet", "stiffness": [8000, 8000, 2400], "pin": {"points": [0, 20]}, "self_collision": false},
        "sim": {"type": "simulate", "in": "cloth", "substeps": 1, "drag": 0.6})",
                      edits);
}

void stability(Findings& found) {
    Plot& plot = found.plot({.title = "The same sheet, at the same step of 1/60 s",
                             .x_label = "step",
                             .y_label = "farthest point, m",
                             .log_y = true});
    for (const std::string method :
         {"symplectic_euler", "rk4", "fast_mass_spring", "jacobi_chebyshev"}) {
        Play shot(lab_sheet(method, {"cloth.stiffness=[20, 20, 6]"}));
        double farthest = 0;
        const bool survived = shot.survives(3, [&] {
            const Bounds box = shot.bounds("cloth");
            const double now = max(length(box.low), length(box.high));
            farthest = max(farthest, now);
            if (shot.time() < 0.4) plot.add(method, 60 * shot.time(), now);
        });
        if (method == "symplectic_euler" || method == "rk4") {
            found.at_most(method + ": steps until it is reported as diverged", 60 * shot.time(),
                          20);
        } else {
            found.at_most(method + ": farthest point, m", survived ? farthest : HUGE_VAL, 4);
        }
    }
    Play stiff(lab_sheet("symplectic_euler"));
    stiff.survives(3);
    found.at_most("symplectic_euler at 8000 N/m: steps until then", 60 * stiff.time(), 4);
    Play safe(lab_sheet("symplectic_euler", {"sim.substeps=0"}));
    safe.until(1);
    found.at_most("the same, choosing its own step: stretch, %", 100 * safe.stretch("cloth"), 0.1);
}

void drape(Findings& found) {
    Plot& plot = found.plot({"The lowest point", "time, s", "y, m"});
    for (const auto& [method, limit] :
         {std::pair{"fast_mass_spring", 0.1}, {"jacobi_chebyshev", 1}, {"pbd", 3}}) {
        Play shot(lab_sheet(method, {"sim.substeps=4", "sim.drag=2"}));
        shot.until(5, [&] { plot.add(method, shot.time(), shot.bounds("cloth").low.y); });
        found.at_most(with("$: stretch, %", method), 100 * shot.stretch("cloth"), limit);
        found.near(with("$: length as it hangs, m", method), 2 - shot.bounds("cloth").low.y, 2,
                   0.1);
    }
}

void sphere(Findings& found) {
    graph::Scene scene = scene_with(R"(
        "sheet": {"type": "grid", "size": [2, 2], "points": 25, "center": [0, 1.15, 0]},
        "cloth": {"type": "springs", "in": "sheet", "stiffness": [6000, 6000, 1800], "self_collision": false},
        "round": {"type": "sphere", "radius": 0.6, "center": [0, 0.15, 0]},
        "ball": {"type": "collider", "in": "round"},
        "sim": {"type": "simulate", "in": ["cloth", "ball"], "method": "jacobi_chebyshev", "drag": 0.6})");
    Play shot(std::move(scene));
    double nearest = HUGE_VAL;
    shot.until(2, [&] {
        for (const Vec3& point : shot.points("cloth"))
            nearest = min(nearest, length(point - Vec3{0, 0.15, 0}));
    });
    found.at_least("least distance from the centre, m", nearest, 0.6);
    found.near("height of the top at the end, m", shot.bounds("cloth").high.y, 0.75, 0.02);
}

void curtain(Findings& found) {
    for (const char* method : {"jacobi_chebyshev", "pbd"}) {
        Play shot(example("curtain", {with("sim.method=$", method)}));
        found.at_most(with("$: frames with a crossing", method), shot.judge_until(6), 0);
        found.at_least(with("$: the ball has pushed it to z, m", method),
                       shot.bounds("cloth").high.z, 3);
    }
}

void demos(Findings& found) {
    for (const char* name : {"ms-drop", "pbd-drop", "pbd-drop-floor", "pbd-drop-floor-dual"}) {
        const graph::Scene scene = example(name);
        const double seconds = scene.frames / scene.fps;
        Play shot(scene);
        int crossed = 0;
        for (int look = 1; look <= 30; ++look) {
            shot.until(seconds * look / 30);
            crossed += shot.crossings() > 0 ? 1 : 0;
        }
        found.at_most(with("$: of 30 frames, those with a crossing", name), crossed, 0);
        found.at_least(with("$: lowest z at the end, m", name), shot.bounds("cloth").low.z, -1.75);
    }
    found.film("pbd drop", example("pbd-drop"), 1.5);
}

void jello(Findings& found) {
    Play shot(
        example("jello", {R"(sim.in=["jello", "walls"])", "jello.damping=0", "walls.damping=0",
                          "jello.velocity=[0, -3, 0]", "sim.substeps=40"}));
    Plot& plot = found.plot({"A bounce with no damping", "time, s", "J"});
    const double first = shot.energy();
    shot.until(1.5, [&] {
        plot.add("kinetic", shot.time(), shot["jello"].kinetic);
        plot.add("in the cube's springs", shot.time(), shot["jello"].elastic);
        plot.add("both", shot.time(), shot.energy());
    });
    found.close("energy after the bounce, J", shot.energy(), first, 0.01);
    found.at_least("speed after it, m/s", shot["jello"].velocity.y, 2);
    found.film("The jello example", example("jello"), 3);
}

}  // namespace

std::vector<Check> spring_checks() {
    return {
        {"springs.stability",
         "Explicit against implicit, at the same step. An explicit method needs a step shorter "
         "than its fastest mode.",
         stability},
        {"springs.drape", "A stiff sheet hangs from two corners, with little stretch.", drape},
        {"springs.sphere", "A sheet falls on a sphere, and no point enters it.", sphere},
        {"springs.curtain", "A ball is dragged through a curtain.", curtain},
        {"springs.demos", "The demos that drop a sheet do not tangle it.", demos},
        {"springs.jello",
         "With no damping, a cube of springs leaves a penalty wall with the energy that it came "
         "with.",
         jello},
    };
}

}  // namespace rumple::verify
