// The proximal operators of the `prox` method. Theory: docs/rigid-methods.md.
#pragma once

#include <rumple/prox.h>

#include <algorithm>

#include "collision/friction_cone.h"

namespace rumple {

inline double prox_normal(ProxSettings::Normal kind, double trial) {
    if (kind == ProxSettings::Normal::origin) return 0;
    return kind == ProxSettings::Normal::infinity ? trial : max(trial, 0.0);
}

/// The arguments are those of `project_on_cone`.
inline Vec3 prox_friction(ProxSettings::Friction kind, const Vec3& trial, Vec3 coefficients,
                          double load, const Vec3& mobility) {
    using Friction = ProxSettings::Friction;
    if (kind == Friction::infinity) return trial;
    if (kind == Friction::origin || load <= 0) return {};
    if (kind == Friction::box_model) {
        const Vec3 limit{coefficients.x * load, coefficients.y * load, 0};
        return min(max(trial, -limit), limit);
    }
    if (kind != Friction::numerical_ellipsoid) coefficients.y = coefficients.x;
    if (kind == Friction::analytical_sphere) coefficients.z = coefficients.x;
    const Vec3 radii = coefficients * load + Vec3{1e-150, 1e-150, 1e-150};
    if (square(trial.x / radii.x) + square(trial.y / radii.y) + square(trial.z / radii.z) <= 1)
        return trial;
    return project_on_cone(trial, coefficients, load, mobility);
}

}  // namespace rumple
