// The rotation in a matrix's polar decomposition.
#pragma once

#include "core/basis.h"
#include "core/rotation.h"
#include "core/symmetric.h"

namespace rumple {

/// Newton's method on trace(R' A), from the guess `turn`. A round turns by half a radian at most.
inline Quat nearest_rotation(const Basis& matrix, Quat turn, int rounds) {
    for (int round = 0; round < rounds; ++round) {
        const Basis axes = basis_of(turn);
        Vec3 torque;
        Symmetric<double> stiffness;
        for (int k = 0; k < 3; ++k) {
            torque += cross(axes[k], matrix[k]);
            stiffness =
                stiffness + scaled_identity(dot(axes[k], matrix[k])) - outer(axes[k], matrix[k]);
        }
        const Vec3 step = inverse(stiffness, 1e-12) * torque;
        turn = rotation_by(step / max(2 * length(step), 1.0)) * turn;
    }
    return turn;
}

}  // namespace rumple
