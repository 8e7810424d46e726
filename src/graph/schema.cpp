#include "graph/schema.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "graph/node_type.h"
#include "graph/scene.h"

namespace rumple::graph {
namespace {

constexpr std::string_view shared_definitions = R"(
"names": {"type": ["string", "array"], "items": {"type": "string"}},
"text": {"type": "string", "minLength": 1},
"formula": {"type": ["string", "number"]},
"control": {"type": "object", "required": ["control"], "additionalProperties": false, "properties": {"control": {"$ref": "#/definitions/formula"}}},
"number": {"anyOf": [{"type": "number"}, {"$ref": "#/definitions/control"}]},
"vector": {"type": "array", "items": {"$ref": "#/definitions/number"}, "minItems": 3, "maxItems": 3},
"vectors": {"type": "array", "items": {"$ref": "#/definitions/vector"}},
"rows": {"type": "array", "items": {"type": "array", "items": {"$ref": "#/definitions/number"}}},
"painted": {"type": "object", "required": ["attribute"], "additionalProperties": false, "properties": {"attribute": {"$ref": "#/definitions/text"}, "range": {"type": "array", "minItems": 2, "maxItems": 2, "items": {"anyOf": [{"$ref": "#/definitions/number"}, {"type": "array", "items": {"$ref": "#/definitions/number"}}]}}}},
"painted_formula": {"type": "object", "required": ["formula"], "additionalProperties": false, "properties": {"formula": {"$ref": "#/definitions/text"}}},
"place": {"anyOf": [{"$ref": "#/definitions/vector"}, {"allOf": [{"$ref": "#/definitions/vectors"}, {"minItems": 2, "maxItems": 2}]}]},
"places": {"type": "array", "items": {"anyOf": [{"$ref": "#/definitions/place"}, {"type": "object", "required": ["mesh", "at"], "additionalProperties": false, "properties": {"mesh": {"type": "integer", "minimum": 0}, "at": {"$ref": "#/definitions/place"}}}]}},
"pair": {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2},
"note": {"type": "object", "additionalProperties": false, "properties": {"text": {"type": "string"}, "layout": {"$ref": "#/definitions/pair"}, "size": {"$ref": "#/definitions/pair"}, "frame": {"type": "boolean"}}},
"selection": {"type": "object", "minProperties": 1, "maxProperties": 1, "additionalProperties": false, "properties": {"points": {"type": "array", "items": {"anyOf": [{"type": "integer", "minimum": 0}, {"$ref": "#/definitions/control"}]}}, "box": {"allOf": [{"$ref": "#/definitions/vectors"}, {"minItems": 2, "maxItems": 2}]}, "places": {"$ref": "#/definitions/places"}, "sides": {"$ref": "#/definitions/places"}, "borders": {"$ref": "#/definitions/places"}, "where": {"type": "string"}, "group": {"type": "string"}}},
"seams": {"type": "array", "items": {"type": "array", "minItems": 2, "maxItems": 3, "items": [{"$ref": "#/definitions/selection"}, {"$ref": "#/definitions/selection"}, {"const": "reverse"}]}},)";

std::string defined(std::string_view name) {
    return fmt::format(R"({{"$ref": "#/definitions/{}"}})", name);
}

std::string any_of(const std::vector<std::string>& forms) {
    return forms.size() == 1 ? forms[0]
                             : fmt::format(R"({{"anyOf": [{}]}})", fmt::join(forms, ", "));
}

std::string list_of(const std::string& item, int size) {
    return fmt::format(R"({{"type": "array", "items": {0}, "minItems": {1}, "maxItems": {1}}})",
                       item, size);
}

/// Numbers recur, so each form of them is a definition.
class Writer {
public:
    std::string write() {
        std::vector<std::string> names, cases;
        std::string types;
        for (const NodeType& type : node_types()) {
            names.push_back(fmt::format(R"({{"const": "{}", "description": {}}})", type.name,
                                        quote(type.help)));
            cases.push_back(fmt::format(
                R"({{"if": {{"required": ["type"], "properties": {{"type": {{"const": "{}"}}}}}}, "then": {}}})",
                type.name, defined(fmt::format("{}_node", type.name))));
            types += fmt::format("\n\"{}_node\": {},", type.name, node_of(type));
        }
        for (std::size_t k = 0; k < numbers_.size(); ++k)
            types += fmt::format("\n\"numbers{}\": {},", k, numbers_[k]);
        return fmt::format(R"({{
"$schema": "http://json-schema.org/draft-07/schema#",
"$comment": "Written by `rumple nodes --schema`. Edit the files in src/graph/nodes.",
"title": "A Rumple scene",
"type": "object",
"required": ["nodes"],
"additionalProperties": false,
"properties": {{
"$schema": {{"type": "string"}},
"rumple": {{"const": {}, "description": "The format's version."}},
"description": {{"type": "string"}},
"fps": {{"anyOf": [{{"type": "number", "exclusiveMinimum": 0}}, {}], "default": 60, "description": "Frames a second."}},
"frames": {{"type": "integer", "minimum": 0, "maximum": {}, "default": 120, "description": "The last frame."}},
"up": {{"enum": ["y", "z"], "description": "The axis that pictures stand on."}},
"controls": {{"type": "object", "description": "Named values that parameters may use, and the keys that change them."}},
"overlay": {{"description": "The lines that the studio shows over the viewport."}},
"notes": {{"type": "array", "items": {{"$ref": "#/definitions/note"}}, "description": "Notes and frames on the studio's canvas."}},
"nodes": {{"type": "object", "minProperties": 1, "additionalProperties": {}}},
"output": {}
}},
"definitions": {{{}{}
"node": {{"type": "object", "required": ["type"], "properties": {{"type": {{"anyOf": [
{}]}}}}, "allOf": [
{}]}}
}}
}}
)",
                           scene_version, defined("control"), max_frames, defined("node"),
                           defined("names"), shared_definitions, types, fmt::join(names, ",\n"),
                           fmt::join(cases, ",\n"));
    }

private:
    std::string shared(const std::string& form) {
        const auto index = std::ranges::find(numbers_, form) - numbers_.begin();
        if (index == std::ssize(numbers_)) numbers_.push_back(form);
        return defined(fmt::format("numbers{}", index));
    }

    std::string plain_numbers_of(const Parameter& parameter) {
        const Range& range = parameter.range;
        const std::string one = shared(any_of(
            {fmt::format(R"({{"type": "{}", "{}": {}, "maximum": {}}})",
                         parameter.kind == Kind::integer ? "integer" : "number",
                         range.above_low ? "exclusiveMinimum" : "minimum", range.low, range.high),
             defined("control")}));
        std::vector<std::string> forms;
        if (parameter.size == 1 || parameter.one_for_all) forms.push_back(one);
        if (parameter.size > 1) forms.push_back(list_of(one, parameter.size));
        if (parameter.kind == Kind::color)
            forms.emplace_back(R"({"type": "string", "pattern": "^#[0-9a-fA-F]{6}$"})");
        return forms.size() == 1 && parameter.size == 1 ? one : shared(any_of(forms));
    }

    std::string numbers_of(const Parameter& parameter) {
        std::vector forms{plain_numbers_of(parameter)};
        if (parameter.keyed)
            forms.push_back(shared(fmt::format(
                R"({{"type": "object", "minProperties": 1, "maxProperties": 1, "additionalProperties": false, "properties": {{"keys": {{"type": "array", "minItems": 1, "items": {{"type": "array", "minItems": 2, "maxItems": 2, "items": [{}, {}]}}}}, "formula": {}}}}})",
                defined("number"), plain_numbers_of(parameter.in_time()),
                any_of({defined("formula"), list_of(defined("formula"), parameter.size)}))));
        if (parameter.painted) forms.push_back(defined("painted"));
        if (parameter.painted && !parameter.keyed) forms.push_back(defined("painted_formula"));
        return fmt::format("{}", fmt::join(forms, ", "));
    }

    /// Those that its value may take, with commas between.
    std::string forms_of(const NodeType& type, const Parameter& parameter) {
        if (parameter.is_numeric()) return numbers_of(parameter);
        switch (parameter.kind) {
            case Kind::flag:
                return R"({"type": "boolean"})";
            case Kind::choice:
                return fmt::format(R"({{"enum": ["{}"]}})",
                                   fmt::join(parameter.choices, R"(", ")"));
            case Kind::name_or_index:
                return R"({"type": ["string", "integer", "array"], "minimum": 0, "minItems": 1, "items": {"type": ["string", "integer"], "minimum": 0}})";
            case Kind::names:
                return R"({"type": "array", "items": {"type": ["string", "null"]}})";
            case Kind::formula:
                return defined("formula") + ", " + defined("control");
            case Kind::selection:
                return defined("selection");
            case Kind::selections:
                return fmt::format(R"({0}, {{"type": "array", "minItems": 1, "items": {0}}})",
                                   defined("selection"));
            case Kind::seams:
                return defined("seams");
            case Kind::vectors:
                return defined("vectors");
            case Kind::rows:
                return defined("rows");
            case Kind::group:
                return fmt::format(
                    R"({{"type": "object", "additionalProperties": false, "properties": {{{}}}}})",
                    properties_of(type, fmt::format("{}.", parameter.name)));
            default:
                return defined("text");
        }
    }

    /// A group's members stand within it, and also beside it under their dotted names.
    std::string properties_of(const NodeType& type, std::string_view prefix) {
        std::vector<std::string> all;
        for (const Parameter& parameter : type.parameters) {
            if (!parameter.name.starts_with(prefix)) continue;
            const std::string help = parameter.unit.empty()
                                         ? std::string(parameter.help)
                                         : fmt::format("{} In {}.", parameter.help, parameter.unit);
            all.push_back(fmt::format(
                "\n  \"{}\": {{\"description\": {}, {}\"anyOf\": [{}{}]}}",
                parameter.name.substr(prefix.size()), quote(help),
                parameter.initial.empty() ? ""
                                          : fmt::format("\"default\": {}, ", parameter.initial),
                forms_of(type, parameter), parameter.required ? "" : R"(, {"type": "null"})"));
        }
        return fmt::format("{}", fmt::join(all, ","));
    }

    std::string node_of(const NodeType& type) {
        std::vector<std::string> required;
        if (type.inputs == Inputs::some) required.push_back(quote("in"));
        for (const Parameter& parameter : type.parameters) {
            if (parameter.required) required.push_back(quote(parameter.name));
        }
        return fmt::format(
            R"({{"if": {{"required": ["bypass"], "properties": {{"bypass": {{"const": true}}}}}}, "else": {{"required": [{}]}}, "additionalProperties": false, "properties": {{"type": {{}}, "bypass": {{"type": "boolean"}}, "layout": {}{}{}{}}}}})",
            fmt::join(required, ", "), list_of(defined("number"), 2),
            type.inputs == Inputs::some ? ", \"in\": " + defined("names") : "",
            type.parameters.empty() ? "" : ",", properties_of(type, {}));
    }

    std::vector<std::string> numbers_;
};

}  // namespace

std::string scene_schema() {
    return Writer().write();
}

}  // namespace rumple::graph
