// Preconditioned conjugate gradients (PCG), for any device.
#pragma once

#include "deformable/solver/device.h"

namespace rumple {

/// Returns the iterations. It also stops at a direction that has no positive curvature, and what it
/// has found by then still leads downhill.
template <class T>
CountOf<T> solve_pcg(PcgDevice<T>& device, const PcgTolerance<T>& tolerance) {
    // Stiff contacts can make up nearly all of the first r . z, and the first iteration takes that
    // away. So that the rest is solved too, that iteration counts as a fall by this factor at most.
    constexpr double first_fall = 10;

    device.begin_pcg();
    Variable<T> first = device.update_residual(0), error = first;
    device.update_direction(0, 0);
    Variable<CountOf<T>> iterations = 0;
    Variable<TruthOf<T>> is_convex = true;
    const auto goes_on = [&] {
        const T reduction =
            select(error < tolerance.enough, tolerance.least_reduction, tolerance.most_reduction);
        return is_convex && error > tolerance.quiet && error > reduction * reduction * first &&
               iterations < tolerance.most_iterations;
    };
    repeat_while(goes_on, [&] {
        const T curvature = device.multiply();
        is_convex = curvature > 0;
        when(is_convex, [&] {
            const T alpha = error / curvature;
            const T next = device.update_residual(alpha);
            device.update_direction(alpha, next / error);
            error = next;
            when(equal(iterations, 0), [&] { first = min(first, first_fall * error); });
            iterations += 1;
        });
    });
    device.end_pcg();
    return iterations;
}

}  // namespace rumple
