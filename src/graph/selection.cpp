#include "graph/selection.h"

#include <algorithm>

#include "core/error.h"
#include "graph/names.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

/// A point on the side of a box is inside it, although arithmetic may have moved it by this, m.
constexpr double box_tolerance = 1e-9;

/// Subdividing blends a group's 1 and 0; only points between two members stay members.
constexpr double least_membership = 0.999;

std::vector<std::uint32_t> read_indices(const Value& value) {
    const auto* list = value.as<Value::List>();
    if (!list) fail("\"points\" takes a list of indices, such as [0, 63], not {}", abridged(value));
    std::vector<std::uint32_t> indices;
    for (const Value& item : *list) {
        const auto* index = item.as<double>();
        if (!index || *index < 0 || *index >= no_index || *index != std::floor(*index)) {
            fail("{} is not the index of a point; they count from 0", abridged(item));
        }
        indices.push_back(static_cast<std::uint32_t>(*index));
    }
    return indices;
}

Bounds read_box(const Value& value) {
    const auto is_corner = [](const Value& corner) {
        const auto* list = corner.as<Value::List>();
        return list && list->size() == 3 && std::ranges::all_of(*list, &Value::as<double>);
    };
    const auto* corners = value.as<Value::List>();
    if (!corners || corners->size() != 2 || !std::ranges::all_of(*corners, is_corner)) {
        fail("\"box\" takes two corners, [[x, y, z], [x, y, z]], not {}", abridged(value));
    }
    Bounds box;
    for (const Value& corner : *corners) {
        const auto& list = *corner.as<Value::List>();
        box.grow({*list[0].as<double>(), *list[1].as<double>(), *list[2].as<double>()});
    }
    const Vec3 margin{box_tolerance, box_tolerance, box_tolerance};
    return {box.low - margin, box.high + margin};
}

const std::string& read_text(const Member& member) {
    const auto* text = member.value.as<std::string>();
    if (!text) fail("\"{}\" takes text in quotes, not {}", member.key, abridged(member.value));
    return *text;
}

template <class Test>
std::vector<std::uint32_t> indices_where(const auto& values, const Test& test) {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t index = 0; index < values.size(); ++index) {
        if (test(values[index])) indices.push_back(index);
    }
    return indices;
}

std::vector<std::uint32_t> without_repeats(std::span<const std::uint32_t> listed,
                                           std::size_t point_count) {
    std::vector<std::uint32_t> indices;
    std::vector<bool> seen(point_count);
    for (const std::uint32_t index : listed) {
        if (index >= point_count) {
            fail("there is no point {}: the input has {} points, counted from 0", index,
                 point_count);
        }
        if (!seen[index]) indices.push_back(index);
        seen[index] = true;
    }
    return indices;
}

}  // namespace

Selection::Selection(const Value& value) {
    const auto* members = value.as<Value::Members>();
    if (!members || members->size() != 1) {
        fail(R"(expected one selection, such as {{"points": [0, 63]}}, {{"where": "y > 1.4"}}, )"
             R"({{"box": [[x, y, z], [x, y, z]]}} or {{"group": NAME}}, not {})",
             abridged(value));
    }
    const Member& member = members->front();
    if (member.key == "points") {
        rule_ = read_indices(member.value);
    } else if (member.key == "box") {
        rule_ = read_box(member.value);
    } else if (member.key == "where") {
        rule_ = Formula(read_text(member));
    } else if (member.key == "group") {
        rule_ = read_text(member);
    } else {
        constexpr std::array<std::string_view, 4> kinds{"points", "box", "where", "group"};
        fail_unknown("kind of selection", member.key, kinds);
    }
}

std::vector<std::uint32_t> Selection::pick(std::span<const Part> parts,
                                           std::span<const Vec3> more) const {
    if (const auto* listed = std::get_if<Indices>(&rule_)) {
        return without_repeats(*listed, count_points(parts));
    }
    std::vector<Vec3> points = joined_points(parts);
    points.insert(points.end(), more.begin(), more.end());
    if (const auto* box = std::get_if<Bounds>(&rule_)) {
        return indices_where(points, [&](const Vec3& point) {
            return max(box->low, min(point, box->high)) == point;
        });
    }
    if (const auto* formula = std::get_if<Formula>(&rule_)) {
        return indices_where(formula->evaluate(points, 0, 0),
                             [](double value) { return value != 0; });
    }
    return indices_where(joined_attribute(parts, "group", std::get<std::string>(rule_), 0),
                         [](double value) { return value >= least_membership; });
}

}  // namespace rumple::graph
