// One element's part in the terms of soft bodies, with its damping, for any scalar.
#pragma once

#include "deformable/responses.h"

namespace rumple {

/// A linear tetrahedron, or one sample of a larger element's material.
template <class T>
struct VolumeLoad {
    VolumeElement<T> element;
    T rate;          ///< The damping time over the step.
    T scale;         ///< The part of its shear stress that yielding leaves.
    T stored, lost;  ///< J.
    Triad<T> gradient{};

    /// Without `yielding` it is elastic, and without a `last` strain it has no damping. `modes` is
    /// the energy (J) of a cell's hourglass modes. The element is made in place, as in SIMD lanes
    /// it is over a kilobyte.
    RUMPLE_INLINE VolumeLoad(const auto& make_element, const PlasticPoint<T>* yielding,
                             const Symmetric<T>* last, const T& frequency, const T& modes = T(0.0F))
        : element(make_element()),
          rate(element.material.damping * frequency),
          scale(1.0F),
          stored(0.0F),
          lost(0.0F) {
        if (yielding != nullptr) rate = rate * yielding->kept.damps;
        if (last != nullptr) {
            gradient = element.viscous(*last, rate);
            lost = hooke_energy(element.material, element.state.strain - *last) * rate;
        }
        if (yielding != nullptr) {
            const RadialReturn<T> flow =
                element.yield(yielding->limit * yielding->kept.hardening, modes);
            scale = flow.scale;
            stored = flow.excess;
        }
        stored = stored + volume_energy(element.material, element.state);
        gradient = element.gradient() + gradient;
    }

    /// It must not outlast this.
    [[nodiscard]] RUMPLE_INLINE VolumeHessian<T> hessian() const {
        return {element.material, element.state, rate};
    }
};

/// A linear tetrahedron, about the rest shape that its flow has left.
template <class T>
RUMPLE_INLINE VolumeElement<T> tetrahedron_of(const VolumeMaterial<T>& material,
                                              const VolumeShape<T>& shape, const Triad<T>& slopes,
                                              const Triad<T>& edges,
                                              const PlasticPoint<T>* yielding, bool any_stvk) {
    if (yielding == nullptr) return {material, shape, slopes, edges, any_stvk};
    const Triad<T> flowed = transposed(yielding->kept.recovery) * slopes;
    return {material, shape_of(flowed), flowed, edges, any_stvk};
}

/// Calls take(k, block) for each of the `tetrahedron_edges`.
template <class T>
RUMPLE_INLINE void for_edge_blocks(const VolumeLoad<T>& load, const auto& take) {
    const VolumeHessian<T> hessian = load.hessian();
    const std::array<Vector3<T>, 4> all = for_corners(load.element.slopes);
    const std::array corners{hessian.corner(all[0]), hessian.corner(all[1]), hessian.corner(all[2]),
                             hessian.corner(all[3])};
    for (std::size_t k = 0; k < tetrahedron_edges.size(); ++k) {
        const auto [from, to] = tetrahedron_edges[k];
        HessianBlock<T> entry;
        hessian.block(corners[from], corners[to], entry.symmetric, entry.skew);
        take(k, entry);
    }
}

/// What a cell's energy depends on; or a change of that.
template <class T>
struct CellStrain {
    Triad<T> deformation;
    Hourglass<T> modes;
};

/// What a cell's damping measures change from.
template <class T>
struct CellMemory {
    Symmetric<T> strain;
    Hourglass<T> modes;
};

template <class T>
struct CellLoad {
    VolumeLoad<T> center;  ///< Its energies are the whole cell's.
    Hourglass<T> modes;    ///< m.
    Hourglass<T> damped;   ///< m: what the modes' stiffnesses act on.

    /// The modes' tangent, over their stiffness.
    [[nodiscard]] RUMPLE_INLINE T gain() const { return center.scale + center.rate; }
};

/// A lattice's cell. Without `yielding` it is elastic.
template <class T>
struct CellElement {
    CellEdges<T> slopes;
    HourglassStiffness<T> stiffness;
    const PlasticPoint<T>* yielding = nullptr;

    /// The elastic part.
    [[nodiscard]] RUMPLE_INLINE CellStrain<T> strain(const CellEdges<T>& edges) const {
        const CellStrain<T> whole{deformation_of(slopes, edges), hourglass_of(edges)};
        if (yielding == nullptr) return whole;
        return {whole.deformation * yielding->kept.recovery,
                elastic_modes(whole.modes, whole.deformation, yielding->kept.bent)};
    }

    [[nodiscard]] RUMPLE_INLINE CellLoad<T> load(const VolumeMaterial<T>& material,
                                                 const CellEdges<T>& edges,
                                                 const CellMemory<T>& last, const T& frequency,
                                                 bool any_stvk) const {
        const CellStrain<T> whole = strain(edges);
        const Hourglass<T>& h = whole.modes;
        const Hourglass<T> change{h.xy - last.modes.xy, h.yz - last.modes.yz, h.zx - last.modes.zx,
                                  h.xyz - last.modes.xyz};
        const T bending = hourglass_energy(stiffness, h);
        CellLoad<T> now{
            VolumeLoad<T>([&] { return material_point(material, whole.deformation, any_stvk); },
                          yielding, &last.strain, frequency, bending),
            h, h};
        VolumeLoad<T>& center = now.center;
        const T s = center.scale, rate = center.rate;
        center.stored = center.stored + bending * s;
        center.lost = center.lost + hourglass_energy(stiffness, change) * rate;
        now.damped = {h.xy * s + change.xy * rate, h.yz * s + change.yz * rate,
                      h.zx * s + change.zx * rate, h.xyz * s + change.xyz * rate};
        return now;
    }

    /// Calls take(corner, what it comes to there), for a stress (J) and for modes whose stiffnesses
    /// count `gain` times.
    RUMPLE_INLINE void spread(Triad<T> stress, const Hourglass<T>& modes, const T& gain,
                              const auto& take) const {
        const Hourglass<T> pull{modes.xy * (stiffness.xy * gain), modes.yz * (stiffness.yz * gain),
                                modes.zx * (stiffness.zx * gain),
                                modes.xyz * (stiffness.xyz * gain)};
        if (yielding != nullptr) {
            const auto& [xy, yz, zx, xyz] = yielding->kept.bent;
            stress = stress * transposed(yielding->kept.recovery) + dyad(pull.xy, -xy) +
                     dyad(pull.yz, -yz) + dyad(pull.zx, -zx) + dyad(pull.xyz, -xyz);
        }
        const std::array<Vector3<T>, 8> all = corner_slopes();
#pragma GCC unroll 8
        for (unsigned corner = 0; corner < 8; ++corner) {
            take(corner, stress * all[corner] + (pull.xy * T(hourglass_sign(3, corner)) +
                                                 pull.yz * T(hourglass_sign(6, corner)) +
                                                 pull.zx * T(hourglass_sign(5, corner)) +
                                                 pull.xyz * T(hourglass_sign(7, corner))));
        }
    }

    /// Calls take(corner, its diagonal block).
    RUMPLE_INLINE void for_diagonals(const VolumeHessian<T>& hessian, const T& gain,
                                     const auto& take) const {
        const T bending = (stiffness.xy + stiffness.yz + stiffness.zx + stiffness.xyz) * gain;
        const std::array<Vector3<T>, 8> all = corner_slopes();
        for (unsigned corner = 0; corner < 8; ++corner) {
            const Vector3<T> slope = yielding != nullptr
                                         ? transposed(yielding->kept.recovery) * all[corner]
                                         : all[corner];
            take(corner, hessian.diagonal(slope) + scaled_identity(bending));
        }
    }

private:
    [[nodiscard]] RUMPLE_INLINE std::array<Vector3<T>, 8> corner_slopes() const {
        const auto& [a, b, c, d, e, f, g] = slopes;
        return {-(a + b + c + d + e + f + g), a, b, c, d, e, f, g};
    }
};

/// One value for each node of a quadratic tetrahedron. Its edges run from the first node.
template <class Value>
using AtNodes = std::array<Value, quadratic_nodes>;

/// One Gauss point of such an element. slope(k) is the gradient of node k's weight there, for any
/// node but the first. Without `yielding` it is elastic.
template <class T, class Slope>
struct GaussPoint {
    Slope slope;
    const PlasticPoint<T>* yielding = nullptr;

    /// The elastic part.
    [[nodiscard]] RUMPLE_INLINE Triad<T> deformation(const AtNodes<Vector3<T>>& edges) const {
        Triad<T> sum{};
        for (std::size_t k = 1; k < quadratic_nodes; ++k) sum = sum + dyad(edges[k], slope(k));
        return yielding != nullptr ? sum * yielding->kept.recovery : sum;
    }

    /// Adds to each node what a stress (J) comes to there.
    RUMPLE_INLINE void spread(Triad<T> stress, AtNodes<Vector3<T>>& sums) const {
        if (yielding != nullptr) stress = stress * transposed(yielding->kept.recovery);
        for (std::size_t k = 1; k < quadratic_nodes; ++k) {
            const Vector3<T> own = stress * slope(k);
            sums[k] += own;
            sums[0] -= own;
        }
    }

    RUMPLE_INLINE void add_diagonals(const VolumeHessian<T>& hessian,
                                     AtNodes<Symmetric<T>>& sums) const {
        Vector3<T> first{};
        for (std::size_t k = 1; k < quadratic_nodes; ++k) {
            const Vector3<T> own =
                yielding != nullptr ? transposed(yielding->kept.recovery) * slope(k) : slope(k);
            sums[k] = sums[k] + hessian.diagonal(own);
            first -= own;
        }
        sums[0] = sums[0] + hessian.diagonal(first);
    }
};

/// The spring that holds a point of a soft body's surface: k |offset|^2 / 2, with damping.
template <class T>
struct RiderLoad {
    Vector3<T> pull;  ///< N: on its tetrahedron.
    T stored, lost;   ///< J.
};

/// `rate` is the damping time over the time since the `last` offset (m).
template <class T>
RUMPLE_INLINE RiderLoad<T> rider_load(const Vector3<T>& offset, const Vector3<T>& last,
                                      const T& stiffness, const T& rate) {
    const Vector3<T> change = offset - last;
    return {(offset + change * rate) * stiffness, stiffness * length_squared(offset) * T(0.5F),
            stiffness * rate * length_squared(change) * T(0.5F)};
}

}  // namespace rumple
