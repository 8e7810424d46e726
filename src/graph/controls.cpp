#include "graph/controls.h"

#include <algorithm>

#include "formats/text.h"
#include "graph/names.h"
#include "graph/parameter.h"
#include "graph/place.h"

namespace rumple::graph {
namespace {

/// How near a value must be to a preset to take its name.
constexpr double preset_tolerance = 1e-5;

const Value::Members& members_of(const Value& value) {
    read_argument({.kind = Kind::group}, value);
    return *value.as<Value::Members>();
}

std::string text_of(const Value& value) {
    return std::get<std::string>(read_argument({.kind = Kind::text}, value));
}

void read_field(Control& control, const std::string& key, const Value& value) {
    if (key == "value") {
        control.value = read_vector({}, value).x;
    } else if (key == "keys") {
        control.keys = lower_case(text_of(value));
        if (control.keys.size() != 2 || control.keys[0] == control.keys[1])
            fail("expected a key that lowers it and one that raises it, such as \"12\"");
    } else if (key == "step") {
        control.step = read_vector({.range = positive}, value).x;
    } else if (key == "range") {
        const Vec3 ends = read_vector({.size = 2}, value);
        if (ends.x > ends.y) fail("expected [lowest, highest], not {}", abridged(value));
        control.low = ends.x;
        control.high = ends.y;
    } else if (key == "presets") {
        for (const auto& [name, number] : members_of(value))
            control.presets.push_back({name, read_vector({}, number).x});
        std::ranges::sort(control.presets, {}, &Variable::value);
    } else if (key == "on_reset") {
        control.on_reset = std::get<bool>(read_argument({.kind = Kind::flag}, value));
    } else {
        fail_unknown("field of a control", key,
                     std::array<std::string_view, 6>{"value", "keys", "step", "range", "presets",
                                                     "on_reset"});
    }
}

std::size_t nearest_preset(const Control& control) {
    return std::ranges::min_element(
               control.presets, {},
               [&](const Variable& preset) { return std::abs(preset.value - control.value); }) -
           control.presets.begin();
}

std::vector<Variable> variables_of(const Controls& controls, const std::string& suffix = {}) {
    std::vector<Variable> variables;
    variables.reserve(controls.all.size());
    for (const Control& control : controls.all)
        variables.push_back({control.name + suffix, control.value});
    return variables;
}

/// What stands in an overlay for {FORMULA}, {FORMULA|DECIMALS} or {NAME|preset}.
std::string fill_field(std::string_view field, const Controls& controls,
                       std::span<const Variable> variables) {
    const std::size_t bar = field.rfind('|');
    const std::string formula(field.substr(0, bar));
    const std::string_view form = bar == std::string_view::npos ? "3" : field.substr(bar + 1);
    const auto control = std::ranges::find(controls.all, formula, &Control::name);
    if (form == "preset" && control != controls.all.end() && !control->presets.empty()) {
        const Variable& preset = control->presets[nearest_preset(*control)];
        return std::abs(preset.value - control->value) <= preset_tolerance ? preset.name : "";
    }
    if (form.size() != 1 || form[0] < '0' || form[0] > '9')
        fail(
            "in {}, expected a count of decimals after the bar, or \"preset\" for a control that "
            "has presets",
            quote(field));
    return fmt::format("{:.{}f}", evaluate_with(formula, variables), form[0] - '0');
}

std::string fill_line(std::string_view text, const Controls& controls,
                      std::span<const Variable> variables) {
    std::string line;
    for (std::size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
        const std::size_t close = text.find('}', open);
        if (close == std::string_view::npos) fail("{} has a {{ with no }}", quote(text));
        line.append(text.substr(0, open))
            .append(fill_field(text.substr(open + 1, close - open - 1), controls, variables));
        text.remove_prefix(close + 1);
    }
    return line.append(text);
}

}  // namespace

void Controls::declare(const Value& value) {
    *this = {.declared = members_of(value)};
    std::string keys;
    for (const Member& entry : declared) {
        Control& control = all.emplace_back(Control{.name = entry.key});
        const auto read = [&] {
            check_variable_name(entry.key);
            if (entry.value.as<double>()) return read_field(control, "value", entry.value);
            if (std::ranges::count(members_of(entry.value), "value", &Member::key) == 0)
                fail("it needs a \"value\"");
            for (const auto& [key, field] : members_of(entry.value))
                read_field(control, key, field);
            if (keys.find_first_of(control.keys) != std::string::npos)
                fail("another control has one of its keys");
            keys += control.keys;
        };
        if (const Result<void> result = attempt(read); !result)
            fail("{}: {}", printable(entry.key), result.error().message);
    }
}

void Controls::set(std::string_view name, const Value& value) {
    const auto found = std::ranges::find(all, name, &Control::name);
    if (found == all.end()) fail_unknown("control", name, names_of(all));
    read_field(*found, "value", value);
    Value& written = declared[found - all.begin()].value;
    auto* fields = std::get_if<Value::Members>(&written.data);
    (fields ? std::ranges::find(*fields, "value", &Member::key)->value : written) = value;
}

const Control* Controls::press(char key) {
    for (const Control& control : all) {
        const std::size_t place = control.keys.find(lower_case({&key, 1}));
        if (place == std::string::npos) continue;
        const double sign = place == 0 ? -1 : 1;
        // Rounded, so that steps up and down come back to the same number.
        double value = std::clamp(std::round((control.value + sign * control.step) * 1e9) / 1e9,
                                  control.low, control.high);
        if (!control.presets.empty())
            value = control
                        .presets[std::clamp<std::size_t>(nearest_preset(control) + 2 * place, 1,
                                                         control.presets.size()) -
                                 1]
                        .value;
        set(control.name, {value});
        return &control;
    }
    return nullptr;
}

double Controls::evaluate(const std::string& formula) const {
    return evaluate_with(formula, variables_of(*this));
}

Value Controls::applied_to(const Value& value) const {
    Value applied = value;
    for (std::vector<Value*> waiting{&applied}; !waiting.empty();) {
        Value& next = *waiting.back();
        waiting.pop_back();
        if (auto* list = std::get_if<Value::List>(&next.data)) {
            for (Value& item : *list) waiting.push_back(&item);
        } else if (auto* members = std::get_if<Value::Members>(&next.data)) {
            if (members->size() == 1 && members->front().key == "control") {
                next.data = evaluate(text_of(members->front().value));
                continue;
            }
            for (Member& member : *members) waiting.push_back(&member.value);
        }
    }
    return applied;
}

std::vector<std::string> Controls::lines_of(const Value& overlay, const Controls& in_force) const {
    std::vector<Variable> variables = variables_of(*this);
    std::ranges::move(variables_of(in_force, "_now"), std::back_inserter(variables));
    const auto* list = overlay.as<Value::List>();
    if (!list && !overlay.is_null()) fail("expected a list of lines, not {}", abridged(overlay));
    std::vector<std::string> lines;
    for (const Value& item : list ? std::span(*list) : std::span<const Value>()) {
        const auto* pair = item.as<Value::List>();
        if (pair && pair->size() != 2)
            fail("a line is text, or [condition, text], not {}", abridged(item));
        std::string line = fill_line(text_of(pair ? pair->back() : item), *this, variables);
        if (!pair || evaluate_with(text_of(pair->front()), variables) != 0)
            lines.push_back(std::move(line));
    }
    return lines;
}

}  // namespace rumple::graph
