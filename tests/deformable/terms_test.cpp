// The formulas of contact, friction and cells, against finite differences.
#include "deformable/cell.h"
#include "deformable/terms/friction.h"
#include "deformable/terms/normal_spring.h"
#include "support/assertions.h"
#include "support/random.h"

namespace rumple::testing {
namespace {

TEST(NormalSpring, ItsPushAndSlopeAreTheEnergysOnTheToeAndBeyond) {
    const NormalSpring<double> spring{500, 0.3};
    constexpr double nudge = 1e-6;
    for (const double depth : {-0.1, 0.05, 0.29, 0.31, 2.0}) {
        EXPECT_NEAR(spring.push(depth),
                    (spring.energy(depth + nudge) - spring.energy(depth - nudge)) / (2 * nudge),
                    1e-5);
        EXPECT_NEAR(spring.slope(depth),
                    (spring.push(depth + nudge) - spring.push(depth - nudge)) / (2 * nudge), 1e-5);
        EXPECT_NEAR(spring.depth_at(spring.push(depth)), max(depth, 0.0), 1e-12);
    }
}

TEST(Friction, ItsForceIsTheEnergysWhetherItSticksOrSlips) {
    Contact contact;
    contact.normal = {0, 1, 0};
    contact.friction = 0.5F;
    contact.memory.grip = {0.2F, 0, 0.1F};
    Random random;
    int stuck = 0;
    for (int trial = 0; trial < 40; ++trial) {
        const Vec3f motion = vector_cast<float>(random.vector(0.15));
        const Vec3f way = vector_cast<float>(random.vector(1e-3));
        const auto at = [&](const Vec3f& moved) { return Friction<float>(contact, 10, moved, 2); };
        EXPECT_NEAR(-dot(at(motion).force, way),
                    (at(motion + way).energy - at(motion - way).energy) / 2, 5e-6);
        EXPECT_LE(length(at(motion).force), 1.00001);
        stuck += at(motion).sticks() ? 1 : 0;
    }
    EXPECT_GT(stuck, 5);
    EXPECT_LT(stuck, 35);
}

TEST(Cell, ItsHourglassModesAreBlindToAnyEvenStrainAndSeeEachCorner) {
    Random random;
    const Vec3 x = random.vector(), y = random.vector(), z = random.vector();
    const HourglassStiffness<double> unit{1, 1, 1, 1};
    const CellEdges<double> even{x, y, x + y, z, z + x, y + z, x + y + z};
    EXPECT_NEAR(hourglass_energy(unit, hourglass_of(even)), 0, 1e-24);

    using Edges = CellEdges<double>;
    unsigned corner = 0;
    for (const auto edge :
         {&Edges::a, &Edges::b, &Edges::c, &Edges::d, &Edges::e, &Edges::f, &Edges::g}) {
        Edges moved = even;
        (moved.*edge).x += 1;
        const Hourglass<double> modes = hourglass_of(moved);
        ++corner;
        // The forces take these signs to be the modes' gradients.
        EXPECT_NEAR(modes.xy.x, hourglass_sign(3, corner), 1e-12);
        EXPECT_NEAR(modes.yz.x, hourglass_sign(6, corner), 1e-12);
        EXPECT_NEAR(modes.zx.x, hourglass_sign(5, corner), 1e-12);
        EXPECT_NEAR(modes.xyz.x, hourglass_sign(7, corner), 1e-12);
    }
}

}  // namespace
}  // namespace rumple::testing
