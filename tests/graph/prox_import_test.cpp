// PROX's .cfg files. The expected outcomes are those of the original program.
#include <fmt/format.h>

#include <algorithm>

#include "graph/scene_files.h"
#include "graph/scenes.h"
#include "support/environment.h"
#include "support/scratch_folder.h"

namespace rumple::graph {
namespace {

class ProxFiles : public ::testing::Test {
protected:
    Scene load(const std::string& text) { return load_scene(folder.write("a.cfg", text).string()); }

    /// `parameters` are the scene's, from the first on.
    Scene procedural(const std::string& name, const std::vector<double>& parameters,
                     int sweeps = 100) {
        std::string text = fmt::format(
            "procedural_scene = {}\nmax_iteration = {}\nbounce_on = false\nfriction_sub_solver = "
            "numerical_ellipsoid\n",
            name, sweeps);
        for (std::size_t k = 0; k < parameters.size(); ++k)
            text += fmt::format("procedural_param_{} = {}\n", k + 1, parameters[k]);
        return load(text);
    }

    static std::vector<BodyMeasures> at(const Scene& scene, double seconds) {
        Graph graph(scene, 1);
        graph.cook(static_cast<int>(seconds * scene.fps));
        return measures_of(graph);
    }

    rumple::testing::ScratchFolder folder;
};

TEST_F(ProxFiles, ImportsOverrideInOrder) {
    folder.write("base.cfg",
                 "fps = 50\r\ntotal_time = 2#s\r\n\r\n  # note\r\nprocedural_scene\t=\tarch extra "
                 "words\r\nunknown = 1\r\nsolver = wrong");
    const Scene scene = load(
        "\xEF\xBB\xBF"
        "fps = 10\nimport = base.cfg\nimport = ./base.cfg\ntotal_time = 1\nsolver = "
        "jacobi\ncamera_position_x = 4\ncamera_target_y = 2");
    EXPECT_EQ(scene.fps, 50);
    EXPECT_EQ(scene.frames, 50);
    EXPECT_THAT(scene_text(scene), ::testing::HasSubstr(R"("solver": "jacobi")"));
    EXPECT_TRUE(near(Graph(scene, 1).cook(0).view.value().target, {0, 2, 0}));
}

TEST_F(ProxFiles, AFaultGetsItsFileAndLine) {
    const auto refused = [&](const std::string& line, std::string_view words) {
        folder.write("b.cfg", "\n" + line);
        return fails_with(words, [&] { load("procedural_scene = arch\nimport = b.cfg"); });
    };
    EXPECT_TRUE(refused("time_step = fast", "b.cfg:2: time_step: expected a number"));
    EXPECT_TRUE(refused("time_step = -1", "b.cfg:2: time_step: -1 is out of range"));
    EXPECT_TRUE(refused("fps = nan", "b.cfg:2: fps"));
    EXPECT_TRUE(refused("max_iteration = 1.5", "b.cfg:2: max_iteration: expected a whole"));
    EXPECT_TRUE(refused("solver = jacoby",
                        "b.cfg:2: solver: unknown value \"jacoby\"; did you mean \"jacobi\""));
    EXPECT_TRUE(refused("contact_algorithm = sat", "b.cfg:2: contact_algorithm"));
    EXPECT_TRUE(refused("procedural_scene = wall", "b.cfg:2: procedural_scene"));
    EXPECT_TRUE(refused("procedural_param_2 = 3", "b.cfg:2: procedural_param_2: the inner radius"));
    EXPECT_TRUE(refused("fps=25", "b.cfg:2: expected KEY = VALUE"));
    EXPECT_TRUE(refused("import = none.cfg", "b.cfg:2: import"));
    EXPECT_TRUE(
        refused("import = a.cfg",
                "b.cfg:2: import: the imports form a cycle: a.cfg imports b.cfg imports a.cfg"));
    EXPECT_TRUE(refused("procedural_scene = capsule_hopper", "funnel.obj"));
    EXPECT_TRUE(fails_with("it names no scene", [&] { load(""); }));
}

TEST_F(ProxFiles, TheBoxAndTheCylinderStartAndSlideAsTheyShould) {
    const Scene incline =
        procedural("box_on_inclined_plane", {45, 16, 1, 0, 1, 1, 0, 1, 0.2, 0.2, 3, 0.1});
    const BodyMeasures box = at(incline, 0)[0];
    EXPECT_NEAR(box.mass, 1333.33, 0.01);
    EXPECT_TRUE(near(box.center, {4.5373, 10.8423, 0}, 1e-4));
    EXPECT_TRUE(near(at(incline, 1)[0].center - box.center,
                     {-1.279 * sqrt(0.5), -1.279 * sqrt(0.5), -1.238}, 0.03));

    const Scene roller =
        procedural("rolling_cylinder", {45, 16, 1, 0, 0, 0, 1, 0, 0.2, 0.2, 3, 0.1});
    const BodyMeasures cylinder = at(roller, 0)[0];
    EXPECT_NEAR(cylinder.mass, 1570.80, 0.01);
    EXPECT_TRUE(near(cylinder.center, {4.4194, 10.9602, 0}, 1e-4));
    EXPECT_NEAR(length(at(roller, 1)[0].center - cylinder.center), 2.778, 0.03);
}

TEST_F(ProxFiles, TheArchDiffersByField) {
    const auto keystone = [&](double pillars, const Vec3& field, double seconds) {
        const auto bodies = at(procedural("arch", {2, 1.5, 2 * pillars, 2, 7, 3 * pillars, field.x,
                                                   field.y, field.z, 0.25, 0.25, 3, 0.1}),
                               seconds);
        EXPECT_NEAR(bodies.back().mass, 1518.59, 0.01);
        return bodies[bodies.size() - 4].center.y;
    };
    EXPECT_NEAR(keystone(1, {0, 0, 1}, 0), 3.7177, 1e-4);
    EXPECT_GT(keystone(1, {0, 0, 1}, 1), keystone(1, {0, 1, 0}, 1) + 0.3);
    for (const Vec3& field : {Vec3{0, 0, 1}, Vec3{0, 1, 0}, Vec3{}}) {
        EXPECT_LT(keystone(1, field, 4), 0.6);
        EXPECT_NEAR(keystone(0, field, 4), 1.7177, 0.006);
    }
}

TEST_F(ProxFiles, TheStackDiffersByField) {
    const auto standing = [&](const Vec3& field) {
        const auto bodies =
            at(procedural("stack",
                          {6, 1, field.x, field.y, field.z, 0.1, 0.1, 3, 0.1, 5, 6, 0, -10, 0, 0},
                          500),
               4);
        int count = 0;
        while (count < 6 && length(bodies[count].center - Vec3{0, count + 0.5, 0}) < 0.2) ++count;
        return count;
    };
    EXPECT_EQ(standing({1, 0, 0}), 4);
    EXPECT_LT(standing({0, 0, 1}), 3);
}

TEST_F(ProxFiles, TheHopperDiffersByField) {
    const auto samples = rumple::testing::samples();
    if (!samples) GTEST_SKIP() << "RUMPLE_SAMPLES is not set";
    std::filesystem::copy(*samples / "prox", folder / "prox");
    const auto passed = [&](const std::string& overrides) {
        const auto bodies = at(load("import = prox/scene_05_capsule_hopper.cfg\n" + overrides), 4);
        EXPECT_EQ(bodies.size(), 100);
        EXPECT_NEAR(bodies[0].mass, 1139.35, 0.01);
        return std::ranges::count_if(bodies,
                                     [](const BodyMeasures& body) { return body.center.y < 3.29; });
    };
    const auto radial = passed("");
    EXPECT_GT(radial,
              passed("procedural_param_10 = 0\nprocedural_param_11 = 0\nprocedural_param_12 = 1"));
    EXPECT_LT(radial, 50) << "the rest should jam";
}

TEST_F(ProxFiles, AConvertedSceneGivesTheSameFramesFromAnyFolder) {
    folder.write("funnel.obj",
                 "v -1 1 -1\nv 1 1 -1\nv 0 1 1\nv 0 0 0\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
    const Scene scene = load(
        "procedural_scene = capsule_hopper\nprocedural_param_5 = 1\nprocedural_param_2 = "
        "1\nprocedural_param_1 = 2\nmax_iteration = 20\nprocedural_noise_on = yes");
    Scene moved = scene;
    move_scene(moved, folder / "new");
    std::filesystem::create_directory(folder / "new");
    EXPECT_THAT(scene_text(moved), ::testing::HasSubstr(R"("path": "../funnel.obj")"));
    const Scene converted = load_scene(folder.write("new/scene.json", scene_text(moved)).string());
    const auto points = [](const Scene& one) {
        return joined_points(surface_parts(Graph(one, 1).cook(20).surfaces));
    };
    EXPECT_TRUE(points(converted) == points(scene));
}

}  // namespace
}  // namespace rumple::graph
