// A formula of a point's x, y and z, its index i, and the time t. Syntax: docs/scenes.md.
#pragma once

#include <rumple/core.h>

#include <span>
#include <string>
#include <vector>

namespace rumple::graph {

class Formula {
public:
    /// Fails, naming the cause, if the text is not a formula.
    explicit Formula(std::string text);

    [[nodiscard]] bool uses_time() const { return uses_time_; }
    [[nodiscard]] bool uses_point() const;

    /// For a formula of the time alone. It may not be finite.
    [[nodiscard]] double at(double time) const;

    /// One value for each point, whose indices start at `first_index`. Fails, naming the point,
    /// where a value is not finite.
    [[nodiscard]] std::vector<double> evaluate(std::span<const Vec3> points,
                                               std::size_t first_index, double time) const;

private:
    std::string text_;
    bool uses_time_ = false;
};

struct Variable {
    std::string name;
    double value = 0;
    bool operator==(const Variable&) const = default;
};

/// Fails unless a formula could use it, and it means nothing else there.
void check_variable_name(const std::string& name);

/// A formula of these alone. It may not be finite.
double evaluate_with(const std::string& text, std::span<const Variable> variables);

}  // namespace rumple::graph
