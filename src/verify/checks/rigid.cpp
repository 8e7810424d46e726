// Rigid bodies, against the conservation laws and Coulomb's friction.

#include "core/rotation.h"
#include "verify/check.h"

namespace rumple::verify {
namespace {

constexpr std::array rigid_methods{"soft_step", "prox", "impulse", "shape_matching"};

void tumble(Findings& found) {
    Plot& plot = found.plot({"The spin wanders", "time, s", "rad/s"});
    for (const double pace : {1, 20}) {
        Play shot = found.play(
            example("lab-tumble", {with("bunny.spin=[$, $, $]", 2 * pace, 7 * pace, -3 * pace)}));
        const RigidMeasures first = shot["bunny"];
        double momentum = 0, energy = 0, wander = 0;
        shot.until(1000.0 / 60, [&] {
            const RigidMeasures now = shot["bunny"];
            momentum = max(momentum, length(now.angular_momentum - first.angular_momentum) /
                                         length(first.angular_momentum));
            energy = max(energy, abs(now.kinetic / first.kinetic - 1));
            wander = max(wander, length(now.spin - first.spin) / length(first.spin));
            for (int axis = 0; axis < 3 && pace == 1 && shot.time() < 5; ++axis)
                plot.add(with("about $", "XYZ"[axis]), shot.time(), component(now.spin, axis));
        });
        const std::string name = fmt::format("{:.0f} rad/s: ", length(first.spin));
        // The midpoint rule keeps both, but single precision may round by 1e-7 in each frame.
        found.at_most(name + "drift of angular momentum", momentum, 1e-4);
        found.at_most(name + "drift of energy", energy, 1e-4);
        found.at_least(name + "wander of the spin", wander, 0.1);
    }
}

/// The axis of a free symmetric top circles its angular momentum L at the rate |L| / I, with I the
/// inertia across that axis.
void precession(Findings& found) {
    // A square slab has 0.32 / 0.17 times as much inertia about its axis as across it.
    const Vec3 rate{3, 4 * 0.32 / 0.17, 0}, up{0, 1, 0};
    const auto error_at = [&](int substeps) {
        Play shot = found.play(scene_with(with(R"(
            "slab": {"type": "box", "size": [0.4, 0.1, 0.4]},
            "top": {"type": "rigid", "in": "slab", "spin": [3, 4, 0]},
            "sim": {"type": "simulate", "in": "top", "gravity": [0, 0, 0], "substeps": $})",
                                               substeps)));
        shot.until(1);
        const double error =
            length(rotate(shot["top"].orientation, up) - rotate(rotation_by(rate), up));
        // The midpoint rule lags by (wh)^2 / 12 of the angle turned.
        found.at_most(with("$ substeps: error of its axis after 1 s, radians", substeps), error,
                      length(rate) * square(length(rate) / (60 * substeps)) / 12);
        return error;
    };
    const double coarse = error_at(2);
    found.order("order in the step", coarse, error_at(4), 2);
}

void elastic_ball(Findings& found) {
    Plot& plot = found.plot({"Ten perfect bounces", "time, s", "J"});
    for (const double radius : {0.01, 0.3, 2.0}) {
        Play shot = found.play(example("lab-ball", {with("round.radius=$", radius),
                                                    with("round.center=[0, $, 0]", radius + 0.9)}));
        const double first = shot.energy();
        double most = 0, least = 1;
        shot.until(8.5, [&] {
            most = max(most, shot.energy() / first);
            least = min(least, shot.energy() / first);
            if (radius != 0.3) return;
            plot.add("total", shot.time(), shot.energy());
            plot.add("kinetic", shot.time(), shot["ball"].kinetic);
        });
        found.at_most(with("radius $ m: gain of energy", radius), most - 1,
                      1e-6);  // Single precision's rounding.
        found.at_most(with("radius $ m: loss of energy", radius), 1 - least, 1e-3);
        // It is still rising from the tenth, and each may come a substep early or late.
        const double fall = sqrt(2 * 0.9 / gravity);
        found.near(with("radius $ m: time of the tenth peak, s", radius),
                   shot.time() + shot["ball"].velocity.y / gravity, 20 * fall, 10.0 / 240);
    }
}

void thrown_bunny(Findings& found) {
    Plot& plot = found.plot({"Energy", "time, s", "J"});
    for (const char* method : rigid_methods) {
        Play shot = found.play(example("bunny", {with("sim.rigid_method=$", method)}));
        const double first = shot.energy();
        double least = first, gain = 0, depth = 0, rebound = 0;
        shot.until(6, [&] {
            const Bounds box = shot.bounds("bunny");
            gain = max(gain, (shot.energy() - least) / first);
            least = min(least, shot.energy());
            rebound = max(rebound, -shot["bunny"].velocity.x);
            depth = max(depth, max(-box.low.y, box.high.x - 2));
            if (shot.time() < 3) plot.add(method, shot.time(), shot.energy());
        });
        found.at_least(with("$: speed back from the wall, m/s", method), rebound, 0.5);
        // It may overlap by 1% of its width, which is 4 mm. Lifting it out again takes 0.2% of its
        // energy.
        found.at_most(with("$: greatest rise of energy", method), gain, 0.002);
        found.at_most(with("$: depth in the floor or the wall, m", method), depth, 0.004);
        found.at_most(with("$: kinetic energy left", method), shot["bunny"].kinetic / first, 0.005);
    }
    found.film("The bunny", example("bunny"), 2);
}

void incline(Findings& found) {
    Plot& plot = found.plot({.title = "A block on a slope, with friction 0.5",
                             .x_label = "slope, degrees",
                             .y_label = "travel in 1 s, m",
                             .dots = true});
    const auto theory = [](double slope) {
        return max(0.0, gravity / 2 * (std::sin(slope * degree) - 0.5 * std::cos(slope * degree)));
    };
    for (const char* method : {"soft_step", "prox"}) {
        for (const double slope : {15, 25, 30, 45, 60}) {
            Play shot = found.play(scene_with(with(R"(
                "slab": {"type": "box", "size": [0.4, 0.1, 0.4], "center": [0, 0.05, 0]},
                "block": {"type": "rigid", "in": "slab"},
                "floor": {"type": "ground"},
                "sim": {"type": "simulate", "in": ["block", "floor"], "rigid_method": "$", "gravity": [$, $, 0]})",
                                                   method, gravity * std::sin(slope * degree),
                                                   -gravity * std::cos(slope * degree))));
            shot.until(1);
            plot.add(method, slope, shot["block"].center.x);
            // A step of first order goes further by h / t, and a contact that holds gives a little.
            found.near(with("$, $ degrees: travel, m", method, slope), shot["block"].center.x,
                       theory(slope), 1e-5 + theory(slope) / 240);
        }
    }
    for (int slope = 10; slope <= 62; ++slope) plot.add("theory", slope, theory(slope));
}

/// A body of a few hundred grams.
std::string small_body(const char* name, std::string_view kind, const char* place, double speed) {
    const char* shape = kind == "cloth" ? R"("grid", "size": [0.4, 0.4], "points": [13, 13])"
                                        : R"("box", "size": [0.1, 0.1, 0.1], "points": [5, 5, 5])";
    return with(
        R"("$_shape": {"type": $}, "$_placed": {"type": "transform", "in": "$_shape", "rotate": [$, 10, 0], "translate": $},
        "$": {"type": "$", "in": "$_placed", "density": $, $ "velocity": [0, $, 0]},)",
        name, shape, name, name, speed == 0 ? 0 : 8, place, name, kind, name,
        kind == "cloth" ? 1 : 400, kind == "soft" ? R"("cell": 0.025,)" : "", speed);
}

void collide(Findings& found, const std::string& quality, const char* first, const char* second) {
    Play shot = found.play(
        scene_with(
            small_body("a", first, "[0.02, 0.2, 0]", -2) + small_body("b", second, "[0, 0, 0]", 0) +
            R"("sim": {"type": "simulate", "in": ["a", "b"], "air": 0, "gravity": [0, 0, 0]})"),
        quality);
    const std::string name = with("$, $ at $: ", quality, first, second);
    Plot plot{name + "momentum", "time, s", "kg·m/s"};
    const Vec3 momentum = shot.momentum();
    const double energy = shot["a"].kinetic;
    double worst = 0, crossings = 0;
    shot.until(0.5, [&] {
        worst = max(worst, length(shot.momentum() - momentum) / length(momentum));
        crossings += static_cast<double>(shot.crossings());
        plot.add("total", shot.time(), -shot.momentum().y);
        plot.add(with("$, thrown", first), shot.time(), -shot["a"].velocity.y * shot["a"].mass);
        plot.add(with("$, hit", second), shot.time(), -shot["b"].velocity.y * shot["b"].mass);
    });
    if (name.starts_with("final, rigid at soft")) found.plot(std::move(plot));
    // Single precision may round it by 1e-6 in each of about 100 steps.
    found.at_most(name + "drift of momentum", worst, 1e-4);
    // Bodies that stuck together would share the momentum. The blow is a little off centre.
    found.at_least(name + "speed given, m/s", -shot["b"].velocity.y,
                   0.9 * length(momentum) / (shot["a"].mass + shot["b"].mass));
    found.at_most(name + "kinetic energy kept", (shot["a"].kinetic + shot["b"].kinetic) / energy,
                  1);
    found.at_most(name + "crossings", crossings, 0);
}

void collisions(Findings& found) {
    for (const char* quality : qualities) {
        for (const char* first : {"cloth", "soft", "rigid"}) {
            for (const char* second : {"cloth", "soft", "rigid"})
                collide(found, quality, first, second);
        }
    }
}

}  // namespace

std::vector<Check> rigid_checks() {
    return {
        {"rigid.tumble",
         "A lopsided body tumbles for 1,000 frames, and keeps its angular momentum and its energy.",
         tumble},
        {"rigid.top", "A free top's axis circles its angular momentum, as Euler's equations say.",
         precession},
        {"rigid.ball", "A perfect ball keeps time, and neither gains energy nor loses it.",
         elastic_ball},
        {"rigid.throw",
         "Under every method, a bunny bounces off a wall and a floor, and only ever loses energy.",
         thrown_bunny},
        {"rigid.incline",
         "A block stays put below the angle of friction, and slides by g(sin θ − μ cos θ) above "
         "it.",
         incline},
        {"rigid.collisions",
         "Rigid bodies, soft bodies and cloth hit one another, and momentum is kept.", collisions},
    };
}

}  // namespace rumple::verify
