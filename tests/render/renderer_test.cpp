#include "render/renderer.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "core/rotation.h"
#include "geometry/primitives.h"
#include "geometry/smooth_surface.h"
#include "gpu/cloud.h"
#include "render/batch.h"
#include "render/camera.h"
#include "render/palette.h"
#include "support/assertions.h"

namespace rumple::render {
namespace {

using testing::fails_with;

constexpr ImageSize size{150, 100};
constexpr Color red{0.8, 0.1, 0.1}, blue{0.1, 0.1, 0.8}, black{0, 0, 0};

/// Where a point appears: from -1 to 1 across the picture, and up it.
Vec2 project(const Camera& camera, const Vec3& point, double aspect) {
    const Axes axes = view_axes(camera.eye - camera.target, camera.up);
    const Vec3 offset = point - camera.eye;
    const double half_height = -dot(offset, axes.back) * view_slope(camera.field_of_view);
    return {dot(offset, axes.right) / (half_height * aspect), dot(offset, axes.up) / half_height};
}

int brightness(Pixel pixel) {
    return (pixel.red + pixel.green + pixel.blue) / 3;
}

/// The share of the pixels that differ by more than a few levels.
double difference(const Image& a, const Image& b) {
    double count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
        if (distance_squared(a.pixels[i], b.pixels[i]) > 12 * 12) ++count;
    }
    return count / a.pixels.size();
}

Camera looking_down(double height) {
    return {.eye = {0, height, 0}};
}

Drawable sheet(double side, const Vec3& center, Color color = {0.7, 0.7, 0.7}) {
    return {instance_of(make_grid({side, side}, {9, 9}, center)), color};
}

/// Gives the drawable a mesh of its own, to be changed before it is drawn.
Mesh& edited(Drawable& drawable) {
    const auto mesh = std::make_shared<Mesh>(*drawable.surface.mesh);
    drawable.surface.mesh = mesh;
    return *mesh;
}

/// The same surface with every triangle on points of its own, and every third one turned over.
Mesh as_soup(const Mesh& mesh) {
    std::vector<Vec3> points;
    Faces faces;
    for (const Triangle& triangle : mesh.faces->triangles) {
        const auto first = static_cast<std::uint32_t>(points.size());
        for (const std::uint32_t point : triangle) points.push_back(mesh.points[point]);
        faces.add(faces.size() % 3 == 0 ? Triangle{first, first + 2, first + 1}
                                        : Triangle{first, first + 1, first + 2});
    }
    return make_mesh(points, faces);
}

class Picture : public ::testing::Test {
public:
    Image render() { return renderer.render(scene); }

    [[nodiscard]] Pixel seen_at(const Image& image, const Vec3& point) const {
        const Vec2 place = project(scene.camera, point, size.aspect());
        return image.at(static_cast<int>((1 + place.x) / 2 * size.width),
                        static_cast<int>((1 - place.y) / 2 * size.height));
    }
    Pixel seen_at(const Vec3& point) { return seen_at(render(), point); }

    void frame() {
        Bounds bounds;
        for (const Drawable& drawable : scene.drawables) {
            for (const Vec3& point : drawable.surface.mesh->points) bounds.grow(point);
        }
        scene.camera = framing_camera(bounds, size.aspect());
    }

    Renderer renderer{size};
    Scene scene;
};

TEST_F(Picture, InstancesLookLikeMeshesOfTheirOwn) {
    const Instance shared = instance_of(make_cylinder(0.2, 0.5, {50, 0, 0}));
    for (const double k : {-1.0, 0.4, 1.5}) {
        const Affine placing = affine_of({{k, 0.5, 0}, normalized(Quat{k, 0.3, 0, 1})}, {k, 1, 2});
        scene.drawables.push_back(
            {{shared.mesh, placing * affine_of({{-50, 0, 0}, {}})}, k < 1 ? red : blue, black});
    }
    scene.floor = 0;
    scene.camera = {.eye = {0, 3, 5}};
    Batch batch;
    batch.fill(scene, find_scene_sphere(scene), 480);
    EXPECT_EQ(batch.opaque.at(0).copies, 3);
    EXPECT_EQ(batch.indices.size(), 3 * shared.mesh->faces->triangles.size());
    const Image instanced = render();
    for (Drawable& drawable : scene.drawables)
        drawable.surface = instance_of(drawable.surface.placed());
    EXPECT_LT(difference(instanced, render()), 0.005);
    scene.drawables.pop_back();
    EXPECT_GT(difference(instanced, render()), 0.01);
}

TEST_F(Picture, PointsOnTheDeviceAreDrawnFromThere) {
    const Mesh ball = as_soup(make_icosphere(0.5, 3));
    Mesh moved = ball;
    for (Vec3& point : moved.points) point.x += 0.2;
    scene = {.drawables = {{instance_of(moved), red}, sheet(0.3, {-0.8, 0, 0})},
             .camera = looking_down(4)};
    const Image expected = render();
    const auto cloud = std::make_shared<gpu::Cloud>(std::make_shared<gpu::Compute>(),
                                                    moved.points.size() + 2, Vec3{1, 2, 3});
    moved.points.insert(moved.points.begin(), 2, {});
    cloud->write(moved.points);
    Mesh stale = ball;
    scene.drawables[0].surface = instance_of(stale);
    EXPECT_GT(difference(expected, render()), 0.03);
    stale.on_device.cloud = cloud;
    stale.on_device.first = 2;
    scene.drawables[0].surface = instance_of(std::move(stale));
    EXPECT_LT(difference(expected, render()), 0.003);
}

TEST_F(Picture, ShadowsAreDarkAndSoftenWithDistance) {
    scene.floor = 0;
    // Looks down from under a sheet at 0.8 m of floor across the edge of its shadow.
    const auto penumbra = [&](double height) {
        scene.drawables = {sheet(2, {0, height, 0})};
        scene.camera = {.eye = {0.7 * height, 0.9 * height, 1 - 0.6 * height},
                        .target = {0.7 * height, 0, 1 - 0.6 * height},
                        .field_of_view = 360 / std::numbers::pi * std::atan(0.4 / (0.9 * height))};
        const Image image = render();
        const int lit = brightness(image.at(size.width / 2, size.height - 1));
        const int dark = brightness(image.at(size.width / 2, 0));
        EXPECT_LT(dark, lit - 50);
        int count = 0;
        for (int y = 0; y < size.height; ++y) {
            const int value = brightness(image.at(size.width / 2, y));
            if (std::abs(2 * value - lit - dark) < (lit - dark) / 2) ++count;
        }
        return count;
    };
    const int near = penumbra(0.125);
    EXPECT_GE(near, 1);
    EXPECT_GT(penumbra(1), 2 * near);
}

TEST_F(Picture, ClothShadowsItselfButHasNoAcne) {
    scene.camera = looking_down(3);
    for (const double slope : {0.0, 0.5, -0.8}) {
        Drawable cloth = sheet(4, {});
        cloth.cloth = true;
        cloth.roughness = 1;
        for (Vec3& point : edited(cloth).points) point.y = slope * point.x;
        scene.drawables = {cloth};
        const auto [least, most] = std::ranges::minmax(render().pixels, {}, brightness);
        EXPECT_LE(brightness(most) - brightness(least), 12) << slope;
    }
    scene.drawables = {sheet(2, {})};
    const int open = brightness(seen_at({0.1, 0, 0}));
    for (Vec3& point : edited(scene.drawables[0]).points) {
        if (point.x < -0.3) point = {-0.25, -0.25 - point.x, point.z};
    }
    EXPECT_LT(brightness(seen_at({0.1, 0, 0})), open - 40);
}

TEST_F(Picture, EachSideHasItsColourAndLightShinesThroughCloth) {
    scene = {.drawables = {sheet(1, {}, red)}, .camera = looking_down(3)};
    scene.drawables[0].back_color = blue;
    const Pixel front = seen_at({});
    EXPECT_GT(front.red, front.blue + 100);

    scene.camera = looking_down(-3);
    const Pixel back = seen_at({});
    EXPECT_GT(back.blue, back.red + 60);
    scene.drawables[0].cloth = true;
    EXPECT_GT(seen_at({}).blue, back.blue + 15);
}

TEST_F(Picture, PointsShowTheirOwnColoursAlsoOnCopies) {
    Drawable painted = sheet(1, {}, black);
    painted.has_point_colors = true;
    Mesh& mesh = edited(painted);
    std::vector<double> reds, blues;
    for (const Vec3& point : mesh.points) {
        reds.push_back(0.5 - point.x);
        blues.push_back(0.5 + point.x);
    }
    mesh.attributes = {{"red", std::make_shared<std::vector<double>>(reds)},
                       {"green", std::make_shared<std::vector<double>>(reds.size())},
                       {"blue", std::make_shared<std::vector<double>>(blues)}};
    scene = {.drawables = {painted, painted}, .camera = looking_down(3)};
    scene.drawables[1].surface.placing.origin = {0, -1, 0};
    const Pixel left = seen_at({-0.4, 0, 0}), right = seen_at({0.4, 0, 0});
    EXPECT_GT(left.red, left.blue + 100);
    EXPECT_GT(right.blue, right.red + 100);
}

TEST_F(Picture, TranslucencyShowsWhatIsBehindInAnyOrder) {
    scene = {.drawables = {sheet(1, {0, 1, 0}, red), sheet(1, {}, blue)},
             .camera = looking_down(4)};
    const Pixel opaque = seen_at({});
    for (Drawable& drawable : scene.drawables) drawable.opacity = 0.5;
    const Image image = render();
    const Pixel mixed = seen_at(image, {});
    EXPECT_GT(mixed.blue, opaque.blue + 40);
    EXPECT_GT(mixed.red, mixed.blue);
    std::ranges::reverse(scene.drawables);
    EXPECT_EQ(render().pixels, image.pixels);
}

TEST_F(Picture, ShadowsDeepenWithOpacity) {
    scene = {.drawables = {sheet(1, {0, 1, 0})}, .floor = 0, .camera = looking_down(8)};
    int last = 255;
    for (const double opacity : {0.0, 0.3, 0.7, 1.0}) {
        scene.drawables[0].opacity = opacity;
        const int shade = brightness(seen_at({0.8, 0, -0.7}));
        EXPECT_LT(shade, last - 8) << opacity;
        last = shade;
    }
}

TEST_F(Picture, EdgesAreAntialiased) {
    scene = {.drawables = {sheet(1, {}, black)}, .camera = looking_down(4)};
    scene.camera.up = {1, 0, 3};
    const Image image = render();
    const int outside = brightness(image.at(0, 0)), inside = brightness(seen_at(image, {}));
    EXPECT_GT(std::ranges::count_if(image.pixels,
                                    [&](Pixel pixel) {
                                        const int value = brightness(pixel);
                                        return value > inside + 25 && value < outside - 25;
                                    }),
              100);
}

TEST_F(Picture, SeamsAndWindingDoNotShow) {
    scene.drawables = {{instance_of(make_icosphere(1, 1)), red}};
    frame();
    const Image whole = render();
    scene.drawables[0].surface = instance_of(as_soup(*scene.drawables[0].surface.mesh));
    EXPECT_LT(difference(render(), whole), 0.001);
}

TEST_F(Picture, IsTheSameAtAnyScaleAndPlace) {
    const auto picture = [&](double scale, const Vec3& origin) {
        scene = {.drawables = {{instance_of(make_sphere(scale, origin + Vec3{0, scale, 0})), red},
                               sheet(3 * scale, origin, blue)},
                 .floor = origin.y};
        frame();
        return render();
    };
    const Image reference = picture(1, {});
    const Pixel on_floor = seen_at(reference, {-1.2, 0, 1.2});
    EXPECT_GT(on_floor.blue, on_floor.red + 100);
    EXPECT_LT(difference(picture(1.0 / 1024, {}), reference), 0.001);
    EXPECT_LT(difference(picture(50, {}), reference), 0.01);
    EXPECT_LT(difference(picture(0.01, {1e4, -1e4, 1e4}), reference), 0.01);
}

TEST_F(Picture, AHugeSetDoesNotCoarsenTheShadowsInView) {
    scene.drawables = {{instance_of(make_sphere(0.3, {0, 0.5, 0})), red}, sheet(3, {})};
    scene.camera = {.eye = {0, 3, 1}};
    const Image small = render();
    scene.drawables[1] = sheet(2000, {});
    EXPECT_LT(difference(render(), small), 0.02);
}

TEST_F(Picture, AWireframeDrawsEdgesAndLeavesFaces) {
    scene = {.drawables = {{instance_of(make_box({1, 1, 1}))}}, .camera = looking_down(4)};
    const Image plain = render();
    scene.drawables[0].wireframe = true;
    const Image wired = render();
    EXPECT_GT(difference(wired, plain), 0.01);
    EXPECT_EQ(seen_at(wired, {}), seen_at(plain, {}));
}

TEST_F(Picture, NothingToDrawGivesTheBackdropAndLeavesNoTrace) {
    frame();
    const Image empty = render();
    EXPECT_THAT(empty.pixels, ::testing::Each(empty.pixels[0]));
    scene.drawables = {sheet(1, {}, red)};
    EXPECT_GT(difference(render(), empty), 0.05);
    for (Vec3& point : edited(scene.drawables[0]).points) point = {};
    scene.drawables.emplace_back();
    EXPECT_EQ(render().pixels, empty.pixels);
    scene.floor = 100;  // Not drawn from below.
    EXPECT_EQ(render().pixels, empty.pixels);
}

TEST_F(Picture, RefusesWhatCannotBeDrawn) {
    for (const ImageSize bad : {ImageSize{0, 10}, ImageSize{10, -1}, ImageSize{8193, 10}}) {
        EXPECT_TRUE(fails_with("from 1 to 8192", [&] { const Renderer other(bad); }));
    }
    scene.camera = {.eye = {}};
    EXPECT_TRUE(fails_with("eye is at its target", [&] { render(); }));
    scene.camera = {.field_of_view = 180};
    EXPECT_TRUE(fails_with("field of view", [&] { render(); }));
    scene = {.drawables = {sheet(1, {NAN, 0, 0})}};
    EXPECT_TRUE(fails_with("not finite", [&] { render(); }));
    EXPECT_EQ(Renderer({1, 1}).render({}).pixels.size(), 1);
}

TEST(Framing, TheBoundsJustFit) {
    const Vec3 low{1e4, -3, 2};
    for (const Vec3& extent : {Vec3{1, 1, 1}, Vec3{2, 0, 2}, Vec3{0, 30, 0}, Vec3{1e-3, 0, 0}}) {
        for (const double aspect : {0.3, 1.5, 2.5}) {
            const Camera camera = framing_camera({low, low + extent}, aspect);
            double farthest = 0;
            for (int corner = 0; corner < 8; ++corner) {
                const Vec3 offset{extent.x * (corner & 1), extent.y * ((corner >> 1) & 1),
                                  extent.z * (corner >> 2)};
                const Vec2 place = project(camera, low + offset, aspect);
                farthest = std::max({farthest, abs(place.x), abs(place.y)});
            }
            EXPECT_NEAR(farthest, 0.95, 0.04);
        }
    }
}

TEST(SmoothSurface, KeepsTheRimsOfSolidsSharpAndTheFoldsOfClothSmooth) {
    const Mesh cylinder = as_soup(make_cylinder(1, 2));
    const SmoothSurface solid(cylinder, true);
    const std::vector<Vec3> normals = solid.normals(cylinder.points);
    for (std::size_t vertex = 0; vertex < normals.size(); ++vertex) {
        const Vec3& point = cylinder.points[solid.points()[vertex]];
        const double outward = abs(dot(normals[vertex], {point.x, 0, point.z}));
        EXPECT_NEAR(max(outward, abs(normals[vertex].y)), 1, 1e-9);
    }
    const Mesh box = make_box({1, 1, 1});
    EXPECT_EQ(SmoothSurface(box, true).points().size(), 24);
    EXPECT_EQ(SmoothSurface(box, false).points().size(), 8);
}

TEST(SmoothSurface, FitsAnotherPoseUntilASeamOpens) {
    Mesh mesh = as_soup(make_box({1, 1, 1}));
    const SmoothSurface surface(mesh, true);
    for (Vec3& point : mesh.points) point.x += point.y;
    EXPECT_TRUE(surface.fits(mesh, true));
    EXPECT_FALSE(surface.fits(mesh, false));
    mesh.points[0].x += 0.01;
    EXPECT_FALSE(surface.fits(mesh, true));
}

TEST(Water, ItShowsItsBedFromAboveAndTheSkyFromLowDown) {
    Drawable water = sheet(40, {}, blue);
    water.water = true;
    water.opacity = 0.3;
    const auto redness = [&](const Camera& camera, const Color& bed) {
        const Image image = Renderer(size).render(
            {.drawables = {sheet(40, {0, -0.01, 0}, bed), water}, .camera = camera});
        return int{image.pixels[50 * 150 + 75].red};
    };
    EXPECT_GT(redness(looking_down(3), red) - redness(looking_down(3), black), 80);
    const Camera low{.eye = {0, 0.15, 3}};
    EXPECT_LT(redness(low, red) - redness(low, black), 40);
    EXPECT_GT(redness(low, black), redness(looking_down(3), black) + 80);
}

}  // namespace
}  // namespace rumple::render
