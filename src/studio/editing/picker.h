// Edits one parameter by pointing at the node's input: a selection, seams, or a brush's dabs.
#pragma once

#include "studio/editing/picking.h"
#include "studio/editing/workbench.h"

namespace rumple::studio {

enum class Picked : std::uint8_t { points, seams, dabs };

/// Nothing for a parameter that cannot be edited in this way.
std::optional<Picked> picked_by(const graph::Parameter& parameter);

/// One click, or one step of a drag.
struct Stroke {
    enum class Tool : std::uint8_t { point, box, brush, side, border, above };
    Tool tool = Tool::point;
    Pointer pointer;
    Vec2 corner;        ///< The other one of a box, in pixels.
    double radius = 0;  ///< Of the brush, in pixels.
    double value = 1;   ///< What it paints.
    bool removes = false;
};

/// What is drawn over the input, in the view's axes.
struct PickMarks {
    std::vector<Vec3> points, picked, offered;
    std::vector<std::array<Vec3, 2>> threads;  ///< Of seams.
    std::vector<double> paint;                 ///< At each point.
};

class Picker {
public:
    /// The bench shows the node's input until `end`. With no `parameter`, it is the node's first
    /// that can be picked.
    Picker(Workbench& bench, const std::string& node, std::string_view parameter);
    static void end(Workbench& bench) { bench.show_input_of({}); }

    [[nodiscard]] const std::string& node() const { return node_; }
    [[nodiscard]] const graph::Parameter& parameter() const { return *parameter_; }
    [[nodiscard]] Picked kind() const { return *picked_by(*parameter_); }
    /// Whether a seam has its first side, and waits for its second.
    [[nodiscard]] bool is_half_sewn() const { return !first_side_.is_null(); }
    /// The groups that its input has.
    [[nodiscard]] static Names groups(const Workbench& bench);
    [[nodiscard]] PickMarks marks(const Workbench& bench) const;

    /// The side or the border that a click would take. Null if there is none.
    [[nodiscard]] const graph::Value& offer() const { return offer_; }
    /// Finds that, for a pointer that is only passing.
    void hover(const Workbench& bench, Stroke::Tool tool, const Pointer& pointer);

    void apply(Workbench& bench, const Stroke& stroke);
    void pick_group(Workbench& bench, const std::string& group) const;

private:
    /// The list that it has been given, or the one under `key`, or an empty one.
    [[nodiscard]] graph::Value::List list(const Workbench& bench, std::string_view key = {}) const;
    [[nodiscard]] const graph::Value* given(const Workbench& bench) const;
    void set(Workbench& bench, const graph::Value& value) const;

    void pick_points(Workbench& bench, const Stroke& stroke) const;
    void pick_border(Workbench& bench, const Stroke& stroke) const;
    void sew(Workbench& bench, const Stroke& stroke);
    void paint(Workbench& bench, const Stroke& stroke) const;

    std::string node_;
    const graph::Parameter* parameter_ = nullptr;
    graph::Value first_side_, offer_;
};

}  // namespace rumple::studio
