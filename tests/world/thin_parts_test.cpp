// Soft bodies that are given as tetrahedra, and are only a few of them thick.
#include <rumple/soft.h>

#include <algorithm>

#include "support/assertions.h"
#include "world/world_data.h"

namespace rumple::testing {
namespace {

using Counts = std::array<std::uint32_t, 3>;

/// Boxes of 2 cm from the origin, each cut into six in the same way, which locks the most. `has`
/// says which boxes there are.
template <class Has>
SoftMesh boxes(const Counts& counts, const Has& has) {
    const Counts steps{1, counts[0] + 1, (counts[0] + 1) * (counts[1] + 1)};
    SoftMesh mesh;
    for (std::uint32_t k = 0; k < steps[2] * (counts[2] + 1); ++k) {
        const Counts at{k % steps[1], k % steps[2] / steps[1], k / steps[2]};
        mesh.points.push_back({0.02 * at[0], 0.02 * at[1], 0.02 * at[2]});
        if (at[0] == counts[0] || at[1] == counts[1] || at[2] == counts[2] || !has(at)) continue;
        Counts way = steps;
        do {
            mesh.tetrahedra.push_back(
                {k, k + way[0], k + way[0] + way[1], k + way[0] + way[1] + way[2]});
        } while (std::ranges::next_permutation(way).found);
    }
    return mesh;
}

SoftMesh block(const Counts& counts) {
    return boxes(counts, [](const Counts& /*at*/) { return true; });
}

/// A body that is pinned up to x = `root`, and whose motion dies away.
struct Cantilever {
    World world = World::create({.drag = 25, .threads = 1}).value();
    SoftMesh mesh;
    std::vector<Pin> pins;
    SoftId id;

    Cantilever(SoftMesh given, double root, const SoftMaterial& material) : mesh(std::move(given)) {
        for (std::uint32_t k = 0; k < mesh.points.size(); ++k) {
            if (mesh.points[k].x < root + 1e-6) pins.push_back({k});
        }
        id = add_soft(world, {.mesh = mesh, .material = material, .pins = pins}).value();
    }

    /// m: how far the first point of its far end has moved, half a second on.
    Vec3 settle(std::size_t tip) {
        for (int frame = 0; frame < 30; ++frame) step(world, 1.0 / 60).value();
        std::vector<Vec3> now(mesh.points.size());
        read_positions(world, id, now).value();
        return now[tip] - mesh.points[tip];
    }
};

/// m: by Euler and Bernoulli, that of a beam of water's density under its own weight.
double beam_sag(double span, double depth, double young) {
    return 1.5 * 1000 * earth_gravity * std::pow(span, 4) / (young * square(depth));
}

TEST(ThinTetrahedra, BendAsBeamsDoAndToNeitherSide) {
    for (const std::uint32_t across : {1U, 2U}) {
        const double young = 5e7 / (across * across), theory = beam_sag(0.4, 0.02 * across, young);
        Cantilever beam(block({21, across, across}), 0.02, {.young = young});
        const Vec3 sag = beam.settle(21);
        EXPECT_NEAR(-sag.y, theory, 0.1 * theory) << across;
        EXPECT_NEAR(sag.z, 0, 0.02 * theory) << across;
        const BodyMeasures measures = measure(beam.world, beam.id).value();
        EXPECT_NEAR(measures.mass, 21 * across * across * 0.008, 1e-5);
        // Half of the work of its weight, whose mean sag is 2/5 of the tip's.
        const double work = 20 * across * across * 0.008 * earth_gravity * 0.4 * theory;
        EXPECT_NEAR(measures.elastic, work / 2, 0.1 * work / 2) << across;
    }
}

TEST(ThinTetrahedra, ALimbOfAThickBodyBendsAndTheBodyStaysLinear) {
    const auto has = [](const Counts& at) { return at[0] < 8 || (at[1] == 0 && at[2] == 0); };
    Cantilever body(boxes({28, 8, 8}, has), 0.16, {.young = 5e7});
    const double theory = beam_sag(0.4, 0.02, 5e7);
    EXPECT_NEAR(-body.settle(28).y, theory, 0.1 * theory);
    const SoftParts& soft = *body.world.data().deformables[0].soft();
    EXPECT_LT(soft.quadratics.size(), soft.tetrahedra.size() / 10);
}

TEST(Tetrahedra, ThickOrThinTheyYieldAtTheStressThatIsGiven) {
    for (const std::uint32_t across : {1U, 6U}) {
        World world = World::create({.gravity = {}, .drag = 25, .threads = 1}).value();
        const SoftMesh mesh = block({6, across, across});
        std::vector<Vec3> now = mesh.points;
        // An even stretch of 20%, at constant volume. Its von Mises stress is 3 mu times its
        // strain.
        for (Vec3& point : now) point = row_product(point, {1.2, 1 / sqrt(1.2), 1 / sqrt(1.2)});
        std::vector<Pin> pins(now.size());
        for (std::uint32_t k = 0; k < now.size(); ++k) pins[k].point = k;
        const SoftId id = add_soft(world, {.mesh = mesh,
                                           .positions = now,
                                           .material = {.young = 2.9e5, .yield = 1.5e4},
                                           .pins = pins})
                              .value();
        for (int frame = 0; frame < 30; ++frame) {
            step(world, 1.0 / 60).value();
            set_pin_weights(world, id, std::vector(pins.size(), frame < 3 ? 1.0 : 0.0)).value();
        }
        read_positions(world, id, now).value();
        EXPECT_NEAR((now[6].x - now[0].x) / 0.12, 1.2 * std::exp(-0.05), 0.015) << across;
    }
}

TEST(ThinTetrahedra, TheGivenPinsMoveAndLetGoOfAllThatIsBetweenThem) {
    Cantilever beam(block({4, 1, 1}), 0.02, {.young = 1e7});
    std::vector<Vec3> targets;
    targets.reserve(beam.pins.size());
    for (const Pin& pin : beam.pins)
        targets.push_back(beam.mesh.points[pin.point] + Vec3{0, 0, 0.01});
    move_pins(beam.world, beam.id, targets).value();
    EXPECT_NEAR(beam.settle(4).z, 0.01, 1e-4);
    set_pin_weights(beam.world, beam.id, std::vector(beam.pins.size(), 0.0)).value();
    EXPECT_LT(beam.settle(4).y, -0.1);
    EXPECT_LT(measure(beam.world, beam.id).value().elastic, 1e-6);
}

}  // namespace
}  // namespace rumple::testing
