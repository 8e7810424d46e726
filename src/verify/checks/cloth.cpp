// Cloth against results that can be worked out by hand.
#include <map>
#include <numbers>

#include "deformable/aerodynamics.h"
#include "verify/check.h"

namespace rumple::verify {
namespace {

constexpr double sheet_density = 0.2;  // kg/m^2.

/// A sheet with no weave, made of the node "sheet".
graph::Scene cloth_scene(const std::string& nodes, const std::vector<std::string>& edits) {
    return scene_with(nodes + with(R"(,
        "cloth": {"type": "cloth", "in": "sheet", "density": $, "stretch": 1000, "poisson": 0, "bend": 1e-5, "thickness": 0.001},
        "sim": {"type": "simulate", "in": "cloth", "air": 0})",
                                   sheet_density),
                      edits);
}

void hanging_strip(Findings& found) {
    for (const double stretch : {100, 2000}) {
        for (const int cells : {10, 50, found.thorough ? 200 : 80}) {
            // In a vacuum it would sway for ever, so drag brings it to rest and is then taken away.
            Play shot = found.play(cloth_scene(
                with(R"(
                "grid": {"type": "grid", "size": [0.2, 1], "points": [$, $], "center": [0, 0, 0.5]},
                "sheet": {"type": "transform", "in": "grid", "rotate": [90, 0, 0]})",
                     cells / 5 + 1, cells + 1),
                {with("cloth.stretch=$", stretch), R"(cloth.pin={"where": "y > -1e-9"})",
                 R"(sim.drag={"keys": [[1, 20], [1.01, 0]]})"}));
            shot.until(1.5);
            const std::string name = with("$ N/m, $ cells: ", stretch, cells);
            // The elements are exact along the strip, but its corners have unequal masses. Like any
            // point load on a sheet, that errs by dx^2 ln(width / dx).
            const double error = 2 * (1 + std::log(cells / 5.0)) / square(cells) + 1e-3;
            found.close(name + "growth, mm", 1000 * (-1 - shot.bounds("cloth").low.y),
                        1000 * sheet_density * gravity / (2 * stretch), error);
            const std::vector<Vec3> before = shot.points("cloth");
            shot.next();
            const std::vector<Vec3> after = shot.points("cloth");
            double speed = 0;
            for (std::size_t k = 0; k < after.size(); ++k)
                speed = max(speed, 60 * length(after[k] - before[k]));
            found.at_most(name + "top speed at rest, m/s", speed, 1e-3);
        }
    }
}

/// Degrees below level of the chord of a heavy elastica, `overhang` bending lengths long. With s
/// from the tip and the slope a, a'' = -s cos a; the tip's slope is that which leaves the root
/// level.
double elastica_chord(double overhang) {
    constexpr int steps = 2000;
    const double step = overhang / steps;
    double low = 0, high = std::numbers::pi / 2;
    Vec2 chord;
    for (int round = 0; round < 40; ++round) {
        const double tip = (low + high) / 2;
        double slope = tip, curvature = 0;
        chord = {};
        for (int k = 0; k < steps; ++k) {
            slope += curvature * step / 2;
            curvature -= (k + 0.5) * step * std::cos(slope) * step;
            chord = {chord.x + std::cos(slope), chord.y + std::sin(slope)};
            slope += curvature * step / 2;
        }
        (slope > 0 ? high : low) = tip;
    }
    return std::atan2(chord.y, chord.x) / degree;
}

/// Of the point along the tip that is furthest from the elastica's.
double cantilever_chord(const Findings& found, double overhang, int cells, bool along_x) {
    const double span = overhang * std::cbrt(1e-5 / (sheet_density * gravity)), cell = span / cells;
    const auto pair = [&](double along, double across) {
        return along_x ? with("[$, $]", along, across) : with("[$, $]", across, along);
    };
    const Vec3 axis = along_x ? Vec3{1, 0, 0} : Vec3{0, 0, 1};
    Play shot = found.play(cloth_scene(
        with(R"("sheet": {"type": "grid", "size": $, "points": $, "center": $})",
             pair(span + 2 * cell, span / 2), pair(cells + 3, cells / 2.0 + 1),
             to_json(graph::value_of(axis * (span / 2 - cell)))),
        {with(R"(cloth.pin={"where": "$ < 1e-9"})", along_x ? "x" : "z"), "sim.drag=30"}));
    const std::vector<Vec3> first = shot.points("cloth");
    shot.until(1);
    const std::vector<Vec3> last = shot.points("cloth");
    const double expected = elastica_chord(overhang);
    double worst = expected;
    for (std::size_t k = 0; k < last.size(); ++k) {
        const double chord = std::atan2(-last[k].y, dot(last[k], axis)) / degree;
        if (dot(first[k], axis) > span - 1e-9 && abs(chord - expected) > abs(worst - expected))
            worst = chord;
    }
    return worst;
}

void cantilever(Findings& found) {
    found.near("the elastica itself, in Peirce's test: degrees", elastica_chord(2), 41.5, 1.5);
    found.close("the elastica itself, at small slope: degrees", elastica_chord(0.2),
                std::atan(std::pow(0.2, 3) / 8) / degree, 2e-4);
    Plot& plot = found.plot({.title = "A strip over an edge",
                             .x_label = "overhang, in bending lengths",
                             .y_label = "droop, degrees",
                             .dots = true});
    for (const bool along_x : {true, false}) {
        const std::string way = along_x ? "along X" : "along Z";
        std::map<int, double> errors;  // Of the last run with so many cells.
        for (const auto& [overhang, cells] :
             {std::pair{1, 10}, {3, 10}, {2, 10}, {2, 20}, {2, 40}}) {
            if (cells > 20 && !found.thorough) continue;
            const double chord = cantilever_chord(found, overhang, cells, along_x);
            const double expected = elastica_chord(overhang);
            // A beam of n hinges droops further by 1 / n^2 at small slope, and by less at large.
            found.near(with("$ lengths, $ cells, $: degrees", overhang, cells, way), chord,
                       expected, expected * (1.0 / square(cells) + 1e-3));
            errors[cells] = chord - expected;
            if (cells == 10) plot.add(way, overhang, chord);
        }
        found.order(way + ": order in the cell", errors[10], errors[20], 2);
    }
    for (int k = 0; k <= 32; ++k) plot.add("theory", k / 10.0, elastica_chord(k / 10.0));
}

void free_fall(Findings& found) {
    const auto fall = [&](const char* method, int substeps) {
        Play shot = found.play(
            cloth_scene(R"("sheet": {"type": "grid", "points": 9})",
                        {with("sim.method=$", method), with("sim.substeps=$", substeps)}));
        shot.until(1);
        return -shot["cloth"].center.y;
    };
    // A method of second order is exact here, but for the rounding of single precision.
    constexpr double rounding = 1e-4;
    found.close("newton: fall in 1 s, m", fall("newton", 0), gravity / 2, rounding);
    if (found.device != graph::Device::cpu) return;  // The rest run only there.
    for (const char* method : {"xpbd", "verlet"})
        found.close(with("$: fall in 1 s, m", method), fall(method, 0), gravity / 2, rounding);
    for (const char* method : {"pbd", "fast_mass_spring", "jacobi_chebyshev"}) {
        // Backward Euler falls g t (t + h) / 2.
        const double coarse = fall(method, 4);
        found.close(with("$: fall in 240 steps, m", method), coarse, gravity / 2 * (1 + 1.0 / 240),
                    rounding);
        found.order(with("$: order in the step", method), coarse - gravity / 2,
                    fall(method, 8) - gravity / 2, 1);
    }
}

void terminal_speed(Findings& found) {
    const double terminal = sqrt(2 * sheet_density * gravity /
                                 (Wind().density * (drag_coefficient + skin_coefficient)));
    const auto theory = [&](double time) {
        return terminal * std::tanh(gravity * time / terminal);
    };
    // Of second order: the square of the longest step over the time that it takes to speed up.
    const double error = square(gravity / terminal / 120);
    Plot& plot = found.plot({"A level sheet in still air", "time, s", "speed, m/s"});
    for (const char* quality : qualities) {
        Play shot = found.play(
            cloth_scene(R"("sheet": {"type": "grid", "points": 9})", {"sim.air=null"}), quality);
        for (const double seconds : {0.2, 0.8}) {
            shot.until(seconds, [&] { plot.add(quality, shot.time(), -shot["cloth"].velocity.y); });
            found.close(with("$: speed at $ s, m/s", quality, seconds), -shot["cloth"].velocity.y,
                        theory(seconds), error);
        }
    }
    for (int k = 0; k <= 40; ++k) plot.add("theory", k / 50.0, theory(k / 50.0));
}

}  // namespace

std::vector<Check> cloth_checks() {
    return {
        {"cloth.strip", "A hanging strip grows by ρgL²/2Y, at any resolution.", hanging_strip,
         true},
        {"cloth.cantilever",
         "A strip over an edge droops as the heavy elastica does, along either axis of its grid.",
         cantilever, true},
        {"cloth.fall", "Cloth falls gt²/2. Neither damping nor an unfinished solve slows it.",
         free_fall, true},
        {"cloth.air", "A level sheet nears its terminal speed as tanh(gt/v).", terminal_speed,
         true},
    };
}

}  // namespace rumple::verify
