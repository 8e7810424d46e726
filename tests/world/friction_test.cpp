// Coulomb's law: no creep below the limit, and the right acceleration above it.
#include <numbers>

#include "core/rotation.h"
#include "geometry/primitives.h"
#include "support/assertions.h"
#include "support/environment.h"
#include "world/shot.h"

namespace rumple::testing {
namespace {

enum class Floor : std::uint8_t { box, triangles };

/// A floor that falls toward -X, with a patch that lies on it.
struct Slope {
    Slope(const WorldDef& def, Floor floor, double degrees, double friction = 0.5)
        : shot(def), angle(degrees), radians(degrees * std::numbers::pi / 180) {
        lay(make_grid({0.3, 0.3}, {9, 9}, {0.007, 0.0005, 0.011}));
        const Quat tilt = rotation_about({0, 0, 1}, radians);
        if (floor == Floor::box) {
            shot.add_shape(box_shape({4, 1, 4}), {rotate(tilt, {0, -0.5, 0}), tilt}, friction);
        } else {
            shot.add_mesh(turned(make_grid({4, 1}, {41, 11}), {0, 0, 1}, degrees), friction);
        }
    }

    Shot::Body& lay(const Mesh& level) {
        return shot.add_cloth(turned(level, {0, 0, 1}, angle), {.material = plain_cloth()});
    }

    /// m/s^2, down the slope.
    double acceleration() {
        shot.run(0.25);
        const Vec3 before = shot.measure(shot.bodies[0]).velocity;
        shot.run(1);
        return dot(before - shot.measure(shot.bodies[0]).velocity,
                   {std::cos(radians), std::sin(radians), 0});
    }

    [[nodiscard]] double coulomb(double friction) const {
        return gravity * (std::sin(radians) - friction * std::cos(radians));
    }

    Shot shot;
    double angle, radians;
};

/// Points may slip 0.1 mm in 60 s. A shorter run carries the rate of its second half on to then.
void expect_no_creep(Shot& shot) {
    const auto slip = [&] {
        double greatest = 0;
        for (const Shot::Body& body : shot.bodies) {
            if (body.cloth) greatest = max(greatest, greatest_difference(body.mesh, body.first));
        }
        return greatest;
    };
    const double half = full_size() ? 30 : 3;
    shot.run(half);
    const double halfway = slip();
    shot.run(half);
    EXPECT_LT(slip() + max(slip() - halfway, 0.0) * (60 - 2 * half) / half, 1e-4)
        << halfway << " m by " << half << " s, and " << slip() << " m by " << 2 * half << " s";
}

RUMPLE_FOR_EACH_QUALITY(Friction);

void expect_two_patches_to_hold(const WorldDef& def, Floor floor) {
    Slope slope(def, floor, 20);
    slope.lay(turned(make_grid({0.15, 0.15}, {6, 6}, {0.003, 0.0015, 0.002}), {0, 1, 0}, 20));
    expect_no_creep(slope.shot);
}

TEST_P(Friction, HoldsTwoPatchesOnABoxAt20Degrees) {
    expect_two_patches_to_hold(with_quality(), Floor::box);
}

TEST_P(Friction, HoldsTwoPatchesOnTrianglesAt20Degrees) {
    expect_two_patches_to_hold(with_quality(), Floor::triangles);
}

TEST_P(Friction, HoldsClothThatIsPressedOnAWall) {
    ClothMaterial material = plain_cloth();
    material.pressure = -100;  // 2 N on 0.039 N of cloth.
    Shot shot(with_quality());
    shot.add_cloth(turned(make_grid({0.1, 0.2}, {5, 9}, {0, 0.0005, 0}), {1, 0, 0}, 90),
                   {.material = material});
    shot.add_shape(box_shape({1, 1, 1}), {{0, 0, -0.5}});
    expect_no_creep(shot);
}

TEST_P(Friction, LetsAPatchSlideDownABoxAt30Degrees) {
    Slope slope(with_quality(), Floor::box, 30);
    EXPECT_NEAR(slope.acceleration(), slope.coulomb(0.5), 0.02 * slope.coulomb(0.5));
}

TEST_P(Friction, LetsAPatchSlideDownTrianglesAt30Degrees) {
    Slope slope(with_quality(), Floor::triangles, 30);
    EXPECT_NEAR(slope.acceleration(), slope.coulomb(0.5), 0.02 * slope.coulomb(0.5));
}

// From the first frame on, v = (1 - mu) g t. A patch that lands has the same, as all the normal
// impulse that it missed comes with the landing.
TEST_P(Friction, LetsAPatchSlideFromRestAtOnce) {
    const auto expect_to_slide = [](int substeps, double height) {
        WorldDef def = with_quality();
        def.gravity = {gravity, -gravity, 0};
        def.substeps = substeps;
        Shot shot(def);
        ClothMaterial material = plain_cloth();
        material.friction = 0.8;
        const auto& patch = shot.add_cloth(make_grid({0.3, 0.3}, {9, 9}, {0, 0.0005 + height, 0}),
                                           {.material = material});
        shot.add_ground(0.8);
        for (int frame = 0; frame < 6; ++frame) {
            shot.run(1.0 / 60);
            EXPECT_NEAR(shot.measure(patch).velocity.x, 0.2 * gravity * shot.time, 0.003)
                << substeps << " substeps, from " << height << " m, in frame " << frame;
        }
    };
    expect_to_slide(0, 0);
    expect_to_slide(16, 0);
    expect_to_slide(0, 1e-4);
}

TEST_P(Friction, OfAPairIsTheGeometricMean) {
    for (const double friction : {0.0, 0.02}) {
        Slope slope(with_quality(), Floor::box, 10, friction);
        const double expected = slope.coulomb(sqrt(0.5 * friction));
        EXPECT_NEAR(slope.acceleration(), expected, 0.02 * expected) << friction;
    }
}

TEST_P(Friction, StopsAThrownPatchAtTheSameDistanceInAnyDirection) {
    for (const Vec3& heading : {Vec3{1, 0, 0}, Vec3{0.6, 0, -0.8}}) {
        Shot shot(with_quality());
        const auto& patch = shot.add_cloth(make_grid({0.3, 0.3}, {9, 9}, {0, 0.0005, 0}),
                                           {.material = plain_cloth(), .velocity = heading * 2});
        shot.add_ground();
        shot.run(0.75);
        const double distance = square(2.0) / (2 * 0.5 * gravity);
        EXPECT_TRUE(near(shot.measure(patch).center, heading * distance, 0.02 * distance));
    }
}

TEST_P(Friction, CarriesAPatchOnAFloorThatMovesAndTurns) {
    // The floor starts at once, so the patch slips until it has caught up. Then it rides.
    const auto pose_at = [](double time) {
        return Pose{{0.5 * time, 0.1 * time, 0}, rotation_about({0, 1, 0}, 0.5 * time)};
    };
    for (const Floor kind : {Floor::box, Floor::triangles}) {
        SCOPED_TRACE(kind == Floor::box ? "box" : "triangles");
        Shot shot(with_quality());
        const auto& patch = shot.add_cloth(make_grid({0.3, 0.3}, {9, 9}, {0.01, 0.1005, 0.02}),
                                           {.material = plain_cloth()});
        auto& floor = kind == Floor::box ? shot.add_shape(box_shape({1, 0.2, 1}), {})
                                         : shot.add_mesh(make_box({1, 0.2, 1}, {6, 2, 6}));
        const auto animate = [&](double time) {
            if (kind == Floor::box) {
                shot.move(floor, pose_at(time));
            } else {
                shot.move(floor, [&](const Vec3& p) { return to_world(pose_at(time), p); });
            }
        };
        const auto on_floor = [&] {
            const Pose pose = pose_at(shot.time);
            return mapped(patch.mesh, [&](const Vec3& p) {
                return rotate(inverse(pose.orientation), p - pose.position);
            });
        };
        shot.watch(0.5, animate);
        const Mesh caught_up = on_floor();
        EXPECT_LT(greatest_difference(caught_up, patch.first), 0.04);  // v^2 / (2 mu g) is 25 mm.
        shot.watch(2, animate);
        EXPECT_LT(greatest_difference(on_floor(), caught_up), 1e-4);
    }
}

}  // namespace
}  // namespace rumple::testing
