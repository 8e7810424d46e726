// The integrators, on one spring and one mass, whose motion is known exactly.
#include <numbers>

#include "verify/check.h"

namespace rumple::verify {
namespace {

using std::numbers::pi;

/// It starts 0.25 m from rest, and swings once a second.
Play oscillator(const Findings& found, const char* method, int substeps) {
    return found.play(scene_with(with(R"(
        "ends": {"type": "lattice", "points": [2, 1, 1], "center": [0.5, 0, 0]},
        "body": {"type": "springs", "in": "ends", "stiffness": $, "point_mass": 1, "rest_scale": 0.75, "pin": {"points": [0]}},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "method": "$", "substeps": $, "spectral_radius": 0})",
                                      square(2 * pi), method, substeps),
                                 {"fps=10"}));
}

void order(Findings& found) {
    Plot& plot = found.plot(
        {"Error against step size", "step, s", "greatest error in 1 s, m", true, true, true});
    for (const auto& [method, expected] : {std::pair{"euler", 1},
                                           {"symplectic_euler", 1},
                                           {"verlet", 2},
                                           {"rk4", 4},
                                           {"fast_mass_spring", 1},
                                           {"jacobi_chebyshev", 1}}) {
        double error = 0, coarser = 0;
        for (const int substeps : {2, 4, 8, 16, 32, 64}) {
            if (error > 0 && error < 1e-7) break;  // Positions are given out to about 1e-9 m.
            Play shot = oscillator(found, method, substeps);
            coarser = std::exchange(error, 0);
            shot.until(1, [&] {
                error = max(error, abs(shot.points("body")[1].x - 0.75 -
                                       0.25 * std::cos(2 * pi * shot.time())));
            });
            plot.add(method, 0.1 / substeps, error);
        }
        found.near(with("$: order", method), std::log2(coarser / error), expected, 0.1);
    }
}

void energy(Findings& found) {
    constexpr int substeps = 20, steps = 1000;
    constexpr double angle = 2 * pi * 0.1 / substeps;  // Radians of the swing in a step.
    const double growth = std::pow(1 + square(angle), steps);
    Plot& plot = found.plot({"Energy, at 200 steps a swing", "time, s", "over the first"});
    for (const auto& [method, expected] : {std::pair{"euler", growth},
                                           {"symplectic_euler", 1},
                                           {"verlet", 1},
                                           {"rk4", 1},
                                           {"fast_mass_spring", 1 / growth}}) {
        Play shot = oscillator(found, method, substeps);
        const double first = shot.energy();
        shot.until(5, [&] { plot.add(method, shot.time(), shot.energy() / first); });
        // The symplectic methods keep a nearby energy, which after whole swings is within (wh)^2.
        found.close(with("$: energy after five swings", method), shot.energy() / first, expected,
                    square(angle));
    }
}

}  // namespace

std::vector<Check> integrator_checks() {
    return {
        {"integrators.order",
         "Halving the step divides the error by 2 to the power of the method's order.", order},
        {"integrators.energy",
         "Each step of Euler's method multiplies a spring's energy by 1 + (ωh)², and each of "
         "backward Euler divides it by that. The others keep it.",
         energy},
    };
}

}  // namespace rumple::verify
