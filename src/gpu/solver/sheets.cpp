#include "gpu/solver/sheets.h"

namespace rumple::gpu {

DeviceSheets::DeviceSheets(Heap& heap, const Elements& elements, const Sheets& sheets)
    : elements_(elements),
      sheets_(sheets),
      triangles_(heap, sheets.triangles),
      materials_(heap, sheets.materials),
      hinges_(heap, sheets.hinges),
      crease_energies_(heap, sheets.crease_energies),
      start_edges_(heap, sheets.slot_count()),
      strain_(heap, sheets.slot_count()),
      last_strain_(heap, sheets.slot_count()),
      angle_(heap, sheets.slot_count()),
      last_angle_(heap, sheets.slot_count()),
      creases_(heap, crease_energies_.size()),
      normals_(heap, sheets.slot_count()),
      moments_(heap, sheets.slot_count()) {}

void DeviceSheets::set_constants(const Sheets& sheets) const {
    triangles_.write(sheets.triangles);
    materials_.write(sheets.materials);
    hinges_.write(sheets.hinges);
    crease_energies_.write(sheets.crease_energies);
}

void DeviceSheets::send(ElementState& state, Exchange& exchange) {
    exchange.give(start_edges_, state.start_edges);
    exchange.give(creases_, state.creases);
    exchange.lend(last_strain_, state.last_strain);
    if (sheets_.bends) exchange.lend(last_angle_, state.last_angle);
}

TriangleEdges<Real> DeviceSheets::edges_of(Word slot) const {
    const auto [a, b, c] = triangles_[slot].points;
    const Vectors& shift = elements_.points.shift;
    const TriangleEdges<Real> start = start_edges_[slot];
    const Real3 own = shift[a].xyz;
    return {start.first + (shift[b].xyz - own), start.second + (shift[c].xyz - own)};
}

Real3 DeviceSheets::rest_angles(Word slot) const {
    return sheets_.creases() ? hinges_[slot].rest_angle + creases_[slot] : hinges_[slot].rest_angle;
}

void DeviceSheets::find_moments() const {
    elements_.for_each(Element::triangle, "normals", [&](Word slot) {
        const TriangleEdges<Real> edges = edges_of(slot);
        normals_.set(slot, {normalized(cross(edges.first, edges.second))});
    });
    elements_.for_each(Element::triangle, "moments", [&](Word slot) {
        const Hinges hinges = hinges_[slot];
        const Real3 angles = hinge_angles(edges_of(slot), normals_[slot].xyz,
                                          {normals_[hinges.slot[0]].xyz * hinges.facing.x,
                                           normals_[hinges.slot[1]].xyz * hinges.facing.y,
                                           normals_[hinges.slot[2]].xyz * hinges.facing.z},
                                          rest_angles(slot));
        const Real limit = crease_energies_[slot];
        angle_.set(slot, angles);
        moments_.set(slot, bending_load(hinges.stiffness, angles, last_angle_[slot],
                                        materials_[slot].damping * elements_.frequency(),
                                        sheets_.creases() ? &limit : nullptr));
    });
}

void DeviceSheets::add_bending(Word slot, const TriangleEdges<Real>& edges,
                               TriangleSums<Real>& sums, EnergySums& energy, Real& fold) const {
    const Hinges hinges = hinges_[slot];
    const auto other = [&](std::size_t k) {
        const Real3 moments = moments_[hinges.slot[k]].moments;
        return pick(std::array{moments.x, moments.y, moments.z}, (hinges.side[k] >> 3U) % 3U);
    };
    const BendingLoad<Real> own = moments_[slot];
    sums.gradient =
        bending_gradient(edges, materials_[slot].area,
                         own.moments + row_product(hinges.facing, {other(0), other(1), other(2)}));
    energy = {own.stored, own.lost};
    fold = fold_tension(angle_[slot] + rest_angles(slot), hinges.separate);
}

void DeviceSheets::add_pressure(Word slot, const TriangleEdges<Real>& edges,
                                TriangleSums<Real>& sums, EnergySums& energy, Real3& force) const {
    const Real pressure = materials_[slot].pressure;
    const Words<3> corners = triangles_[slot].points;
    const std::array<Real3, 3> skews = pressure_skews(edges, pressure);
    std::array<Real3, 3> solved, whole;
    for (std::size_t k = 0; k < 3; ++k) {
        solved[k] = elements_.points.solved[corners[k]].xyz;
        whole[k] = elements_.points.guess[corners[k]].xyz + solved[k];
        sums.sides[k].skew += skews[k];
    }
    force = pressure_force(edges, pressure);
    energy.other = energy.other - pressure_work(edges, pressure, solved);
    energy.work = pressure_work(edges, pressure, whole);
}

void DeviceSheets::evaluate() const {
    if (sheets_.bends) find_moments();
    // Its largest kernel has a text of its own for each stage.
    const bool linearises = elements_.stages.stage == Stage::linearise;
    elements_.for_each(
        Element::triangle, linearises ? "linearise triangles" : "triangles", [&](Word slot) {
            const Real frequency = elements_.frequency();
            const TriangleEdges<Real> edges = edges_of(slot);
            const MembraneShape<Real> shape = triangles_[slot].shape;
            const SurfaceMaterial<Real> material = materials_[slot];
            const Real3 last = last_strain_[slot];
            TriangleSums<Real> sums;
            EnergySums energy;
            Real fold;
            if (sheets_.bends) add_bending(slot, edges, sums, energy, fold);

            const MembraneLoad<Real> own =
                membrane_load(material, shape, edges, last, frequency, sheets_.buckles);
            strain_.set(slot, own.state.strain);
            const TriangleEdges<Real> gradient = membrane_gradient(shape, own.state, own.stress);
            sums.gradient = {sums.gradient.first + gradient.first,
                             sums.gradient.second + gradient.second};
            if (linearises)
                sums.sides = side_blocks(
                    damped_hessian(material, own.state, own.stress, frequency, fold), shape);
            const auto tauten = [&] {
                add_yarns<Real>(shape, edges, material.limits, last,
                                linearises ? (*elements_.stages.orders).foresees : false,
                                linearises, sums);
            };
            if (sheets_.tautens)
                when(yarns_resist(material.limits, own.state.strain), tauten, sums);
            Real3 each;
            if (sheets_.pressed) add_pressure(slot, edges, sums, energy, each);

            const auto& [first, second] = sums.gradient;
            const std::array forces{each + first + second, each - first, each - second};
            for (std::uint32_t k = 0; k < 3; ++k) {
                elements_.pushes.set(elements_.place(Element::triangle, slot, k),
                                     {forces[k], own.tilting});
                if (linearises) elements_.set_block(Element::triangle, slot, k, sums.sides[k]);
            }
            elements_.set_energy(Element::triangle, slot,
                                 sum_of(energy, {own.stored + sums.stored, own.lost}));
        });
}

void DeviceSheets::add_air(const Vectors& velocities) const {
    elements_.for_each(Element::triangle, "air on triangles", [&](Word slot) {
        const AirOf<Real> air = (*elements_.stages.facts).air;
        const Words<3> corners = triangles_[slot].points;
        const auto mean = [&](const Vectors& values) {
            return (values[corners[0]].xyz + values[corners[1]].xyz + values[corners[2]].xyz) *
                   (1.0F / 3);
        };
        const TriangleEdges<Real> edges = edges_of(slot);
        const AirForce<Real> third =
            air_force(cross(edges.first, edges.second) * 0.5F,
                      mean(velocities) - air_velocity(air, mean(elements_.points.anchor)),
                      materials_[slot].exposure * (air.density / 3.0F));
        for (std::uint32_t k = 0; k < 3; ++k)
            elements_.pushes.set(elements_.place(Element::triangle, slot, k),
                                 {third.force, third.resistance});
    });
}

void DeviceSheets::accept() const {
    elements_.for_each(Element::triangle, "accept triangles", [&](Word slot) {
        last_strain_.set(slot, strain_[slot]);
        if (sheets_.bends) last_angle_.set(slot, angle_[slot]);
    });
}

}  // namespace rumple::gpu
