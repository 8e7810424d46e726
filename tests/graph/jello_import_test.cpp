// Jello worlds.
#include "formats/output_file.h"
#include "graph/scene_files.h"
#include "play.h"
#include "support/environment.h"
#include "support/scratch_folder.h"

namespace rumple::graph {
namespace {

using rumple::testing::samples;

class JelloWorld : public ::testing::Test {
protected:
    /// The unit cube at rest, after the lines of `head`.
    Scene load(std::string head, int points = 512) {
        for (int k = 0; k < points; ++k) {
            const Vec3 point = vector_cast<double>(Vector3<int>{k / 64, k / 8 % 8, k % 8}) / 7;
            head += with("\r\n$\t$ $", point.x, point.y, point.z);
        }
        for (int k = 0; k < points; ++k) head += "\n0 0 0";
        write_file(folder / "cube.w", head + " and some words");
        return load_scene((folder / "cube.w").string());
    }

    rumple::testing::ScratchFolder folder;
};

TEST_F(JelloWorld, AUniformFieldMovesItAsEachIntegratorShould) {
    // From rest, n steps of Euler's method go n (n - 1) / 2 where the truth is n^2 / 2.
    for (const auto& [word, travel] : {std::pair{"rk4", 0.01}, {"EULER", 0.0099}}) {
        const Frame frame =
            Graph(load(with("$\n1e-3 4\n10 0.01 400 0.25\n0.5\n0\n1\n0 0 1", word)), 1).cook(25);
        EXPECT_NEAR(frame.time, 0.1, 1e-12);
        EXPECT_EQ(frame.surfaces.at(0).name, "jello");
        EXPECT_TRUE(
            near(points_of(frame).at(64 + 16 + 3), {1.0 / 7, 2.0 / 7, 3.0 / 7 + travel}, 1e-9));
    }
}

TEST_F(JelloWorld, ThePlaneKeepsItOnTheSideOfItsCentreAndConvertingChangesNothing) {
    const std::string head =
        "RK4 0.0005 5 20 0.02 400 0.25 0.002 1 $ 2 0 0 0 0 0 1e-3 0 0 0 0 0 0 1e-2 0 0 0 0 0 0 0 0 "
        "0 0 0";
    const Scene scene = load(with(head, "0 0 2 -0.1"));
    const std::vector<Vec3> points = points_of(Graph(scene, 1).cook(40));
    EXPECT_GT(points[0].z, 0.04);
    EXPECT_EQ(points, points_of(Graph(load(with(head, "0 0 -4 0.2")), 1).cook(40)));
    EXPECT_EQ(points, points_of(Graph(parse_scene(scene_text(scene), "converted"), 1).cook(40)));
}

TEST_F(JelloWorld, FaultsAreNamedWithTheirLines) {
    for (const auto& fault : std::initializer_list<std::pair<const char*, const char*>>{
             {"IPC 0.001 1", "cube.w:1: unknown integrator"},
             {"RK4\n0 1", "cube.w:2: the time step is 0"},
             {"RK4\n0.001 0", "cube.w:2: the count of steps"},
             {"RK4\n0.001 1\n1 nan 1 1",
              "cube.w:3: expected a finite number for the springs' damping"},
             {"RK4\n0.001 1\n1 1 1 1\n0", "cube.w:4: the mass"},
             {"RK4\n0.001 1\n1\n-1 1 1 2\n4 4 4", "cube.w:5: the flag for an inclined plane is 4"},
             {"RK4\n0.001 1\n1 1 1 1\n1\n1\n0 0 0 1", "cube.w:6: the plane's normal is zero"},
             {"RK4\n0.001 1\n1 1 1 1\n1\n0\n-1", "cube.w:6: the field's resolution"},
             {"RK4\n0.001 1\n1 1 1 1\n1\n0\n1", "velocity 512 of 512"}}) {
        EXPECT_TRUE(fails_with(fault.second, [&] { load(fault.first); }));
    }
}

// The last points are those of a double-precision reference model.
TEST(JelloSamples, AgreeWithTheReference) {
    if (!samples()) GTEST_SKIP() << "RUMPLE_SAMPLES is not set";
    for (const auto& [name, steps, last] :
         {std::tuple{"jello", 400, Vec3{0.368477, 0.337457, 1.367142}},
          {"moveLeft", 200, {0.819900, 0.998676, 0.998676}},
          {"rotate", 200, {0.896757, 1.096583, 0.999999}},
          {"gravity", 1500, {1.716925, -0.500178, 0.654200}},
          {"skewedCorner", 100, {1.058475, 1.058475, 1.058475}}}) {
        Graph graph(load_scene((*samples() / with("worlds/course_$.w", name)).string()), 1);
        EXPECT_TRUE(near(points_of(graph.cook(steps)).at(511), last, 2e-6)) << name;
    }
}

}  // namespace
}  // namespace rumple::graph
