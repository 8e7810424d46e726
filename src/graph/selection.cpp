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

bool is_vector(const Value& value) {
    const auto* list = value.as<Value::List>();
    return list && list->size() == 3 && std::ranges::all_of(*list, &Value::as<double>);
}

/// From [[x, y, z], [x, y, z]].
std::optional<Bounds> read_corners(const Value& value) {
    const auto* corners = value.as<Value::List>();
    if (!corners || corners->size() != 2 || !std::ranges::all_of(*corners, is_vector)) return {};
    Bounds box;
    for (const Value& corner : *corners) {
        const auto& list = *corner.as<Value::List>();
        box.grow({*list[0].as<double>(), *list[1].as<double>(), *list[2].as<double>()});
    }
    return box;
}

Bounds read_box(const Value& value) {
    const std::optional<Bounds> box = read_corners(value);
    if (!box) fail("\"box\" takes two corners, [[x, y, z], [x, y, z]], not {}", abridged(value));
    const Vec3 margin{box_tolerance, box_tolerance, box_tolerance};
    return {box->low - margin, box->high + margin};
}

MeshPlace read_place(const Value& item) {
    const Value* at = &item;
    double part = 0;
    if (const auto* members = item.as<Value::Members>(); members && members->size() == 2) {
        part = -1;
        for (const auto& [key, value] : *members) {
            if (key == "at") at = &value;
            if (key == "mesh" && value.as<double>()) part = *value.as<double>();
        }
    }
    const auto box = read_corners(is_vector(*at) ? Value{Value::List{*at, *at}} : *at);
    if (!box || part < 0 || part >= max_parts || part != std::floor(part)) {
        fail(R"(a place is [x, y, z], two such corners, or {{"mesh": INDEX, "at": PLACE}}, not {})",
             abridged(item));
    }
    if (min(box->low, Vec3{}) != Vec3{} || max(box->high, Vec3{1, 1, 1}) != Vec3{1, 1, 1}) {
        fail(
            R"({} is not within 0 to 1. A place is in shares of its mesh's extent; for metres, use "box")",
            abridged(*at));
    }
    return {static_cast<std::size_t>(part), *box};
}

std::vector<MeshPlace> read_places(const Member& member) {
    const Value& value = member.value;
    const auto* list = value.as<Value::List>();
    if (!list)
        fail("\"{}\" takes a list, such as [[0, 0, 0], [1, 0, 0]], not {}", member.key,
             abridged(value));
    if (list->size() > max_places)
        fail("there are {} places, and the limit is {}", list->size(), max_places);
    std::vector<MeshPlace> places(list->size());
    std::ranges::transform(*list, places.begin(), read_place);
    return places;
}

const std::string& member_text(const Member& member) {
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
    } else if (member.key == "places") {
        rule_ = read_places(member);
    } else if (member.key == "sides" || member.key == "borders") {
        rule_ = Borders{read_places(member), member.key == "sides" ? Run::side : Run::whole};
    } else if (member.key == "box") {
        rule_ = read_box(member.value);
    } else if (member.key == "where") {
        rule_ = Formula(member_text(member));
    } else if (member.key == "group") {
        rule_ = member_text(member);
    } else {
        constexpr std::array<std::string_view, 7> kinds{"points", "places", "sides", "borders",
                                                        "box",    "where",  "group"};
        fail_unknown("kind of selection", member.key, kinds);
    }
}

std::vector<std::uint32_t> Selection::pick(std::span<const Part> parts,
                                           std::span<const Vec3> more) const {
    if (const auto* listed = std::get_if<Indices>(&rule_)) {
        return without_repeats(*listed, count_points(parts));
    }
    if (const auto* places = std::get_if<std::vector<MeshPlace>>(&rule_))
        return points_at_places(parts, *places);
    if (const auto* borders = std::get_if<Borders>(&rule_))
        return points_of_borders(parts, borders->places, borders->run);
    std::vector<Vec3> points = joined_points(parts);
    const auto* formula = std::get_if<Formula>(&rule_);
    if (!formula || formula->attributes().empty())
        points.insert(points.end(), more.begin(), more.end());
    if (const auto* box = std::get_if<Bounds>(&rule_)) {
        return indices_where(points, [&](const Vec3& point) {
            return max(box->low, min(point, box->high)) == point;
        });
    }
    if (formula) {
        return indices_where(formula->evaluate(points, 0, parts),
                             [](double value) { return value != 0; });
    }
    return indices_where(joined_attribute(parts, "group", std::get<std::string>(rule_), 0),
                         [](double value) { return value >= least_membership; });
}

Value place_value(const MeshPlace& place) {
    const auto& [part, box] = place;
    Value at = box.low == box.high ? value_of(box.low)
                                   : Value{Value::List{value_of(box.low), value_of(box.high)}};
    if (part == 0) return at;
    return {Value::Members{{"mesh", {static_cast<double>(part)}}, {"at", std::move(at)}}};
}

Value selection_of_points(std::span<const Part> parts, std::span<const std::uint32_t> points) {
    Value::List list;
    for (const MeshPlace& place : places_of_points(parts, points))
        list.push_back(place_value(place));
    return {Value::Members{{"places", {std::move(list)}}}};
}

}  // namespace rumple::graph
