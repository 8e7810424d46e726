// The rows of the details panel. The page draws whatever it is given, and knows no node.
#include <fmt/format.h>

#include "studio/editing/field.h"
#include "studio/editing/values.h"
#include "studio/session/commands.h"
#include "studio/session/topics.h"

namespace rumple::studio {
namespace {

using graph::Kind, graph::Value;

/// Of its JSON. What is longer is data, and not something that anyone types.
constexpr std::size_t longest_typed_value = 4000;

/// `step` is for each pixel of a drag.
Json numbers_widget(const std::vector<double>& values, double step, const graph::Range& range,
                    bool is_whole) {
    return object({{"kind", "numbers"},
                   {"values", values},
                   {"step", step},
                   {"range", std::array{range.low + (range.above_low ? 1e-9 : 0), range.high}},
                   {"isWhole", is_whole}});
}

Json text_widget(std::string_view text, const char* hint = "") {
    return object({{"kind", "text"}, {"text", text}, {"hint", hint}});
}

/// `unset` names the choice of none, if there is that.
Json choice_widget(const Value& value, const Json& choices, const Json& unset = {}) {
    return object({{"kind", "choice"},
                   {"chosen", value.as<std::string>() ? *value.as<std::string>() : ""},
                   {"choices", choices},
                   {"unset", unset}});
}

/// A hundredth of a quantity, and a fixed step of anything else.
double drag_step(const graph::Parameter& parameter, const Vec3& numbers) {
    const double largest = std::max({abs(numbers.x), abs(numbers.y), abs(numbers.z)});
    if (parameter.kind == Kind::integer) return 0.2;
    if (parameter.unit == "degrees") return 0.5;
    if (parameter.range.low >= 0 && parameter.range.high > 1 && largest > 0) return largest / 100;
    return max(largest / 200, 0.005);
}

Json color_widget(const std::optional<Vec3>& color) {
    const auto byte = [](double part) { return std::lround(255 * part); };
    return object({{"kind", "color"},
                   {"code", color ? fmt::format("#{:02x}{:02x}{:02x}", byte(color->x),
                                                byte(color->y), byte(color->z))
                                  : ""}});
}

Json widget_for(const Field& field, const graph::Scene& scene, const graph::SceneNode& node) {
    const graph::Parameter& parameter = field.parameter();
    const std::optional<Vec3> numbers = field.numbers();
    const Value value = field.value();
    if (parameter.kind == Kind::color && (numbers || !field.given())) return color_widget(numbers);
    if (numbers) {
        std::vector values{numbers->x, numbers->y, numbers->z};
        values.resize(field.count());
        return numbers_widget(values, drag_step(parameter, *numbers), parameter.range,
                              parameter.kind == Kind::integer);
    }
    if (parameter.kind == Kind::flag || parameter.kind == Kind::group)
        return object({{"kind", "flag"}, {"isOn", !value.is_null() && value != Value{false}}});
    if (parameter.kind == Kind::choice)
        return choice_widget(value, parameter.choices,
                             parameter.initial.empty() ? "automatic" : Json());
    if (parameter.kind == Kind::node) {
        std::vector<std::string_view> names = graph::names_of(scene.nodes);
        std::erase(names, node.name);
        return choice_widget(value, names, "none");
    }
    const char* hint = parameter.required       ? "needed"
                       : parameter.is_numeric() ? "automatic"
                                                : "none";
    if (field.takes_text() && value.as<std::string>())
        return text_widget(*value.as<std::string>(), hint);
    const std::string text = value.is_null() ? "" : graph::to_json(value);
    if (text.size() <= longest_typed_value) return text_widget(text, hint);
    return object({{"kind", "data"}, {"text", graph::abridged(value)}});
}

std::string help_of(const graph::Parameter& parameter) {
    std::string help(parameter.help);
    const graph::Range& range = parameter.range;
    if (parameter.is_numeric() &&
        (range.low != graph::any_amount.low || range.high != graph::any_amount.high))
        help += "\nRange: " + graph::describe_range(range);
    if (!parameter.initial.empty()) help += fmt::format("\nDefault: {}", parameter.initial);
    return help;
}

Json parameter_row(const Workbench& bench, const graph::SceneNode& node,
                   const graph::Parameter& parameter) {
    const Field field(bench.scene(), node, parameter, bench.time());
    const std::size_t dot = parameter.name.rfind('.');
    Json row = object(
        {{"name", parameter.name},
         {"help", help_of(parameter)},
         {"unit", parameter.unit},
         {"widget", widget_for(field, bench.scene(), node)},
         {"isGiven", field.given() != nullptr},
         {"isFolded", dot != std::string::npos && !field.given() &&
                          !given_value(node, parameter.name.substr(0, dot))},
         {"isPaintable", parameter.painted},
         {"forms", list_of(field.forms(), [](Form form) { return word_for(form, form_words); })}});
    if (parameter.keyed && field.numbers())
        row.add("key", field.has_key() ? "here" : is_keyed(field.given()) ? "elsewhere" : "none");
    if (const auto picked = picked_by(parameter)) row.add("picks", word_for(*picked, picked_words));
    if (parameter.kind == Kind::path)
        row.add("browses", parameter.name == "cache" ? "caches" : "meshes");
    return row;
}

std::vector<Json> scene_rows(const graph::Scene& scene) {
    const auto row = [](const std::string& name, const char* help, const Json& widget,
                        std::string_view unit = {}) {
        return object({{"name", name}, {"help", help}, {"unit", unit}, {"widget", widget}});
    };
    std::vector rows{
        row("description", "One line about the scene", text_widget(scene.description)),
        row("frames", "The length of the shot",
            numbers_widget({1.0 * scene.frames}, 1, {0, graph::max_frames}, true)),
        row("fps", "Frames in a second", numbers_widget({scene.fps}, 0.2, {0.01, 1e7}, false)),
        row("up", "For the view and for pictures. Gravity is the simulate node's",
            choice_widget({std::string(scene.z_up ? "z" : "y")}, std::array{"y", "z"}))};
    for (const graph::Control& control : scene.controls.all) {
        const bool is_whole = control.step == std::round(control.step) &&
                              control.value == std::round(control.value) && control.value != 0;
        const double step = control.keys.empty() || !control.presets.empty()
                                ? max(abs(control.value) / 100, 1e-5)
                                : control.step / 10;
        rows.push_back(
            row("controls." + control.name,
                control.on_reset ? "It takes effect at the next restart (R)"
                                 : "It takes effect at once",
                numbers_widget({control.value}, step, {control.low, control.high}, is_whole)));
    }
    return rows;
}

}  // namespace

Json describe_details(const Desk& desk) {
    const graph::SceneNode* node = desk.bench.selected_node();
    if (!node)
        return object(
            {{"node", ""}, {"rows", scene_rows(desk.bench.scene())}, {"unknown", Names()}});
    std::vector<Json> rows;
    Names unknown;  // So that one that is misspelt in a file can be seen, and removed.
    if (const graph::NodeType* type = type_of(*node)) {
        for (const graph::Member& member : node->parameters) unknown.insert(member.key);
        for (const graph::Parameter& parameter : type->parameters) {
            rows.push_back(parameter_row(desk.bench, *node, parameter));
            unknown.erase(std::string(parameter.name));
        }
    }
    return object({{"node", node->name}, {"rows", rows}, {"unknown", unknown}});
}

}  // namespace rumple::studio
