// Friction with a grain, against the matchstick model's ellipse (docs/friction.md).
#include "verify/check.h"

namespace rumple::verify {
namespace {

/// A pair's coefficients: with grains that cross, and along and across grains that line up.
constexpr double plain_friction = 0.4, friction_along = 0.2, friction_across = 0.8;
constexpr std::array grain_solvers{"soft_step", "prox", "cloth"};

/// Both surfaces' grains, in degrees from the pull, which is along X, toward Z.
struct Grains {
    double floor = 0, body = 0;

    /// The ellipse's semi-axes. Each goes from the plain value to its own as the grains line up.
    [[nodiscard]] Vec2 coefficients() const {
        const double lined_up = 1 - abs(body - floor) / 90;
        return {plain_friction + lined_up * (friction_along - plain_friction),
                plain_friction + lined_up * (friction_across - plain_friction)};
    }
    /// Radians: its first axis is half way between the grains.
    [[nodiscard]] double axis() const { return (floor + body) / 2 * degree; }

    /// The greatest pull that it holds, over the load: the ellipse's radius along the pull.
    [[nodiscard]] double threshold() const {
        const auto [along, across] = coefficients();
        return 1 / std::hypot(std::cos(axis()) / along, std::sin(axis()) / across);
    }

    /// m/s^2, in X and Z, from rest. The friction that dissipates most is the ellipse's nearest
    /// point to the pull p, which has the parts p a^2 / (a^2 + k) for a semi-axis a and some k > 0.
    [[nodiscard]] Vec2 acceleration(double pull) const {
        const auto [a, b] = coefficients();
        const double cosine = std::cos(axis()), sine = std::sin(axis());
        const double s = pull * cosine, t = -pull * sine;
        double low = 0, high = pull * max(a, b);
        for (int halving = 0; halving < 50; ++halving) {
            const double k = (low + high) / 2;
            (std::hypot(s * a / (a * a + k), t * b / (b * b + k)) > 1 ? low : high) = k;
        }
        const double along = gravity * s * low / (a * a + low),
                     across = gravity * t * low / (b * b + low);
        return {along * cosine - across * sine, along * sine + across * cosine};
    }
};

/// A flat body, which is pulled by `pull` times its load.
Play pulled_body(const Findings& found, std::string_view solver, Grains grains, double pull) {
    const auto surface = [](double angle) {
        return with(R"("friction": $, "grain": {"direction": [$, 0, $], "along": $, "across": $})",
                    plain_friction, std::cos(angle * degree), std::sin(angle * degree),
                    friction_along, friction_across);
    };
    const bool is_cloth = solver == "cloth";
    return found.play(
        scene_with(with(R"(
        "slab": {"type": "box", "size": [0.4, 0.04, 0.4], "center": [0, 0.02, 0]},
        "patch": {"type": "grid", "size": 0.4, "points": 4, "center": [0, 0.0005, 0]},
        "body": {$, $},
        "floor": {"type": "ground", $},
        "sim": {"type": "simulate", "in": ["body", "floor"], "rigid_method": "$", "air": 0, "sleep": false, "gravity": [$, $, 0]})",
                        is_cloth ? R"("type": "cloth", "in": "patch", "thickness": 0.001)"
                                 : R"("type": "rigid", "in": "slab")",
                        surface(grains.body), surface(grains.floor),
                        is_cloth ? "soft_step" : solver, pull * gravity, -gravity)));
}

/// The least pull that gives it 1 mm/s in 0.5 s, which takes 0.0002 more than the threshold. It is
/// found to within 0.1%.
double slip_threshold(const Findings& found, std::string_view solver, Grains grains) {
    double low = 0.75 * grains.threshold(), high = 1.25 * grains.threshold();
    for (int halving = 0; halving < 8; ++halving) {
        const double pull = (low + high) / 2;
        Play shot = pulled_body(found, solver, grains, pull);
        shot.until(0.5);
        (length(shot["body"].velocity) > 1e-3 ? high : low) = pull;
    }
    return (low + high) / 2;
}

/// `grains_at` gives them for an angle from 0 to 90 degrees.
void thresholds(Findings& found, const char* title, const char* label,
                Grains (*grains_at)(double)) {
    Plot& plot = found.plot({.title = title,
                             .x_label = with("$, degrees", label),
                             .y_label = "pull over load",
                             .dots = true});
    for (const char* solver : grain_solvers) {
        for (const double angle : {0, 30, 45, 60, 75, 90}) {
            const double threshold = slip_threshold(found, solver, grains_at(angle));
            // The search's own two errors, and as much again for the solve.
            found.close(with("$, $ $: pull over load", solver, label, angle), threshold,
                        grains_at(angle).threshold(), 0.004);
            plot.add(solver, angle, threshold);
        }
    }
    for (int angle = 0; angle <= 90; ++angle)
        plot.add("theory", angle, grains_at(angle).threshold());
}

void grain_threshold(Findings& found) {
    thresholds(found, "Grains that line up", "angle to the pull",
               [](double angle) { return Grains{angle, angle}; });
    thresholds(found, "The floor's grain along the pull", "angle between grains",
               [](double angle) { return Grains{0, angle}; });
}

void grain_direction(Findings& found) {
    constexpr double pull = 1;
    const auto heading = [](double x, double z) { return std::atan2(z, x) / degree; };
    Plot& plot = found.plot({.title = "Pulled by its own weight, it veers toward the grain",
                             .x_label = "the grain, degrees from the pull",
                             .y_label = "its path, degrees from the pull",
                             .dots = true});
    for (const char* solver : grain_solvers) {
        for (const double angle : {-45, 0, 15, 30, 45, 60, 75, 90}) {
            Play shot = pulled_body(found, solver, {angle, angle}, pull);
            shot.until(0.25);
            const Vec3 before = shot["body"].velocity;
            shot.until(0.5);
            const Vec3 velocity = shot["body"].velocity;
            const auto [x, z] = Grains{angle, angle}.acceleration(pull);
            // Once it slides, the force is constant, so any step is exact. The solve may leave
            // 0.2%.
            const std::string name = with("$, grain at $ degrees: ", solver, angle);
            found.near(name + "heading, degrees", heading(velocity.x, velocity.z), heading(x, z),
                       0.002 / degree);
            found.close(name + "acceleration, m/s^2", length(velocity - before) / 0.25,
                        std::hypot(x, z), 0.002);
            plot.add(solver, angle, heading(velocity.x, velocity.z));
        }
    }
    for (int angle = -45; angle <= 90; ++angle) {
        const auto [x, z] = Grains{1.0 * angle, 1.0 * angle}.acceleration(pull);
        plot.add("theory", angle, heading(x, z));
    }
}

}  // namespace

std::vector<Check> friction_checks() {
    return {{"grain.threshold",
             "A body slips once the pull leaves the matchstick model's ellipse, which turns with "
             "the grains and grows round as they cross.",
             grain_threshold},
            {"grain.direction",
             "A body that is pulled askew of its grain slides off the line of the pull, by the "
             "friction that dissipates most.",
             grain_direction}};
}

}  // namespace rumple::verify
