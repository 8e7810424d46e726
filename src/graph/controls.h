// A scene's own settings, the keys that change them, and the overlay that shows them. The format:
// docs/scenes.md.
#pragma once

#include <span>

#include "graph/formula.h"
#include "graph/value.h"

namespace rumple::graph {

struct Control {
    std::string name;
    double value = 0;
    std::string keys;  ///< Empty, or two: the first lowers it and the second raises it.
    double step = 1, low = -1e9, high = 1e9;
    std::vector<Variable>
        presets;            ///< In rising order. If there are any, the keys go through them.
    bool on_reset = false;  ///< Whether a change waits for the next restart.
    bool operator==(const Control&) const = default;
};

struct Controls {
    std::vector<Control> all;
    Value::Members declared;  ///< As the file has them.

    /// Takes the value of "controls".
    void declare(const Value& value);
    /// Fails with the nearest name if there is no such control. Only keys are clamped.
    void set(std::string_view name, const Value& value);
    /// Returns the control that the key changed, if it is one of theirs.
    const Control* press(char key);

    [[nodiscard]] double evaluate(const std::string& formula) const;
    /// Puts a number in the place of each {"control": FORMULA}.
    [[nodiscard]] Value applied_to(const Value& value) const;

    /// The lines of an "overlay" whose conditions hold, with the values filled in. `in_force` are
    /// the controls as of the last restart.
    [[nodiscard]] std::vector<std::string> lines_of(const Value& overlay,
                                                    const Controls& in_force) const;
    bool operator==(const Controls&) const = default;
};

}  // namespace rumple::graph
