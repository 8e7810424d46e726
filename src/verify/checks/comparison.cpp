// Every cloth method on a strip, whose motion is known, and on two scenes that show stretch against
// cost. Times are drawn, never judged.
#include <map>

#include "verify/check.h"

namespace rumple::verify {
namespace {

constexpr std::array<std::string_view, 9> methods{
    "newton",           "xpbd",   "pbd", "fast_mass_spring", "jacobi_chebyshev", "euler",
    "symplectic_euler", "verlet", "rk4"};
constexpr std::size_t implicit_count = 5;

struct Trial {
    double stretch = NAN;  ///< %: the mean over the edges, in the worst frame. NaN if it blew up.
    double ms = NAN;
};

Trial try_method(const Findings& found, bool drop, std::string_view method,
                 std::vector<std::string> edits) {
    edits.push_back(with("sim.method=$", method));
    edits.emplace_back(drop ? R"(sim.in=["cloth", "ball"])"
                            : R"(cloth.pin={"where": "z < -0.99 && abs(x) > 0.99"})");
    Play shot = found.play(scene_with(R"(
        "sheet": {"type": "grid", "size": [2, 2], "points": 13},
        "cloth": {"type": "cloth", "in": "sheet", "density": 0.2, "stretch": 200, "poisson": 0.3, "bend": 1e-5, "damping": 0.001, "thickness": 0.005, "self_collision": false},
        "round": {"type": "sphere", "radius": 0.64, "center": [0, -1, 0], "segments": 24},
        "ball": {"type": "collider", "in": "round"},
        "sim": {"type": "simulate", "in": "cloth", "air": 0, "drag": 1})",
                                      edits));
    double worst = 0;
    // An unstable run is left as soon as it has doubled its edges.
    while (shot.time() < 0.8 && worst < 1)
        worst = shot.survives(shot.time() + 1e-6) ? max(worst, shot.stretch("cloth")) : 1;
    if (worst >= 1) return {};
    return {100 * worst, shot.ms_a_frame()};
}

/// For each method, its trials in the order of `values`.
using Trials = std::map<std::string_view, std::vector<Trial>>;

Trials sweep(Findings& found, bool drop, std::size_t method_count, const char* setting,
             const char* label, const std::vector<int>& values,
             std::vector<std::string> edits = {}) {
    const std::string scene = drop ? "drop" : "hang";
    Plot& by_value = found.plot(
        {with("$: stretch against $", scene, label), label, "stretch, %", true, true, true});
    Plot& by_cost = found.plot({with("$: the same runs, against cost", scene), "ms a frame",
                                "stretch, %", true, true, true});
    Trials trials;
    edits.emplace_back();
    for (const std::string_view method : std::span(methods).first(method_count)) {
        for (const int value : values) {
            edits.back() = with("$=$", setting, value);
            const Trial& trial =
                trials[method].emplace_back(try_method(found, drop, method, edits));
            by_value.add(method, value, trial.stretch);
            by_cost.add(method, trial.ms, trial.stretch);
        }
    }
    return trials;
}

/// A strip of 1 m, in which sound travels at c = 10 m/s, takes up its weight under 1 m/s^2. This is
/// how far its centre has sunk, over the g L^2 / 3 c^2 at which it comes to rest.
double strip_sag(const Findings& found, std::string_view method, int cells, double seconds,
                 const std::vector<std::string>& edits) {
    Play shot = found.play(scene_with(with(R"(
        "sheet": {"type": "grid", "size": [$, 1], "points": [3, $], "center": [0, 0, 0.5]},
        "cloth": {"type": "cloth", "in": "sheet", "density": 0.2, "stretch": 20, "poisson": 0, "bend": 1e-7, "damping": 0, "self_collision": false, "pin": {"where": "z < 1e-9"}},
        "sim": {"type": "simulate", "in": "cloth", "method": "$", "air": 0, "sleep": false, "gravity": [0, 0, 1]})",
                                           2.0 / cells, cells + 1, method),
                                      edits));
    shot.until(seconds);
    return 300 * (shot["cloth"].center.z - 0.5);
}

double resting_sag(const Findings& found, std::string_view method, int cells,
                   std::vector<std::string> edits) {
    edits.emplace_back(fading_drag);
    return strip_sag(found, method, cells, 5, edits);
}

/// The elements are exact at their points, and the trapezium rule's mean of those errs by
/// 1 / 4 n^2. The rest is single precision's rounding, in a strain of 0.3%.
double sag_error(int cells) {
    return 0.25 / square(cells) + 5e-4;
}

void step_size(Findings& found) {
    // Until sound has crossed it, the centre sinks by (g t^2 / 2) (1 - c t / 3 L).
    for (const std::string_view method : methods) {
        if (method == "pbd" || method == "fast_mass_spring")
            continue;  // They have no such material.
        // A step of first order errs by up to 2 h / t, and the mesh by (dx / L)^2.
        found.near(with("strip, $: sag at 0.1 s, over that at rest", method),
                   strip_sag(found, method, 20, 0.1, {"sim.substeps=64"}), 1,
                   2.0 / 384 + 1.0 / 400);
    }
    for (const bool drop : {false, true}) {
        Trials trials = sweep(found, drop, methods.size(), "sim.substeps", "substeps a frame",
                              {1, 2, 4, 8, 16, 32, 64});
        const double reference = trials["rk4"].back().stretch;
        for (const std::string_view method : std::span(methods).first(methods.size() - 1)) {
            const std::string name =
                with("$, $: stretch at 64 substeps, %", drop ? "drop" : "hang", method);
            const double stretch = trials[method].back().stretch;
            if (method == "pbd") {
                found.at_most(name, stretch, trials[method].front().stretch / 10);
            } else {
                // fast_mass_spring's springs only come near the material. An impact's peak also
                // turns on contact, which Newton's method solves its own way.
                found.close(name, stretch, reference, drop ? 0.1 : 0.05);
            }
        }
    }
}

void iterations(Findings& found) {
    // At two substeps a frame, sound crosses 1.7 of the 20 cells in a step.
    const auto sag = [&](const char* method, int count) {
        return resting_sag(
            found, method, 20,
            {"sim.substeps=2", with("sim.iterations=$", count), "sim.pbd.stretch=1"});
    };
    for (const char* method : {"newton", "xpbd", "jacobi_chebyshev"})
        found.near(with("strip, $: sag at 80 iterations, over theory", method), sag(method, 80), 1,
                   sag_error(20));
    for (const char* method : {"xpbd", "jacobi_chebyshev"})
        found.at_least(with("strip, $: the same at 2", method), sag(method, 2), 1.1);
    // Sweeps spread a load as diffusion does, so until they reach across it, twice as many are
    // twice as stiff.
    found.order("strip, pbd: order of its sag in 1 / iterations", sag("pbd", 5), sag("pbd", 10), 1);
    for (const bool drop : {false, true})
        sweep(found, drop, implicit_count, "sim.iterations", "iterations", {2, 5, 10, 20, 40, 80},
              {"sim.substeps=2", "sim.pbd.stretch=1"});
}

void resolution(Findings& found) {
    for (const char* method : {"newton", "symplectic_euler"}) {
        std::map<int, double> errors;
        for (const int cells : {2, 4, 8, 32}) {
            const double sag = resting_sag(found, method, cells, {});
            found.near(with("strip, $, $ cells: sag, over theory", method, cells), sag, 1,
                       sag_error(cells));
            errors[cells] = 1 - sag;
        }
        found.order(with("strip, $: order in the cell", method), errors[4], errors[8], 2);
    }
    // Each of PBD's constraints gives by the same length for each point that hangs from it.
    found.order("strip, pbd: order of its sag in the number of cells",
                resting_sag(found, "pbd", 128, {"sim.substeps=4"}),
                resting_sag(found, "pbd", 64, {"sim.substeps=4"}), 2);
    // The stress at a pinned point has no limit as the mesh is refined, so these are only drawn.
    for (const bool drop : {false, true})
        sweep(found, drop, methods.size(), "sheet.points", "points along a side", {9, 13, 17, 25});
}

}  // namespace

std::vector<Check> comparison_checks() {
    return {
        {"methods.step",
         "As the step shrinks, the methods that have a material agree with theory and with rk4, "
         "and PBD, which has none, grows ever stiffer. A missing dot is a run that blew up.",
         step_size},
        {"methods.iterations",
         "At two substeps a frame, an unfinished solve shows as stretch, and a finished one has "
         "the material's own.",
         iterations},
        {"methods.resolution",
         "A material converges to theory as the mesh is refined; PBD softens without end.",
         resolution},
    };
}

}  // namespace rumple::verify
