// Edits to a node's parameters, and to their keys.
#pragma once

#include "graph/parameter.h"
#include "graph/scene.h"

namespace rumple::studio {

/// Null if it is not given. A member of a group has its dotted name.
const graph::Value* given_value(const graph::SceneNode& node, std::string_view name);

/// Null unless the value is an object with that member.
const graph::Value* member_of(const graph::Value& value, std::string_view key);

/// Null takes it back to its default. Fails if the value does not suit it. A parameter keeps its
/// place among the others, and a new one takes its place in the node's declaration.
void set_value(graph::Scene& scene, const std::string& node, const graph::Parameter& parameter,
               graph::Value value);

/// As the parameter takes them. With `as_one`, one number stands for all.
graph::Value value_of_numbers(const graph::Parameter& parameter, const Vec3& numbers,
                              bool as_one = false);

/// Of text that was typed into a field. Fails unless all of it is one finite number.
double typed_number(std::string_view text);

/// The same, for a field that takes JSON. A colour's code, and a row of numbers, need no quotes or
/// brackets. Empty text is null.
graph::Value typed_value(const graph::Parameter& parameter, const std::string& text);

bool is_keyed(const graph::Value* value);
/// s.
std::vector<double> key_times(const graph::Value* value);
bool has_key_at(const graph::Value* value, double time);

/// With a key at `time` (s) that holds `numbers`. A value that had no keys gives way.
graph::Value with_key(const graph::Value* value, double time, graph::Value numbers);
/// It has a key at `from`.
graph::Value with_key_moved(const graph::Value& value, double from, double to);
/// The last key to go leaves its numbers.
graph::Value without_key(const graph::Value& value, double time);

}  // namespace rumple::studio
