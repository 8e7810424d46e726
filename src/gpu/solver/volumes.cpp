#include "gpu/solver/volumes.h"

namespace rumple::gpu {
namespace {

/// From the first point's record to each other one's, added to `edges`.
template <class Edges, std::size_t size>
Edges shifted(const Edges& edges, const Vectors& records, const Words<size>& points) {
    auto all = std::bit_cast<std::array<Real3, size - 1>>(edges);
    const Real3 first = records[points[0]].xyz;
    for (std::size_t k = 1; k < size; ++k) all[k - 1] += records[points[k]].xyz - first;
    return std::bit_cast<Edges>(all);
}

AtNodes<Real3> with_first_node(const std::array<Real3, quadratic_nodes - 1>& others) {
    AtNodes<Real3> all;
    std::ranges::copy(others, all.begin() + 1);
    return all;
}

/// The four Gauss points of a block of elements are four blocks.
Word gauss_slot(Word slot, Word gauss) {
    return ((slot >> 3U) * std::uint32_t{gauss_points} + gauss) * 8U + (slot & 7U);
}

const PlasticPoint<Real>* address_of(const std::optional<PlasticPoint<Real>>& yielding) {
    return yielding ? &*yielding : nullptr;
}

}  // namespace

DeviceVolumes::DeviceVolumes(Heap& heap, const Elements& elements, const Volumes& volumes)
    : elements_(elements),
      volumes_(volumes),
      first_cell_(volumes.cell_points(0) * block_size),
      first_gauss_point_(volumes.quadratic_points(0, 0) * block_size),
      yield_energies_(heap, volumes.yield_energies),
      plastic_(heap, yield_energies_.size()),
      tetrahedra_(heap, volumes.first_covered),
      volume_edges_(heap, volumes.first_covered),
      volume_strain_(heap, volumes.first_covered),
      last_volume_strain_(heap, volumes.first_covered),
      riders_(heap, volumes.riders),
      rider_starts_(heap, riders_.size()),
      rider_offsets_(heap, riders_.size()),
      last_rider_offsets_(heap, riders_.size()),
      cells_(heap, volumes.cells.blocks),
      cell_edges_(heap, cells_.size()),
      cell_memories_(heap, cells_.size()),
      last_cell_strain_(heap, cells_.size()),
      last_hourglass_(heap, cells_.size()),
      cell_tangents_(heap, cells_.size()),
      hourglass_gains_(heap, cells_.size()),
      quadratics_(heap, volumes.quadratics.blocks),
      quadratic_edges_(heap, quadratics_.size()),
      gauss_strain_(heap, gauss_points * quadratics_.size()),
      last_gauss_strain_(heap, gauss_strain_.size()),
      gauss_tangents_(heap, gauss_strain_.size()) {
    static_assert(sizeof(TetrahedronData) * block_size == sizeof(TetrahedronBlock));
}

void DeviceVolumes::set_constants(const Volumes& volumes) const {
    yield_energies_.write(volumes.yield_energies);
    tetrahedra_.write(volumes.blocks, {0, volumes.first_covered / block_size});
    riders_.write(volumes.riders);
    cells_.write(volumes.cells.blocks);
    quadratics_.write(volumes.quadratics.blocks);
}

void DeviceVolumes::send(ElementState& state, Exchange& exchange) const {
    const Range linear{0, volumes_.first_covered / block_size};
    exchange.give(plastic_, state.plastic);
    exchange.give(volume_edges_, state.volume_edges, linear);
    exchange.lend(last_volume_strain_, state.last_volume_strain, linear);
    exchange.give(rider_starts_, state.rider_starts);
    exchange.lend(last_rider_offsets_, state.last_rider_offsets);
    exchange.give(cell_edges_, state.cell_edges);
    exchange.lend(last_cell_strain_, state.last_cell_strain);
    exchange.lend(last_hourglass_, state.last_hourglass);
    exchange.give(quadratic_edges_, state.quadratic_edges);
    exchange.lend(last_gauss_strain_, state.last_gauss_strain);
}

std::optional<PlasticPoint<Real>> DeviceVolumes::yielding(Word slot) const {
    if (!volumes_.yields()) return {};
    return PlasticPoint<Real>{plastic_[slot], yield_energies_[slot]};
}

void DeviceVolumes::evaluate() const {
    evaluate_tetrahedra();
    evaluate_riders();
    evaluate_cells();
    evaluate_quadratics();
}

void DeviceVolumes::evaluate_tetrahedra() const {
    elements_.for_each(Element::tetrahedron, "tetrahedra", [&](Word slot) {
        const TetrahedronData own = tetrahedra_[slot];
        const std::optional<PlasticPoint<Real>> flow = yielding(slot);
        const Symmetric<Real> last = last_volume_strain_[slot];
        const VolumeLoad<Real> now(
            [&] {
                return tetrahedron_of(
                    own.material, own.shape, own.slopes,
                    shifted(volume_edges_[slot], elements_.points.shift, own.points),
                    address_of(flow), volumes_.any_stvk);
            },
            address_of(flow), &last, elements_.frequency());
        volume_strain_.set(slot, now.element.state.strain);
        elements_.set_energy(Element::tetrahedron, slot, {now.stored, now.lost});
        const std::array<Real3, 4> gradients = for_corners(now.gradient);
        for (std::uint32_t k = 0; k < 4; ++k)
            elements_.pushes.set(elements_.place(Element::tetrahedron, slot, k), {-gradients[k]});
        when(elements_.linearises(), [&] {
            for_edge_blocks(now, [&](std::uint32_t k, const HessianBlock<Real>& block) {
                elements_.set_block(Element::tetrahedron, slot, k, block);
            });
        });
    });
}

void DeviceVolumes::evaluate_riders() const {
    elements_.for_each(Element::rider, "riders", [&](Word slot) {
        const RiderData own = riders_[slot];
        const Vectors& shift = elements_.points.shift;
        Real3 moved;
        for (std::size_t k = 0; k < 4; ++k)
            moved += (shift[own.point].xyz - shift[own.corners[k]].xyz) * own.weights[k];
        const Real3 offset = rider_starts_[slot].xyz + moved;
        const RiderLoad<Real> now = rider_load(offset, last_rider_offsets_[slot].xyz, own.stiffness,
                                               own.damping * elements_.frequency());
        rider_offsets_.set(slot, {offset});
        elements_.set_energy(Element::rider, slot, {now.stored, now.lost});
        for (std::uint32_t k = 0; k < 5; ++k)
            elements_.pushes.set(elements_.place(Element::rider, slot, k),
                                 {k < 4 ? now.pull * own.weights[k] : -now.pull});
    });
}

void DeviceVolumes::for_cells(std::string_view name,
                              FunctionRef<void(const CellElement<Real>&, Word)> body) const {
    elements_.for_each(Element::cell, name, [&](Word slot) {
        const CellData own = cells_[slot];
        const std::optional<PlasticPoint<Real>> flow = yielding(constant(first_cell_) + slot);
        body({own.slopes, own.hourglass, address_of(flow)}, slot);
    });
}

void DeviceVolumes::evaluate_cells() const {
    for_cells("cells", [&](const CellElement<Real>& cell, Word slot) {
        const CellData own = cells_[slot];
        const CellLoad<Real> now =
            cell.load(own.material, shifted(cell_edges_[slot], elements_.points.shift, own.points),
                      {last_cell_strain_[slot], last_hourglass_[slot]}, elements_.frequency(),
                      volumes_.any_stvk);
        cell_memories_.set(slot, {now.center.element.state.strain, now.modes});
        elements_.set_energy(Element::cell, slot, {now.center.stored, now.center.lost});
        cell.spread(
            now.center.gradient, now.damped, 1.0F, [&](unsigned corner, const Real3& gradient) {
                elements_.pushes.set(elements_.place(Element::cell, slot, corner), {-gradient});
            });
        when(elements_.linearises(), [&] {
            const VolumeHessian<Real> hessian = now.center.hessian();
            cell_tangents_.set(slot, hessian.tangent());
            hourglass_gains_.set(slot, now.gain());
            cell.for_diagonals(
                hessian, now.gain(), [&](unsigned corner, const Symmetric<Real>& block) {
                    elements_.set_diagonal(elements_.place(Element::cell, slot, corner), block);
                });
        });
    });
}

void DeviceVolumes::for_gauss_points(Word slot, const auto& visit) const {
    repeat(0U, std::uint32_t{gauss_points}, [&](Word gauss) {
        const auto slopes = quadratics_.part<NodeSlopes>(
            slot, gauss * std::uint32_t{sizeof(NodeSlopes) / 4} + std::uint32_t{quadratic_nodes});
        const auto slope = [&](std::size_t node) { return slopes[node - 1]; };
        const Word own = gauss_slot(slot, gauss);
        const std::optional<PlasticPoint<Real>> flow = yielding(constant(first_gauss_point_) + own);
        visit(GaussPoint<Real, decltype(slope)>{slope, address_of(flow)}, own);
    });
}

void DeviceVolumes::evaluate_quadratics() const {
    elements_.for_each(Element::quadratic, "quadratics", [&](Word slot) {
        const QuadraticData own = quadratics_[slot];
        const AtNodes<Real3> edges =
            with_first_node(shifted(quadratic_edges_[slot], elements_.points.shift, own.points));
        Var<AtNodes<Real3>> gradients;
        Var<AtNodes<Symmetric<Real>>> diagonals;
        Var<EnergySums> energy;
        for_gauss_points(slot, [&](const auto& point, Word gauss) {
            const Symmetric<Real> last = last_gauss_strain_[gauss];
            const VolumeLoad<Real> now(
                [&] {
                    return material_point(own.material, point.deformation(edges),
                                          volumes_.any_stvk);
                },
                point.yielding, &last, elements_.frequency());
            gauss_strain_.set(gauss, now.element.state.strain);
            energy = sum_of(*energy, {now.stored, now.lost});
            AtNodes<Real3> sums = gradients;
            point.spread(now.gradient, sums);
            gradients = sums;
            when(elements_.linearises(), [&] {
                const VolumeHessian<Real> hessian = now.hessian();
                gauss_tangents_.set(gauss, hessian.tangent());
                AtNodes<Symmetric<Real>> blocks = diagonals;
                point.add_diagonals(hessian, blocks);
                diagonals = blocks;
            });
        });
        elements_.set_energy(Element::quadratic, slot, energy);
        for (std::uint32_t k = 0; k < quadratic_nodes; ++k) {
            const Word place = elements_.place(Element::quadratic, slot, k);
            elements_.pushes.set(place, {-(*gradients)[k]});
            when(elements_.linearises(), [&] { elements_.set_diagonal(place, (*diagonals)[k]); });
        }
    });
}

void DeviceVolumes::multiply(const Vectors& direction) const {
    for_cells("multiply cells", [&](const CellElement<Real>& cell, Word slot) {
        const CellStrain<Real> change =
            cell.strain(shifted(CellEdges<Real>{}, direction, cells_[slot].points));
        cell.spread(cell_tangents_[slot](change.deformation), change.modes, hourglass_gains_[slot],
                    [&](unsigned corner, const Real3& pull) {
                        elements_.pushes.set(elements_.place(Element::cell, slot, corner), {pull});
                    });
    });
    elements_.for_each(Element::quadratic, "multiply quadratics", [&](Word slot) {
        const AtNodes<Real3> edges =
            with_first_node(shifted(NodeSlopes{}, direction, quadratics_[slot].points));
        Var<AtNodes<Real3>> pulls;
        for_gauss_points(slot, [&](const auto& point, Word gauss) {
            AtNodes<Real3> sums = pulls;
            point.spread(gauss_tangents_[gauss](point.deformation(edges)), sums);
            pulls = sums;
        });
        for (std::uint32_t k = 0; k < quadratic_nodes; ++k)
            elements_.pushes.set(elements_.place(Element::quadratic, slot, k), {(*pulls)[k]});
    });
}

void DeviceVolumes::accept() const {
    elements_.for_each(Element::tetrahedron, "accept tetrahedra",
                       [&](Word slot) { last_volume_strain_.set(slot, volume_strain_[slot]); });
    elements_.for_each(Element::rider, "accept riders",
                       [&](Word slot) { last_rider_offsets_.set(slot, rider_offsets_[slot]); });
    elements_.for_each(Element::cell, "accept cells", [&](Word slot) {
        const CellMemory<Real> memory = cell_memories_[slot];
        last_cell_strain_.set(slot, memory.strain);
        last_hourglass_.set(slot, memory.modes);
    });
    elements_.for_each(Element::quadratic, "accept quadratics", [&](Word slot) {
        repeat(0U, std::uint32_t{gauss_points}, [&](Word gauss) {
            last_gauss_strain_.set(gauss_slot(slot, gauss), gauss_strain_[gauss_slot(slot, gauss)]);
        });
    });
}

}  // namespace rumple::gpu
