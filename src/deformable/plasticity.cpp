#include "deformable/plasticity.h"

#include "solids/mass.h"

namespace rumple {
namespace {

/// Under this part of its volume, a point's deformation says nothing of its shape.
constexpr double least_volume = 0.2;
/// The most that a rest shape may be flattened, as the root of the sum of the squares of the three
/// factors. Past that an element is a sliver, which would slow every solve.
constexpr double most_flattening = 6;

/// The yield stress grows as a pulled bar's section shrinks, so that it keeps bearing the same
/// force. With less, it would neck at once, in one layer of elements however thin (Considere's
/// condition).
double hardening_of(const Triad<double>& recovery) {
    const Symmetric<double> squares = volume_state(recovery).strain * 2 + scaled_identity(1.0);
    double sum = 0;
    for (const Vec3& axis : principal_axes(squares))
        sum += square(std::log(dot(axis, squares * axis)) / 2);
    return std::exp(2 * sqrt(sum * 2 / 3));
}

}  // namespace

// The return is in logarithmic strain, which keeps the volume exactly.
PlasticState<double> after_flow(const PlasticState<double>& before,
                                const Triad<double>& deformation, const Hourglass<double>& modes,
                                double scale) {
    const VolumeState<double> elastic = volume_state(deformation * before.recovery);
    const double volume = 1 + elastic.swelling;
    if (!(volume > least_volume)) return before;
    const Symmetric<double> squares = elastic.strain * 2 + scaled_identity(1.0);
    Symmetric<double> step;
    for (const Vec3& axis : principal_axes(squares)) {
        const double stretch = sqrt(dot(axis, squares * axis)) / std::cbrt(volume);
        step = step + outer(axis) * std::pow(stretch, scale - 1);
    }
    const Triad<double> recovery = before.recovery * step;
    if (length_squared(recovery.x) + length_squared(recovery.y) + length_squared(recovery.z) >
        square(most_flattening))
        return before;
    const Triad<double> back = scaled(transposed(slopes_of(deformation)), 1 - scale);
    const auto& [xy, yz, zx, xyz] = before.bent;
    return {
        recovery,
        {xy + back * modes.xy, yz + back * modes.yz, zx + back * modes.zx, xyz + back * modes.xyz},
        hardening_of(recovery),
        0};
}

}  // namespace rumple
