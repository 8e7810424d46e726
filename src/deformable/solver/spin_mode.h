// The coarsest part of the preconditioner, for a piece that has no pins: its turning as a whole.
//
// Elements do not resist that, so in a stiff body it is by far the softest motion, and aggregates
// that only shift cannot show it. Without this, PCG stops before friction has set a ball rolling.
// With the shift t and the turn q, the piece's stiffness is [[K, C], [C', R]]. The aggregates' root
// applies K^-1, and this is the rest of the inverse, through the Schur complement R - C' K^-1 C.
#pragma once

#include <array>

#include "core/symmetric.h"

namespace rumple {

/// A point at `arm` from the piece's centre moves by shift + turn x arm.
template <class T>
struct SpinMotion {
    Vector3<T> shift, turn;
};

template <class T>
class SpinMode {
public:
    /// `spread` is a sum of m / (beta h)^2 times r r', about the centre of mass.
    void add_inertia(const Symmetric<T>& spread) {
        turning_ =
            turning_ +
            (scaled_identity(spread.diagonal.x + spread.diagonal.y + spread.diagonal.z) - spread);
    }

    /// A spring (N/m) on the motion weight * shift + turn x arm.
    template <class F>
    void add_spring(const Symmetric<F>& stiffness, F weight, const Vector3<F>& arm) {
        const Vector3<F> x{0.0F, -arm.z, arm.y}, y{arm.z, 0.0F, -arm.x}, z{-arm.y, arm.x, 0.0F};
        const Vector3<F> on_x = stiffness * x, on_y = stiffness * y, on_z = stiffness * z;
        turning_ = turning_ + Symmetric<T>{{dot(x, on_x), dot(y, on_y), dot(z, on_z)},
                                           {dot(y, on_z), dot(x, on_z), dot(x, on_y)}};
        coupling_[0] += vector_cast<T>(on_x * weight);
        coupling_[1] += vector_cast<T>(on_y * weight);
        coupling_[2] += vector_cast<T>(on_z * weight);
    }

    /// `shifting` is K (N/m).
    template <class F>
    void invert(const Symmetric<F>& shifting) {
        const Symmetric<T> yield = inverse(
            Symmetric<T>{vector_cast<T>(shifting.diagonal), vector_cast<T>(shifting.off)}, T(1e-7));
        const auto [x, y, z] = coupling_;
        for (Vector3<T>& column : coupling_) column = yield * column;
        const auto [on_x, on_y, on_z] = coupling_;
        const Symmetric<T> taken{{dot(x, on_x), dot(y, on_y), dot(z, on_z)},
                                 {dot(y, on_z), dot(x, on_z), dot(x, on_y)}};
        // The two parts nearly cancel, and the little that is spared outweighs their rounding.
        turning_ = inverse(turning_ - taken * T(1 - 1e-5), T(1e-7));
    }

    /// Finds the motion for a net force and torque. Returns its part of r . z.
    template <class F>
    T solve(const Vector3<F>& force, const Vector3<T>& torque, SpinMotion<F>& motion) const {
        const auto& [x, y, z] = coupling_;
        const Vector3<T> net = vector_cast<T>(force);
        const Vector3<T> left = torque - Vector3<T>{dot(x, net), dot(y, net), dot(z, net)};
        const Vector3<T> turn = turning_ * left;
        motion = {vector_cast<F>(-(x * turn.x + y * turn.y + z * turn.z)), vector_cast<F>(turn)};
        return dot(left, turn);
    }

private:
    Symmetric<T> turning_{};                ///< R, and then the inverse of the Schur complement.
    std::array<Vector3<T>, 3> coupling_{};  ///< The columns of C, and then of K^-1 C.
};

}  // namespace rumple
