// What each quality asks of the solver.
#pragma once

#include <rumple/world.h>

#include "deformable/solver/device.h"

namespace rumple {

template <class T>
struct Tolerance {
    T error{};  ///< A step's local error, over the size of the island's largest piece.
    /// How far the energy that a solve leaves would lift a piece on Earth, over its own size.
    T residual{};
    Forcing<T> forcing;
    /// Whether a step is solved again where its friction has changed much, or that waits a step.
    TruthOf<T> settles_friction{};
};

inline constexpr Tolerance<double> final_tolerance{3e-4, 2e-3, {0.03, 0.1}, true};
inline constexpr Tolerance<double> draft_tolerance{3e-3, 1.2e-2, {0.08, 0.1}, false};

/// s. What the solves leave adds up from step to step. So where substeps are given that are shorter
/// than this, the solves are that much closer, and the result converges as they shrink.
inline constexpr double usual_substep = 1.0 / 240;

/// For a step that is a whole substep (s), or else has been cut. In a blow or a crush, what a loose
/// solve leaves makes the next step harder, so there a draft solves as closely as a final.
template <std::floating_point T>
Tolerance<T> tolerance_for(Quality quality, double substep, bool is_cut) {
    const Tolerance<double>& asked = quality == Quality::draft ? draft_tolerance : final_tolerance;
    const Tolerance<double>& solve = is_cut ? final_tolerance : asked;
    const auto finer = [&](double part) { return T(part * min(substep / usual_substep, 1.0)); };
    return {T(asked.error),
            finer(solve.residual),
            {finer(solve.forcing.usual), finer(solve.forcing.gentle)},
            solve.settles_friction};
}

}  // namespace rumple
