// The tetrahedron's formulas, in double precision, against finite differences.
#include "deformable/tetrahedron.h"

#include "core/rotation.h"
#include "support/assertions.h"
#include "support/random.h"

namespace rumple::testing {
namespace {

constexpr Triad<double> rest{{1, 0.1, 0}, {0.2, 0.8, -0.1}, {0, 0.3, 1.2}};
constexpr double corner_nudge = 1e-6;

Triad<double> slopes() {
    return slopes_of(rest);
}

Triad<double> gradient_at(const VolumeMaterial<double>& material, const Triad<double>& edges) {
    const VolumeGradient<double> parts =
        with_stvk(neo_hookean_gradient(material, shape_of(slopes()), edges), material, slopes(),
                  volume_state(slopes(), edges));
    return parts.shear + scaled(parts.normal, parts.bulk * parts.squeeze);
}

TEST(Tetrahedron, TheGradientIsTheEnergys) {
    Random random;
    for (int trial = 0; trial < 40; ++trial) {
        const VolumeMaterial<double> material{2, 5, 0, trial % 2 == 0 ? 1.0 : 0.0};
        const Triad<double> edges{random.vector(), random.vector(), random.vector()},
            way{random.vector(), random.vector(), random.vector()};
        const auto energy = [&](double by) {
            return volume_energy(material, volume_state(slopes(), edges + scaled(way, by)));
        };
        const auto [x, y, z] = gradient_at(material, edges);
        EXPECT_NEAR(dot(x, way.x) + dot(y, way.y) + dot(z, way.z),
                    (energy(corner_nudge) - energy(-corner_nudge)) / (2 * corner_nudge), 1e-6);
    }
}

TEST(Tetrahedron, TheTangentDoesWhatTheHessiansBlocksDo) {
    Random random;
    for (int trial = 0; trial < 20; ++trial) {
        const VolumeState<double> state =
            volume_state(Triad<double>{random.vector(), random.vector(), random.vector()});
        const VolumeHessian<double> hessian({2, 5, 0, trial % 2 == 0 ? 1.0 : 0.0}, state, 0.3);
        const Vec3 from = random.vector(), to = random.vector(), move = random.vector();
        Symmetric<double> symmetric;
        Vec3 skew;
        hessian.block(hessian.corner(from), hessian.corner(to), symmetric, skew);
        EXPECT_TRUE(
            near(hessian.tangent()(dyad(move, to)) * from, symmetric * move + cross(move, skew)));
        EXPECT_TRUE(near(hessian.tangent()(dyad(move, to)) * to, hessian.diagonal(to) * move));
    }
}

TEST(Tetrahedron, AtRestAndTurnedItHasNoForceAndTheExactHessian) {
    Random random;
    for (const double stvk : {0, 1}) {
        const VolumeMaterial<double> material{2, 5, 0, stvk};
        const Quat turn = rotation_by(random.vector());
        const Triad<double> edges{rotate(turn, rest.x), rotate(turn, rest.y), rotate(turn, rest.z)};
        EXPECT_TRUE(near(gradient_at(material, edges).x, {}));

        const VolumeState<double> state = volume_state(slopes(), edges);
        const VolumeHessian<double> hessian(material, state, 0);
        Symmetric<double> symmetric;
        Vec3 skew;
        hessian.block(hessian.corner(slopes().x), hessian.corner(slopes().y), symmetric, skew);
        const Vec3 way = random.vector();
        const Vec3 change =
            gradient_at(material, {edges.x, edges.y + way * corner_nudge, edges.z}).x /
            corner_nudge;
        EXPECT_TRUE(near(symmetric * way + cross(way, skew), change, 1e-4));
    }
}

}  // namespace
}  // namespace rumple::testing
