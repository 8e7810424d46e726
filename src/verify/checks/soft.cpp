// Soft bodies, against the theory of elasticity.
#include <numbers>

#include "core/rotation.h"
#include "deformable/tetrahedron.h"
#include "verify/check.h"

namespace rumple::verify {
namespace {

constexpr std::array models{"neo_hookean", "stvk"};

/// s: the mean time between the moments at which the values, one a frame, fall through zero. The
/// first fall is left out, as the higher modes still ring then.
double period_of(std::span<const double> values, std::size_t swings) {
    std::vector<double> falls;
    for (std::size_t k = 1; k < values.size(); ++k) {
        if (values[k - 1] > 0 && values[k] <= 0)
            falls.push_back((static_cast<double>(k) + values[k] / (values[k - 1] - values[k])) /
                            60);
    }
    return falls.size() > swings + 1 ? (falls[swings + 1] - falls[1]) / static_cast<double>(swings)
                                     : NAN;
}

void pull_bar(Findings& found, const char* quality, const char* model, int cells) {
    Play shot = found.play(scene_with(with(R"(
        "bar": {"type": "box", "size": [2, 0.1, 0.1], "points": [21, 2, 2]},
        "pulled": {"type": "transform", "in": "bar", "scale": {"keys": [[0, [1, 1, 1]], [0.4, [1.005, 1, 1]]]}},
        "body": {"type": "soft", "in": "pulled", "model": "$", "cell": $, "pin": {"where": "abs(x) > 0.999"}},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0]})",
                                           model, 0.1 / cells)),
                           quality);
    const std::vector<Vec3> first = shot.points("body");
    double energy = 0, along = 0, across = 0, count = 0;
    shot.until(0.8);
    shot.until(1.2, [&] {
        const std::vector<Vec3> now = shot.points("body");
        energy += shot["body"].elastic / 24;
        for (std::size_t k = 0; k < now.size(); ++k) {
            // As in a laboratory, the strain is gauged clear of the clamps.
            if (abs(abs(first[k].x) - 0.5) > 1e-9) continue;
            count += 1;
            along += now[k].x / first[k].x - 1;
            across += (now[k].y / first[k].y + now[k].z / first[k].z) / 2 - 1;
        }
    });
    const double force = 2 * energy / 0.01;
    const std::string name = with("$, $, $ across: ", quality, model, cells);
    // Both models leave Hooke's law by less than twice the strain. With one cell across, the clamps
    // also reach the gauge.
    const double error = 2 * 0.005;
    found.close(name + "Young's modulus, kPa", force / 0.01 / (along / count) / 1000, 100, error);
    found.close(name + "Poisson's ratio", -across / along, 0.45,
                cells == 1 ? max(error, 0.02) : error);
}

void stretch_test(Findings& found) {
    for (const char* quality : qualities) {
        for (const char* model : models) {
            for (const int cells : {1, 2, 3}) pull_bar(found, quality, model, cells);
        }
    }
}

void hanging_bar(Findings& found) {
    for (const char* quality : qualities) {
        Play shot = found.play(scene_with(R"(
            "bar": {"type": "box", "size": [0.1, 1, 0.1]},
            "body": {"type": "soft", "in": "bar", "young": 1e6, "poisson": 0.3, "cell": 0.05, "pin": {"where": "y > 0.499"}},
            "sim": {"type": "simulate", "in": "body", "drag": 10})"),
                               quality);
        shot.until(1.5);
        // The clamp stiffens a width of it by nu^2, and the strain there is 1%, and half that on
        // average.
        const double error = square(0.3) * 0.1 + 0.005;
        found.close(with("$: growth, mm", quality), 1000 * (-0.5 - shot.bounds("body").low.y),
                    1e6 * gravity / (2 * 1e6), error);
    }
}

/// Of a bar 1 m long, in each frame of 1.2 s after it is let go at 0.02.
std::vector<double> ringing_stretches(const Findings& found, const char* quality,
                                      const std::vector<std::string>& edits = {}) {
    Play shot = found.play(scene_with(R"(
        "bar": {"type": "box", "size": [1, 0.125, 0.125]},
        "long": {"type": "expression", "in": "bar", "x": "1.02 * x"},
        "body": {"type": "soft", "in": "long", "rest": "bar"},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0]})",
                                      edits),
                           quality);
    std::vector<double> stretches;
    shot.until(1.2, [&] { stretches.push_back(shot.bounds("body").size().x - 1); });
    return stretches;
}

void ringing_bar(Findings& found) {
    using std::numbers::pi;
    // Rayleigh's correction, for the inertia of its sides: pi^2 nu^2 r^2 / 2 L^2.
    const double period = 2 / std::sqrt(1e5 / 1000) * (1 + square(pi * 0.45 * 0.125) / 12);
    for (const auto& [quality, step] : {std::pair{"final", 1.0 / 240}, {"draft", 1.0 / 120}}) {
        const std::vector<double> stretches = ringing_stretches(found, quality);
        // BDF2 slows it by (wh)^2 / 3, and 16 lumped cells by (k dx)^2 / 24. The frames read it to
        // about 0.2%.
        const double error = square(2 * pi / period * step) / 3 + square(pi / 16) / 24 + 0.002;
        found.close(with("$: period, s", quality), period_of(stretches, 4), period, error);
        double mean = 0, swing = 0;
        for (const double stretch : stretches) mean += stretch / 72;
        for (const double stretch : std::span(stretches).last(12)) swing = max(swing, abs(stretch));
        found.near(with("$: mean stretch", quality), mean, 0, 0.001);
        // The retardation time leaves exp(-omega^2 * damping * t / 2) of the first mode, which
        // falls by a tenth in the half swing that its peak may be off.
        const double left = 0.02 * 8 / square(pi) * std::exp(-square(10 * pi) * 0.001 * 1.1);
        found.near(with("$: swing after 1.1 s", quality), swing, left, 0.1 * left);
    }
    // The first mode alone, as the higher ones would blur differences this small.
    const auto period_at = [&](int substeps) {
        return period_of(
            ringing_stretches(
                found, "final",
                {"bar.points=[17, 3, 3]", "long.x=x + 0.0005 * sin(pi * x)", "body.poisson=0",
                 "body.cell=0.0625", "body.damping=0", with("sim.substeps=$", substeps)}),
            4);
    };
    const double middle = period_at(4);
    found.order("the period's order in the step", period_at(2) - middle, middle - period_at(8), 2);
}

void released_bar(Findings& found) {
    Plot& plot = found.plot({"A bar let go at 1.5 times its length", "time, s", "length, m"});
    for (const char* method : {"newton", "symplectic_euler"}) {
        if (found.device != graph::Device::cpu && std::string_view(method) != "newton") continue;
        Play shot = found.play(example("bar", {"bar.cell=0.12", with("sim.method=$", method)}));
        const std::vector<Vec3> first = shot.points("bar");
        double mean = 0;
        std::vector<double> stretches;
        shot.until(3, [&] {
            const std::vector<Vec3> now = shot.points("bar");
            // Its ringing pumps its bending, so in time it bows. Its length is that of its axis.
            std::array<Vec3, 25> axis{};
            for (std::size_t k = 0; k < now.size(); ++k) {
                const long section = std::lround(first[k].x / 0.06) + 12;
                axis.at(section) += now[k] / (section % 24 == 0 ? 49.0 : 24.0);
            }
            double span = 0;
            for (std::size_t k = 1; k < axis.size(); ++k) span += length(axis[k] - axis[k - 1]);
            plot.add(method, shot.time(), span);
            stretches.push_back(span - 0.96);
            // While it still rings hard, its mean length is some per cent above that at rest.
            if (shot.time() > 2.001) mean += span / 60;
        });
        // 2 L / c holds for small swings, and these start at a strain of a half.
        found.close(with("$: period, s", method), period_of(stretches, 3),
                    2 * 0.96 / std::sqrt(3e4 / 1000), 0.1);
        found.close(with("$: mean length, m", method), mean, 0.96, 0.03);
        found.at_most(with("$: drift of the centre, m", method), length(shot["bar"].center), 1e-3);
    }
}

/// Returns the least and the last volume, in % of the rest volume.
Vec2 drop_cube(Findings& found, const char* model, int kilopascals) {
    const graph::Scene scene =
        example("lab-cube", {with("body.young=$e3", kilopascals), with("body.model=$", model)});
    const std::string name = with("$, $ kPa", model, kilopascals);
    Play shot = found.play(scene);
    const double first = shot.energy();
    double most = 0, least = 100, volume = 100;
    shot.until(2.2, [&] {
        volume = 100 * shot["body"].volume.value_or(0) / std::pow(0.64, 3);
        least = min(least, volume);
        most = max(most, shot.energy() / first);
        found.plots[0].add(name, shot.time(), volume);
        found.plots[1].add(name, shot.time(), shot.energy());
    });
    found.at_most(name + ": most energy, over the first", most, 1);
    if (kilopascals == 30) found.film(name, scene, 1.4);
    return {least, volume};
}

/// %: of the cube at rest, as a free column. StVK bears E s (1 - s^2) / 2 at a stretch s, and then
/// has the volume s (1 + nu (1 - s^2)).
double stvk_column(double kilopascals) {
    double volume = 0;
    for (int percent = 0; percent < 100; ++percent) {
        const double load = gravity * 0.64 * (percent + 0.5) / 100 / kilopascals;
        double stretch = 1;
        for (int round = 0; round < 50; ++round) stretch = sqrt(1 - 2 * load / stretch);
        volume += stretch * (1 + 0.33 * (1 - square(stretch)));
    }
    return volume;
}

void impact(Findings& found) {
    found.plot({"Volume", "time, s", "% of the rest volume"});
    found.plot({"Energy", "time, s", "J"});
    for (const int kilopascals : {80, 30}) {
        const Vec2 neo = drop_cube(found, "neo_hookean", kilopascals),
                   stvk = drop_cube(found, "stvk", kilopascals);
        // To first order, its own weight takes (1 - 2 nu) rho g h / 2 E of a block's volume. The
        // floor's friction, which keeps it from bulging, takes some more.
        const double at_rest = 100 - 100 * 0.34 * gravity * 0.32 / kilopascals;
        found.near(with("neo_hookean, $ kPa: volume at rest, %", kilopascals), neo.y, at_rest,
                   0.4 * (100 - at_rest));
        if (kilopascals == 30) {
            found.at_most("stvk, 30 kPa: volume once it has collapsed, %", stvk.y, 50);
        } else {
            found.near("stvk, 80 kPa: volume at rest, %", stvk.y, stvk_column(kilopascals),
                       0.4 * (100 - at_rest));
            found.at_most("stvk, 80 kPa: least volume, against neo_hookean's, %", stvk.x, neo.x);
        }
    }
}

void house(Findings& found) {
    Play shot = found.play(example("house"));
    const double first = shot["house"].volume.value_or(0);
    double lowest = HUGE_VAL, highest = 0;
    shot.until(1.5, [&] { lowest = min(lowest, shot.bounds("house").low.y); });
    found.near("height at which it lands, m", lowest, 0, 0.001);
    const RigidMeasures before = shot["house"];
    shot.until(2.4, [&] { highest = max(highest, shot["house"].center.y); });
    // It is pulled up by 25 m/s^2 for 0.1 s, and the floor can add its weight to that, or nothing.
    const auto rise = [&](double pull) {
        const double speed = before.velocity.y + 0.1 * pull;
        return 0.1 * (before.velocity.y + speed) / 2 + square(speed) / (2 * gravity);
    };
    const double drag_leaves = std::exp(-0.3 * 0.4);  // In the 0.4 s of its rise.
    found.at_least("rise of its hop, m", highest - before.center.y, drag_leaves * rise(25));
    found.at_most("the same", highest - before.center.y, rise(25 + gravity));
    found.close("volume at the end, over the first", shot["house"].volume.value_or(0) / first, 1,
                0.05);
}

/// With F = U diag(s) V', the stress of any isotropic material is U diag(dW/ds) V'.
void principal_stretches(Findings& found) {
    constexpr double mu = 5000, lambda = 20000;
    const Triad<double> unit{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const auto turned = [](const Vec3& diagonal) {
        const auto column = [&](const Vec3& axis) {
            return rotate(rotation_by({0.3, -1, 0.7}),
                          row_product(diagonal, rotate(rotation_by({1.1, 0.4, -0.2}), axis)));
        };
        return Triad<double>{column({1, 0, 0}), column({0, 1, 0}), column({0, 0, 1})};
    };
    for (const Vec3& s : {Vec3{1.3, 0.9, 1.05}, Vec3{2, 0.5, 0.1}, Vec3{1, 0.8, -0.4}}) {
        const Vec3 strains = (row_product(s, s) - Vec3{1, 1, 1}) / 2;
        const Triad<double> expected = turned(row_product(s, strains * (2 * mu)) +
                                              s * (lambda * (strains.x + strains.y + strains.z)));
        const VolumeMaterial<double> material{mu, lambda, 0, 1};
        const auto parts = with_stvk(neo_hookean_gradient(material, shape_of(unit), turned(s)),
                                     material, unit, volume_state(unit, turned(s)));
        const auto [x, y, z] =
            parts.shear + scaled(parts.normal, parts.bulk * parts.squeeze) + scaled(expected, -1.0);
        found.at_most(with("stretches $, $, $: difference, Pa", s.x, s.y, s.z),
                      length(x) + length(y) + length(z), 1e-8);
        if (s.z < 0) continue;  // A scene refuses a body that starts inside out.
        // The same material in a scene: a cube of 1 m^3, which is held at those stretches.
        Play shot = found.play(scene_with(with(R"(
            "cube": {"type": "box", "size": [1, 1, 1]},
            "held": {"type": "transform", "in": "cube", "scale": [$, $, $], "rotate": [20, -50, 35]},
            "body": {"type": "soft", "in": "held", "rest": "cube", "model": "stvk", "young": 14000, "poisson": 0.4, "cell": 1, "pin": {"where": "1"}},
            "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0]})",
                                               s.x, s.y, s.z)));
        shot.next();
        found.close(
            with("stretches $, $, $: energy, J", s.x, s.y, s.z), shot["body"].elastic,
            mu * length_squared(strains) + lambda / 2 * square(strains.x + strains.y + strains.z),
            1e-4);
    }
}

}  // namespace

std::vector<Check> soft_checks() {
    return {
        {"soft.stretch", "Pulling a bar gives back the modulus and the ratio that it was given.",
         stretch_test, true},
        {"soft.hang", "A hanging bar grows by ρgL²/2E.", hanging_bar, true},
        {"soft.ring", "A bar rings with the period 2L/√(E/ρ), and dies down as its damping says.",
         ringing_bar, true},
        {"soft.release", "A bar that is let go far from rest swings about its rest length.",
         released_bar, true},
        {"soft.impact",
         "Neo-Hookean against StVK, in a falling cube. StVK softens under compression, and can "
         "bear no more than E/√27: at 30 kPa that is less than the cube's own weight.",
         impact},
        {"soft.house", "An explicit StVK body lands, hops and keeps its shape.", house},
        {"soft.principal",
         "StVK's stress and energy from the principal stretches are those that the solver uses.",
         principal_stretches},
    };
}

}  // namespace rumple::verify
