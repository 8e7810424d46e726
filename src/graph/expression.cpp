// Dijkstra's shunting yard, which needs no recursion however deep the brackets go.
#include "graph/expression.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/error.h"
#include "formats/text.h"
#include "graph/names.h"
#include "graph/value.h"

namespace rumple::graph {
namespace {

using Operands = std::span<const double>;

struct Operation {
    std::string_view name;
    std::size_t count = 0;  ///< Of its operands. 0 is for any number of them.
    double (*function)(Operands) = nullptr;
    int rank = 0;  ///< An operator of a higher one binds more tightly. A bracket has none.
    bool binds_from_right = false;
};

double truth(bool holds) {
    return holds ? 1 : 0;
}

double smoothstep_of(Operands a) {
    const double part = std::clamp((a[2] - a[0]) / (a[1] - a[0]), 0.0, 1.0);
    return part * part * (3 - 2 * part);
}

constexpr auto formula_functions = std::to_array<Operation>({
    {"abs", 1, [](Operands a) { return a[0] >= 0 ? a[0] : -a[0]; }},
    {"min", 0, [](Operands a) { return std::ranges::min(a); }},
    {"max", 0, [](Operands a) { return std::ranges::max(a); }},
    {"sqrt", 1, [](Operands a) { return std::sqrt(a[0]); }},
    {"exp", 1, [](Operands a) { return std::exp(a[0]); }},
    {"ln", 1, [](Operands a) { return std::log(a[0]); }},
    {"sin", 1, [](Operands a) { return std::sin(a[0]); }},
    {"cos", 1, [](Operands a) { return std::cos(a[0]); }},
    {"tan", 1, [](Operands a) { return std::tan(a[0]); }},
    {"asin", 1, [](Operands a) { return std::asin(a[0]); }},
    {"acos", 1, [](Operands a) { return std::acos(a[0]); }},
    {"atan", 1, [](Operands a) { return std::atan(a[0]); }},
    {"atan2", 2, [](Operands a) { return std::atan2(a[0], a[1]); }},
    {"sign", 1, [](Operands a) { return truth(a[0] > 0) - truth(a[0] < 0); }},
    {"smoothstep", 3, smoothstep_of},
    {"floor", 1, [](Operands a) { return std::floor(a[0]); }},
    {"mod", 2, [](Operands a) { return a[0] - a[1] * std::floor(a[0] / a[1]); }},
});

/// Each comes before any that it begins with.
constexpr auto binary_operators = std::to_array<Operation>({
    {"||", 2, [](Operands a) { return truth(a[0] != 0 || a[1] != 0); }, 2},
    {"&&", 2, [](Operands a) { return truth(a[0] != 0 && a[1] != 0); }, 3},
    {"==", 2, [](Operands a) { return truth(a[0] == a[1]); }, 4},
    {"!=", 2, [](Operands a) { return truth(a[0] != a[1]); }, 4},
    {"<=", 2, [](Operands a) { return truth(a[0] <= a[1]); }, 4},
    {">=", 2, [](Operands a) { return truth(a[0] >= a[1]); }, 4},
    {"<", 2, [](Operands a) { return truth(a[0] < a[1]); }, 4},
    {">", 2, [](Operands a) { return truth(a[0] > a[1]); }, 4},
    {"+", 2, [](Operands a) { return a[0] + a[1]; }, 5},
    {"-", 2, [](Operands a) { return a[0] - a[1]; }, 5},
    {"*", 2, [](Operands a) { return a[0] * a[1]; }, 6},
    {"/", 2, [](Operands a) { return a[0] / a[1]; }, 6},
    {"^", 2, [](Operands a) { return std::pow(a[0], a[1]); }, 7, true},
});

constexpr Operation negation{"-", 1, [](Operands a) { return -a[0]; }, 6};
constexpr Operation choice{":", 3, [](Operands a) { return a[0] != 0 ? a[1] : a[2]; }, 1, true};
constexpr Operation bracket{"("}, question{"?"};

constexpr std::string_view name_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

}  // namespace

class Expression::Reader {
public:
    Reader(std::string_view text, Expression& into) : text_(text), rest_(text), into_(into) {}

    void read() {
        if (text_.size() > longest) refuse(fmt::format("it has over {} characters", longest));
        do {
            while (!read_operand()) {
            }
            while (take(")")) close_bracket();
        } while (read_operator());
        settle(choice.rank);
        if (!waiting_.empty())
            refuse(innermost() == &question ? "a : is missing" : "a ) is missing");
    }

private:
    struct Waiting {
        const Operation* operation = nullptr;
        std::size_t commas = 0;
    };

    [[noreturn]] void refuse(const std::string& cause) const {
        fail("cannot read the formula {}: {}", abridged({std::string(text_)}), cause);
    }

    [[noreturn]] void expect(const char* what) const {
        refuse(rest_.empty() ? fmt::format("{} is missing at its end", what)
                             : fmt::format("expected {} at character {}, before {}", what,
                                           text_.size() - rest_.size() + 1, excerpt(rest_)));
    }

    bool take(std::string_view sign) {
        while (!rest_.empty() && static_cast<unsigned char>(rest_[0]) <= ' ')
            rest_.remove_prefix(1);
        if (!rest_.starts_with(sign)) return false;
        rest_.remove_prefix(sign.size());
        return true;
    }

    std::string_view take_until(std::size_t end) {
        const std::string_view taken = rest_.substr(0, end);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    [[nodiscard]] const Operation* innermost() const {
        return waiting_.empty() ? nullptr : waiting_.back().operation;
    }

    /// Ends the operators that bind at least so tightly, back to the last bracket.
    void settle(int rank) {
        for (; !waiting_.empty() && innermost()->rank >= rank; waiting_.pop_back())
            into_.steps_.push_back({innermost()->function, innermost()->count});
    }

    double read_number() {
        double number = NAN;
        const char* const first = std::to_address(rest_.begin());
        const char* const end = fast_float::from_chars(first, first + rest_.size(), number).ptr;
        if (!std::isfinite(number)) expect("a finite number");
        take_until(end - first);
        return number;
    }

    /// Returns false if it has read only what comes before one.
    bool read_operand() {
        if (take("+")) return false;
        for (const Operation* prefix : {&negation, &bracket}) {
            if (!take(prefix->name)) continue;
            waiting_.push_back({prefix});
            return false;
        }
        if (rest_.substr(0, 1).find_first_of(".0123456789") == 0) {
            into_.steps_.push_back({.number = read_number()});
            return true;
        }
        const std::string_view name = take_until(rest_.find_first_not_of(name_letters));
        if (name.empty()) expect("a value");
        const auto function = std::ranges::find(formula_functions, name, &Operation::name);
        if (function != formula_functions.end()) {
            if (!take("(")) expect("a (");
            waiting_.push_back({&*function});
            return false;
        }
        if (take("(")) fail_unknown("function", name, names_of(formula_functions));
        into_.steps_.push_back(name == "pi" ? Step{.number = std::numbers::pi} : variable(name));
        return true;
    }

    Step variable(std::string_view name) {
        std::vector<std::string>& all = into_.variables_;
        const auto index = std::ranges::find(all, name) - all.begin();
        if (index == std::ssize(all)) all.emplace_back(name);
        return {.variable = static_cast<int>(index)};
    }

    void close_bracket() {
        settle(choice.rank);
        if (waiting_.empty()) refuse("it has a ) too many");
        const auto [opened, commas] = waiting_.back();
        waiting_.pop_back();
        if (opened == &question) refuse("a : is missing");
        if (opened == &bracket) return;
        if (opened->count > 0 && opened->count != commas + 1)
            refuse(fmt::format("{} takes {} value{}, not {}", opened->name, opened->count,
                               opened->count == 1 ? "" : "s", commas + 1));
        into_.steps_.push_back({opened->function, commas + 1});
    }

    /// Returns false at the end.
    bool read_operator() {
        if (rest_.empty()) return false;
        const auto binary = std::ranges::find_if(
            binary_operators, [&](const Operation& one) { return take(one.name); });
        if (binary != binary_operators.end()) {
            settle(binary->rank + (binary->binds_from_right ? 1 : 0));
            waiting_.push_back({&*binary});
        } else if (take("?")) {
            settle(choice.rank + 1);
            waiting_.push_back({&question});
        } else if (take(":")) {
            settle(choice.rank);
            if (innermost() != &question) refuse("it has a : with no ? before it");
            waiting_.back() = {&choice};
        } else if (take(",")) {
            settle(choice.rank);
            if (innermost() == &question) refuse("a : is missing");
            if (waiting_.empty() || innermost() == &bracket)
                refuse("it has a comma outside any function; write decimals with a point");
            ++waiting_.back().commas;
        } else if (take("=")) {
            refuse("it has a lone =; compare with ==, and give a value with no name before it");
        } else {
            expect("an operator");
        }
        return true;
    }

    std::string_view text_, rest_;
    Expression& into_;
    std::vector<Waiting> waiting_;
};

Expression::Expression(std::string_view text) {
    Reader(text, *this).read();
}

std::vector<std::string_view> Expression::own_names() {
    std::vector<std::string_view> names = names_of(formula_functions);
    names.emplace_back("pi");
    return names;
}

double Expression::evaluate(std::span<const double> values, std::vector<double>& stack) const {
    stack.resize(steps_.size());
    std::size_t height = 0;
    for (const auto& [function, count, variable, number] : steps_) {
        height -= count;
        stack[height] = function        ? function({&stack[height], count})
                        : variable >= 0 ? values[variable]
                                        : number;
        ++height;
    }
    return stack[0];
}

}  // namespace rumple::graph
