// What stays, against the closed forms of plasticity.
#include "verify/check.h"

namespace rumple::verify {
namespace {

/// The strain that a bar of 1 MPa keeps, which yields at 50 kPa.
double kept_strain(const Findings& found, const char* quality, double pull) {
    Play shot = found.play(scene_with(with(R"(
        "bar": {"type": "box", "size": [1, 0.1, 0.1], "points": [21, 3, 3]},
        "pulled": {"type": "transform", "in": "bar", "scale": {"keys": [[0, [1, 1, 1]], [1, [$, 1, 1]]]}},
        "body": {"type": "soft", "in": "pulled", "young": 1e6, "yield": 5e4, "pin": {"where": "abs(x) > 0.499"}, "pin_release": 1.2},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "drag": 20})",
                                           1 + pull)),
                           quality);
    shot.until(2);
    return shot.bounds("body").size().x - 1;
}

/// The stress on its first section stays at the yield stress, so the true one is 1.2 times that.
void yielding_bar(Findings& found) {
    for (const char* quality : qualities) {
        // The clamps keep a width of it from narrowing, which is a tenth of what springs back.
        const double kept = 1.2 / (1 + 0.05 * 1.2) - 1;
        found.near(with("$, pulled by 20%: strain kept", quality), kept_strain(found, quality, 0.2),
                   kept, (0.2 - kept) / 10);
        found.near(with("$, pulled by 3%: strain kept", quality), kept_strain(found, quality, 0.03),
                   0, 0.03 / 100);
    }
}

/// Radians: the turn that a strip of paper 10 cm long keeps, once it has been bent into an arc.
double kept_turn(const Findings& found, double curvature, double crease, int cells) {
    // Its pins take it there in half a second, and ease off by a third before they let go. A sudden
    // release sends a wave along it that bends it further (Audoly and Neukirch, 2005).
    const std::string bend = with("($ * min(2 * t, max(2 - 2 * t, 2 / 3)) + 1e-3)", curvature);
    Play shot = found.play(scene_with(with(R"*(
        "sheet": {"type": "grid", "size": [0.1, 0.02], "points": [$, 4]},
        "bent": {"type": "expression", "in": "sheet", "x": "sin($ * x) / $", "y": "(1 - cos($ * x)) / $"},
        "body": {"type": "cloth", "in": "bent", "density": 0.08, "stretch": 1e4, "bend": 3e-4, "thickness": 2e-4, "crease": $,
                 "pin": {"where": "x < 1"}, "pin_release": 0.75},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0], "air": 0, "drag": 40})*",
                                           cells + 1, bend, bend, bend, bend, crease)));
    const std::vector<Vec3> first = shot.points("body");
    shot.until(1.5);
    const std::vector<Vec3> now = shot.points("body");
    const auto column = [&](int index) {
        Vec3 sum;
        for (std::size_t k = 0; k < now.size(); ++k) {
            if (abs(first[k].x + 0.05 - 0.1 * index / cells) < 1e-5) sum += now[k];
        }
        return sum;
    };
    const Vec3 start = column(1) - column(0), end = column(cells) - column(cells - 1);
    return std::atan2(length(cross(start, end)), dot(start, end)) * cells / (cells - 1);
}

void creasing_strip(Findings& found) {
    for (const int cells : {20, 40}) {
        // A hinge that turns by a measures the curvature to a^2 / 12, and the strip is bent by 3.
        const double error = 3 * square(3.0 / cells) / 12;
        found.near(with("$ cells, bent to 1.5 times its crease: turn kept, radians", cells),
                   kept_turn(found, 30, 20, cells), (30 - 20) * 0.1, error);
        found.near(with("$ cells, bent to 0.8 of its crease: turn kept, radians", cells),
                   kept_turn(found, 16, 20, cells), 0, error);
    }
}

}  // namespace

std::vector<Check> plasticity_checks() {
    return {
        {"soft.yield", "A bar that is pulled past its yield stress σ springs back by only σ/E.",
         yielding_bar, true},
        {"cloth.crease",
         "A strip that is bent past its crease keeps all of its curvature but that.",
         creasing_strip, true},
    };
}

}  // namespace rumple::verify
