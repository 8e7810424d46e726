// That each parameter of a body reaches the engine. The physics itself is tested with the engine.
#include "graph/simulation/simulation.h"

#include "graph/names.h"
#include "graph/scene_files.h"
#include "graph/simulation/cloth_material.h"
#include "graph/simulation/pattern.h"
#include "scenes.h"

namespace rumple::graph {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A 0.2 m patch of 25 points at y = 1 in a vacuum, as the body "cloth", with more nodes and
/// members.
struct Patch {
    std::string cloth, others, inputs, simulate, settings;
    std::string center = "[0, 1, 0]";

    [[nodiscard]] std::string nodes() const {
        return R"("sheet": {"type": "grid", "size": 0.2, "points": 5, "center": )" + center + "}," +
               R"("cloth": {"type": "cloth", "in": "sheet", )" + cloth + "}," +
               R"("sim": {"type": "simulate", "air": 0, "in": ["cloth", )" + inputs + "], " +
               simulate + "}," + others;
    }
    [[nodiscard]] Scene scene() const { return scene_of(nodes(), settings); }
    [[nodiscard]] std::vector<Vec3> at(int frame) const {
        return points_of(frame_of(nodes(), frame, settings));
    }
};

constexpr std::size_t middle = 12;
constexpr const char* no_gravity = R"("gravity": [0, 0, 0])";

TEST(Simulate, KeepsTheOrderAndTheNamesOfBodies) {
    const Patch patch{
        .others =
            R"("ball": {"type": "sphere", "radius": 0.1}, "mesh": {"type": "icosphere", "center": [3, 0, 0]},
        "prop": {"type": "collider", "in": ["ball", "mesh"]}, "floor": {"type": "ground", "height": -1},
        "air": {"type": "wind"}, "copy": {"type": "transform", "in": "cloth", "translate": [1, 0, 0]})",
        .inputs = R"("floor", "prop", "air", "copy", "prop")"};
    Graph graph(patch.scene(), 1);
    const Frame frame = graph.cook(2);
    EXPECT_THAT(names_of(frame.surfaces), ElementsAre("cloth.0", "prop", "cloth.1"));
    EXPECT_EQ(frame.grounds.at(0).position.y, -1);
    EXPECT_EQ(measures_of(graph).size(), 2);
}

TEST(Simulate, NeverWeldsAcrossAMerge) {
    Graph graph(
        scene_of(
            R"("a": {"type": "grid", "points": 3}, "b": {"type": "transform", "in": "a", "translate": [1, 0, 0]},
        "cloth": {"type": "cloth", "in": ["a", "b"], "self_collision": false}, "sim": {"type": "simulate", "in": "cloth"})"),
        1);
    graph.cook(0);
    EXPECT_EQ(measures_of(graph).at(0).simulated_points, 18);
}

TEST(Simulate, RefusesWhatItCannotMove) {
    EXPECT_TRUE(
        refuses(Patch{.inputs = R"("sheet")"}.nodes(), "sim.in: an input is plain geometry"));
    EXPECT_TRUE(refuses(
        Patch{.others = R"("a": {"type": "wind"}, "b": {"type": "wind"})", .inputs = R"("a", "b")"}
            .nodes(),
        "both winds"));
    EXPECT_TRUE(refuses(
        Patch{.others = R"("fine": {"type": "subdivide", "in": "cloth"})", .inputs = R"("fine")"}
            .nodes(),
        "remesh before"));
    EXPECT_TRUE(
        refuses(Patch{.cloth = R"("rest": "a")", .others = R"("a": {"type": "box"})"}.nodes(),
                "cloth.rest: \"a\" has 8 points"));
    EXPECT_TRUE(refuses(Patch{.cloth = R"("pin_to": "sheet")"}.nodes(),
                        "cloth.pin_to: no point is pinned"));
    EXPECT_TRUE(refuses(Patch{.cloth = R"("bend": {"attribute": "b"})"}.nodes(),
                        "cloth.bend: the input has no attribute"));
    EXPECT_TRUE(
        refuses(Patch{.cloth = R"("seams": [[{"points": [12, 24]}, {"points": [0]}]])"}.nodes(),
                "cloth.seams: seam 1 of 1: "));
}

TEST(Simulate, MovingInputGivesTheSameResultAtAnyFrameRate) {
    Patch patch{.cloth = R"("pin": {"points": [0, 4]})",
                .center = R"j({"formula": ["0.1 * sin(20 * t)", 1, 0]})j"};
    const std::vector<Vec3> at_60 = patch.at(30);
    EXPECT_TRUE(near(at_60[0], {0.1 * std::sin(10.0) - 0.1, 1, -0.1}, 1e-6));
    patch.settings = R"("fps": 10,)";
    EXPECT_TRUE(near(patch.at(5)[middle], at_60[middle], 1e-4));

    patch.settings = R"("fps": 24,)";
    patch.simulate = R"("substeps": 20, "quality": "draft")";
    Graph graph(patch.scene(), 1);
    graph.cook(2);
    EXPECT_EQ(graph.simulations()[0]->figures().solver.substeps, 20);
}

TEST(Simulate, KeysGravityAndWind) {
    // With g = 6t, the fall is t^3.
    EXPECT_NEAR(Patch{.simulate = R"("gravity": {"formula": [0, "-6 * t", 0]})"}.at(60)[middle].y,
                0, 0.01);
    const Patch blown{
        .others =
            R"("air": {"type": "wind", "velocity": {"keys": [[0.1, [0, 0, 0]], [0.2, [0, 5, 0]]]}})",
        .inputs = R"("air")",
        .simulate = no_gravity};
    EXPECT_NEAR(blown.at(6)[middle].y, 1, 1e-6);
    EXPECT_GT(blown.at(30)[middle].y, 1.5);
}

TEST(Simulate, MovesEveryKindOfCollider) {
    for (
        const char* lift :
        {R"("type": "box", "center": {"keys": [[0, [0, 0.45, 0]], [1, [0, 0.95, 0]]]})",
         R"("type": "cylinder", "height": {"keys": [[0, 1.9], [1, 2.9]]})",
         R"("type": "grid", "points": 2, "center": {"keys": [[0, [0, 0.95, 0]], [1, [0, 1.45, 0]]]})"}) {
        const Patch patch{
            .others = std::string(R"("prop": {"type": "collider", "in": "lift"}, "lift": {)") +
                      lift + "}",
            .inputs = R"("prop")"};
        EXPECT_NEAR(patch.at(48)[middle].y, 1.35, 0.002) << lift;
    }
}

TEST(Simulate, MayFollowAnotherSimulation) {
    // The first patch rises in a vacuum, and carries the second with it.
    const Patch patch{
        .cloth = R"("velocity": [0, 0.5, 0])",
        .others = R"("small": {"type": "grid", "size": 0.1, "points": 3, "center": [0, 1.02, 0]},
        "top": {"type": "cloth", "in": "small"}, "again": {"type": "simulate", "in": ["top", "sim"]})",
        .simulate = no_gravity,
        .settings = R"("fps": 30,)"};
    const Frame frame = frame_of(patch.nodes(), 15, patch.settings);
    EXPECT_NEAR(points_of(frame, 1)[middle].y, 1.25, 1e-4);
    EXPECT_NEAR(points_of(frame, 0)[4].y, 1.25, 0.003);
}

TEST(Simulate, AFaultHasItsPlaceOnce) {
    const auto cooked = attempt(
        [] { frame_of(R"("box": {"type": "box"}, "sim": {"type": "simulate", "in": "box"})"); });
    EXPECT_THAT(cooked.error().message, ::testing::StartsWith("test.json:1: sim.in: an input"));
}

TEST(Pins, LetGoOnTime) {
    for (const char* release :
         {R"("pin_release": 0.25)", R"("pin_weight": {"keys": [[0.25, 1], [0.251, 0]]})"}) {
        const Patch patch{.cloth = std::string(R"("pin": {"where": "1"}, )") + release};
        EXPECT_NEAR(patch.at(15)[middle].y, 1, 1e-6);
        EXPECT_NEAR(patch.at(45)[middle].y, 1 - 9.81 / 8, 0.01);
    }
}

TEST(Pins, AnEmptySelectionWarns) {
    Graph graph(Patch{.cloth = R"("pin": {"where": "y > 5"})"}.scene(), 1);
    graph.cook(1);
    EXPECT_THAT(texts_of(graph.take_warnings()),
                ElementsAre(HasSubstr("cloth.pin: the selection holds no point")));
}

TEST(Pins, RideOnAColliderWithTheirOffset) {
    const Patch patch{
        .cloth = R"("pin": {"points": [0]}, "pin_to": "prop")",
        .others =
            R"("box": {"type": "box", "size": 0.1, "center": [-0.3, 1, 0]}, "prop": {"type": "collider", "in": "box"},
        "turn": {"type": "transform", "in": "prop", "rotate": {"keys": [[0, [0, 0, 0]], [0.5, [0, 90, 0]]]}})",
        .inputs = R"("turn")"};
    EXPECT_TRUE(near(patch.at(30)[0], {-0.1, 1, 0.1}, 1e-6));
}

TEST(Pins, RideOnAClothThatIsListedLater) {
    Patch patch{.cloth = R"("pin": {"where": "1"}, "pin_to": "base")",
                .others = R"("large": {"type": "grid", "points": 5, "center": [0, 0.99, 0]},
        "base": {"type": "cloth", "in": "large", "density": 1000, "stretch": 1e6, "velocity": [1, 0, 0]})",
                .inputs = R"("base")",
                .simulate = no_gravity};
    EXPECT_TRUE(near(patch.at(30)[middle], {0.5, 1, 0}, 0.005));
    patch.inputs.clear();
    EXPECT_TRUE(
        refuses(patch.nodes(), "cloth.pin_to: \"base\" must be one cloth, soft or rigid body"));
}

TEST(Cloth, PresetsGiveTheDefaults) {
    const Frame frame = frame_of(
        R"("a": {"type": "grid", "points": 2}, "b": {"type": "attribute", "in": "a", "name": "p", "value": "i"})");
    const auto materials = [&](const std::string& members) {
        const Scene scene = scene_of(R"("c": {"type": "cloth", "in": "b", )" + members + "}");
        return cloth_materials(Arguments(scene, scene.nodes[0]), frame.surfaces[0].parts, 0.5);
    };
    for (const auto& [name, fabric] : fabric_presets()) {
        EXPECT_EQ(materials(R"("fabric": )" + quote(name)), std::vector{ClothMaterial{fabric}});
    }
    const ClothMaterial given = materials(
        R"("stretch": [10, 20], "bend": 0, "damping": 0, "pressure": {"keys": [[0, 0], [1, 8]]})")
        [0];
    EXPECT_EQ(given,
              (ClothMaterial{
                  {.warp = 10, .weft = 20, .shear = 0, .compression = 0, .bend = 0}, 0, 0.5, 4}));
    EXPECT_EQ(materials(R"("bend": {"attribute": "p"})").at(3).fabric.bend, 3);
    EXPECT_TRUE(fails_with("c.density: the attribute \"p\" is 0 at point 0",
                           [&] { materials(R"("density": {"attribute": "p"})"); }));
}

TEST(Cloth, KeyedPressureInflates) {
    Graph graph(
        scene_of(
            R"("a": {"type": "icosphere"}, "sim": {"type": "simulate", "in": "c", "gravity": [0, 0, 0]},
        "c": {"type": "cloth", "in": "a", "stretch": 1000, "pressure": {"keys": [[0.1, 0], [0.2, 100]]}})"),
        1);
    const auto volume = [&](int frame) {
        graph.cook(frame);
        return measures_of(graph).at(0).volume.value_or(0);
    };
    const double limp = volume(0);
    EXPECT_NEAR(volume(6), limp, 1e-5);
    EXPECT_GT(volume(20), limp * 1.03);
}

TEST(Cloth, TakesItsRestShapeFromANodeOrItsUvs) {
    for (const char* rest : {R"("rest": "small")", R"("rest_from_uvs": true, "uv_scale": 0.19)"}) {
        const Patch patch{.cloth = rest,
                          .others = R"("small": {"type": "grid", "size": 0.19, "points": 5})",
                          .simulate = no_gravity,
                          .settings = R"("output": "sim",)"};
        const std::vector<Vec3> points = patch.at(30);
        EXPECT_NEAR(length(points[4] - points[0]), 0.19, 1e-3) << rest;
    }
}

TEST(Cloth, TheWarpTurnsWithItsGrid) {
    const Frame frame = frame_of(
        R"("a": {"type": "grid"}, "b": {"type": "transform", "in": "a", "rotate": [0, 0, 90]})");
    EXPECT_TRUE(near(make_pattern(frame.surfaces[0].parts, {}).warp_directions.at(7), {0, 1, 0}));
}

TEST(Cloth, APointOnAUvSeamRestsInEachPanel) {
    const Frame frame = frame_of(R"("a": {"type": "cylinder", "segments": 8})");
    const Pattern pattern = make_pattern_from_uvs(frame.surfaces[0].parts, 2);
    const Faces& faces = *frame.surfaces[0].parts[0].mesh->faces;
    const std::vector<Vec3> own = points_of(frame);
    const std::vector<Vec3> points = pattern.with_copies(own);
    EXPECT_FALSE(pattern.copied.empty());
    for (std::size_t corner = 0; corner < 3 * faces.triangles.size(); ++corner) {
        const std::uint32_t point = pattern.joined.triangles[corner / 3][corner % 3];
        const Vec2 uv = faces.uvs[faces.corner_uvs[faces.triangle_corners[corner / 3][corner % 3]]];
        EXPECT_EQ(points[point], own[faces.triangles[corner / 3][corner % 3]]);
        EXPECT_TRUE(near(pattern.rest[point], {2 * uv.x, 0, -2 * uv.y}));
    }
}

TEST(Cloth, SeamsClose) {
    const Frame frame = frame_of(
        R"("a": {"type": "grid", "size": 0.2, "points": 5}, "b": {"type": "transform", "in": "a", "translate": [0.3, 0, 0]},
        "c": {"type": "cloth", "in": ["a", "b"], "sewing_time": 0.2,
              "seams": [[{"box": [[0.1, 0, -1], [0.1, 0, 1]]}, {"box": [[0.2, 0, -1], [0.2, 0, 1]]}]]},
        "sim": {"type": "simulate", "in": "c", "gravity": [0, 0, 0]})",
        20);
    const std::vector<Vec3> points = points_of(frame);
    for (int row = 0; row < 5; ++row)
        EXPECT_TRUE(near(points[5 * row + 4], points[25 + 5 * row], 1e-4));
}

TEST(Warnings, NameTheFacesThatCrossAtTheStart) {
    // A small upright sheet pokes through the patch. Its faces follow the box's six.
    Patch patch{
        .others =
            R"("box": {"type": "box", "center": [5, 0, 0]}, "flat": {"type": "grid", "points": 2, "size": 0.01},
        "spike": {"type": "transform", "in": "flat", "rotate": [90, 0, 0], "translate": [0.035, 1.002, 0.01]},
        "prop": {"type": "collider", "in": ["box", "spike"]})",
        .inputs = R"("prop")"};
    Graph graph(patch.scene(), 1);
    graph.cook(0);
    EXPECT_THAT(texts_of(graph.take_warnings()),
                ElementsAre(AllOf(HasSubstr(R"("cloth" crosses "prop")"), HasSubstr(" with 6"))));
    patch.simulate = R"("on_tangle": "stop")";
    EXPECT_TRUE(refuses(patch.nodes(), "crossing faces"));
}

TEST(Warnings, MergeRunsOfFrames) {
    IncidentLog log;
    for (const int frame : {3, 3, 4, 5, 9})
        log.add(frame, {Incident::Kind::pinched, "cape", "arm", {1, 2, 3}});
    for (int frame = 10; frame < 100; frame += 2) log.add(frame, {Incident::Kind::tangled, "cape"});
    EXPECT_THAT(
        texts_of(log.warnings()),
        ElementsAre(
            HasSubstr(R"(frames 3-5, 9: "cape" is pinched by "arm" near (1.000, 2.000, 3.000))"),
            HasSubstr(R"(22, 24-98 (on and off): "cape" crosses itself)")));
}

TEST(Warnings, CarryTheirFirstFrameTheirPlaceAndWhatTheyAreAbout) {
    const auto warning_of = [](int frame, const Incident& incident) {
        IncidentLog log;
        for (const int each : {frame, frame + 1}) log.add(each, incident);
        return log.warnings().at(0);
    };
    const Vec3 place{1.00004, 2, 3};
    const Warning pinch = warning_of(3, {Incident::Kind::pinched, "cape", "arm", place});
    EXPECT_EQ(pinch.frame, 3);
    EXPECT_EQ(pinch.place, place);
    EXPECT_EQ(warning_of(9, {Incident::Kind::pinched, "cape", "arm"}).subject, pinch.subject);
    EXPECT_NE(warning_of(3, {Incident::Kind::pinched, "cape", "leg", place}).subject,
              pinch.subject);
    EXPECT_NE(warning_of(3, {Incident::Kind::tangled, "cape", "arm", place}).subject,
              pinch.subject);
    EXPECT_FALSE(warning_of(3, {Incident::Kind::device_failed, "near (1, 2, 3)"}).place);
}

TEST(Examples, StartWithoutAWarning) {
    for (const Example& example : examples()) {
        Graph graph(parse_scene(example.text, std::string(example.name)), 1);
        EXPECT_FALSE(graph.scene().description.empty()) << example.name;
        EXPECT_FALSE(graph.cook(1).surfaces.empty()) << example.name;
        EXPECT_THAT(texts_of(graph.take_warnings()), ElementsAre()) << example.name;
    }
}

}  // namespace
}  // namespace rumple::graph
