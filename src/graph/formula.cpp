#include "graph/formula.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/error.h"
#include "graph/names.h"
#include "graph/parts.h"
#include "graph/value.h"

namespace rumple::graph {
namespace {

/// What a formula is told of each point comes in this order, and then the attributes.
constexpr auto point_names = std::to_array<std::string_view>({"x", "y", "z", "i", "t"});

std::span<const std::string_view> builtin_names() {
    static const std::vector<std::string_view> names = [] {
        std::vector<std::string_view> all = Expression::own_names();
        all.insert(all.begin(), point_names.begin(), point_names.end());
        return all;
    }();
    return names;
}

}  // namespace

Formula::Formula(std::string text) : text_(std::move(text)), expression_(text_) {
    for (const std::string& name : expression_.variables()) {
        std::size_t source = std::ranges::find(point_names, name) - point_names.begin();
        if (source == point_names.size()) {
            source += attributes_.size();
            attributes_.push_back(name);
        } else {
            (name == "t" ? uses_time_ : uses_point_) = true;
        }
        sources_.push_back(source);
    }
}

void Formula::check_attributes(std::span<const Part> parts) const {
    for (const std::string& name : attributes_) {
        if (has_attribute(parts, name)) continue;
        std::set<std::string_view> known(builtin_names().begin(), builtin_names().end());
        for (const Part& part : parts) {
            for (const auto& attribute : part.mesh->attributes) known.insert(attribute.first);
        }
        fail_unknown(parts.empty() ? "variable or function" : "variable, function or attribute",
                     name, std::vector(known.begin(), known.end()));
    }
}

double Formula::at(double time) const {
    check_attributes({});
    std::vector<double> given, stack;
    for (const std::string& name : expression_.variables()) given.push_back(name == "t" ? time : 0);
    return expression_.evaluate(given, stack);
}

std::vector<double> Formula::evaluate(std::span<const Vec3> points, double time,
                                      std::span<const Part> parts) const {
    check_attributes(parts);
    std::vector<std::vector<double>> columns;
    columns.reserve(attributes_.size());
    for (const std::string& name : attributes_)
        columns.push_back(joined_attribute(parts, "attribute", name, 0));
    std::vector<double> values, given(sources_.size()), stack;
    values.reserve(points.size());
    for (const Vec3& point : points) {
        const std::size_t index = values.size();
        const std::array own{point.x, point.y, point.z, static_cast<double>(index), time};
        std::ranges::transform(sources_, given.begin(), [&](std::size_t source) {
            return source < own.size() ? own[source] : columns[source - own.size()][index];
        });
        values.push_back(expression_.evaluate(given, stack));
        if (!std::isfinite(values.back())) {
            fail(
                "the formula {} gives {} at point {} (x = {:g}, y = {:g}, z = {:g}, t = {:g}); "
                "look for a division by zero, or the root or logarithm of a negative number",
                quote(text_), std::isnan(values.back()) ? "NaN" : "infinity", index, point.x,
                point.y, point.z, time);
        }
    }
    return values;
}

void check_variable_name(const std::string& name) {
    constexpr std::size_t longest = 64;
    const bool is_word =
        !name.empty() && name.size() <= longest && name[0] > '9' &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == std::string::npos;
    if (!is_word || name.ends_with("_now") || std::ranges::count(builtin_names(), name) > 0) {
        fail(
            "formulas cannot use this name; give one of small letters, digits and _ that means "
            "nothing else to them");
    }
}

double evaluate_with(const std::string& text, std::span<const Variable> variables) {
    const Expression expression(text);
    std::vector<double> given, stack;
    for (const std::string& name : expression.variables()) {
        const auto found = std::ranges::find(variables, name, &Variable::name);
        if (found == variables.end()) {
            std::vector<std::string_view> known = names_of(variables);
            std::ranges::copy(Expression::own_names(), std::back_inserter(known));
            fail_unknown("variable or function", name, known);
        }
        given.push_back(found->value);
    }
    return expression.evaluate(given, stack);
}

}  // namespace rumple::graph
