#include "deformable/cells.h"

#include "deformable/schedule.h"
#include "geometry/tetrahedra.h"

namespace rumple {
namespace {

/// A corner's mass is its weight at the material's centre, but with that centre at least this far
/// within the cell. A corner with next to no mass would slow PCG.
constexpr double least_inset = 0.25;

/// Along each edge, the factor of a corner's trilinear weight at a place in the cell.
Vec3 factors_at(const Vec3& place, unsigned corner) {
    return {(corner & 1U) != 0 ? place.x : 1 - place.x, (corner & 2U) != 0 ? place.y : 1 - place.y,
            (corner & 4U) != 0 ? place.z : 1 - place.z};
}

CellEdges<double> cell_slopes(const Triad<double>& edges, const Vec3& center) {
    const Triad<double> across = slopes_of(edges);
    const auto slope = [&](unsigned corner) {
        const auto [x, y, z] = factors_at(center, corner);
        return across * Vec3{-hourglass_sign(1, corner) * y * z, -hourglass_sign(2, corner) * z * x,
                             -hourglass_sign(4, corner) * x * y};
    };
    return {slope(1), slope(2), slope(3), slope(4), slope(5), slope(6), slope(7)};
}

/// A mode's sum is twice the mixed derivative times its two edges, or for xyz, once times all
/// three.
HourglassStiffness<double> bending_of(const CellInput& cell, const Triad<double>& edges,
                                      double volume) {
    const double x = length_squared(edges.x), y = length_squared(edges.y),
                 z = length_squared(edges.z);
    const double moment = volume * cell.spreads[0];
    return {moment / (4 * x * y), moment / (4 * y * z), moment / (4 * z * x),
            moment * cell.spreads[1] / (x * y * z)};
}

}  // namespace

void add_cells(const VolumeInput& input, std::span<const std::uint32_t> particle_of_point,
               Model& model) {
    std::vector<std::array<std::uint32_t, 8>> corners;
    for (const CellInput& cell : input.cells) {
        for (std::uint32_t& point : corners.emplace_back(cell.corners))
            point = particle_of_point[point];
    }
    std::vector<std::uint32_t> slots;
    schedule<8>(corners, model, &Tasks::cells, slots);
    Cells& cells = model.volumes.cells;
    cells.blocks.resize(slots.size() / block_size);
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        const std::size_t lane = slot % block_size;
        const bool used = slots[slot] != no_index;
        const std::uint32_t index = slots[used ? slot : slot - lane];
        const CellInput& cell = input.cells[index];
        const auto edge = [&](std::size_t corner) {
            return input.rest[cell.corners[corner]] - input.rest[cell.corners[0]];
        };
        const Triad<double> edges{edge(1), edge(2), edge(4)};
        CellBlock& block = cells.blocks[slot / block_size];
        block.slopes.set(lane, cell_slopes(edges, cell.center));
        for (std::size_t k = 0; k < 8; ++k) block.points[k][lane] = corners[index][k];
        double volume = 0;
        for (std::size_t k = cell.first_tetrahedron; k < cell.first_tetrahedron + 6; ++k)
            volume += abs(signed_volume(input.rest, input.tetrahedra[k])) * input.filled[k];
        cells.first_tetrahedra.push_back(used ? cell.first_tetrahedron : no_index);
        cells.measures.push_back({volume, bending_of(cell, edges, volume), cell.center});
    }
}

void set_materials(Cells& cells, FunctionRef<SoftMaterial(std::uint32_t)> material,
                   std::span<float> mass) {
    for (std::size_t slot = 0; slot < cells.slot_count(); ++slot) {
        const std::uint32_t first = cells.first_tetrahedra[slot];
        if (first == no_index) continue;
        SoftMaterial mean{.density = 0, .young = 0, .poisson = 0, .damping = 0, .yield = 0};
        for (std::uint32_t k = first; k < first + 6; ++k) {
            const SoftMaterial own = material(k);
            for (const auto field : painted_soft_fields) mean.*field += own.*field / 6;
            mean.model = own.model;
        }
        const auto& [volume, bending, center] = cells.measures[slot];
        CellBlock& block = cells.blocks[slot / block_size];
        block.material.set(slot % block_size, volume_material(mean, volume));
        block.hourglass.set(
            slot % block_size,
            HourglassStiffness<double>{bending.xy * mean.young, bending.yz * mean.young,
                                       bending.zx * mean.young, bending.xyz * mean.young});
        const Vec3 inset = Vec3{1, 1, 1} * least_inset;
        for (unsigned corner = 0; corner < 8; ++corner) {
            const auto [x, y, z] =
                factors_at(min(max(center, inset), Vec3{1, 1, 1} - inset), corner);
            mass[cells.point(slot, corner)] +=
                static_cast<float>(mean.density * volume * x * y * z);
        }
    }
}

}  // namespace rumple
