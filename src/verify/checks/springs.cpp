// Sheets and cubes of springs, under the classic methods.
#include "verify/check.h"

namespace rumple::verify {
namespace {

/// The sheet of the GAMES103 cloth lab, at one step a frame.
graph::Scene lab_sheet(const std::string& method, std::vector<std::string> edits = {}) {
    edits.insert(edits.begin(), {"sim.method=" + method, "sim.substeps=1"});
    return example("lab-stability", edits);
}

/// On one spring, symplectic Euler is stable up to wh = 2, and rk4 up to the square root of 8.
void stability_limits(Findings& found) {
    for (const auto& [method, limit] :
         {std::pair{"symplectic_euler", 2.0}, {"rk4", std::sqrt(8.0)}}) {
        const auto growth = [&](double part) {
            Play shot = found.play(scene_with(with(R"(
                "ends": {"type": "lattice", "points": [2, 1, 1], "center": [0.5, 0, 0]},
                "body": {"type": "springs", "in": "ends", "stiffness": $, "point_mass": 1, "rest_scale": 0.9999, "pin": {"points": [0]}},
                "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "method": "$", "substeps": 1})",
                                                   square(60 * part * limit), method)));
            double most = 0;
            while (shot.time() < 1 && most < 100) {
                shot.next();
                most = max(most, abs(shot.points("body")[1].x - 0.9999) / 1e-4);
            }
            return most;
        };
        // Just under its limit, symplectic Euler swings 1 / sqrt(1 - 0.98^2) times too far.
        found.at_most(with("$, at 98% of its limit: growth of a swing", method), growth(0.98), 5.1);
        found.at_least(with("$, at 102% of its limit: growth of a swing", method), growth(1.02),
                       100);
    }
}

void stability(Findings& found) {
    stability_limits(found);
    Plot& plot = found.plot({.title = "The same sheet, at the same step of 1/60 s",
                             .x_label = "step",
                             .y_label = "farthest point, m",
                             .log_y = true});
    for (const std::string method :
         {"symplectic_euler", "rk4", "fast_mass_spring", "jacobi_chebyshev"}) {
        Play shot = found.play(lab_sheet(method));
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
    const std::string stiffer = "cloth.stiffness=[8000, 8000, 2400]";
    Play stiff = found.play(lab_sheet("symplectic_euler", {stiffer}));
    stiff.survives(3);
    found.at_most("symplectic_euler at 8000 N/m: steps until then", 60 * stiff.time(), 4);
    Play safe = found.play(lab_sheet("symplectic_euler", {stiffer, "sim.substeps=0"}));
    safe.until(1);
    found.at_most("the same, choosing its own step: stretch, %", 100 * safe.stretch("cloth"), 0.1);
}

/// Hung by a whole side, with no shear or bend springs, it is 21 chains. The j-th spring from the
/// bottom bears j points, so a chain of 20 grows by 210 m g / k.
void hanging_chains(Findings& found, const char* method) {
    Play shot = found.play(
        example("lab-drape", {with("sim.method=$", method), "cloth.stiffness=[100, 0, 0]",
                              R"(cloth.pin={"where": "z < -0.999"})", "sim.gravity=[0, 0, 9.81]",
                              fading_drag, "sim.sleep=false", "sim.iterations=64"}));
    shot.until(5);
    // With a finished solve the sum is exact, but for the rounding of single precision in each
    // spring.
    found.close(with("$: growth as chains, mm", method), 1000 * (shot.bounds("cloth").high.z - 1),
                1000 * 210 * gravity / (441 * 100), 0.002);
}

void drape(Findings& found) {
    for (const char* method : {"fast_mass_spring", "jacobi_chebyshev"})
        hanging_chains(found, method);
    Plot& plot = found.plot({"The lowest point", "time, s", "y, m"});
    for (const auto& [method, limit] :
         {std::pair{"fast_mass_spring", 0.1}, {"jacobi_chebyshev", 1}, {"pbd", 3}}) {
        Play shot = found.play(example("lab-drape", {with("sim.method=$", method)}));
        shot.until(5, [&] { plot.add(method, shot.time(), shot.bounds("cloth").low.y); });
        found.at_most(with("$: stretch, %", method), 100 * shot.stretch("cloth"), limit);
        // The springs near the pins stretch more than the mean.
        found.near(with("$: length as it hangs, m", method), 2 - shot.bounds("cloth").low.y, 2,
                   2 * 2 * limit / 100);
    }
}

void sphere(Findings& found) {
    Play shot = found.play(example("lab-sphere"));
    double nearest = HUGE_VAL;
    shot.until(2, [&] {
        for (const Vec3& point : shot.points("cloth"))
            nearest = min(nearest, length(point - Vec3{0, 0.15, 0}));
    });
    // It rests half its thickness of 1 mm away.
    found.near("least distance from the centre, m", nearest, 0.6005, 0.0005);
    found.at_most("height of its corners at the end, m", shot.bounds("cloth").low.y, 0.5);
    found.near("height of the top at the end, m", shot.bounds("cloth").high.y, 0.75, 0.02);
}

void curtain(Findings& found) {
    for (const char* method : {"jacobi_chebyshev", "pbd"}) {
        Play shot = found.play(example("curtain", {with("sim.method=$", method)}));
        found.at_most(with("$: frames with a crossing", method), shot.judge_until(6), 0);
        // The ball has stopped with its centre 1.5 m past the pins, and the curtain lies on it.
        double nearest = HUGE_VAL;
        for (const Vec3& point : shot.points("cloth"))
            nearest = min(nearest, length(point - Vec3{0, 5, 1.5}));
        found.near(with("$: its distance from the ball at the end, m", method), nearest - 2.7,
                   0.025, 0.025);
    }
}

/// `landing` is the z of the top of what the sheet falls on, and `heap` how high it may lie on
/// that.
void drop_demo(Findings& found, const char* name, double landing, double heap) {
    const graph::Scene scene = example(name);
    const double seconds = scene.frames / scene.fps;
    Play shot = found.play(scene);
    const double start = shot["cloth"].center.z;
    shot.until(0.16);
    // Steps of first order, of up to 8 ms, fall further by h / t. Drag takes less than that away.
    found.close(with("$: fall before it lands, m", name), start - shot["cloth"].center.z,
                gravity * square(shot.time()) / 2, 0.0085 / 0.16);
    int crossed = 0;
    for (int look = 1; look <= 30; ++look) {
        shot.until(seconds * look / 30);
        crossed += shot.crossings() > 0 ? 1 : 0;
    }
    found.at_most(with("$: of 30 frames, those with a crossing", name), crossed, 0);
    found.at_least(with("$: lowest z at the end, m", name), shot.bounds("cloth").low.z, -1.75);
    found.near(with("$: height over what it lies on, m", name),
               shot.bounds("cloth").high.z - landing, heap / 2, heap / 2);
}

void demos(Findings& found) {
    // A wrinkle on an obstacle is up to a cell high, and a heap has folds of a few cells.
    constexpr double cell = 2.0 / 32;
    drop_demo(found, "ms-drop", -0.36, cell);
    drop_demo(found, "pbd-drop", -0.36, cell);
    drop_demo(found, "pbd-drop-floor", -1.75, 5 * cell);
    drop_demo(found, "pbd-drop-floor-dual", -0.87, cell);
    found.film("pbd drop", example("pbd-drop"), 1.5);
}

void jello(Findings& found) {
    Play shot = found.play(
        example("jello", {R"(sim.in=["jello", "walls"])", "jello.damping=0", "walls.damping=0",
                          "jello.velocity=[0, -3, 0]", "sim.substeps=40"}));
    Plot& plot = found.plot({"A bounce with no damping", "time, s", "J"});
    const double first = shot.energy();
    shot.until(1.5, [&] {
        plot.add("kinetic", shot.time(), shot["jello"].kinetic);
        plot.add("in the cube's springs", shot.time(), shot["jello"].elastic);
        plot.add("both", shot.time(), shot.energy());
    });
    // In the step that a point meets the wall, rk4 is only of second order, and the wall has
    // wh = 0.2.
    found.close("energy after the bounce, J", shot.energy(), first, 1e-3);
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
        {"springs.drape",
         "Chains of springs grow as Hooke's law says, and a stiff sheet hangs from two corners "
         "with little stretch.",
         drape},
        {"springs.sphere", "A sheet falls on a sphere, and no point enters it.", sphere},
        {"springs.curtain", "A ball is dragged through a curtain.", curtain},
        {"springs.demos",
         "In the demos that drop a sheet, it falls freely, lands, and does not tangle.", demos},
        {"springs.jello",
         "With no damping, a cube of springs leaves a penalty wall with the energy that it came "
         "with.",
         jello},
    };
}

}  // namespace rumple::verify
