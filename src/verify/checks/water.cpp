// Water, and what floats in it.
#include "verify/check.h"
#include "verify/play.h"

namespace rumple::verify {
namespace {

void keep_volume(Findings& found, Plot& plot, const char* name, graph::Scene scene,
                 const char* water, double seconds) {
    Play shot(std::move(scene));
    const double first = shot[water].volume.value_or(0);
    double worst = 0;
    shot.until(seconds, [&] {
        const double change = 1e6 * (shot[water].volume.value_or(0) / first - 1);
        worst = max(worst, abs(change));
        plot.add(name, shot.time(), change);
    });
    found.at_most(with("$: drift, millionths", name), worst, 1);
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

void wave_speed(Findings& found) {
    Plot& plot = found.plot({"Where the wave is", "time, s", "m"});
    for (const double depth : {0.1, 1.0}) {
        Play shot(scene_with(with(R"j(
            "surface": {"type": "grid", "size": [12, 0.1], "points": [601, 3]},
            "ridge": {"type": "expression", "in": "surface", "y": "$ * exp(-x^2 / 0.08)"},
            "tank": {"type": "water", "in": "ridge", "bed": $},
            "sim": {"type": "simulate", "in": "tank"})j",
                                  depth / 1000, -depth)),
                  "final", found.device);
        double reach = 0;
        shot.until(1.5, [&] {
            double moment = 0, sum = 0;
            for (const Vec3& point : shot.points("tank")) {
                moment += square(point.y) * abs(point.x);
                sum += square(point.y);
            }
            plot.add(with("$ m deep", depth), shot.time(), reach = moment / sum);
            plot.add(with("theory, $ m", depth), shot.time(),
                     shot.time() * std::sqrt(gravity * depth));
        });
        found.close(with("$ m deep: speed, m/s", depth), reach / 1.5, std::sqrt(gravity * depth),
                    0.01);
    }
}

void interference(Findings& found) {
    const auto heights = [&](const char* taps) {
        Play shot(
            example("interference", {"surface.points=141", "left.height=0.0005",
                                     "right.height=0.0005", with(R"(sim.in=["tank", $])", taps)}),
            "final", found.device);
        shot.until(1);
        return shot.points("tank");
    };
    const auto both = heights(R"("left", "right")"), left = heights(R"("left")"),
               right = heights(R"("right")");
    Plot& plot = found.plot({"Across the tank, after 1 s", "x, m", "height, mm"});
    double error = 0, size = 0;
    for (std::size_t k = 0; k < both.size(); ++k) {
        error += square(both[k].y - left[k].y - right[k].y);
        size += square(both[k].y);
        if (k / 141 != 100) continue;
        plot.add("two taps", both[k].x, 1000 * both[k].y);
        plot.add("theory: the sum of each alone", both[k].x, 1000 * (left[k].y + right[k].y));
    }
    found.at_most("difference from the sum, over the waves' size", sqrt(error / size), 0.01);
}

void archimedes(Findings& found) {
    Plot& plot = found.plot({.title = "A slab 100 mm thick",
                             .x_label = "density, kg/m³",
                             .y_label = "draught, mm",
                             .dots = true});
    for (const double density : {100, 300, 600, 900}) {
        for (const double turn : {0, 25}) {
            Play shot(scene_with(with(R"(
                "surface": {"type": "grid", "size": [1.95, 1.95], "points": [40, 40]},
                "tank": {"type": "water", "in": "surface", "bed": -0.5},
                "slab": {"type": "box", "size": [0.63, 0.1, 0.52]},
                "placed": {"type": "transform", "in": "slab", "rotate": [0, $, 0], "translate": [$, 0.06, 0.017]},
                "body": {"type": "rigid", "in": "placed", "density": $},
                "sim": {"type": "simulate", "in": ["tank", "body"]})",
                                      turn, turn / 100, density)));
            shot.until(found.thorough ? 20 : 6);
            double underside = 0, level = 0;  // mm, as means over 600 frames.
            shot.until(shot.time() + 10, [&] {
                const std::vector<Vec3> water = shot.points("tank");
                for (const std::size_t corner : {0, 39, 1560, 1599})
                    level += 1000 * water[corner].y / 4 / 600;
                underside += 1000 * (shot["body"].center.y - 0.05) / 600;
            });
            const std::string name = with("$ kg/m^3, turned $: ", density, turn);
            found.close(name + "draught, mm", level - underside, density / 10, 0.02);
            found.close(name + "rise of the water, mm", level, shot["body"].mass / 4,
                        0.03);  // The tank is 4 m^2.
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
