// Colliders that have no size at first.
#include "scenes.h"
#include "support/scratch_folder.h"

namespace rumple::graph {
namespace {

/// Each makes "prop", which lies on the floor, and whose top rises to 0.4 m from 0.1 s to 0.6 s.
const std::string growth = R"({"keys": [[0.1, 0], [0.6, 1]]})";
const std::string block = R"("block": {"type": "box", "size": [0.6, 0.8, 0.6]}, )";
const std::string as_mesh = R"("mesh": {"type": "expression", "in": "block", "x": "x"}, )";
const std::array props{
    block + R"("prop": {"type": "transform", "in": "block", "scale": )" + growth + "}",
    block + as_mesh + R"("prop": {"type": "transform", "in": "mesh", "scale": )" + growth + "}",
    block +
        R"("prop": {"type": "transform", "in": "block", "scale": {"keys": [[0.1, [1, 0, 1]], [0.6, [1, 1, 1]]]}})",
    std::string(R"("prop": {"type": "box", "size": {"keys": [[0.1, 0], [0.6, [0.6, 0.8, 0.6]]]}})"),
    std::string(
        R"("prop": {"type": "cylinder", "radius": {"keys": [[0.1, 0], [0.6, 0.3]]}, "height": {"keys": [[0.1, 0], [0.6, 0.8]]}})")};

const std::array loads{
    std::string(
        R"("sheet": {"type": "grid", "points": 9, "size": 0.3, "center": [0, 0.01, 0]}, "load": {"type": "cloth", "in": "sheet"})"),
    std::string(
        R"("slab": {"type": "box", "size": [0.3, 0.02, 0.3], "center": [0, 0.02, 0]}, "load": {"type": "rigid", "in": "slab"})")};

Scene lifting(const std::string& prop, const std::string& load) {
    return scene_of(prop + ", " + load + R"(, "solid": {"type": "collider", "in": "prop"},
        "floor": {"type": "ground"}, "sim": {"type": "simulate", "in": ["load", "solid", "floor"], "drag": 2})");
}

TEST(Growth, AColliderThatGrowsFromNothingLiftsWhatLiesOverIt) {
    for (const std::string& prop : props) {
        for (const std::string& load : loads) {
            Graph graph(lifting(prop, load), 1);
            const double highest = std::ranges::max(points_of(graph.cook(24)), {}, &Vec3::y).y;
            EXPECT_GT(highest, 0.24) << prop << load;  // Where the top is by then.
            graph.cook(50);
            EXPECT_THAT(texts_of(graph.simulations()[0]->take_warnings()), ::testing::IsEmpty())
                << prop;
        }
    }
}

TEST(Growth, UntilThenItMeetsNothing) {
    for (const char* shape : {"ball", "mesh"}) {
        for (const std::string& load : loads) {
            Graph graph(
                scene_of(load +
                         fmt::format(R"(, "ball": {{"type": "sphere"}}, "mesh": {{"type": "torus"}},
                "prop": {{"type": "transform", "in": "{}", "translate": [0, -0.1, 0], "scale": {{"keys": [[1, 0], [2, 1]]}}}},
                "solid": {{"type": "collider", "in": "prop"}}, "sim": {{"type": "simulate", "in": ["load", "solid"], "air": 0}})",
                                     shape)),
                1);
            graph.cook(30);
            EXPECT_NEAR(measures_of(graph).at(0).velocity.y, -9.81 / 2, 0.01) << shape << load;
        }
    }
}

TEST(Growth, AShotResumesExactlyBeforeAndAfterItHasGrown) {
    for (const std::string& load : loads) {
        Scene scene = lifting(props[1], load);
        scene.assign(R"(prop.scale={"keys": [[0.25, 0], [1, 1]]})");
        const std::vector<Vec3> unbroken = points_of(Graph(scene, 1).cook(30));
        const rumple::testing::ScratchFolder folder;
        std::vector<Vec3> resumed;
        for (const int stop : {12, 22, 30}) {
            Graph graph(scene, 1);
            graph.use_cache(folder.path());
            resumed = points_of(graph.cook(stop));
        }
        EXPECT_EQ(resumed, unbroken);
    }
}

TEST(Growth, OneThatNeverCanIsRefused) {
    EXPECT_TRUE(refuses(block + R"("prop": {"type": "transform", "in": "block", "scale": 0},
        "solid": {"type": "collider", "in": "prop"}, "sim": {"type": "simulate", "in": "solid"})",
                        "no face with any area"));
    EXPECT_TRUE(refuses(R"("ball": {"type": "sphere", "radius": 0})", "out of range"));
}

}  // namespace
}  // namespace rumple::graph
