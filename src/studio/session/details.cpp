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
/// Of a longer one, a narrow field would show only the folders.
constexpr std::size_t longest_path_shown = 28;

/// `step` is for each pixel of a drag.
Json numbers_widget(const std::vector<double>& values, double step, const graph::Range& range,
                    bool is_whole) {
    return object({{"kind", "numbers"},
                   {"values", values},
                   {"step", step},
                   {"range", std::array{range.low + (range.above_low ? 1e-9 : 0), range.high}},
                   {"isWhole", is_whole}});
}

/// `summary` stands for the text until that is edited.
Json text_widget(std::string_view text, const char* hint = "", std::string_view summary = {}) {
    return object({{"kind", "text"}, {"text", text}, {"hint", hint}, {"summary", summary}});
}

/// Such as "2 sides", "where y > 1.4" or "group waist". Empty if the value is best shown as it is.
std::string summary_of(const graph::Parameter& parameter, const Value& value) {
    const auto count = [](const Value& list, std::string_view plural) {
        const std::size_t size = list.as<Value::List>()->size();
        return fmt::format("{} {}", size, plural.substr(0, plural.size() - (size == 1 ? 1 : 0)));
    };
    if (const auto* path = value.as<std::string>(); path && parameter.kind == Kind::path) {
        const std::size_t slash = path->rfind('/');
        const bool is_long = path->size() > longest_path_shown && slash != std::string::npos;
        return is_long ? "..." + path->substr(slash) : "";
    }
    if (!picked_by(parameter)) return {};
    if (value.as<Value::List>())
        return count(value, parameter.selects() ? "selections" : parameter.name);
    const auto* members = value.as<Value::Members>();
    if (!members || members->size() != 1) return {};
    const auto& [key, inner] = members->front();
    if (inner.as<std::string>()) return key + " " + *inner.as<std::string>();
    return inner.as<Value::List>() && key.ends_with('s') ? count(inner, key) : "";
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
    if (const std::vector<double> range = field.painted_range(); !range.empty()) {
        Json widget =
            numbers_widget(range, drag_step(parameter, {range[0], 0, 0}), parameter.range, false);
        widget.add("isPainted", true);
        return widget;
    }
    if (const std::vector<std::string> formulas = field.formulas(); !formulas.empty())
        return object({{"kind", "formulas"}, {"texts", formulas}});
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
    const char* hint = parameter.required ? "needed" : "not set";
    const std::string summary = summary_of(parameter, value);
    if (field.takes_text() && value.as<std::string>())
        return text_widget(*value.as<std::string>(), hint, summary);
    const std::string text = value.is_null() ? "" : graph::to_json(value);
    if (text.size() <= longest_typed_value) return text_widget(text, hint, summary);
    return object({{"kind", "data"}, {"text", summary.empty() ? graph::abridged(value) : summary}});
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

/// What a text may well be: the clips of a file, or the bodies of the scene.
graph::Names offers_for(const Workbench& bench, const graph::SceneNode& node,
                        const graph::Parameter& parameter) {
    const auto& cooked = bench.state().notes->offers;
    if (const auto own = cooked.find(node.name); own != cooked.end()) {
        if (const auto found = own->second.find(parameter.name); found != own->second.end())
            return found->second;
    }
    graph::Names names;
    if (!names_body(node, parameter.name)) return names;
    for (const graph::SceneNode& other : bench.scene().nodes) {
        if (type_of(other) && type_of(other)->family == graph::Family::body)
            names.push_back(other.name);
    }
    return names;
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
    if (const graph::Names offers = offers_for(bench, node, parameter); !offers.empty())
        row.add("offers", offers);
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
