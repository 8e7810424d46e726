// Soft bodies' elements on the device. Formulas: volume_terms.h.
#pragma once

#include "deformable/terms/volume_terms.h"
#include "gpu/solver/elements.h"

namespace rumple::gpu {

class DeviceVolumes {
public:
    DeviceVolumes(Heap& heap, const Elements& elements, const Volumes& volumes);

    void set_constants(const Volumes& volumes) const;
    void send(ElementState& state, Exchange& exchange) const;

    // Each queues its kernels.
    void evaluate() const;
    void multiply(const Vectors& direction) const;
    void accept() const;

private:
    // As the host's blocks.
    struct TetrahedronData {
        Words<4> points;
        Triad<Real> slopes;
        VolumeShape<Real> shape;
        VolumeMaterial<Real> material;
    };
    struct RiderData {
        Word point;
        Words<4> corners;
        std::array<Real, 4> weights;
        Word tetrahedron;
        Real area, stiffness, damping;
    };
    struct CellData {
        Words<8> points;
        CellEdges<Real> slopes;
        VolumeMaterial<Real> material;
        HourglassStiffness<Real> hourglass;
    };
    using NodeSlopes = std::array<Real3, quadratic_nodes - 1>;
    struct QuadraticData {
        Words<quadratic_nodes> points;
        std::array<NodeSlopes, gauss_points> slopes;
        VolumeMaterial<Real> material;
    };

    /// Of a slot among the material points; none unless the model yields.
    [[nodiscard]] std::optional<PlasticPoint<Real>> yielding(Word slot) const;
    /// Queues body(cell, slot).
    void for_cells(std::string_view name,
                   FunctionRef<void(const CellElement<Real>&, Word)> body) const;
    /// Calls visit(point, its slot among the Gauss points).
    void for_gauss_points(Word slot, const auto& visit) const;
    void evaluate_tetrahedra() const;
    void evaluate_riders() const;
    void evaluate_cells() const;
    void evaluate_quadratics() const;

    const Elements& elements_;
    const Volumes& volumes_;
    std::size_t first_cell_, first_gauss_point_;  ///< Among the material points.
    Lanes<Real> yield_energies_;
    Lanes<PlasticState<Real>> plastic_;

    Lanes<TetrahedronData> tetrahedra_;
    Lanes<Triad<Real>> volume_edges_;
    Lanes<Symmetric<Real>> volume_strain_, last_volume_strain_;

    Records<RiderData> riders_;
    Vectors rider_starts_, rider_offsets_, last_rider_offsets_;

    Lanes<CellData> cells_;
    Lanes<CellEdges<Real>> cell_edges_;
    Lanes<CellMemory<Real>> cell_memories_;
    Lanes<Symmetric<Real>> last_cell_strain_;
    Lanes<Hourglass<Real>> last_hourglass_;
    Lanes<VolumeTangent<Real>> cell_tangents_;
    Lanes<Real> hourglass_gains_;

    Lanes<QuadraticData> quadratics_;
    Lanes<NodeSlopes> quadratic_edges_;
    Lanes<Symmetric<Real>> gauss_strain_, last_gauss_strain_;
    Lanes<VolumeTangent<Real>> gauss_tangents_;
};

}  // namespace rumple::gpu
