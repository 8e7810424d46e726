// What must hold of any scene, tried on random ones. A failure prints the scene.
#include "dice.h"
#include "graph/node_type.h"
#include "scenes.h"
#include "support/environment.h"

namespace rumple::graph {
namespace {

/// Null for a kind that has to fit the input.
Value random_value(const Parameter& parameter, Dice& dice) {
    const auto numbers = [&] {
        const bool is_whole = parameter.kind == Kind::integer;
        const double low = max(parameter.range.low, -1.0) + (parameter.range.above_low ? 0.1 : 0);
        Value::List list;
        for (int k = 0; k < parameter.size; ++k) {
            const double number =
                dice.between(low, min(parameter.range.high, low + (is_whole ? 2 : 1.5)));
            // JSON has no whole number -0.
            list.push_back({is_whole ? static_cast<double>(std::lround(number)) : number});
        }
        return parameter.size == 1 ? list[0] : Value{list};
    };
    if (parameter.is_numeric() && parameter.keyed && dice.below(3) == 0)
        return {Value::Members{
            {"keys",
             {Value::List{{Value::List{{0.0}, numbers()}}, {Value::List{{0.1}, numbers()}}}}}}};
    if (parameter.is_numeric()) return numbers();
    if (parameter.kind == Kind::flag) return {dice.below(2) == 0};
    if (parameter.kind == Kind::choice)
        return {std::string(parameter.choices[dice.below(parameter.choices.size())])};
    if (parameter.kind == Kind::formula) return {dice.one_of({"x + y", "sin(3 * z + t)", "i / 7"})};
    if (parameter.kind == Kind::selection) return parse_json(R"({"where": "x > 0"})");
    if (parameter.kind == Kind::text) return {dice.one_of({"pscale", "a \"b\"", "é"})};
    return {};
}

/// Grows node by node from the registry, and keeps each that cooks.
Scene random_graph(Dice& dice) {
    Scene scene{.source = "random"};
    while (scene.nodes.size() < 8) {
        const NodeType& type = node_types()[dice.below(node_types().size())];
        SceneNode node{.name = fmt::format("{}{}", dice.one_of({"n", "a b.", "\"\\", "ü/*"}),
                                           scene.nodes.size()),
                       .type = std::string(type.name)};
        for (std::size_t k = 1 + dice.below(2);
             k > 0 && type.inputs == Inputs::some && !scene.nodes.empty(); --k)
            node.inputs.push_back(scene.nodes[dice.below(scene.nodes.size())].name);
        for (const Parameter& parameter : type.parameters) {
            if (parameter.required || dice.below(type.parameters.size()) < 2)
                node.set(std::string(parameter.name), random_value(parameter, dice));
        }
        node.bypass = dice.below(12) == 0;
        Scene grown = scene;
        grown.nodes.push_back(node);
        const auto points = attempt([&] {
            Graph graph(grown, 1);
            const std::size_t count = count_points(surface_parts(graph.cook(0).surfaces));
            return count < 3000 && !graph.cook(2).surfaces.empty();
        });
        if (points && points.value()) scene = grown;
    }
    return scene;
}

class Seeded : public ::testing::TestWithParam<int> {};

TEST_P(Seeded, AGraphIsSavedLoadedAndCookedAlike) {
    Dice dice(GetParam());
    for (int round = 0; round < 3; ++round) {
        const Scene scene = random_graph(dice);
        const std::string text = scene_text(scene);
        SCOPED_TRACE(text);
        const Scene loaded = parse_scene(text, "loaded");
        EXPECT_EQ(scene_text(loaded), text);
        Graph first(scene, 1), second(loaded, 2);
        second.cook(2);
        for (const int frame : {0, 2}) {
            const Frame a = first.cook(frame), b = second.cook(frame);
            EXPECT_TRUE(joined_points(surface_parts(a.surfaces)) ==
                        joined_points(surface_parts(b.surfaces)));
            EXPECT_TRUE(
                std::ranges::equal(a.surfaces, b.surfaces, {}, &Object::name, &Object::name));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Property, Seeded,
                         ::testing::Range(1, rumple::testing::full_size() ? 201 : 17));

}  // namespace
}  // namespace rumple::graph
