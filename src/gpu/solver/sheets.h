// Cloth's triangles on the device. Formulas: triangle_terms.h.
#pragma once

#include "deformable/terms/triangle_terms.h"
#include "gpu/solver/elements.h"

namespace rumple::gpu {

class DeviceSheets {
public:
    DeviceSheets(Heap& heap, const Elements& elements, const Sheets& sheets);

    void set_constants(const Sheets& sheets) const;
    void send(ElementState& state, Exchange& exchange);

    // Each queues its kernels.
    void evaluate() const;
    void add_air(const Vectors& velocities) const;
    void accept() const;

private:
    // As the host's blocks.
    struct Corners {
        Words<3> points;
        MembraneShape<Real> shape;
    };
    struct Hinges {
        Words<3> slot, side;
        Real3 facing, rest_angle;
        Symmetric<Real> stiffness;
        Real3 separate;
    };

    [[nodiscard]] TriangleEdges<Real> edges_of(Word slot) const;
    [[nodiscard]] Real3 rest_angles(Word slot) const;
    void find_moments() const;
    void add_bending(Word slot, const TriangleEdges<Real>& edges, TriangleSums<Real>& sums,
                     EnergySums& energy, Real& fold) const;
    void add_pressure(Word slot, const TriangleEdges<Real>& edges, TriangleSums<Real>& sums,
                      EnergySums& energy, Real3& force) const;

    const Elements& elements_;
    const Sheets& sheets_;
    Lanes<Corners> triangles_;
    Lanes<SurfaceMaterial<Real>> materials_;
    Lanes<Hinges> hinges_;
    Lanes<Real> crease_energies_;
    Lanes<TriangleEdges<Real>> start_edges_;
    Lanes<Real3> strain_, last_strain_, angle_, last_angle_, creases_;
    Vectors normals_;
    Quads<BendingLoad<Real>> moments_;
};

}  // namespace rumple::gpu
