// The forces within cloth, and those of pressure and air on it, for every method.
#pragma once

#include "deformable/aerodynamics.h"
#include "deformable/sheets.h"

namespace rumple {

/// How a method applies bending: moment = scale * K * (angle + rate * its change since last time).
template <class T>
struct BendingResponse {
    T scale, rate;
};

/// Where the membrane's Hessian goes: three records for each edge, which hold the diagonal, the
/// off-diagonal and the skew part of the block from its lesser point to its greater.
struct EdgeBlocks {
    struct Sides {
        std::array<LaneIndices, 3> record{};
        Block<Vector3> direction;  ///< 1 where a side runs from the lesser point, and -1 if not.
    };
    struct Edges {
        std::array<LaneIndices, 6> record{};
        std::array<LaneFloats, 6> direction{};
    };
    std::vector<Sides> sides;  ///< For each block of triangles.
    std::vector<Edges> of_tetrahedra;
    std::vector<Record> records;
};

/// For each block of triangles.
struct SurfaceState {
    std::vector<Block<TriangleEdges>> start_edges;  ///< m, at the start of the pass.
    std::vector<Block<Vector3>> strain, last_strain;
    std::vector<Block<Vector3>> angle, last_angle;  ///< Radians, from rest.
    std::vector<Block<Vector3>> moments;            ///< N*m: each triangle's part.
    std::vector<Record> normals;                    ///< For each slot.
    std::vector<Block<BendingResponse>> response;

    // For each block of tetrahedra, and for each rider.
    std::vector<Block<Triad>> volume_edges;  ///< m, at the start of the pass.
    std::vector<Block<Symmetric>> volume_strain, last_volume_strain;
    std::vector<Record> rider_starts, rider_offsets, last_rider_offsets;  ///< m.

    explicit SurfaceState(const Sheets& sheets);

    /// Makes the latest strains and angles the ones that damping measures change from.
    void remember() {
        strain.swap(last_strain);
        angle.swap(last_angle);
    }
    void remember_volumes() {
        volume_strain.swap(last_volume_strain);
        rider_offsets.swap(last_rider_offsets);
    }
};

/// All that a kernel needs to see the cloth as it is.
struct SheetView {
    const Sheets& sheets;
    Particles& particles;
    SurfaceState& state;
    const Workers& workers;
};

/// Takes the edges from the anchors. It comes first in every pass.
void begin_pass(const SheetView& surface);

/// Takes the present strains and angles as the last ones, so that damping sees no motion.
void remember_shape(const SheetView& surface);

/// Adds the forces of bending and pressure (N) to each point's record.
void add_bending_and_pressure(const SheetView& surface, Record* forces);

/// The same, and the membrane's forces, damped over a step of 1 / `frequency` seconds.
/// With `hessian`, it also adds their stiffness to that.
void add_all_forces(const SheetView& surface, float frequency, Record* forces, EdgeBlocks* hessian);

/// Adds the air's force (N) to each point's record, and its resistance (N*s/m) to w.
void add_air_forces(const SheetView& surface, const Air& air, Record* forces);

}  // namespace rumple
