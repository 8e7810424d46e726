// One parameter of a node, as it is shown and edited at the playhead. All of it follows from the
// parameter's declaration.
#pragma once

#include "graph/parameter.h"
#include "graph/scene.h"

namespace rumple::studio {

/// Another way to give a value.
enum class Form : std::uint8_t { initial, one, each, no_keys, formula, attribute, key };

class Field {
public:
    /// `time` is in s. It refers to the scene, and is of no use once that has been edited.
    Field(const graph::Scene& scene, const graph::SceneNode& node,
          const graph::Parameter& parameter, double time);

    /// Fails with the nearest name if there is no such node or parameter.
    static Field find(const graph::Scene& scene, std::string_view node, std::string_view parameter,
                      double time);

    [[nodiscard]] const graph::Parameter& parameter() const { return parameter_; }
    /// Null if it is not given.
    [[nodiscard]] const graph::Value* given() const { return given_; }
    /// That, or else its default.
    [[nodiscard]] graph::Value value() const;
    /// Nothing unless it is plain numbers, or keys of them.
    [[nodiscard]] std::optional<Vec3> numbers() const;
    /// How many of those are shown: one, if it stands for all.
    [[nodiscard]] int count() const;
    /// What a painted value is where its attribute is 0, and then where it is 1. Empty for any
    /// other.
    [[nodiscard]] std::vector<double> painted_range() const;
    /// Empty unless it is given by formulas.
    [[nodiscard]] std::vector<std::string> formulas() const;
    /// Whether what is typed is taken as it is, and not as JSON.
    [[nodiscard]] bool takes_text() const;
    [[nodiscard]] bool has_key() const;

    /// Its value with these numbers. If it has keys, they become the key at this time.
    [[nodiscard]] graph::Value with_numbers(const Vec3& numbers) const;
    /// Its value once this has been typed, into the `index`th of its numbers, its painted range or
    /// its formulas. Fails on a slip.
    [[nodiscard]] graph::Value with_text(const std::string& text, int index = 0) const;

    /// Those that it can take, apart from `key`, which sets or removes the key at this time.
    [[nodiscard]] std::vector<Form> forms() const;
    [[nodiscard]] graph::Value in_form(Form form) const;

private:
    const graph::Parameter& parameter_;
    const graph::Value* given_;
    std::optional<Vec3> preset_;  ///< What a cloth's fabric gives it.
    double time_;
};

}  // namespace rumple::studio
