// What must hold of any scene, tried on random ones. A failure prints the scene.
#include <fmt/ranges.h>

#include <random>

#include "geometry/crossings.h"
#include "graph/node_type.h"
#include "scenes.h"
#include "support/environment.h"

namespace rumple::graph {
namespace {

/// The same with every standard library.
class Dice {
public:
    explicit Dice(int seed) : engine_(seed) {}

    std::size_t below(std::size_t count) { return engine_() % count; }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(below(1000)) / 999;
    }
    std::string vector(double low, double high) {
        const std::array all{between(low, high), between(low, high), between(low, high)};
        return fmt::format("{}", all);
    }
    std::string one_of(std::initializer_list<const char*> words) {
        return words.begin()[below(words.size())];
    }

private:
    std::mt19937 engine_;
};

/// Null for a kind that has to fit the input.
Value random_value(const Parameter& parameter, Dice& dice) {
    const auto numbers = [&] {
        const bool is_whole = parameter.kind == Kind::integer;
        const double low = max(parameter.range.low, -1.0) + (parameter.range.above_low ? 0.1 : 0);
        Value::List list;
        for (int k = 0; k < parameter.size; ++k) {
            const double number =
                dice.between(low, min(parameter.range.high, low + (is_whole ? 2 : 1.5)));
            list.push_back({is_whole ? std::round(number) : number});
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

/// Bodies of any kind, each within a storey of its own, thrown down on the ground.
Scene random_fall(Dice& dice) {
    std::string nodes = R"("floor": {"type": "ground"})", bodies = R"("floor")";
    for (std::size_t k = 0, count = 2 + dice.below(3); k < count; ++k) {
        const std::size_t kind = k == 1 ? 0 : dice.below(k == 0 ? 4 : 3);
        const std::string solid = dice.one_of({R"("box", "size": [0.2, 0.12, 0.15])",
                                               R"("icosphere", "radius": 0.1, "subdivisions": 1)",
                                               R"("cylinder", "radius": 0.08, "height": 0.15)"});
        const std::array materials{
            fmt::format(R"("cloth", "fabric": "{}")",
                        dice.one_of({"silk", "cotton", "denim", "wool", "leather", "rubber"})),
            fmt::format(R"("soft", "cell": 0.07, "young": {})", dice.between(2e4, 3e5)),
            fmt::format(R"("rigid", "density": {})", dice.between(100, 2000)),
            std::string(R"("collider")")};
        const std::string turn = dice.vector(-90, 90),
                          velocity = kind == 3 ? "" : R"(, "velocity": )" + dice.vector(-0.4, 0.4);
        nodes += fmt::format(R"(,
            "shape{0}": {{"type": {1}}}, "placed{0}": {{"type": "transform", "in": "shape{0}", "rotate": {2}, "translate": [0, {3}, 0]}},
            "body{0}": {{"type": {4}, "in": "placed{0}", "friction": {5}{6}}})",
                             k, kind == 0 ? R"("grid", "size": 0.3, "points": 9)" : solid, turn,
                             0.22 + 0.44 * static_cast<double>(k), materials.at(kind),
                             dice.between(0, 1), velocity);
        bodies += fmt::format(R"(, "body{}")", k);
    }
    return scene_of(fmt::format(R"({}, "sim": {{"type": "simulate", "in": [{}], "quality": "{}"}})",
                                nodes, bodies, dice.one_of({"final", "draft"})));
}

/// Those that deform, with any other. Rigid bodies may overlap each other by a hair.
std::size_t crossings_in(const Frame& frame) {
    std::vector<Mesh> meshes;
    std::vector<Surface> surfaces;
    meshes.reserve(frame.surfaces.size());
    for (const Object& body : frame.surfaces) {
        const Mesh& mesh = meshes.emplace_back(joined_mesh(body.parts));
        surfaces.push_back({mesh.points, mesh.faces->triangles});
    }
    const auto deforms = [&](std::size_t k) {
        const Substance substance = frame.surfaces[k].parts[0].look.substance;
        return substance == Substance::cloth || substance == Substance::soft;
    };
    return std::ranges::count_if(find_crossings(surfaces), [&](const Crossing& crossing) {
        return deforms(crossing.edge_surface) || deforms(crossing.triangle_surface);
    });
}

TEST_P(Seeded, AFallStaysFiniteAndUntangledAndGainsNoEnergy) {
    Dice dice(GetParam());
    const Scene scene = random_fall(dice);
    SCOPED_TRACE(scene_text(scene));
    Graph graph(scene, 1);
    double first_energy = 0;
    for (int number = 0; number <= 60; ++number) {
        ASSERT_EQ(crossings_in(graph.cook(number)), 0) << "frame " << number;
        double energy = 0, elastic = 0;
        for (const BodyMeasures& body : measures_of(graph)) {
            energy += body.kinetic + body.potential;
            elastic += body.elastic;
        }
        if (number == 0) first_energy = energy;
        // Within an impact, an unfinished solve leaves strain that never turns into motion.
        ASSERT_LE(energy + (number == 60 ? elastic : 0), 1.01 * first_energy) << "frame " << number;
    }
}

INSTANTIATE_TEST_SUITE_P(Property, Seeded,
                         ::testing::Range(1, rumple::testing::full_size() ? 201 : 17));

// In turn: a corner on a corner; a zone on a rigid body; a lift after a second search; a push that
// is met while its pair still fails, and one that nearly is; a contact that pulls; and leather that
// lands on its edge.
INSTANTIATE_TEST_SUITE_P(Hard, Seeded, ::testing::Values(31, 91, 180, 480, 575, 602, 699));

}  // namespace
}  // namespace rumple::graph
