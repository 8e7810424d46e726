// A check plays scenes, and compares what it measures with theory. `rumple verify` and the tests
// run the same list.
#pragma once

#include <deque>

#include "verify/play.h"

namespace rumple::verify {

struct Measurement {
    enum class Relation : std::uint8_t { within, at_most, at_least };
    std::string name;  ///< With its unit.
    double expected = 0, measured = 0, tolerance = 0;
    Relation relation = Relation::within;

    /// Never for NaN.
    [[nodiscard]] bool passed() const {
        return (relation == Relation::at_least || measured <= expected + tolerance) &&
               (relation == Relation::at_most || measured >= expected - tolerance);
    }
};

struct Series {
    std::string name;
    std::vector<Vec2> points;
};

struct Plot {
    std::string title, x_label, y_label;
    bool log_x = false, log_y = false;
    bool dots = false;  ///< Whether each point is a run of its own.
    std::vector<Series> series;

    /// To the series of this name, which is drawn dashed if it starts with "theory".
    void add(std::string_view name, double x, double y);
};

struct Film {
    std::string caption;
    graph::Scene scene;
};

struct Conditions {
    bool thorough = false;  ///< Asks for the larger sizes and longer runs too.
    graph::Device device = graph::Device::cpu;
    /// Changes each scene before it is played, to prove that the check can fail. The check then
    /// stops at its first failure.
    std::function<void(graph::Scene&)> sabotage;
};

struct Findings : Conditions {
    std::vector<Measurement> measurements;
    std::deque<Plot> plots;
    std::vector<Film> films;
    std::string error;  ///< If the check could not finish.

    /// Every scene of a check is played through this.
    [[nodiscard]] Play play(graph::Scene scene, const std::string& quality = "final") const;

    void near(std::string name, double measured, double expected, double tolerance);
    /// To within this part of `expected`.
    void close(std::string name, double measured, double expected, double part) {
        near(std::move(name), measured, expected, part * abs(expected));
    }
    void at_most(std::string name, double measured, double limit);
    void at_least(std::string name, double measured, double limit);
    /// From the errors at a step or a cell, and at half of that. The next term of the error may
    /// move it, but not half way to another order.
    void order(std::string name, double coarse_error, double fine_error, int expected);
    Plot& plot(Plot empty) { return plots.emplace_back(std::move(empty)); }
    void film(std::string caption, graph::Scene scene, double seconds);

    [[nodiscard]] bool passed() const;

private:
    void add(Measurement measurement);
};

struct Check {
    std::string_view name;  ///< TOPIC.WHAT.
    std::string_view about;
    void (*measure)(Findings&) = nullptr;
    bool on_gpu = false;  ///< Whether it can run there too.
};

struct Outcome {
    Check check;
    Findings findings;
};

std::vector<Check> all_checks();
/// Those that can run there, and whose names start with a prefix, if any is given.
std::vector<Check> chosen_checks(const std::vector<std::string>& prefixes, graph::Device device);

/// A failure of the engine is a finding, and is not thrown.
Findings run_check(const Check& check, const Conditions& conditions = {});

// The files of checks/.
std::vector<Check> cloth_checks();
std::vector<Check> fabric_checks();
std::vector<Check> soft_checks();
std::vector<Check> plasticity_checks();
std::vector<Check> tearing_checks();
std::vector<Check> rod_checks();
std::vector<Check> rigid_checks();
std::vector<Check> friction_checks();
std::vector<Check> joint_checks();
std::vector<Check> water_checks();
std::vector<Check> integrator_checks();
std::vector<Check> spring_checks();
std::vector<Check> comparison_checks();

}  // namespace rumple::verify
