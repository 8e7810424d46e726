#include "graph/formula.h"

#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.h"
#include "graph/names.h"
#include "graph/value.h"

namespace rumple::graph {
namespace {

double smoothstep(double from, double to, double value) {
    const double part = std::clamp((value - from) / (to - from), 0.0, 1.0);
    return part * part * (3 - 2 * part);
}

/// muparser with Rumple's own list of names, which does not change with the library's version.
class Evaluator {
public:
    Vec3 point;
    double index = 0, time = 0;

    Evaluator() {
        parser_.ClearConst();
        parser_.DefineConst("pi", std::numbers::pi);
        parser_.DefineVar("x", &point.x);
        parser_.DefineVar("y", &point.y);
        parser_.DefineVar("z", &point.z);
        parser_.DefineVar("i", &index);
        parser_.DefineVar("t", &time);
        define_functions();
        // Its folding of constants rounds the operands of && and || to whole numbers.
        parser_.EnableOptimizer(false);
    }
    explicit Evaluator(std::span<const Variable> variables) : Evaluator() {
        parser_.ClearVar();
        for (const auto& [name, value] : variables) parser_.DefineConst(name, value);
    }
    Evaluator(const Evaluator&) = delete;
    Evaluator& operator=(const Evaluator&) = delete;

    /// Fails if `text` is not one formula.
    void load(const std::string& text) {
        if (text == loaded_ && !text.empty()) return;
        loaded_.clear();
        try {
            parser_.SetExpr(text);
            parser_.Eval();
        } catch (const mu::ParserError& error) {
            explain(error, text);
        }
        if (parser_.GetNumResults() != 1) {
            fail("the formula {} has a comma outside any function; write decimals with a point",
                 quote(text));
        }
        loaded_ = text;
    }

    double evaluate() { return parser_.Eval(); }

    [[nodiscard]] std::vector<std::string_view> names() const {
        std::vector<std::string_view> known;
        for (const auto& variable : parser_.GetVar()) known.emplace_back(variable.first);
        for (const auto& constant : parser_.GetConst()) known.emplace_back(constant.first);
        for (const auto& function : parser_.GetFunDef()) known.emplace_back(function.first);
        return known;
    }

private:
    void define_functions() {
        using Math = mu::MathImpl<double>;
        parser_.ClearFun();
        parser_.DefineFun("abs", Math::Abs);
        parser_.DefineFun("min", Math::Min);
        parser_.DefineFun("max", Math::Max);
        parser_.DefineFun("sqrt", Math::Sqrt);
        parser_.DefineFun("exp", Math::Exp);
        parser_.DefineFun("ln", Math::Log);
        parser_.DefineFun("sin", Math::Sin);
        parser_.DefineFun("cos", Math::Cos);
        parser_.DefineFun("tan", Math::Tan);
        parser_.DefineFun("asin", Math::ASin);
        parser_.DefineFun("acos", Math::ACos);
        parser_.DefineFun("atan", Math::ATan);
        parser_.DefineFun("atan2", Math::ATan2);
        parser_.DefineFun("sign", Math::Sign);
        parser_.DefineFun("smoothstep", smoothstep);
        parser_.DefineFun("floor", +[](double a) { return std::floor(a); });
        parser_.DefineFun("mod", +[](double a, double b) { return a - b * std::floor(a / b); });
    }

    [[noreturn]] void explain(const mu::ParserError& error, const std::string& text) const {
        const std::string& token = error.GetToken();
        const std::string word = token.substr(0, token.find_first_not_of(parser_.ValidNameChars()));
        const std::vector<std::string_view> known = names();
        if (error.GetCode() == mu::ecUNASSIGNABLE_TOKEN && !word.empty() &&
            std::ranges::find(known, word) == known.end()) {
            fail_unknown("variable or function", word, known);
        }
        fail("cannot read the formula {}: {}", abridged({text}), error.GetMsg());
    }

    mu::Parser parser_;
    std::string loaded_;
};

/// A parser costs far more to make than a formula does to read, so formulas share one. It keeps
/// nothing that could change a result.
Evaluator& evaluator_for(const std::string& text) {
    thread_local Evaluator evaluator;
    evaluator.load(text);
    return evaluator;
}

/// muparser would take a lone = as an assignment, and "y = 1" would select every point.
bool has_assignment(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '=' && text.substr(at, 2) != "==") return true;
        if (text.substr(at + 1, 1) == "=" && text.find_first_of("<>!=", at) == at) ++at;
    }
    return false;
}

/// In a valid formula, whether a variable stands alone rather than inside a longer name.
bool mentions(std::string_view text, char variable) {
    const auto is_letter = [&](std::size_t at) {
        return at < text.size() && text[at] >= 'a' && text[at] <= 'z';
    };
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == variable && (at == 0 || !is_letter(at - 1)) && !is_letter(at + 1))
            return true;
    }
    return false;
}

}  // namespace

Formula::Formula(std::string text) : text_(std::move(text)), uses_time_(mentions(text_, 't')) {
    if (has_assignment(text_)) {
        fail(
            "the formula {} has a lone =; compare with ==, and give a value with no name before it",
            quote(text_));
    }
    evaluator_for(text_);
}

bool Formula::uses_point() const {
    return std::ranges::any_of(std::string_view("xyzi"),
                               [&](char name) { return mentions(text_, name); });
}

double Formula::at(double time) const {
    Evaluator& evaluator = evaluator_for(text_);
    evaluator.time = time;
    return evaluator.evaluate();
}

std::vector<double> Formula::evaluate(std::span<const Vec3> points, std::size_t first_index,
                                      double time) const {
    Evaluator& evaluator = evaluator_for(text_);
    evaluator.time = time;
    std::vector<double> values;
    values.reserve(points.size());
    for (const Vec3& point : points) {
        const std::size_t index = first_index + values.size();
        evaluator.point = point;
        evaluator.index = static_cast<double>(index);
        values.push_back(evaluator.evaluate());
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
    if (!is_word || name.ends_with("_now") ||
        std::ranges::count(evaluator_for("0").names(), name) > 0) {
        fail(
            "formulas cannot use this name; give one of small letters, digits and _ that means "
            "nothing else to them");
    }
}

double evaluate_with(const std::string& text, std::span<const Variable> variables) {
    Evaluator evaluator(variables);
    evaluator.load(text);
    return evaluator.evaluate();
}

}  // namespace rumple::graph
