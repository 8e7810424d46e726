#include "graph/reference.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "graph/simulation/cloth_material.h"

namespace rumple::graph {
namespace {

constexpr std::size_t line_width = 100;

std::string type_name(const Parameter& parameter) {
    constexpr std::array names{
        "number",           "integer", "color",   "boolean",   "text",       "choice", "path",
        "name or index",    "names",   "formula", "selection", "selections", "seams",  "vectors",
        "lists of numbers", "node",    "group"};
    static_assert(names.size() == static_cast<std::size_t>(Kind::group) + 1);
    const char* const name = names[static_cast<std::size_t>(parameter.kind)];
    if (parameter.size == 1 || parameter.kind == Kind::color) return name;
    return fmt::format("{}{} {}s", parameter.one_for_all ? "1 or " : "", parameter.size, name);
}

/// Empty where any reasonable value will do.
std::string allowed_values(const Parameter& parameter) {
    if (!parameter.is_numeric()) return fmt::format("{}", fmt::join(parameter.choices, ", "));
    const Range& range = parameter.range;
    if (range.high < any_amount.high) return describe_range(range);
    if (range.low <= any_amount.low) return {};
    return fmt::format(fmt::runtime(range.above_low ? "above {:g}" : "{:g} or more"), range.low);
}

/// The type, and how its value may vary.
std::string forms_of(const Parameter& parameter) {
    return type_name(parameter) + (parameter.keyed ? ", keyed" : "") +
           (parameter.painted ? ", painted" : "");
}

std::string wrapped(std::string_view text, std::size_t indent) {
    std::string lines;
    while (!text.empty()) {
        const std::size_t room = line_width - indent;
        const std::size_t end =
            std::min(text.size() > room ? text.rfind(' ', room) : text.size(), text.size());
        lines += fmt::format("{:{}}{}\n", "", indent, text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

Value text_value(std::string_view text) {
    return {std::string(text)};
}

/// For each fabric, what it gives the parameters that have no default. Empty for all but cloth.
Value fabric_values(const NodeType& type) {
    Value::Members fabrics;
    if (type.name != "cloth") return {std::move(fabrics)};
    for (const FabricPreset& preset : fabric_presets()) {
        SceneNode node{.type = "cloth", .inputs = {""}};
        node.set("fabric", text_value(preset.name));
        const Arguments arguments(Scene(), node);
        Value::Members values;
        for (const Parameter& parameter : type.parameters) {
            const std::optional<Vec3> value = preset_value(arguments, parameter.name);
            if (!value || !parameter.initial.empty()) continue;
            const Value pair{Value::List{{value->x}, {value->y}}};
            values.push_back(
                {std::string(parameter.name), parameter.size > 1 ? pair : Value{value->x}});
        }
        fabrics.push_back({std::string(preset.name), {std::move(values)}});
    }
    return {std::move(fabrics)};
}

Value parameter_value(const Parameter& parameter) {
    Value range;
    if (parameter.is_numeric())
        range = {Value::List{{parameter.range.low}, {parameter.range.high}}};
    Value::List choices;
    for (const std::string_view choice : parameter.choices) choices.push_back(text_value(choice));
    return {Value::Members{
        {"type", text_value(type_name(parameter))},
        {"unit", text_value(parameter.unit)},
        {"range", range},
        {"range_excludes_low", {parameter.range.above_low}},
        {"choices", choices.empty() ? Value{} : Value{choices}},
        {"default", parameter.initial.empty() ? Value{} : parse_json(parameter.initial)},
        {"required", {parameter.required}},
        {"keyed", {parameter.keyed}},
        {"painted", {parameter.painted}},
        {"help", text_value(parameter.help)},
    }};
}

/// Markdown would take a pair of stars for emphasis.
std::string markdown(std::string_view text) {
    std::string escaped;
    for (const char letter : text) escaped += letter == '*' ? "\\*" : std::string(1, letter);
    return escaped;
}

}  // namespace

std::string list_node_types() {
    std::string text;
    for (const NodeType& type : node_types()) {
        const std::size_t stop = type.help.find(". ");
        const auto sentence = type.help.substr(0, stop == std::string_view::npos ? stop : stop + 1);
        constexpr std::size_t indent = 18;
        text += fmt::format("{:{}}{}", type.name, indent, wrapped(sentence, indent).substr(indent));
    }
    return text;
}

std::string describe_node_type(const NodeType& type) {
    std::string text = fmt::format("{}\n{}\n", type.name, wrapped(type.help, 2));
    if (type.inputs != Inputs::none) text += "  in  (a node's name, or a list of them; required)\n";
    for (const Parameter& parameter : type.parameters) {
        std::vector<std::string> facts{forms_of(parameter), std::string(parameter.unit),
                                       allowed_values(parameter)};
        if (!parameter.initial.empty())
            facts.push_back(fmt::format("default {}", parameter.initial));
        if (parameter.required) facts.emplace_back("required");
        std::erase(facts, "");
        text += fmt::format("  {}  ({})\n{}", parameter.name, fmt::join(facts, "; "),
                            wrapped(parameter.help, 6));
    }
    return text;
}

std::string node_types_json(std::span<const NodeType> types) {
    Value::Members all;
    for (const NodeType& type : types) {
        Value::Members parameters;
        for (const Parameter& parameter : type.parameters)
            parameters.push_back({std::string(parameter.name), parameter_value(parameter)});
        all.push_back({std::string(type.name),
                       {Value::Members{{"help", text_value(type.help)},
                                       {"inputs", {type.inputs != Inputs::none}},
                                       {"parameters", {std::move(parameters)}},
                                       {"fabrics", fabric_values(type)}}}});
    }
    return to_json({std::move(all)});
}

std::string node_reference_page() {
    std::string page =
        "<!-- Written by `rumple nodes --markdown`. Edit the files in src/graph/nodes. -->\n"
        "# Nodes\n\n"
        "[Scenes](scenes.md) explains keyed and painted values, selections and formulas.\n\n";
    std::vector<std::string> links;
    for (const NodeType& type : node_types())
        links.push_back(fmt::format("[{0}](#{0})", type.name));
    page += wrapped(fmt::format("{}", fmt::join(links, ", ")), 0);
    for (const NodeType& type : node_types()) {
        const auto inputs = type.inputs == Inputs::none ? "It has no input." : "It takes `in`.";
        page +=
            fmt::format("\n## {}\n\n{}", type.name, wrapped(markdown(type.help) + " " + inputs, 0));
        if (type.parameters.empty()) continue;
        page +=
            "\n| Parameter | Type | Unit | Values | Default | Meaning "
            "|\n|---|---|---|---|---|---|\n";
        for (const Parameter& parameter : type.parameters) {
            std::string initial = parameter.required ? "required" : "";
            if (!parameter.initial.empty()) initial = fmt::format("`{}`", parameter.initial);
            page += fmt::format("| `{}` | {} | {} | {} | {} | {} |\n", parameter.name,
                                forms_of(parameter), markdown(parameter.unit),
                                allowed_values(parameter), initial, markdown(parameter.help));
        }
    }
    return page;
}

}  // namespace rumple::graph
