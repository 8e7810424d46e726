// The presets, in the tests that textile laboratories use.
#include <rumple/rumple.h>

#include <algorithm>
#include <numbers>

#include "verify/check.h"

namespace rumple::verify {
namespace {

constexpr double kawabata_load = 490;  // N/m: 500 gf/cm.

const Fabric& preset(std::string_view name) {
    return std::ranges::find(fabric_presets(), name, &FabricPreset::name)->fabric;
}

/// Per cent. A strip of 20 by 5 cm is clamped at one end, and has a heavy tab at the other. Gravity
/// along its warp rises until the two weigh `load` (N/m).
double extension(const Findings& found, const char* fabric, double load) {
    const auto strip = [&](double pull) {
        return scene_with(with(R"j(
            "sheet": {"type": "grid", "size": [0.21, 0.05], "points": [22, 6], "center": [0.105, 0, 0]},
            "tabbed": {"type": "attribute", "in": "sheet", "name": "tab", "value": "x > 0.205"},
            "cloth": {"type": "cloth", "in": "tabbed", "fabric": "$", "density": {"formula": "0.05 + 500 * tab"}, "pin": {"where": "x < 1e-9"}},
            "sim": {"type": "simulate", "in": "cloth", "air": 0, "drag": 30, "gravity": {"keys": [[0, [0, 0, 0]], [0.4, [$, 0, 0]]]}})j",
                               fabric, pull));
    };
    Play shot = found.play(strip(load * 0.05 / Play(strip(0))["cloth"].mass));
    const std::vector<Vec3> first = shot.points("cloth");
    shot.until(1);
    const std::vector<Vec3> now = shot.points("cloth");
    double end = 0;
    for (std::size_t k = 0; k < now.size(); ++k)
        end += abs(first[k].x - 0.2) < 1e-6 ? now[k].x / 6 : 0;
    return 100 * (end / 0.2 - 1);
}

void kawabata(Findings& found) {
    Plot& plot = found.plot({.title = "A strip pulled along its warp",
                             .x_label = "extension, %",
                             .y_label = "load, N/m"});
    for (const char* name : {"silk", "cotton", "denim", "wool", "jersey"}) {
        for (const double part : {0.0, 0.05, 0.2, 0.5})
            plot.add(name, extension(found, name, part * kawabata_load), part * kawabata_load);
        const double most = extension(found, name, kawabata_load);
        plot.add(name, most, kawabata_load);
        if (std::string_view(name) == "jersey")
            found.at_least("jersey: extension at 490 N/m, %", most, 20);
        else
            found.near(with("$: extension at 490 N/m, %", name), most, 6, 4);
    }
    // The strip's own weight is 0.4% of the load, and its strain is 2%.
    found.close("cotton, while slack: extension at 40 N/m, %", extension(found, "cotton", 40),
                100 * 40 / preset("cotton").warp, 0.02);
}

/// Per cent. A disc of 30 cm hangs over one of 18. This is its shadow beyond that, over what it
/// would be if it were flat.
double drape_coefficient(const Findings& found, const char* fabric) {
    constexpr double outer = 0.15, inner = 0.09;
    constexpr std::uint32_t spokes = 96;
    // One pinned ring stands for the support. The ripple is a flaw for the folds to start from.
    Play shot = found.play(scene_with(with(R"j(
        "grid": {"type": "grid", "size": [1, 0.07], "points": [$, 8], "center": [0, 0, 0.115]},
        "disc": {"type": "expression", "in": "grid", "x": "z * cos(2 * pi * x)", "z": "z * sin(2 * pi * x)"},
        "laid": {"type": "expression", "in": "disc", "y": "0.01 * max(sqrt(x^2 + z^2) - 0.09, 0) * sin(70 * x + 1) * cos(50 * z)"},
        "cloth": {"type": "cloth", "in": "laid", "rest": "disc", "fabric": "$", "pin": {"where": "x^2 + z^2 < 0.0901^2"}},
        "sim": {"type": "simulate", "in": "cloth", "drag": 10})j",
                                           spokes + 1, fabric)));
    shot.until(1.5);
    // Folds overhang, so the shadow reaches as far as the furthest point in each direction.
    const std::vector<Vec3> points = shot.points("cloth");
    std::array<double, spokes / 2> reaches{};
    reaches.fill(inner);
    for (const Vec3& point : points) {
        const double turns = std::atan2(point.z, point.x) / (2 * std::numbers::pi) + 1;
        double& reach =
            reaches.at(static_cast<std::size_t>(turns * reaches.size()) % reaches.size());
        reach = max(reach, std::hypot(point.x, point.z));
    }
    double mean_square = 0;
    for (const double reach : reaches) mean_square += square(reach) / reaches.size();
    return 100 * (mean_square - square(inner)) / (square(outer) - square(inner));
}

/// The ranges are Sudnik's (1972), for this size of disc, by what a fabric is used for.
void cusick(Findings& found) {
    struct Kind {
        const char *fabric, *use;
        double least, most;
    };
    for (const auto& [fabric, use, least, most] : {Kind{"silk", "lingerie", 0, 40},
                                                   {"jersey", "underwear", 30, 60},
                                                   {"cotton", "dresses", 40, 75},
                                                   {"wool", "suits", 65, 80},
                                                   {"denim", "workwear", 75, 95},
                                                   {"leather", "rainwear", 75, 95}}) {
        found.near(with("$, for $: drape coefficient, %", fabric, use),
                   drape_coefficient(found, fabric), (least + most) / 2, (most - least) / 2);
    }
}

}  // namespace

std::vector<Check> fabric_checks() {
    return {
        {"cloth.kawabata",
         "Under Kawabata's 490 N/m, a weave stretches 2 to 10%, and a knit over 20%.", kawabata,
         true},
        {"cloth.cusick",
         "In Cusick's test, each preset drapes within the published range for its use.", cusick,
         true},
    };
}

}  // namespace rumple::verify
