// What the elements hold from one substep to the next, and their scratch. The points' own state is
// in Particles.
#pragma once

#include "deformable/model.h"

namespace rumple {

/// How XPBD and the GPU apply bending: moment = scale * K * (angle + rate * its change since last
/// time).
template <class T>
struct BendingResponse {
    T scale, rate;
};

/// For each block of triangles.
struct ElementState {
    std::vector<Block<TriangleEdges>> start_edges;  ///< m, at the start of the pass.
    std::vector<Block<Vector3>> strain, last_strain;
    std::vector<Block<Vector3>> angle, last_angle;  ///< Radians, from rest.
    std::vector<Block<Vector3>> moments;            ///< N*m: each triangle's part.
    std::vector<LaneFloats> folds;                  ///< J: see fold_tension.
    std::vector<Float4> normals;                    ///< For each slot.
    std::vector<Block<BendingResponse>> response;

    // For each block of tetrahedra, and for each rider.
    std::vector<Block<Triad>> volume_edges;  ///< m, at the start of the pass.
    std::vector<Block<Symmetric>> volume_strain, last_volume_strain;
    std::vector<Float4> rider_starts, rider_offsets, last_rider_offsets;  ///< m.

    // For each block of cells.
    std::vector<Block<CellEdges>> cell_edges;  ///< m, at the start of the pass.
    std::vector<Block<Symmetric>> cell_strain, last_cell_strain;
    std::vector<Block<Hourglass>> hourglass, last_hourglass;
    std::vector<Block<VolumeTangent>> cell_tangents;
    std::vector<LaneFloats> hourglass_gains;  ///< Their tangent, over their stiffness.

    // For each block of quadratic tetrahedra.
    std::vector<NodeVectors> quadratic_edges;  ///< m, at the start of the pass.
    std::vector<GaussStrains> gauss_strain, last_gauss_strain;
    std::vector<std::array<Block<VolumeTangent>, gauss_points>> gauss_tangents;

    // What has stayed: for each block of `crease_energies`, and of `yield_energies`.
    std::vector<Block<Vector3>> creases;  ///< Radians: they add to the rest angles.
    std::vector<Block<PlasticState>> plastic;

    RodState rods;

    explicit ElementState(const Model& model);

    /// Makes the latest strains and angles the ones that damping measures change from.
    void remember() {
        strain.swap(last_strain);
        angle.swap(last_angle);
    }
    void remember_volumes() {
        volume_strain.swap(last_volume_strain);
        cell_strain.swap(last_cell_strain);
        hourglass.swap(last_hourglass);
        gauss_strain.swap(last_gauss_strain);
        rider_offsets.swap(last_rider_offsets);
    }
};

/// All that a kernel needs to see the bodies as they are.
struct ModelView {
    const Model& model;
    Particles& particles;
    ElementState& state;
    const Workers& workers;
};

}  // namespace rumple
