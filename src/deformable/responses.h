// What the methods ask of an element, with its damping, for any scalar.
#pragma once

#include "deformable/state.h"

namespace rumple {

template <class T>
RUMPLE_INLINE T damped_bend(const BendingResponse<T>& response, const T& angle, const T& last) {
    return (angle + wrap_angle(angle - last) * response.rate) * response.scale;
}

/// It fades as a triangle collapses, where its normal means nothing.
template <class T>
RUMPLE_INLINE Vector3<T> bending_lever(const Vector3<T>& twice_area, const T& rest_area) {
    return twice_area *
           (T(1.0F) / max(length_squared(twice_area), square(rest_area * T(0.5F)) + T(1e-36F)));
}

/// J. The flat hinges that stand in for bending's Hessian are too soft at a fold, by at most
/// stiffness * (1 - cos angle) against either triangle's tilt. A tension makes that up.
template <class T>
RUMPLE_INLINE T fold_tension(const Vector3<T>& angles, const Vector3<T>& stiffnesses) {
    const T two(2.0F);
    return dot(stiffnesses, min(row_product(angles, angles) * T(0.5F), Vector3<T>{two, two, two}));
}

/// None, unless the material `buckles`.
template <class T>
RUMPLE_INLINE Vector3<T> wrinkles_in(const SurfaceMaterial<T>& material, const Vector3<T>& strain,
                                     bool buckles) {
    if (!buckles) return {T(0.0F), T(0.0F), T(0.0F)};
    return wrinkles(material.stiffness, material.buckling,
                    membrane_stress(material.stiffness, strain));
}

/// J.
template <class T>
RUMPLE_INLINE T wrinkled_energy(const SurfaceMaterial<T>& material, const Vector3<T>& strain,
                                const Vector3<T>& wrinkle) {
    return membrane_energy(material.stiffness, strain + wrinkle) +
           wrinkle_energy(material.buckling, wrinkle);
}

/// The strain was `last` a substep of 1 / `frequency` seconds ago.
template <class T>
RUMPLE_INLINE Vector3<T> damped_stress(const SurfaceMaterial<T>& material, const Vector3<T>& strain,
                                       const Vector3<T>& wrinkle, const Vector3<T>& last,
                                       const T& frequency) {
    return membrane_stress(material.stiffness,
                           strain + (strain - last) * (material.damping * frequency) + wrinkle);
}

template <class T>
RUMPLE_INLINE MembraneHessian<T> damped_hessian(const SurfaceMaterial<T>& material,
                                                const MembraneState<T>& state,
                                                const Vector3<T>& stress, const T& frequency,
                                                const T& fold) {
    const MembraneStiffness<T>& k = material.stiffness;
    const T gain = T(1.0F) + material.damping * frequency;
    MembraneHessian<T> hessian = membrane_hessian<T>(
        {k.warp * gain, k.weft * gain, k.coupling * gain, k.shear * gain}, state, stress);
    // The first term outweighs the rounding of the in-plane entries, which could be negative.
    const T tension = (k.warp + k.weft) * gain * T(2e-7F) + fold * gain;
    hessian.tension += Vector3<T>{tension, tension, T(0.0F)};
    const T taut = yarn_tension(k, state, stress);
    hessian.taut_warp = max(taut, T(0.0F));
    hessian.taut_weft = max(-taut, T(0.0F));
    // Once a weave is sheared, turning it also stretches one yarn and shortens the other.
    const T anisotropy = max(k.warp + k.weft - T(2.0F) * k.coupling - T(4.0F) * k.shear, T(0.0F));
    hessian.twist =
        hessian.twist + anisotropy * gain * square(state.strain.z * state.inverse_trace) * T(0.5F);
    return hessian;
}

/// For each side, the block from its first corner to its second.
template <class T>
RUMPLE_INLINE std::array<HessianBlock<T>, 3> side_blocks(const MembraneHessian<T>& hessian,
                                                         const MembraneShape<T>& shape) {
    const T u0 = -shape.u1 - shape.u2, v0 = -shape.v1 - shape.v2;
    return {hessian.block(shape.u1, shape.v1, shape.u2, shape.v2),
            hessian.block(shape.u2, shape.v2, u0, v0), hessian.block(u0, v0, shape.u1, shape.v1)};
}

/// The strain that XPBD aims at. Damping acts on the whole strain, and wrinkles are taken from the
/// last substep's.
template <class T>
RUMPLE_INLINE Vector3<T> wrinkled_aim(const SurfaceMaterial<T>& material, const Vector3<T>& last,
                                      const T& retention) {
    return last * retention + wrinkles(material.stiffness, material.buckling,
                                       membrane_stress(material.stiffness, last)) *
                                  (retention - T(1.0F));
}

/// Corner 0's is minus the sum of the others'.
template <class T>
RUMPLE_INLINE std::array<Vector3<T>, 4> for_corners(const Triad<T>& three) {
    return {-(three.x + three.y + three.z), three.x, three.y, three.z};
}

/// Over mu: the distortion at a strain of about an eighth.
inline constexpr float most_distortion = 0.02F;

/// Past that much in one pass, s grows again with the distortion, until it is 1. Otherwise a blow
/// would turn an element inside out, and so would any load on one that can flow no further.
template <class T>
RUMPLE_INLINE RadialReturn<T> bounded_return(const T& distortion, const T& limit, const T& mu) {
    const T one(1.0F), most = mu * T(most_distortion) + T(1e-30F);
    const auto [least, excess] = radial_return(min(distortion, most), limit);
    const T growth = min(max(distortion / most, one), one / max(least, T(1e-6F)));
    return {least * growth, excess - least * most * (growth * growth - one) * T(0.5F)};
}

/// A tetrahedron as it now is.
template <class T>
struct VolumeElement {
    VolumeMaterial<T> material;
    VolumeShape<T> shape;
    Triad<T> slopes;
    VolumeState<T> state;
    VolumeGradient<T> elastic;

    RUMPLE_INLINE VolumeElement(const VolumeMaterial<T>& made_of, const VolumeShape<T>& rest,
                                const Triad<T>& rest_slopes, const Triad<T>& edges, bool any_stvk)
        : material(made_of),
          shape(rest),
          slopes(rest_slopes),
          state(volume_state(slopes, edges)),
          elastic(neo_hookean_gradient(material, shape, edges)) {
        if (any_stvk) elastic = with_stvk(elastic, material, slopes, state);
    }

    [[nodiscard]] RUMPLE_INLINE Triad<T> gradient() const {
        return elastic.shear + scaled(elastic.normal, elastic.bulk * elastic.squeeze);
    }

    /// Softens it as far as its distortion passes the `limit`. `more` is that of hourglass modes.
    RUMPLE_INLINE RadialReturn<T> yield(const T& limit, const T& more = T(0.0F)) {
        const RadialReturn<T> flow =
            bounded_return(distortion_energy(material, state) + more, limit, material.mu);
        material = softened(material, flow.scale);
        elastic.shear = scaled(elastic.shear, flow.scale);
        elastic.bulk = material.lambda + material.mu * (T(1.0F) - material.stvk);
        return flow;
    }

    /// What damping adds to the gradient. `rate` is the damping time over the time since the `last`
    /// strain.
    [[nodiscard]] RUMPLE_INLINE Triad<T> viscous(const Symmetric<T>& last, const T& rate) const {
        return state.deformation * (hooke(material, state.strain - last) * rate) * slopes;
    }

    /// kg*m: XPBD's push on each corner, given their inverse masses. Shear and damping each take a
    /// step that is implicit in a bound of their own stiffness. The volume is then projected from
    /// where those steps leave it. Without a `last` strain, there is no damping.
    [[nodiscard]] RUMPLE_INLINE std::array<Vector3<T>, 4> projection(const std::array<T, 4>& w,
                                                                     const Symmetric<T>* last,
                                                                     const T& substep) const {
        const T one(1.0F), two(2.0F), h2 = substep * substep;
        const auto& [diagonal, off] = shape.metric;
        const T mobility = (dot(diagonal, Vector3<T>{w[0] + w[1], w[0] + w[2], w[0] + w[3]}) +
                            two * w[0] * (off.x + off.y + off.z)) *
                           h2 * (one + max(elastic.dilation, T(0.0F)));
        Triad<T> shear = scaled(elastic.shear, h2 / (one + two * material.mu * mobility));
        if (last != nullptr) {
            const T rate = material.damping * (one / substep);
            shear = shear + viscous(*last, h2 * rate /
                                               (one + T(4.0F) * rate *
                                                          (two * material.mu + material.lambda) *
                                                          mobility));
        }
        const std::array<Vector3<T>, 4> pushes = for_corners(shear),
                                        normals = for_corners(elastic.normal);
        const T stiffness = elastic.bulk * h2;
        const T pressure = stiffness * (elastic.squeeze - weighted_dot(w, normals, pushes)) /
                           (one + stiffness * weighted_dot(w, normals, normals));
        return {-(pushes[0] + normals[0] * pressure), -(pushes[1] + normals[1] * pressure),
                -(pushes[2] + normals[2] * pressure), -(pushes[3] + normals[3] * pressure)};
    }

private:
    RUMPLE_INLINE static T weighted_dot(const std::array<T, 4>& w,
                                        const std::array<Vector3<T>, 4>& a,
                                        const std::array<Vector3<T>, 4>& b) {
        return w[0] * dot(a[0], b[0]) + w[1] * dot(a[1], b[1]) + w[2] * dot(a[2], b[2]) +
               w[3] * dot(a[3], b[3]);
    }
};

/// A tetrahedron whose rest edges are the axes. Its gradient is the stress itself.
template <class T>
RUMPLE_INLINE VolumeElement<T> material_point(const VolumeMaterial<T>& material,
                                              const Triad<T>& deformation, bool any_stvk) {
    const T zero(0.0F), one(1.0F);
    return {material,
            {scaled_identity(one), one},
            {{one, zero, zero}, {zero, one, zero}, {zero, zero, one}},
            deformation,
            any_stvk};
}

}  // namespace rumple
