// The arithmetic of formulas: numbers, names, operators and functions. Syntax: docs/scenes.md.
// Scene files hold it, so it is Rumple's own, and the same in every build and version.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rumple::graph {

class Expression {
public:
    static constexpr std::size_t longest = 20'000;  ///< Characters.

    /// Fails, naming the place and the cause, if the text is not one expression.
    explicit Expression(std::string_view text);

    /// Those of the functions, and `pi`.
    static std::vector<std::string_view> own_names();
    /// All the others that it reads, once each.
    [[nodiscard]] std::span<const std::string> variables() const { return variables_; }

    /// With a value for each of those. `stack` is only room to work in.
    [[nodiscard]] double evaluate(std::span<const double> values, std::vector<double>& stack) const;

private:
    class Reader;

    /// In postfix order. Each takes `count` numbers off a stack, and puts one on.
    struct Step {
        double (*function)(std::span<const double>) = nullptr;
        std::size_t count = 0;
        int variable = -1;  ///< With no function, it gives this or else the number.
        double number = 0;
    };

    std::vector<Step> steps_;
    std::vector<std::string> variables_;
};

}  // namespace rumple::graph
