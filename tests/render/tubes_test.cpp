// Curves, drawn as tubes.
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "geometry/curves.h"
#include "geometry/merge.h"
#include "geometry/survey.h"
#include "geometry/topology.h"
#include "render/batch.h"
#include "render/renderer.h"

namespace rumple::render {
namespace {

Mesh wire_through(const std::vector<Vec3>& points, double radius, bool closed = false) {
    std::vector<std::uint32_t> curve = unwelded(points.size());
    if (closed) curve.push_back(0);
    Faces faces;
    faces.curves.add(curve);
    Mesh mesh = make_mesh(points, std::move(faces));
    mesh.attributes[curve_radius] = std::make_shared<std::vector<double>>(points.size(), radius);
    return mesh;
}

Scene scene_with(Mesh wire) {
    return {.drawables = {{instance_of(std::move(wire)), {0, 0, 0}}}, .camera = {.eye = {0, 0, 5}}};
}

/// Of the triangles that are drawn, in metres.
Survey survey_of_tubes(const Scene& scene) {
    const SceneSphere sphere = find_scene_sphere(scene);
    Batch batch;
    batch.fill(scene, sphere, 480);
    std::vector<Vec3> points;
    points.reserve(batch.vertices.size());
    for (const Vertex& vertex : batch.vertices)
        points.push_back(sphere.center + vector_cast<double>(vertex.position) * sphere.radius);
    Faces faces;
    for (std::size_t k = 0; k < batch.indices.size(); k += 3)
        faces.add(std::span(batch.indices).subspan(k, 3));
    return survey_mesh(make_mesh(std::move(points), std::move(faces)), Crossings::ignored);
}

TEST(Tubes, AreClosedFaceOutwardAndHaveTheirVolume) {
    constexpr double pi = std::numbers::pi;
    const Survey elbow =
        survey_of_tubes(scene_with(wire_through({{-1, 0, 0}, {}, {}, {0, 0, 1}}, 0.1)));
    EXPECT_EQ(elbow.inward_faces, 0U);
    EXPECT_NEAR(elbow.volume.value_or(0) / (pi * 0.01 * (2 + 0.4 / 3)), 0.98, 0.02);

    std::vector<Vec3> knot;
    for (int k = 0; k < 90; ++k) {
        const double angle = 2 * pi * k / 90, reach = 0.7 + 0.3 * std::cos(3 * angle);
        knot.push_back(
            {reach * std::cos(2 * angle), reach * std::sin(2 * angle), 0.3 * std::sin(3 * angle)});
    }
    const Mesh ring = wire_through(knot, 0.05, true);
    const Survey trefoil = survey_of_tubes(scene_with(ring));
    EXPECT_EQ(trefoil.inward_faces, 0U);
    EXPECT_NEAR(
        trefoil.volume.value_or(0) / (pi * 0.0025 * curve_length(knot, ring.faces->curves[0])),
        0.97, 0.03);
}

TEST(Tubes, PastTheirBudgetAreFewerButCoverAsMuch) {
    std::vector<Mesh> wires;
    wires.reserve(400);
    for (int k = 0; k < 400; ++k)
        wires.push_back(wire_through({{k / 400.0, -50, 0}, {k / 400.0, 50, 0}}, 0.005));
    Scene scene = scene_with(merge_meshes(wires));
    const Survey all = survey_of_tubes(scene);
    scene.most_tube_vertices = 800;
    const Survey some = survey_of_tubes(scene);
    EXPECT_EQ(all.pieces, 400U);
    EXPECT_LE(some.points, 800U);
    EXPECT_NEAR(some.area / all.area, 1, 0.01);
}

TEST(Tubes, AHairShowsInEveryRowWhereverItFallsAmongThePixels) {
    Renderer renderer({60, 40});
    for (int step = 0; step < 7; ++step) {
        const double x = 0.01 * step;
        const Image image =
            renderer.render(scene_with(wire_through({{x, -2, 0}, {x + 0.1, 2, 0}}, 1e-6)));
        for (int row = 0; row < 40; ++row) {
            double covered = 0;  // Pixels.
            for (int column = 25; column < 36; ++column)
                covered += 1 - image.at(column, row).green / (1.0 * image.at(0, row).green);
            ASSERT_GT(covered, 0.6);
            ASSERT_LT(covered, 1.5);
        }
    }
}

TEST(Tubes, CastShadows) {
    Scene scene = scene_with(wire_through({{-1, 0.3, 0}, {1, 0.3, 0}}, 0.1));
    scene.floor = 0;
    scene.camera = {.eye = {0, 4, 0}};
    Renderer renderer({60, 60});
    const Image image = renderer.render(scene);
    // The sun is towards +Z, which is down the picture.
    EXPECT_LT(image.at(30, 24).green, 0.85 * image.at(30, 45).green);
}

}  // namespace
}  // namespace rumple::render
