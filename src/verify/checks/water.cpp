// Water, and what floats in it.
#include "verify/check.h"

namespace rumple::verify {
namespace {

void keep_volume(Findings& found, Plot& plot, const char* name, graph::Scene scene,
                 const char* water, double seconds) {
    Play shot = found.play(std::move(scene));
    const double first = shot[water].volume.value_or(0);
    double worst = 0;
    shot.until(seconds, [&] {
        const double change = 1e6 * (shot[water].volume.value_or(0) / first - 1);
        worst = max(worst, abs(change));
        plot.add(name, shot.time(), change);
    });
    // What leaves a column enters the next, so only the rounding of double precision is left.
    found.at_most(with("$: drift, millionths", name), worst, 1e-4);
    found.at_least(with("$: kinetic energy at the end, J", name), shot[water].kinetic, 0.001);
}

void volume(Findings& found) {
    Plot& plot = found.plot({"Change of volume", "time, s", "millionths"});
    keep_volume(found, plot, "isle", scene_with(R"j(
        "surface": {"type": "grid", "size": [2, 2], "points": [70, 70]},
        "slope": {"type": "expression", "in": "surface", "y": "0.05 * x"},
        "isle": {"type": "attribute", "in": "slope", "name": "bed", "value": "-0.2 + 0.3 * exp(-20 * (x^2 + z^2))"},
        "tank": {"type": "water", "in": "isle", "bed": {"attribute": "bed"}, "rain": 20},
        "cube": {"type": "box", "size": [0.3, 0.1, 0.3], "center": [0.6, 0.4, 0.5]},
        "raft": {"type": "rigid", "in": "cube", "density": 500},
        "sim": {"type": "simulate", "in": ["tank", "raft"]})j"),
                "tank", 1000.0 / 60);
    keep_volume(found, plot, "ripples", example("ripples"), "pond", 4);
    keep_volume(found, plot, "pool", example("pool"), "pool", 5);
    found.film("The pool", example("pool"), 2.5);
}

/// m/s: that of the two halves of a low ridge, once they are apart. It is 0.2 m wide, as a standard
/// deviation.
double ridge_speed(const Findings& found, double depth, int cells, Plot* plot = nullptr) {
    Play shot = found.play(scene_with(with(R"j(
        "surface": {"type": "grid", "size": [12, $], "points": [$, 3]},
        "ridge": {"type": "expression", "in": "surface", "y": "$ * exp(-x^2 / 0.08)"},
        "tank": {"type": "water", "in": "ridge", "bed": $, "damping": 0},
        "sim": {"type": "simulate", "in": "tank"})j",
                                           60.0 / cells, cells + 1, depth / 1000, -depth)));
    double reach = 0, half_way = 0;
    shot.until(1.5, [&] {
        double moment = 0, sum = 0;
        for (const Vec3& point : shot.points("tank")) {
            moment += square(point.y) * abs(point.x);
            sum += square(point.y);
        }
        reach = moment / sum;
        if (shot.time() < 0.751) half_way = reach;
        if (!plot) return;
        plot->add(with("$ m deep", depth), shot.time(), reach);
        plot->add(with("theory, $ m", depth), shot.time(),
                  shot.time() * std::sqrt(gravity * depth));
    });
    return (reach - half_way) / 0.75;
}

void wave_speed(Findings& found) {
    Plot& plot = found.plot({"Where the wave is", "time, s", "m"});
    // The grid slows a wave by (k dx)^2 / 8, where k^2 is 1 / (2 * 0.2^2) on average. Each half's
    // own height speeds it by up to 3/2 of that over the depth.
    const double error = square(0.02 / 0.2) / 16 + 1.5 * 0.0005;
    for (const double depth : {0.1, 1.0})
        found.close(with("$ m deep: speed, m/s", depth), ridge_speed(found, depth, 600, &plot),
                    std::sqrt(gravity * depth), error);
    const double middle = ridge_speed(found, 0.1, 150);
    found.order("order in the cell", middle - ridge_speed(found, 0.1, 75),
                ridge_speed(found, 0.1, 300) - middle, 2);
}

void interference(Findings& found) {
    const auto heights = [&](const char* taps) {
        Play shot = found.play(
            example("interference", {"surface.points=141", "left.height=0.0005",
                                     "right.height=0.0005", with(R"(sim.in=["tank", $])", taps)}));
        shot.until(1);
        return shot.points("tank");
    };
    const auto both = heights(R"("left", "right")"), left = heights(R"("left")"),
               right = heights(R"("right")");
    Plot& plot = found.plot({"Across the tank, after 1 s", "x, m", "height, mm"});
    double error = 0, size = 0, between = 0, alone = 0;
    for (std::size_t k = 0; k < both.size(); ++k) {
        error += square(both[k].y - left[k].y - right[k].y);
        size += square(both[k].y);
        if (k % 141 == 70) {
            between = max(between, abs(both[k].y));
            alone = max(alone, abs(left[k].y));
        }
        if (k / 141 != 100) continue;
        plot.add("two taps", both[k].x, 1000 * both[k].y);
        plot.add("theory: the sum of each alone", both[k].x, 1000 * (left[k].y + right[k].y));
    }
    // The equations are linear but for the height over the depth.
    constexpr double steepness = 0.0005 / 0.06;
    found.at_most("difference from the sum, over the waves' size", sqrt(error / size), steepness);
    // A ring's height falls as the square root of its radius, here to a third, and then it fades.
    found.at_least("height of one tap's ripples half way between them, mm", 1000 * alone, 0.01);
    found.close("height of both there, over that", between / alone, 2, steepness);
}

void archimedes(Findings& found) {
    Plot& plot = found.plot({.title = "A slab 100 mm thick",
                             .x_label = "density, kg/m³",
                             .y_label = "draught, mm",
                             .dots = true});
    for (const double density : {100, 300, 600, 900}) {
        for (const double turn : {0, 25}) {
            Play shot = found.play(
                example("lab-block", {with("placed.rotate=[0, $, 0]", turn),
                                      with("placed.translate=[$, 0.06, 0.017]", turn / 100),
                                      with("body.density=$", density)}));
            shot.until(found.thorough ? 20 : 6);
            double underside = 0, level = 0;  // mm, as means over 600 frames.
            shot.until(shot.time() + 10, [&] {
                const std::vector<Vec3> water = shot.points("tank");
                for (const std::size_t corner : {0, 39, 1560, 1599})
                    level += 1000 * water[corner].y / 4 / 600;
                underside += 1000 * (shot["body"].center.y - 0.05) / 600;
            });
            const std::string name = with("$ kg/m^3, turned $: ", density, turn);
            // At rest both are exact. The tank still sloshes by a few mm, once a second, and a mean
            // over ten swings leaves 1 / (10 pi) of that. It is 4 m^2.
            found.near(name + "draught, mm", level - underside, density / 10, 0.15);
            found.near(name + "rise of the water, mm", level, shot["body"].mass / 4, 0.15);
            plot.add(with("turned $°", turn), density, level - underside);
        }
    }
    for (const double density : {0, 1000}) plot.add("theory", density, density / 10);
}

}  // namespace

std::vector<Check> water_checks() {
    return {
        {"water.volume",
         "Water keeps its volume through rain, dry land, and blocks that fall in or are towed.",
         volume},
        {"water.speed", "Waves travel at √(g · depth).", wave_speed, true},
        {"water.interference", "Small ripples from two taps add up.", interference, true},
        {"water.archimedes",
         "A slab floats where it displaces its own weight, and the water rises by as much.",
         archimedes},
    };
}

}  // namespace rumple::verify
