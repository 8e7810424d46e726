// One triangle's part in the terms of bending, membrane, yarns and pressure, for any scalar.
#pragma once

#include "core/flow.h"
#include "deformable/responses.h"

namespace rumple {

/// Radians, from `rest`. `others` are the normals across its sides, each facing as its own does.
template <class T>
RUMPLE_INLINE Vector3<T> hinge_angles(const TriangleEdges<T>& edges, const Vector3<T>& normal,
                                      const std::array<Vector3<T>, 3>& others,
                                      const Vector3<T>& rest) {
    const std::array<Vector3<T>, 3> sides = triangle_sides(edges);
    return {wrap_angle(hinge_angle(normal, others[0], sides[0]) - rest.x),
            wrap_angle(hinge_angle(normal, others[1], sides[1]) - rest.y),
            wrap_angle(hinge_angle(normal, others[2], sides[2]) - rest.z)};
}

template <class T>
struct BendingLoad {
    Vector3<T> moments;  ///< N*m: this triangle's part of each hinge's.
    T stored, lost;      ///< J.
};

/// `rate` is the damping time over the time since the `last` angles. Without a `crease_energy` (J),
/// it never creases.
template <class T>
RUMPLE_INLINE BendingLoad<T> bending_load(const Symmetric<T>& stiffness, const Vector3<T>& angles,
                                          const Vector3<T>& last, const T& rate,
                                          const T* crease_energy) {
    const Vector3<T> turned = angles - last;
    const Vector3<T> change{wrap_angle(turned.x), wrap_angle(turned.y), wrap_angle(turned.z)};
    const Vector3<T> elastic = stiffness * angles, viscous = stiffness * change * rate;
    const T energy = dot(angles, elastic) * T(0.5F), lost = dot(change, viscous) * T(0.5F);
    if (crease_energy == nullptr) return {elastic + viscous, energy, lost};
    const RadialReturn<T> flow = radial_return(energy, *crease_energy);
    return {elastic * flow.scale + viscous, energy * flow.scale + flow.excess, lost};
}

/// With respect to corners 1 and 2. A hinge's moment is the sum of its two triangles' parts.
template <class T>
RUMPLE_INLINE TriangleEdges<T> bending_gradient(const TriangleEdges<T>& edges, const T& rest_area,
                                                const Vector3<T>& moments) {
    return bending_forces(edges, -bending_lever(cross(edges.first, edges.second), rest_area),
                          moments);
}

template <class T>
struct MembraneLoad {
    MembraneState<T> state;
    Vector3<T> stress;
    T stored, lost;  ///< J.
    T tilting;       ///< N/m: about what its tension gives each corner against that.
};

/// The strain was `last` a step of 1 / `frequency` seconds ago.
template <class T>
RUMPLE_INLINE MembraneLoad<T> membrane_load(const SurfaceMaterial<T>& material,
                                            const MembraneShape<T>& shape,
                                            const TriangleEdges<T>& edges, const Vector3<T>& last,
                                            const T& frequency, bool buckles) {
    const MembraneState<T> state = membrane_state(shape, edges);
    const Vector3<T> wrinkle = wrinkles_in(material, state.strain, buckles);
    const Vector3<T> stress = damped_stress(material, state.strain, wrinkle, last, frequency);
    return {state, stress, wrinkled_energy(material, state.strain, wrinkle),
            membrane_energy(material.stiffness, state.strain - last) * material.damping * frequency,
            max(min(stress.x, stress.y), T(0.0F)) *
                (square(shape.u1) + square(shape.u2) + square(shape.v1) + square(shape.v2))};
}

/// Whether any yarn is taut or jammed, at the membrane's strain. Nearly all are slack.
template <class T>
RUMPLE_INLINE auto yarns_resist(const YarnLimits<T>& limits, const Vector3<T>& strain) {
    const std::array lengths = squared_yarn_lengths(strain);
    const auto resists = [&](std::size_t k) {
        return lengths[k] > square(limits.each()[k].strain + T(1.0F)) ||
               lengths[k] < square(limits.each()[k].jam - T(1.0F));
    };
    return resists(0) || resists(1) || resists(2) || resists(3);
}

/// What a triangle's terms add up to.
template <class T>
struct TriangleSums {
    T stored{};                   ///< J.
    TriangleEdges<T> gradient{};  ///< With respect to corners 1 and 2.
    std::array<HessianBlock<T>, 3> sides{};
};

template <class T>
RUMPLE_INLINE void add_yarns(const MembraneShape<T>& shape, const TriangleEdges<T>& edges,
                             const YarnLimits<T>& limits, const Vector3<T>& last_strain,
                             const TruthOf<T>& foresees, bool linearises, TriangleSums<T>& sums) {
    std::array yarns = yarns_of(shape, edges, limits);
    const std::array last = squared_yarn_lengths(last_strain);
    for (std::size_t k = 0; k < yarns.size(); ++k) {
        Yarn<T>& yarn = yarns[k];
        sums.stored = sums.stored + yarn.energy();
        when(foresees, [&] { yarn.foresee(yarn_excess(sqrt(last[k]), limits.each()[k])); }, yarn);
        yarn.add_gradient(sums.gradient);
        if (linearises) yarn.add_side_blocks(sums.sides);
    }
}

/// N: on each corner.
template <class T>
RUMPLE_INLINE Vector3<T> pressure_force(const TriangleEdges<T>& edges, const T& pressure) {
    return cross(edges.first, edges.second) * (pressure * T(1.0F / 6));
}

/// J: along the corners' straight `paths` (m), which end at these edges. The area is quadratic
/// along those, and this is its exact mean.
template <class T>
RUMPLE_INLINE T pressure_work(const TriangleEdges<T>& edges, const T& pressure,
                              const std::array<Vector3<T>, 3>& paths) {
    const TriangleEdges<T> change{paths[1] - paths[0], paths[2] - paths[0]};
    const Vector3<T> twice_area =
        cross(edges.first - change.first * T(0.5F), edges.second - change.second * T(0.5F)) +
        cross(change.first, change.second) * T(1.0F / 12);
    return dot(twice_area, paths[0] + paths[1] + paths[2]) * pressure * T(1.0F / 6);
}

/// The skew of each side's block, which takes q to pressure / 6 * q x (from the third corner to
/// the side's middle).
template <class T>
RUMPLE_INLINE std::array<Vector3<T>, 3> pressure_skews(const TriangleEdges<T>& edges,
                                                       const T& pressure) {
    const T scale = pressure * T(1.0F / 12), two(2.0F);
    return {(edges.first + edges.second) * scale, (edges.second - edges.first * two) * scale,
            (edges.first - edges.second * two) * scale};
}

}  // namespace rumple
