#include "studio/editing/field.h"

#include <algorithm>

#include "graph/names.h"
#include "graph/simulation/cloth_material.h"
#include "studio/editing/nodes.h"
#include "studio/editing/values.h"

namespace rumple::studio {
namespace {

using graph::Kind, graph::Value;

std::optional<Vec3> preset_of(const graph::Scene& scene, const graph::SceneNode& node,
                              const graph::Parameter& parameter) {
    if (node.type != "cloth" || !parameter.initial.empty()) return {};
    graph::SceneNode plain{.type = node.type, .inputs = {""}};
    for (const char* name : {"fabric", "stretch"}) {
        if (const Value* value = given_value(node, name)) plain.set(name, *value);
    }
    const auto preset = attempt(
        [&] { return graph::preset_value(graph::Arguments(scene, plain), parameter.name); });
    return preset ? preset.value() : std::nullopt;
}

void add_leaves(Value& value, std::vector<Value*>& leaves) {
    auto* list = std::get_if<Value::List>(&value.data);
    if (!list) return leaves.push_back(&value);
    for (Value& item : *list) add_leaves(item, leaves);
}

/// All that is no list in one member of an object, in order.
std::vector<Value*> leaves_of(Value& value, std::string_view key) {
    std::vector<Value*> leaves;
    if (auto* members = std::get_if<Value::Members>(&value.data)) {
        for (graph::Member& member : *members) {
            if (member.key == key) add_leaves(member.value, leaves);
        }
    }
    return leaves;
}

}  // namespace

Field::Field(const graph::Scene& scene, const graph::SceneNode& node,
             const graph::Parameter& parameter, double time)
    : parameter_(parameter),
      given_(given_value(node, parameter.name)),
      preset_(given_ ? std::nullopt : preset_of(scene, node, parameter)),
      time_(time) {}

Field Field::find(const graph::Scene& scene, std::string_view node, std::string_view parameter,
                  double time) {
    const graph::SceneNode& owner = node_called(scene, node);
    const auto& parameters = graph::find_node_type(owner.type).parameters;
    const auto found = std::ranges::find(parameters, parameter, &graph::Parameter::name);
    if (found == parameters.end())
        graph::fail_unknown("parameter", parameter, graph::names_of(parameters));
    return {scene, owner, *found, time};
}

Value Field::value() const {
    if (given_) return *given_;
    return parameter_.initial.empty() ? Value{} : graph::parse_json(parameter_.initial);
}

std::optional<Vec3> Field::numbers() const {
    if (!parameter_.is_numeric()) return {};
    if (preset_) return preset_;
    const Value own = value();
    if (own.is_null() || (own.as<Value::Members>() && !is_keyed(&own))) return {};
    const auto read = attempt(
        [&] { return std::get<graph::Curve>(graph::read_argument(parameter_, own)).at(time_); });
    return read ? std::optional(read.value()) : std::nullopt;
}

int Field::count() const {
    const bool is_one = preset_ ? preset_->x == preset_->y : value().as<double>() != nullptr;
    return parameter_.one_for_all && is_one ? 1 : parameter_.size;
}

std::vector<double> Field::painted_range() const {
    if (!parameter_.painted) return {};
    Value own = value();
    std::vector<double> range;
    for (const Value* leaf : leaves_of(own, "range")) {
        if (!leaf->as<double>()) return {};
        range.push_back(*leaf->as<double>());
    }
    return range.size() == 2 || range.size() == 4 ? range : std::vector<double>();
}

std::vector<std::string> Field::formulas() const {
    if (!parameter_.is_numeric()) return {};
    Value own = value();
    std::vector<std::string> texts;
    for (const Value* leaf : leaves_of(own, "formula"))
        texts.push_back(leaf->as<std::string>() ? *leaf->as<std::string>() : graph::to_json(*leaf));
    return texts.size() <= 3 ? texts : std::vector<std::string>();
}

bool Field::takes_text() const {
    constexpr std::array kinds{Kind::text, Kind::formula, Kind::name_or_index,
                               Kind::path, Kind::choice,  Kind::node};
    return std::ranges::count(kinds, parameter_.kind) > 0;
}

bool Field::has_key() const {
    return has_key_at(given_, time_);
}

Value Field::with_numbers(const Vec3& numbers) const {
    const bool as_one =
        count() == 1 && numbers.x == numbers.y && (parameter_.size < 3 || numbers.x == numbers.z);
    Value plain = value_of_numbers(parameter_, numbers, as_one);
    return is_keyed(given_) ? with_key(given_, time_, std::move(plain)) : plain;
}

Value Field::with_text(const std::string& text, int index) const {
    if (parameter_.kind == Kind::color && !text.empty() && (numbers() || !given_)) {
        const Vec3 read =
            graph::read_vector(parameter_, {text.starts_with('#') ? text : '#' + text});
        const auto rounded = [](double part) { return std::round(1000 * part) / 1000; };
        return with_numbers({rounded(read.x), rounded(read.y), rounded(read.z)});
    }
    if (const std::optional<Vec3> before = numbers()) {
        const double typed = typed_number(text);
        const auto at = [&](int k) {
            return k == index || count() == 1 ? typed : component(*before, k);
        };
        return with_numbers({at(0), at(1), at(2)});
    }
    const bool is_range = index < std::ssize(painted_range());
    if (is_range || index < std::ssize(formulas())) {
        Value own = value();
        *leaves_of(own, is_range ? "range" : "formula")[index] =
            is_range ? Value{typed_number(text)} : Value{text};
        return own;
    }
    if (parameter_.kind == Kind::group) return text == "true" ? Value{Value::Members{}} : Value{};
    if (!takes_text() || text.empty()) return typed_value(parameter_, text);
    const Result<Value> parsed = attempt([&] { return graph::parse_json(text); });
    const bool is_index = parameter_.kind == Kind::name_or_index && parsed &&
                          (parsed.value().as<double>() || parsed.value().as<Value::List>());
    return is_index ? parsed.value() : Value{text};
}

std::vector<Form> Field::forms() const {
    std::vector<Form> forms;
    for (const auto& [form, is_offered] : {std::pair(Form::initial, given_ != nullptr),
                                           {Form::one, parameter_.one_for_all},
                                           {Form::each, parameter_.size > 1},
                                           {Form::no_keys, is_keyed(given_)},
                                           {Form::formula, parameter_.keyed},
                                           {Form::attribute, parameter_.painted}}) {
        if (is_offered) forms.push_back(form);
    }
    return forms;
}

Value Field::in_form(Form form) const {
    const Vec3 now = numbers().value_or(Vec3{});
    Value::List formulas;
    switch (form) {
        case Form::initial:
            break;
        case Form::one:
            return {now.x};
        case Form::each:
        case Form::no_keys:
            return value_of_numbers(parameter_, now);
        case Form::formula:
            for (int k = 0; k < parameter_.size; ++k)
                formulas.emplace_back(fmt::format("{} + 0 * t", component(now, k)));
            return {
                Value::Members{{"formula", parameter_.size == 1 ? formulas[0] : Value{formulas}}}};
        case Form::attribute:
            return {Value::Members{{"attribute", {std::string(parameter_.name)}}}};
        case Form::key:
            return has_key() ? without_key(*given_, time_)
                             : with_key(given_, time_, value_of_numbers(parameter_, now));
    }
    return {};
}

}  // namespace rumple::studio
