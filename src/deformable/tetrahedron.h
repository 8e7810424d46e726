// The elastic tetrahedron, for any scalar. Theory: docs/soft.md.
//
// With F the deformation, J its determinant and E = (F' F - I) / 2, the energies for each volume
// are
//     neo-Hookean:  mu (|F|^2 - 3) / 2 - mu (J - 1) + (lambda + mu) (J - 1)^2 / 2,
//     StVK:         mu E : E + lambda trace(E)^2 / 2.
// The first is the stable form of Smith, de Goes and Kim (2018). Both are Hooke's law at small
// strain.
#pragma once

#include "core/symmetric.h"

namespace rumple {

/// A 3x3 matrix by columns; or one vector for each of a tetrahedron's corners 1, 2 and 3.
template <class T>
struct Triad {
    Vector3<T> x, y, z;
};

template <class T>
RUMPLE_INLINE Vector3<T> operator*(const Triad<T>& m, const Vector3<T>& v) {
    return m.x * v.x + m.y * v.y + m.z * v.z;
}
template <class T>
RUMPLE_INLINE Triad<T> operator*(const Triad<T>& a, const Triad<T>& b) {
    return {a * b.x, a * b.y, a * b.z};
}
template <class T>
RUMPLE_INLINE Triad<T> operator*(const Triad<T>& m, const Symmetric<T>& s) {
    return m * Triad<T>{{s.diagonal.x, s.off.z, s.off.y},
                        {s.off.z, s.diagonal.y, s.off.x},
                        {s.off.y, s.off.x, s.diagonal.z}};
}
template <class T>
RUMPLE_INLINE Triad<T> scaled(const Triad<T>& m, const T& s) {
    return {m.x * s, m.y * s, m.z * s};
}
template <class T>
RUMPLE_INLINE Triad<T> operator+(const Triad<T>& a, const Triad<T>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class T>
RUMPLE_INLINE Triad<T> transposed(const Triad<T>& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
/// The derivative of the determinant.
template <class T>
RUMPLE_INLINE Triad<T> cofactors(const Triad<T>& m) {
    return {cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)};
}
template <class T>
RUMPLE_INLINE T determinant(const Triad<T>& m) {
    return dot(m.x, cross(m.y, m.z));
}
/// a b'.
template <class T>
RUMPLE_INLINE Triad<T> dyad(const Vector3<T>& a, const Vector3<T>& b) {
    return {a * b.x, a * b.y, a * b.z};
}
/// 1/m: the gradients of the weights of the corners that these edges lead to.
inline Triad<double> slopes_of(const Triad<double>& edges) {
    return scaled(cofactors(edges), 1 / determinant(edges));
}
template <class T>
RUMPLE_INLINE T trace(const Symmetric<T>& s) {
    return s.diagonal.x + s.diagonal.y + s.diagonal.z;
}

/// For each row, the sum of the sizes of its other entries: the radii of Gershgorin's discs.
template <class T>
RUMPLE_INLINE Vector3<T> disc_radii(const Symmetric<T>& s) {
    return {abs(s.off.y) + abs(s.off.z), abs(s.off.z) + abs(s.off.x), abs(s.off.x) + abs(s.off.y)};
}

template <class T>
struct VolumeMaterial {
    T mu, lambda;  ///< J: Lamé's constants, times the volume.
    T damping;     ///< s.
    T stvk;        ///< 1, or 0 for neo-Hookean.
};

template <class T>
struct VolumeState {
    Triad<T> deformation, cofactor;
    T swelling;           ///< J - 1.
    Symmetric<T> strain;  ///< E.
};

template <class T>
RUMPLE_INLINE VolumeState<T> volume_state(const Triad<T>& f) {
    const Triad<T> cofactor = cofactors(f);
    const T one(1.0F), half(0.5F);
    return {f,
            cofactor,
            dot(f.x, cofactor.x) - one,
            {Vector3<T>{dot(f.x, f.x) - one, dot(f.y, f.y) - one, dot(f.z, f.z) - one} * half,
             Vector3<T>{dot(f.y, f.z), dot(f.z, f.x), dot(f.x, f.y)} * half}};
}

/// `edges` run from corner 0 to the others. `slopes` (1/m) are the gradients of their weights.
template <class T>
RUMPLE_INLINE VolumeState<T> volume_state(const Triad<T>& slopes, const Triad<T>& edges) {
    return volume_state(edges * transposed(slopes));
}

/// J: the energy of Hooke's law on a Green strain.
template <class T>
RUMPLE_INLINE T hooke_energy(const VolumeMaterial<T>& material, const Symmetric<T>& e) {
    return material.mu * (length_squared(e.diagonal) + T(2.0F) * length_squared(e.off)) +
           material.lambda * square(trace(e)) * T(0.5F);
}

/// J. In the neo-Hookean energy, trace(E) and J - 1 nearly cancel, which single precision cannot
/// bear. But J^2 = det(I + 2 E), so their difference is (J - 1)^2 / 2 - 2 I2(E) - 4 det E, in which
/// every part is as small as the result.
template <class T>
RUMPLE_INLINE T volume_energy(const VolumeMaterial<T>& material, const VolumeState<T>& state) {
    const auto& [d, o] = state.strain;
    const T two(2.0F), half_square = square(state.swelling) * T(0.5F);
    const T second = d.x * d.y + d.y * d.z + d.z * d.x - length_squared(o);
    const T third = d.x * d.y * d.z + two * o.x * o.y * o.z - dot(d, row_product(o, o));
    const T neo = (material.lambda + two * material.mu) * half_square -
                  two * material.mu * (second + two * third);
    return neo * (T(1.0F) - material.stvk) + hooke_energy(material, state.strain) * material.stvk;
}

/// J: Hooke's law on a Green strain.
template <class T>
RUMPLE_INLINE Symmetric<T> hooke(const VolumeMaterial<T>& material, const Symmetric<T>& strain) {
    return strain * (material.mu + material.mu) + scaled_identity(material.lambda * trace(strain));
}

/// The rest shape, for what is quicker to work out from the edges themselves than through F.
template <class T>
struct VolumeShape {
    Symmetric<T> metric;  ///< 1/m^2: the products of the slopes with one another.
    T scale;              ///< 1/m^3: their determinant.
};

template <class T>
RUMPLE_INLINE VolumeShape<T> shape_of(const Triad<T>& slopes) {
    const auto& [x, y, z] = slopes;
    return {{{dot(x, x), dot(y, y), dot(z, z)}, {dot(y, z), dot(z, x), dot(x, y)}},
            dot(x, cross(y, z))};
}

/// The energy's gradient at corners 1, 2 and 3, as shear + bulk * squeeze * normal. Each part
/// vanishes at rest.
template <class T>
struct VolumeGradient {
    Triad<T> shear, normal;
    T bulk, squeeze;
    T dilation;  ///< trace(E).
};

template <class T>
RUMPLE_INLINE VolumeGradient<T> neo_hookean_gradient(const VolumeMaterial<T>& material,
                                                     const VolumeShape<T>& shape,
                                                     const Triad<T>& edges) {
    const Triad<T> stretched = edges * shape.metric, normal = scaled(cofactors(edges), shape.scale);
    return {scaled({stretched.x - normal.x, stretched.y - normal.y, stretched.z - normal.z},
                   material.mu),
            normal, material.lambda + material.mu, dot(edges.x, normal.x) - T(1.0F),
            (dot(edges.x, stretched.x) + dot(edges.y, stretched.y) + dot(edges.z, stretched.z) -
             T(3.0F)) *
                T(0.5F)};
}

/// Replaces that with StVK's, where the material is so.
template <class T>
RUMPLE_INLINE VolumeGradient<T> with_stvk(const VolumeGradient<T>& neo,
                                          const VolumeMaterial<T>& material, const Triad<T>& slopes,
                                          const VolumeState<T>& state) {
    const T& stvk = material.stvk;
    const T rest = T(1.0F) - stvk;
    return {scaled(neo.shear, rest) + scaled(state.deformation * state.strain * slopes,
                                             (material.mu + material.mu) * stvk),
            scaled(neo.normal, rest) + scaled(state.deformation * slopes, stvk),
            material.lambda + material.mu * rest, neo.squeeze * rest + neo.dilation * stvk,
            neo.dilation};
}

/// What VolumeHessian needs to find a change of stress, without making any block.
template <class T>
struct VolumeTangent {
    Triad<T> deformation;
    T bulk, mu, lambda, pressure;
    Symmetric<T> tension;

    /// J: the change of the stress, times the volume, for this change of F.
    [[nodiscard]] RUMPLE_INLINE Triad<T> operator()(const Triad<T>& d) const {
        const Triad<T>& f = deformation;
        const Triad<T> cofactor = cofactors(f);
        const T swelling = dot(cofactor.x, d.x) + dot(cofactor.y, d.y) + dot(cofactor.z, d.z);
        const Symmetric<T> strain{
            {dot(f.x, d.x), dot(f.y, d.y), dot(f.z, d.z)},
            Vector3<T>{dot(f.y, d.z) + dot(f.z, d.y), dot(f.z, d.x) + dot(f.x, d.z),
                       dot(f.x, d.y) + dot(f.y, d.x)} *
                T(0.5F)};
        const Triad<T> turning{cross(d.y, f.z) + cross(f.y, d.z), cross(d.z, f.x) + cross(f.z, d.x),
                               cross(d.x, f.y) + cross(f.x, d.y)};
        return scaled(cofactor, bulk * swelling) + f * hooke<T>({mu, lambda}, strain) +
               d * tension + scaled(turning, pressure);
    }
};

/// The energy's second derivative, with what could make it indefinite cut back.
template <class T>
class VolumeHessian {
public:
    /// `rate` is the damping time over the substep.
    RUMPLE_INLINE VolumeHessian(const VolumeMaterial<T>& material, const VolumeState<T>& state,
                                const T& rate)
        : state_(state) {
        const T zero(0.0F), one(1.0F);
        const T neo = one - material.stvk;
        bulk_ = (material.lambda + material.mu) * neo;
        mu_ = material.mu * (material.stvk + rate);
        lambda_ = material.lambda * (material.stvk + rate);
        spread_ =
            (outer(state.deformation.x) + outer(state.deformation.y) + outer(state.deformation.z)) *
            mu_;

        // The determinant's curvature is safe up to mu over the greatest stretch, and when the
        // element is crushed, half of that.
        const Vector3<T> high = state.strain.diagonal + disc_radii(state.strain);
        const T stretch_squared = one + T(2.0F) * max(high.x, max(high.y, high.z));
        const T safe = material.mu * inverse_sqrt(max(stretch_squared, one)) *
                       min(max(T(1.3F) + state.swelling * T(1.5F), T(0.5F)), one);
        pressure_ = min(max(bulk_ * state.swelling - material.mu, -safe), safe) * neo;

        const Symmetric<T> stress = hooke(material, state.strain);
        const Vector3<T> low = stress.diagonal - disc_radii(stress);
        tension_ =
            (stress - scaled_identity(min(min(low.x, low.y), min(low.z, zero)))) * material.stvk +
            scaled_identity(material.mu * neo);
    }

    /// What each corner's blocks are made of, from the gradient of its weight.
    struct Corner {
        Vector3<T> slope, stretched, normal, tension;
    };
    [[nodiscard]] RUMPLE_INLINE Corner corner(const Vector3<T>& slope) const {
        return {slope, state_.deformation * slope, state_.cofactor * slope, tension_ * slope};
    }

    /// The block from corner a to corner b.
    RUMPLE_INLINE void block(const Corner& a, const Corner& b, Symmetric<T>& symmetric,
                             Vector3<T>& skew) const {
        const T half(0.5F);
        const Vector3<T> normal = a.normal * bulk_;
        symmetric = outer(normal, b.normal) + outer(a.stretched * (lambda_ + mu_), b.stretched) +
                    spread_ * dot(a.slope, b.slope) + scaled_identity(dot(a.tension, b.slope));
        skew = cross(normal, b.normal) * half +
               cross(a.stretched, b.stretched) * ((lambda_ - mu_) * half) +
               state_.deformation * cross(a.slope, b.slope) * pressure_;
    }

    /// The block from a corner to itself.
    [[nodiscard]] RUMPLE_INLINE Symmetric<T> diagonal(const Vector3<T>& slope) const {
        const Corner own = corner(slope);
        return outer(own.normal) * bulk_ + outer(own.stretched) * (lambda_ + mu_) +
               spread_ * dot(slope, slope) + scaled_identity(dot(own.tension, slope));
    }

    [[nodiscard]] RUMPLE_INLINE VolumeTangent<T> tangent() const {
        return {state_.deformation, bulk_, mu_, lambda_, pressure_, tension_};
    }

private:
    const VolumeState<T>& state_;
    T bulk_, mu_, lambda_, pressure_;
    Symmetric<T> spread_, tension_;
};

}  // namespace rumple
