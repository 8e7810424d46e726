// A formula of a point's x, y and z, its index i, its attributes, and the time t.
// Syntax: docs/scenes.md.
#pragma once

#include <rumple/core.h>

#include <span>
#include <string>
#include <vector>

#include "graph/expression.h"
#include "graph/stream.h"

namespace rumple::graph {

class Formula {
public:
    /// Fails, naming the cause, if the text is not a formula.
    explicit Formula(std::string text);

    [[nodiscard]] bool uses_time() const { return uses_time_; }
    /// Its x, y, z or i.
    [[nodiscard]] bool uses_point() const { return uses_point_; }
    /// The names that mean nothing else.
    [[nodiscard]] std::span<const std::string> attributes() const { return attributes_; }

    /// Fails, with the nearest name, if it reads an attribute that none of the parts has.
    void check_attributes(std::span<const Part> parts) const;

    /// For a formula of the time alone. It may not be finite.
    [[nodiscard]] double at(double time) const;

    /// One value for each point. If it reads attributes, the points are those of the parts, and one
    /// that a part lacks is 0 there. Fails, naming the point, where a value is not finite.
    [[nodiscard]] std::vector<double> evaluate(std::span<const Vec3> points, double time,
                                               std::span<const Part> parts = {}) const;

private:
    std::string text_;
    Expression expression_;
    std::vector<std::size_t> sources_;  ///< Of each of its variables.
    std::vector<std::string> attributes_;
    bool uses_time_ = false, uses_point_ = false;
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
