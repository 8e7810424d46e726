// Plasticity, for any scalar. Theory: docs/soft.md and docs/cloth.md.
//
// An element yields once its energy of distortion w passes a limit y, which is von Mises's
// condition. Minimising over how far it flows leaves the energy 2 sqrt(w y) - y, whose stress is
// the elastic one times s = sqrt(y / w): the radial return (Ortiz and Stainier, 1999). So the
// solver finds the flow along with the motion, and after each pass that becomes the rest shape.
#pragma once

#include "deformable/cell.h"

namespace rumple {

template <class T>
struct RadialReturn {
    T scale;   ///< s, or 1 if it does not yield.
    T excess;  ///< J: the energy, less s w.
};

/// Both are in joules.
template <class T>
RUMPLE_INLINE RadialReturn<T> radial_return(const T& distortion, const T& limit) {
    const T scale = sqrt(min(limit / max(distortion, T(1e-30F)), T(1.0F)));
    return {scale, max(scale * distortion - limit, T(0.0F))};
}

/// What a point of a soft body has kept of its deformations F.
template <class T>
struct PlasticState {
    Triad<T> recovery{{1.0F, 0.0F, 0.0F},
                      {0.0F, 1.0F, 0.0F},
                      {0.0F, 0.0F, 1.0F}};  ///< F times this is the elastic part.
    Hourglass<T> bent{};                    ///< m: a cell's modes have no stress at F times these.
    T hardening = 1.0F;                     ///< Its limit is so many times that of fresh material.
    T damps = 1.0F;  ///< 0 while it flows, as damping resists only a change of elastic strain.
};

template <class T>
struct PlasticPoint {
    PlasticState<T> kept;
    T limit{};  ///< J: the distortion at which fresh material yields.
};

/// m: the part of a cell's modes that is elastic.
template <class T>
RUMPLE_INLINE Hourglass<T> elastic_modes(const Hourglass<T>& h, const Triad<T>& deformation,
                                         const Hourglass<T>& bent) {
    return {h.xy - deformation * bent.xy, h.yz - deformation * bent.yz,
            h.zx - deformation * bent.zx, h.xyz - deformation * bent.xyz};
}

/// Its shear modulus is scaled, and its bulk modulus is kept.
template <class T>
RUMPLE_INLINE VolumeMaterial<T> softened(const VolumeMaterial<T>& material, const T& scale) {
    return {material.mu * scale, material.lambda + material.mu * (T(1.0F) - scale) * T(2.0F / 3),
            material.damping, material.stvk};
}

/// J: the energy, less that of the change of volume.
template <class T>
RUMPLE_INLINE T distortion_energy(const VolumeMaterial<T>& material, const VolumeState<T>& state) {
    return volume_energy<T>(
        {material.mu, material.mu * T(-2.0F / 3), material.damping, material.stvk}, state);
}

/// Makes the flow that leaves this `scale` of the stress stay. `modes` are a cell's elastic ones.
/// A point that is crushed, or drawn out too far for its element, keeps the rest shape that it has.
PlasticState<double> after_flow(const PlasticState<double>& before,
                                const Triad<double>& deformation, const Hourglass<double>& modes,
                                double scale);

}  // namespace rumple
