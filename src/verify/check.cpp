#include "verify/check.h"

#include <algorithm>

#include "core/error.h"
#include "graph/names.h"
#include "graph/simulation/devices.h"

namespace rumple::verify {

void Plot::add(std::string_view name, double x, double y) {
    auto found = std::ranges::find(series, name, &Series::name);
    if (found == series.end()) found = series.insert(found, {std::string(name)});
    if (std::isfinite(x + y) && (x > 0 || !log_x) && (y > 0 || !log_y))
        found->points.push_back({x, y});
}

Play Findings::play(graph::Scene scene, const std::string& quality) const {
    if (sabotage) sabotage(scene);
    return Play(std::move(scene), quality, device);
}

void Findings::add(Measurement measurement) {
    if (!measurements.emplace_back(std::move(measurement)).passed() && sabotage)
        fail("the sabotage is found out");
}

void Findings::near(std::string name, double measured, double expected, double tolerance) {
    add({std::move(name), expected, measured, tolerance});
}

void Findings::at_most(std::string name, double measured, double limit) {
    add({std::move(name), limit, measured, 0, Measurement::Relation::at_most});
}

void Findings::at_least(std::string name, double measured, double limit) {
    add({std::move(name), limit, measured, 0, Measurement::Relation::at_least});
}

void Findings::order(std::string name, double coarse_error, double fine_error, int expected) {
    near(std::move(name), std::log2(coarse_error / fine_error), expected, 0.25);
}

void Findings::film(std::string caption, graph::Scene scene, double seconds) {
    scene.frames = static_cast<int>(std::lround(seconds * scene.fps));
    films.push_back({std::move(caption), std::move(scene)});
}

bool Findings::passed() const {
    return error.empty() && !measurements.empty() &&
           std::ranges::all_of(measurements, &Measurement::passed);
}

std::vector<Check> all_checks() {
    std::vector<Check> all;
    for (const auto topic :
         {cloth_checks, fabric_checks, soft_checks, plasticity_checks, tearing_checks, rod_checks,
          rigid_checks, friction_checks, joint_checks, water_checks, integrator_checks,
          spring_checks, comparison_checks})
        std::ranges::copy(topic(), std::back_inserter(all));
    return all;
}

std::vector<Check> chosen_checks(const std::vector<std::string>& prefixes, graph::Device device) {
    std::vector<Check> checks = all_checks();
    if (device == graph::Device::gpu)
        std::erase_if(checks, [](const Check& check) { return !check.on_gpu; });
    for (const std::string& prefix : prefixes) {
        if (std::ranges::none_of(
                checks, [&](const Check& check) { return check.name.starts_with(prefix); }))
            graph::fail_unknown("check", prefix, graph::names_of(checks));
    }
    std::erase_if(checks, [&](const Check& check) {
        return !prefixes.empty() && std::ranges::none_of(prefixes, [&](const std::string& prefix) {
            return check.name.starts_with(prefix);
        });
    });
    return checks;
}

Findings run_check(const Check& check, const Conditions& conditions) {
    Findings findings{conditions};
    if (!check.on_gpu || conditions.device != graph::Device::gpu)
        findings.device = graph::Device::cpu;
    const std::shared_ptr<void> held = graph::hold_device(findings.device);
    if (const Result<void> result = attempt([&] { check.measure(findings); }); !result)
        findings.error = result.error().message;
    return findings;
}

}  // namespace rumple::verify
