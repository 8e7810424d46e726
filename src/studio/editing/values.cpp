#include "studio/editing/values.h"

#include <algorithm>

#include "formats/text.h"
#include "graph/names.h"
#include "graph/place.h"
#include "studio/editing/nodes.h"

namespace rumple::studio {
namespace {

using graph::Member, graph::Value;

/// s: keys nearer than this are one.
constexpr double same_time = 1e-6;

bool is_within(std::string_view name, std::string_view group) {
    return name.starts_with(group) && name.substr(group.size()).starts_with('.');
}

// As in a scene, the last word on a name holds.
const Value* find_in(const Value::Members& members, std::string_view name) {
    const Value* found = nullptr;
    for (const auto& [key, value] : members) {
        if (key == name) found = value.is_null() ? nullptr : &value;
        if (!is_within(name, key)) continue;
        const auto* inner = value.as<Value::Members>();
        found = inner ? find_in(*inner, name.substr(key.size() + 1)) : nullptr;
    }
    return found;
}

void put(Value::Members& members, const graph::NodeType& type, const std::string& prefix,
         std::string_view name, Value value) {
    const std::string key(name.substr(0, name.find('.')));
    std::erase_if(members, [&](const Member& member) {
        return is_within(member.key, name) ||
               (member.key == name && (value.is_null() || key != name));
    });
    auto found = std::ranges::find(members, key, &Member::key);
    if (found == members.end()) {
        if (value.is_null()) return;
        const auto rank = [&](const std::string& own) {
            return std::ranges::find(type.parameters, prefix + own, &graph::Parameter::name);
        };
        const auto later = std::ranges::find_if(
            members, [&](const Member& member) { return rank(member.key) > rank(key); });
        found = members.insert(later, {key, {}});
    }
    if (key == name) {
        found->value = std::move(value);
        return;
    }
    if (!found->value.as<Value::Members>()) found->value = {Value::Members{}};
    put(std::get<Value::Members>(found->value.data), type, prefix + key + ".",
        name.substr(key.size() + 1), std::move(value));
}

Value::List keys_of(const Value* value) {
    Value::List keys;
    if (!is_keyed(value)) return keys;
    for (const Value& key : *value->as<Value::Members>()->front().value.as<Value::List>()) {
        const auto* pair = key.as<Value::List>();
        if (pair && pair->size() == 2 && pair->front().as<double>()) keys.push_back(key);
    }
    return keys;
}

double time_of(const Value& key) {
    return *key.as<Value::List>()->front().as<double>();
}

Value::List keys_but(const Value* value, double time) {
    Value::List keys = keys_of(value);
    std::erase_if(keys, [&](const Value& key) { return abs(time_of(key) - time) < same_time; });
    return keys;
}

}  // namespace

const Value* given_value(const graph::SceneNode& node, std::string_view name) {
    return find_in(node.parameters, name);
}

const Value* member_of(const Value& value, std::string_view key) {
    const auto* members = value.as<Value::Members>();
    return members ? find_in(*members, key) : nullptr;
}

void set_value(graph::Scene& scene, const std::string& node, const graph::Parameter& parameter,
               Value value) {
    const auto place = [&] { return fmt::format("{}.{}", graph::printable(node), parameter.name); };
    graph::within(place, [&] {
        if (value.is_null()) return;
        graph::read_argument(parameter, scene.controls.applied_to(value));
        if (parameter.kind == graph::Kind::node)
            check_no_cycle(scene, *value.as<std::string>(), node);
    });
    graph::SceneNode& edited = scene.node(node);
    put(edited.parameters, graph::find_node_type(edited.type), {}, parameter.name,
        std::move(value));
}

Value value_of_numbers(const graph::Parameter& parameter, const Vec3& numbers, bool as_one) {
    if (parameter.size == 1 || (as_one && parameter.one_for_all)) return {numbers.x};
    Value::List list;
    for (int k = 0; k < parameter.size; ++k) list.push_back({component(numbers, k)});
    return {std::move(list)};
}

double typed_number(std::string_view text) {
    TextReader words({}, text);
    words.next_line();
    const std::optional<double> number = parse_number(words.word());
    if (!number || !std::isfinite(*number) || !words.line_is_done())
        fail("{} is not a number, so nothing was changed{}", excerpt(text), comma_advice(text));
    return *number;
}

Value typed_value(const graph::Parameter& parameter, const std::string& text) {
    if (text.empty()) return {};
    if (text.starts_with('#')) return {text};
    if (text.find_first_of("0123456789+-.") == 0 && text.find(',') == std::string::npos)
        return {typed_number(text)};
    if (text.find(',') == std::string::npos || text.find_first_of("[{\"") == 0)
        return graph::parse_json(text);
    // Where one number will do as well as two, "0,5" may be either.
    if (parameter.one_for_all && parameter.size == 2 && !comma_advice(text).empty()) {
        fail(
            "{} may be one number or two, so nothing was changed; write a decimal point, or a "
            "space after the comma",
            excerpt(text));
    }
    return graph::parse_json("[" + text + "]");
}

bool is_keyed(const Value* value) {
    const auto* members = value ? value->as<Value::Members>() : nullptr;
    return members && members->size() == 1 && members->front().key == "keys" &&
           members->front().value.as<Value::List>();
}

std::vector<double> key_times(const Value* value) {
    std::vector<double> times;
    for (const Value& key : keys_of(value)) times.push_back(time_of(key));
    return times;
}

bool has_key_at(const Value* value, double time) {
    return keys_but(value, time).size() < keys_of(value).size();
}

Value with_key(const Value* value, double time, Value numbers) {
    Value::List keys = keys_but(value, time);
    keys.push_back({Value::List{{time}, std::move(numbers)}});
    std::ranges::stable_sort(keys, {}, time_of);
    return {Value::Members{{"keys", {std::move(keys)}}}};
}

Value with_key_moved(const Value& value, double from, double to) {
    const Value key = std::ranges::min(keys_of(&value), {},
                                       [&](const Value& one) { return abs(time_of(one) - from); });
    const Value rest{Value::Members{{"keys", {keys_but(&value, from)}}}};
    return with_key(&rest, to, key.as<Value::List>()->back());
}

Value without_key(const Value& value, double time) {
    Value::List keys = keys_but(&value, time);
    if (keys.empty()) return keys_of(&value).at(0).as<Value::List>()->back();
    return {Value::Members{{"keys", {std::move(keys)}}}};
}

}  // namespace rumple::studio
