// Rods beside their closed forms, and the shots that hair and rope must survive.
#include <algorithm>
#include <numbers>

#include "verify/check.h"
#include "verify/curve_measures.h"

namespace rumple::verify {
namespace {

using std::numbers::pi;

constexpr double rod_density = 1300;  // kg/m^3: the default.

/// 0.3 m long and 2 mm in radius, with a weight of `load` times EI / L^3 a metre.
graph::Scene clamped_rod(double load, int points, double drag) {
    const double young = 4 * rod_density * gravity * std::pow(0.3, 3) / (load * square(0.002));
    return scene_with(with(R"(
        "line": {"type": "curve", "through": [[0, 0, 0], [0.3, 0, 0]], "points": $},
        "body": {"type": "rod", "in": "line", "radius": 0.002, "young": $, "pin": {"points": [0]}},
        "sim": {"type": "simulate", "in": "body", "drag": $})",
                           points, young, drag));
}

/// The figures solve EI a'' = -w (L - s) cos a, for the slope a along the arc s.
void heavy_elastica(Findings& found) {
    for (const char* quality : qualities) {
        for (const auto [load, slope] : {std::pair{8.0, 0.884}, {100.0, 5.89}}) {
            for (const int points : {16, 64}) {
                Play shot = found.play(clamped_rod(load, points, 10), quality);
                shot.until(3);
                const Vec3 tip = shot.points("body").back();
                found.close(
                    with("$: drop over reach at w L^3 / EI = $, $ points", quality, load, points),
                    -tip.y / tip.x, slope, 0.03);
            }
        }
    }
    found.film("A clamped rod droops", clamped_rod(8, 32, 2), 2);
}

/// Its first mode has the angular frequency 3.516 sqrt(EI / (m L^4)), where m is in kg/m.
void ringing_rod(Findings& found) {
    constexpr double load = 0.4;
    for (const char* quality : qualities) {
        Play shot = found.play(clamped_rod(load, 32, 0), quality);
        const double level = -0.3 * load / 8;
        std::vector<double> falls;
        double last = 0;
        shot.until(2, [&] {
            const double height = shot.points("body").back().y;
            if (last > level && height <= level)
                falls.push_back(shot.time() - (level - height) / (last - height) / 60);
            last = height;
        });
        found.close(with("$: period, s", quality),
                    falls.size() > 5 ? (falls[5] - falls[0]) / 5 : NAN,
                    2 * pi / (3.516 * sqrt(gravity / (0.3 * load))), 0.05);
    }
}

graph::Scene twisted_ring(double twist) {
    return scene_with(with(R"j(
        "line": {"type": "curve", "through": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "points": 48, "closed": true},
        "ring": {"type": "expression", "in": "line", "x": "0.1 * cos(pi * i / 24)", "y": "1e-4 * cos(pi * i / 12)", "z": "0.1 * sin(pi * i / 24)"},
        "body": {"type": "rod", "in": "ring", "radius": 0.004, "straight": true, "twist": $},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0]})j",
                           twist * 180 / pi));
}

/// Michell (1889): a ring of straight rod leaves its plane at a twist of 2 pi sqrt(3) EI / GJ.
void michell_ring(Findings& found) {
    const double critical = 2 * pi * std::numbers::sqrt3 * 1.3;
    for (const char* quality : qualities) {
        double low = 0.7 * critical, high = 1.3 * critical;
        for (int halving = 0; halving < 6; ++halving) {
            Play shot = found.play(twisted_ring((low + high) / 2), quality);
            double height = 0;
            shot.until(2, [&] { height = max(height, shot.bounds("body").size().y); });
            (height > 2e-3 ? high : low) = (low + high) / 2;
        }
        found.close(with("$: the least twist that buckles it, radians", quality), high, critical,
                    0.05);
    }
    found.film("Twisted by a third more than it can bear", twisted_ring(1.33 * critical), 2);
}

constexpr double post_friction = 0.3;

/// A cord that is all but weightless hangs over a post, with its ends made heavy.
graph::Scene rope_over_post(double ratio) {
    return scene_with(with(R"j(
        "line": {"type": "curve", "through": [[0, 0, 0], [1, 0, 0]], "points": 81},
        "draped": {"type": "expression", "in": "line",
                   "x": "0.051 * sin(max(-1, min(i / 20 - 2, 1)) * pi / 2)",
                   "y": "0.051 * cos(max(-1, min(i / 20 - 2, 1)) * pi / 2) - 0.01 * max(abs(i - 40) - 20, 0)"},
        "loaded": {"type": "attribute", "in": "draped", "name": "load", "value": "(i == 0) + $ * (i == 80)"},
        "body": {"type": "rod", "in": "loaded", "straight": true, "friction": $, "density": {"formula": "1300 + 2e6 * load"}},
        "round": {"type": "cylinder", "radius": 0.05, "height": 0.3},
        "level": {"type": "transform", "in": "round", "rotate": [90, 0, 0]},
        "post": {"type": "collider", "in": "level", "friction": $},
        "sim": {"type": "simulate", "in": ["body", "post"]})j",
                           ratio, post_friction, post_friction));
}

/// Euler and Eytelwein: over half a turn, one end may weigh exp(pi mu) times the other. Past that,
/// the two move as in Atwood's machine.
void capstan(Findings& found) {
    const double limit = std::exp(pi * post_friction);
    for (const char* quality : qualities) {
        Play held = found.play(rope_over_post(0.8 * limit), quality);
        held.until(1);
        const Vec3 top = held.points("body")[40];
        held.until(3);
        found.at_most(with("$: creep in 2 s at 80% of the limit, m", quality),
                      length(held.points("body")[40] - top), 1e-4);
        found.at_most(with("$: slip as it takes up that load, m", quality), abs(top.x), 3e-3);

        Play slips = found.play(rope_over_post(1.2 * limit), quality);
        slips.until(0.5);
        found.close(with("$: the light end's rise in 0.5 s at 120%, m", quality),
                    slips.points("body")[0].y + 0.2, gravity * 0.2 / 2.2 * square(0.5) / 2, 0.25);
    }
    found.film("Loaded to 120% of the capstan limit", rope_over_post(1.2 * limit), 0.6);
}

void tightened_knot(Findings& found) {
    for (const char* quality : qualities) {
        Play shot = found.play(example("knot"), quality);
        double writhe = HUGE_VAL, nearest = HUGE_VAL;
        shot.until(4, [&] {
            const std::vector<Vec3> points = shot.points("rope");
            writhe = min(writhe, abs(writhe_of(points)));
            nearest = min(nearest, least_clearance(points, 0.03));
        });
        // A trefoil's is a little over 3, and each crossing that is lost takes 2 from it.
        found.at_least(with("$: least writhe", quality), writhe, 2.5);
        found.at_least(with("$: least distance between its parts, in diameters", quality),
                       nearest / 0.012, 0.7);
        const Vec3 size = shot.bounds("rope").size();
        found.at_most(with("$: the knot's width, in diameters", quality),
                      max(size.y, size.z) / 0.012, 3);
        found.near(with("$: warnings", quality), static_cast<double>(shot.warnings().size()), 0, 0);
    }
    found.film("An overhand knot is pulled tight", example("knot"), 4);
}

void shaken_hair(Findings& found) {
    for (const char* quality : qualities) {
        const graph::Scene scene = example("hair", {"groom.count=400"});
        Play shot = found.play(scene, quality);
        const Mesh first = shot.mesh("hair");
        double stretch = 0, nearest = HUGE_VAL;
        shot.until(found.thorough ? 4 : 1.5, [&] {
            const Mesh now = shot.mesh("hair");
            stretch = max(stretch, greatest_stretch(first, now));
            const Vec3 center = shot.bounds("head").center();
            for (const Vec3& point : now.points) nearest = min(nearest, length(point - center));
        });
        found.at_most(with("$: greatest stretch of a strand", quality), stretch, 0.01);
        found.at_least(with("$: least height over the head, m", quality), nearest - 0.1, -1e-4);
        found.near(with("$: warnings", quality), static_cast<double>(shot.warnings().size()), 0, 0);
    }
    found.film("A head shakes its hair", example("hair"), 3);
}

/// Lying level, it settles where (rho d v / 2 + 2 sqrt(rho mu d v) + 2.5 mu) v is its weight a
/// metre.
void falling_fibre(Findings& found) {
    constexpr double diameter = 1e-4, air = 1.225, viscosity = 1.8e-5;
    const double weight = rod_density * pi * square(diameter) / 4 * gravity;
    double speed = 1;
    for (int step = 0; step < 50; ++step) {
        const double flow = air * diameter * speed;
        speed = sqrt(speed * weight / (flow / 2 + 2 * sqrt(flow * viscosity) + 2.5 * viscosity));
    }
    for (const char* quality : qualities) {
        Play shot = found.play(scene_with(R"(
            "line": {"type": "curve", "through": [[0, 0, 0], [0.1, 0, 0]], "points": 8},
            "body": {"type": "rod", "in": "line", "radius": 5e-5, "young": 4e9},
            "sim": {"type": "simulate", "in": "body"})"),
                               quality);
        shot.until(1);
        found.close(with("$: terminal speed, m/s", quality), -shot["body"].velocity.y, speed, 0.01);
    }
}

}  // namespace

std::vector<Check> rod_checks() {
    return {
        {"rod.elastica", "A clamped rod droops as the heavy elastica does.", heavy_elastica, true},
        {"rod.ring", "A clamped rod rings at the frequency of a cantilever.", ringing_rod, true},
        {"rod.michell", "A twisted ring buckles at Michell's twist.", michell_ring, true},
        {"rod.capstan", "A rope over a post holds below the capstan limit, and slips above it.",
         capstan, true},
        {"rod.knot", "An overhand knot that is pulled tight stays a knot.", tightened_knot, true},
        {"rod.hair", "Hair on a head that shakes keeps its length, and stays out of the head.",
         shaken_hair, true},
        {"rod.air", "A hair falls through the air at the speed that a cylinder's drag gives.",
         falling_fibre, true}};
}

}  // namespace rumple::verify
