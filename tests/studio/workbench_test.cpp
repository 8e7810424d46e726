// Cooking on another thread, playback, and hands, with no page.
#include "studio/editing/workbench.h"

#include "../graph/scenes.h"
#include "graph/scene_files.h"
#include "studio/editing/picking.h"
#include "studio/editing/stand_in.h"
#include "studio/editing/view.h"
#include "support/scratch_folder.h"

namespace rumple::studio {
namespace {

using graph::points_of, graph::Scene, graph::scene_of, graph::Touch;
using rumple::testing::near;
using ::testing::HasSubstr;

constexpr const char* hanging = R"(
    "sheet": {"type": "grid", "points": 8}, "cloth": {"type": "cloth", "in": "sheet", "pin": {"points": [0, 7]}},
    "sim": {"type": "simulate", "in": "cloth", "drag": 3}, "dyed": {"type": "material", "in": "sim"})";

// Its first frame would take hours.
constexpr const char* endless =
    R"("sheet": {"type": "grid", "points": 40}, "cloth": {"type": "cloth", "in": "sheet"},
        "sim": {"type": "simulate", "in": "cloth", "quality": "draft", "substeps": 10000, "iterations": 3000, "collision_passes": 10000})";

class Bench : public ::testing::Test {
public:
    void open(Scene scene) {
        bench->open(Document(std::move(scene)));
        finish();
    }
    void finish() {
        for (bench->tick(0); bench->state().is_busy; bench->tick(0))
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    std::vector<Vec3> points_at(int frame, std::size_t surface = 0) {
        bench->play(false);
        bench->seek(frame);
        finish();
        EXPECT_EQ(bench->shown()->frame.number, frame);
        return points_of(bench->shown()->frame, surface);
    }
    void assign(const char* assignment) {
        bench->edit([&](Scene& scene) { scene.assign(assignment); });
    }
    [[nodiscard]] double cook_ms(const char* node) const {
        return bench->state().notes->cook_ms.at(node);
    }

    std::optional<Workbench> bench{CookerSettings{.threads = 1, .device = graph::Device::cpu}};
};

TEST_F(Bench, FramesAreThoseOfARunInAnyOrderAndWithinTheBudget) {
    constexpr std::size_t budget = 30'000;
    bench.emplace(CookerSettings{.budget = budget});
    open(scene_of(hanging));
    for (const int frame : {40, 3, 39, 0, 41}) {
        EXPECT_EQ(points_at(frame), points_of(graph::frame_of(hanging, frame)));
        EXPECT_LE(bench->state().bytes, budget);
    }
    EXPECT_GT(bench->state().runs.back()[0], 20);
    EXPECT_GT(bench->cooker().figures(10, 10).at(0).kinetic, 0);
}

TEST_F(Bench, PlaysACacheAndLetsAHandGoOnFromIt) {
    const rumple::testing::ScratchFolder folder;
    graph::Graph run(scene_of(hanging));
    run.use_cache(folder.path());
    const std::vector<Vec3> last = points_of(run.cook(30));
    std::vector<std::vector<Vec3>> flung;
    for (const std::string& cache : {folder.path().string(), std::string()}) {
        bench.emplace(CookerSettings{.cache = cache});
        open(scene_of(hanging));
        EXPECT_EQ(points_at(30), last);
        EXPECT_EQ(bench->cooker().figures(30, 30).at(0).solve_ms == 0, !cache.empty());
        bench->touch({.kind = Touch::Kind::fling, .body = "cloth", .velocity = {0, 2, 0}});
        flung.push_back(points_at(33));
    }
    EXPECT_EQ(flung[0], flung[1]);
    EXPECT_NE(flung[0], points_of(run.cook(33)));
}

// A node's time is that of its last cook, so one that is the same to the bit was not cooked again.
TEST_F(Bench, AnEditRecooksOnlyWhatLiesDownstream) {
    open(scene_of(hanging));
    const std::vector<Vec3> before = points_at(10);
    const double sheet = cook_ms("sheet"), sim = cook_ms("sim");
    assign("dyed.color=[1, 0, 0]");
    EXPECT_EQ(points_at(10), before);
    EXPECT_EQ(bench->shown()->frame.surfaces[0].parts[0].look.color, (Vec3{1, 0, 0}));
    EXPECT_EQ(cook_ms("sim"), sim);
    const CookedPointer kept = bench->shown();
    assign("sheet.layout=[5, 5]");
    finish();
    EXPECT_EQ(bench->shown(), kept);
    assign("cloth.bend=0.1");
    EXPECT_NE(points_at(10), before);
    EXPECT_EQ(cook_ms("sheet"), sheet);
    bench->undo();
    EXPECT_EQ(points_at(10), before);
}

TEST_F(Bench, AnEditCancelsAHeavyFrame) {
    open(scene_of(endless));
    bench->seek(1);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    bench->tick(0);
    EXPECT_TRUE(bench->state().is_busy);
    bench->edit([](Scene& scene) { scene.node("sim").parameters.clear(); });
    EXPECT_LT(points_at(1)[0].y, 0);
    EXPECT_TRUE(bench->state().notes->faults.empty());
}

TEST_F(Bench, AFailureShowsAtItsNodeAndGoesWhenMended) {
    open(scene_of(
        R"("box": {"type": "box"}, "odd": {"type": "expression", "in": "box", "x": "sqrt(0.1 - t) + x"})"));
    bench->seek(50);
    finish();
    EXPECT_TRUE(bench->state().has_failed);
    EXPECT_THAT(bench->state().notes->faults.at("odd"), ::testing::StartsWith("odd"));
    assign("odd.x=x + t");
    EXPECT_NEAR(abs(points_at(60)[0].x - 1), 0.5, 1e-9);
    EXPECT_TRUE(bench->state().notes->faults.empty());
}

TEST_F(Bench, AFaultLeavesTheLastGoodFrameInViewButAnUnfinishedNodeDoesNot) {
    open(scene_of(
        R"("box": {"type": "box"}, "odd": {"type": "expression", "in": "box", "x": "2 * x"})"));
    const CookedPointer good = bench->shown();
    for (const char* fault : {"odd.x=sqrt(-1)", "odd.nothing=1"}) {
        assign(fault);
        finish();
        EXPECT_TRUE(bench->is_stale()) << fault;
        EXPECT_EQ(points_of(bench->shown()->frame), points_of(good->frame)) << fault;
        bench->undo();
        finish();
        EXPECT_FALSE(bench->is_stale());
    }
    bench->edit([](Scene& scene) {
        for (const char* type : {"file", "cloth", "sphere"}) add_node(scene, type, {});
    });
    finish();
    EXPECT_FALSE(bench->is_stale());
    EXPECT_EQ(bench->shown()->frame.surfaces.size(), 2);
}

TEST_F(Bench, AHaltGivesUpAHeavyFrameAndKeepsThoseBeforeIt) {
    open(scene_of(endless));
    bench->seek(5);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    bench->halt();
    finish();
    EXPECT_EQ(bench->playhead(), 0);
    EXPECT_EQ(bench->shown()->frame.number, 0);
    EXPECT_TRUE(bench->state().notes->faults.empty());
}

TEST_F(Bench, AWarningHasItsFrameAndPlaceAndIsSaidOnce) {
    open(scene_of(
        R"("sheet": {"type": "grid", "points": 4, "center": [0, 3, 0]}, "cloth": {"type": "cloth", "in": "sheet"},
        "box": {"type": "box"}, "table": {"type": "collider", "in": "jumpy"},
        "jumpy": {"type": "transform", "in": "box", "translate": {"formula": ["t < 0.09 ? 0 : t < 0.19 ? 50 : 100", 0, 0]}},
        "sim": {"type": "simulate", "in": ["cloth", "table"]})"));
    points_at(20);
    ASSERT_EQ(bench->messages.size(), 1);
    EXPECT_THAT(bench->messages[0].text, HasSubstr("cut"));
    EXPECT_EQ(bench->messages[0].frame, 6);
    EXPECT_NEAR(bench->messages[0].place.value().x, 50, 1);
}

TEST_F(Bench, PlaybackFollowsTheClockAndEndsAsAsked) {
    open(scene_of(hanging, R"("frames": 20,)"));
    const auto after = [&](std::initializer_list<double> ticks) {
        for (const double seconds : ticks) {
            bench->tick(seconds);
            finish();
        }
        return bench->shown()->frame.number;
    };
    EXPECT_EQ(after({1}), 0);
    bench->play(true);
    EXPECT_EQ(after({0.101, 0.05}), 9);
    EXPECT_EQ(after({0.2}), 20);
    EXPECT_EQ(after({0.02}), 0);
    bench->ending = Ending::stop;
    EXPECT_EQ(after({0.2, 0.2, 0.2}), 20);
    EXPECT_FALSE(bench->is_playing());
    bench->ending = Ending::go_on;
    bench->play(true);
    EXPECT_EQ(after({0.101}), 26);
    bench->shows_every_frame = true;
    bench->tick(5);
    EXPECT_EQ(bench->playhead(), 27);
}

TEST_F(Bench, ControlsActAtOnceOrWaitForARestart) {
    open(graph::load_scene("pbd-drop-floor"));
    const std::vector<Vec3> before = points_at(100),
                            unchanged = points_of(graph::Graph(bench->scene()).cook(101));
    EXPECT_FALSE(bench->press('y'));
    for (const char key : {'W', ']'}) EXPECT_TRUE(bench->press(key));
    const std::vector<Vec3> after = points_at(101);
    ASSERT_EQ(after.size(), 33 * 33);
    EXPECT_TRUE(near(after[500], unchanged[500], 0.02 * length(unchanged[500] - before[500])));
    EXPECT_EQ(points_at(100), before);
    EXPECT_THAT(bench->overlay(), ::testing::Contains(HasSubstr("Pending mesh: 41x41")));
    EXPECT_FALSE(bench->has_unsaved_work());
    bench->restart();
    EXPECT_EQ(points_at(0).size(), 41 * 41);

    open(graph::load_scene("pbd-hang-wind"));
    for (int k = 0; k < 12; ++k) bench->press('3');
    EXPECT_EQ(bench->scene().controls.evaluate("wind_x"), 0.1);
    bench->restore_controls();
    EXPECT_EQ(bench->scene().controls.evaluate("wind_x"), 1);
}

TEST_F(Bench, AHandLeadsClothUnderEveryKindOfMethodAndIsReplayed) {
    for (const std::string method :
         {"newton", "xpbd", "pbd", "fast_mass_spring", "jacobi_chebyshev"}) {
        Scene scene = scene_of(hanging);
        scene.assign("sim.method=" + method);
        open(scene);
        const std::vector<Vec3> first = points_at(5);
        const Vec3 target{0, 0.4, 0.1};
        bench->touch({.body = "cloth", .point = 60, .place = target});
        const std::vector<Vec3> held = points_at(50);
        EXPECT_TRUE(near(held[60], target, 0.03)) << method;
        bench->touch({.body = "cloth", .point = 0, .place = target});
        const std::vector<Vec3> released = points_at(110);
        EXPECT_LT(released[60].y, -0.3) << method;
        EXPECT_TRUE(near(released[0], first[0], 1e-6));
        assign("dyed.opacity=0.5");
        EXPECT_EQ(points_at(50), held);
        bench->restart();
        EXPECT_LT(points_at(50)[60].y, 0);
    }
}

TEST_F(Bench, AHandCannotDragClothThroughACollider) {
    open(scene_of(
        R"("sheet": {"type": "grid", "points": 12, "center": [0, 0.52, 0]}, "cloth": {"type": "cloth", "in": "sheet"},
        "box": {"type": "box"}, "table": {"type": "collider", "in": "box"}, "sim": {"type": "simulate", "in": ["cloth", "table"]})"));
    bench->touch({.body = "cloth", .point = 65, .place = {0, -1, 0}});
    EXPECT_GT(points_at(30)[65].y, 0.5);
}

TEST_F(Bench, AHandMovesSoftAndRigidBodiesAndColliders) {
    open(scene_of(R"("box": {"type": "box", "size": [0.3, 0.3, 0.3]},
        "jelly": {"type": "soft", "in": "box", "cell": 0.1},
        "left": {"type": "box", "center": [-3, 0, 0]}, "far": {"type": "box", "center": [-6, 0, 0]},
        "blocks": {"type": "rigid", "in": ["far", "left"]},
        "right": {"type": "sphere", "center": [3, 0, 0]}, "ball": {"type": "collider", "in": "right"},
        "sim": {"type": "simulate", "in": ["jelly", "blocks", "ball"], "gravity": [0, 0, 0], "drag": 2})"));
    int frame = 0;
    for (const auto& [surface, body, point] :
         {std::tuple(0, "jelly", 3U), {1, "blocks", 11U}, {2, "ball", 5U}}) {
        const Vec3 target = points_at(frame, surface)[point] + Vec3{0, 0.5, 0.2};
        bench->touch({.body = body, .point = point, .place = target});
        EXPECT_TRUE(near(points_at(frame += 40, surface)[point], target, 0.02)) << body;
        bench->touch({.kind = Touch::Kind::let_go});
    }
    EXPECT_EQ(points_at(frame + 5, 2), points_at(frame, 2));
    EXPECT_TRUE(near(points_at(frame, 1)[0], points_at(0, 1)[0], 1e-9));
}

TEST_F(Bench, AFlingGivesOneChangeOfVelocityAndAClickARipple) {
    open(scene_of(
        R"("cube": {"type": "lattice", "points": 3, "faces": true}, "jello": {"type": "springs", "in": "cube", "self_collision": false},
        "sim": {"type": "simulate", "in": "jello", "gravity": [0, 0, 0], "method": "rk4"})"));
    const Vec3 start = points_at(4)[0];
    bench->touch({.kind = Touch::Kind::fling, .body = "jello", .velocity = {1, 2, 0}});
    EXPECT_TRUE(bench->is_playing());
    EXPECT_TRUE(near(points_at(34)[0], start + Vec3{0.5, 1, 0}, 1e-5));

    open(scene_of(
        R"("sheet": {"type": "grid", "points": 41}, "pond": {"type": "water", "in": "sheet"}, "sim": {"type": "simulate", "in": "pond"})"));
    bench->touch({.kind = Touch::Kind::ripple, .size = 4});
    EXPECT_GT(points_at(1)[41 * 20 + 20].y, 0.005);
}

TEST_F(Bench, TheViewShowsTheGrainOfAFunnelRunningDownItsWall) {
    open(graph::parse_scene(graph::find_example("hopper").text, "hopper"));
    points_at(1);
    const std::vector<Marks::Arrow>& grains = bench->shown()->marks.grains;
    EXPECT_EQ(grains.size(), 2 * 48 * 7);  // One for each triangle.
    for (const auto& [place, direction, size] : grains)
        EXPECT_NEAR(abs(dot(direction, normalized(place - Vec3{0, 0.4, 0}))), 1, 1e-3);
    EXPECT_EQ(view_of(*bench->shown(), *bench->state().first, false, {.grains = true}).lines.size(),
              grains.size());
}

TEST_F(Bench, TheViewShowsPinsContactsGrainSpringsAndStrain) {
    open(scene_of(R"("sheet": {"type": "grid", "points": 3, "center": [5, 2, 0]},
        "net": {"type": "springs", "in": "sheet", "pin": {"points": [0, 2]}},
        "box": {"type": "box", "center": [0, 0.5, 0]}, "crate": {"type": "rigid", "in": "box", "grain": {"direction": [0, 0, 1]}},
        "floor": {"type": "ground"}, "sim": {"type": "simulate", "in": ["net", "crate", "floor"]})"));
    points_at(10);
    const Cooked &now = *bench->shown(), &first = *bench->state().first;
    EXPECT_EQ(now.marks.pins.size(), 2);
    ASSERT_EQ(now.marks.contacts.size(), 4);
    EXPECT_NEAR(abs(now.marks.contacts[0].place.x) + abs(now.marks.contacts[0].place.y), 0.5, 0.01);
    EXPECT_NEAR(abs(now.marks.grains.at(0).direction.z), 1, 1e-3);
    EXPECT_EQ(view_of(now, first, false, {.springs = {true}}).lines.size(), 12);
    EXPECT_EQ(view_of(now, first, false, {.springs = {false, true}}).lines.size(), 8);
    EXPECT_EQ(view_of(now, first, false, {.boxes = true}).lines.size(), 24);
    const render::Scene strained = view_of(now, first, false, {.style = Style::strain});
    EXPECT_GT(strained.drawables.at(0).strain->at(0), 0);
    EXPECT_FALSE(strained.drawables.at(1).strain);
}

TEST(Picking, APixelLeadsToTheNearestBodyAndItsPoint) {
    const Scene scene =
        scene_of(R"("a": {"type": "box"}, "b": {"type": "grid", "points": 3, "center": [0, 2, 0]},
        "prop": {"type": "collider", "in": "a"}, "cloth": {"type": "cloth", "in": ["a", "b"]})");
    const graph::Frame frame = graph::Graph(scene).cook(0);
    const Lens lens({.eye = {0.02, 6, 0.06}}, {800, 600});
    const Vec2 pixel = lens.pixel_of({0.45, 2, 0.4}).value();
    const Hit hit = cast_ray(frame, lens.ray_through(pixel)).value();
    EXPECT_EQ(node_of_surface(scene, hit.body), "cloth");
    EXPECT_TRUE(near(hit.place, {0.45, 2, 0.4}, 1e-9));
    EXPECT_EQ(hit.point, 8 + 8);
    EXPECT_EQ(point_near(points_of(frame, 1), lens, lens.pixel_of({0.5, 2, 0.5}).value(), 40),
              8 + 8);
    EXPECT_EQ(points_between(points_of(frame, 1), lens, {800, 0}, {0, 600}).size(), 17);
    EXPECT_FALSE(cast_ray(frame, lens.ray_through({0, 0})));
}

TEST(View, ACurveIsHitWithinAFewPixelsAndShowsItsStrain) {
    const std::string nodes =
        R"("wire": {"type": "curve", "through": [[-1, 0, 0], [1, 0, 0]], "points": 5},
        "pulled": {"type": "transform", "in": "wire", "scale": {"keys": [[0, 1], [1, 1.5]]}})";
    const graph::Frame frame = graph::frame_of(nodes);
    const Lens lens({.eye = {0, 0, 6}}, {800, 600});
    const Vec2 pixel = lens.pixel_of({0.4, 0, 0}).value();
    EXPECT_EQ(cast_ray(frame, lens.ray_through({pixel.x, pixel.y + 1.5})).value().point, 3);
    EXPECT_FALSE(cast_ray(frame, lens.ray_through({pixel.x, pixel.y + 6})));
    const graph::Frame later = graph::frame_of(nodes, 60);
    EXPECT_NEAR(strains_between(frame.surfaces[0].parts[0], later.surfaces[0].parts[0]).at(2), 0.5,
                1e-9);
}

TEST(View, AFineMeshHasACoarseStandInOfTheSameShape) {
    const graph::Frame frame =
        graph::frame_of(R"("fine": {"type": "grid", "points": 200}, "box": {"type": "box"},
        "both": {"type": "merge", "in": ["fine", "box"]})");
    const render::Scene fine = view_of({frame}, {frame}, false, {}), rough = with_stand_ins(fine);
    const Mesh& sheet = *rough.drawables.at(0).surface.mesh;
    EXPECT_LT(sheet.faces->triangles.size(), 8000);
    double area = 0;
    for (const auto& [a, b, c] : sheet.faces->triangles)
        area += cross(sheet.points[b] - sheet.points[a], sheet.points[c] - sheet.points[a]).y / 2;
    const Vec3 size = bounds_of(frame.surfaces.at(0).parts).size();
    EXPECT_NEAR(area / (size.x * size.z), 1, 0.03);
    EXPECT_EQ(rough.drawables.at(1).surface, fine.drawables.at(1).surface);
}

}  // namespace
}  // namespace rumple::studio
