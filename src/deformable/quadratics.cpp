#include "deformable/quadratics.h"

#include "deformable/schedule.h"

namespace rumple {
namespace {

/// A Gauss point has this weight of three corners, (5 - sqrt 5) / 20, and the rest of the fourth.
constexpr double far_weight = 0.1381966011250105;

/// Of the element's mass, by the lumping of Hinton, Rock and Zienkiewicz (1976).
constexpr double middle_mass = 4.0 / 27;

/// 1/m: the gradients of the nodes' weights, given those of the linear tetrahedron's `corners`.
std::array<Vec3, quadratic_nodes> gauss_slopes(const std::array<Vec3, 4>& corners,
                                               const QuadraticInput& element, std::size_t gauss) {
    const auto weight = [&](std::size_t k) { return k == gauss ? 1 - 3 * far_weight : far_weight; };
    std::array<Vec3, quadratic_nodes> slopes;
    std::ranges::copy(corners, slopes.begin());
    for (std::size_t edge = 0; edge < tetrahedron_edges.size(); ++edge) {
        if (element.middles[edge] == no_index) continue;
        const auto [i, j] = tetrahedron_edges[edge];
        const Vec3 half = (corners[j] * weight(i) + corners[i] * weight(j)) * 2;
        slopes[4 + edge] = half * 2;
        slopes[i] -= half;
        slopes[j] -= half;
    }
    return slopes;
}

}  // namespace

void add_quadratics(const VolumeInput& input, std::span<const std::uint32_t> particle_of_point,
                    Model& model) {
    std::vector<std::array<std::uint32_t, quadratic_nodes>> nodes;
    for (const auto& [tetrahedron, middles] : input.quadratics) {
        auto& own = nodes.emplace_back();
        std::ranges::copy(input.tetrahedra[tetrahedron], own.begin());
        std::ranges::replace_copy(middles, own.begin() + 4, no_index, own[0]);
        for (std::uint32_t& point : own) point = particle_of_point[point];
    }
    std::vector<std::uint32_t> slots;
    schedule<quadratic_nodes>(nodes, model, &Tasks::quadratics, slots);
    Quadratics& quadratics = model.volumes.quadratics;
    quadratics.blocks.resize(slots.size() / block_size);
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        const std::size_t lane = slot % block_size;
        const bool used = slots[slot] != no_index;
        const std::uint32_t index = slots[used ? slot : slot - lane];
        const QuadraticInput& element = input.quadratics[index];
        const Triad<double> edges = edges_at(input.rest, input.tetrahedra[element.tetrahedron]);
        QuadraticBlock& block = quadratics.blocks[slot / block_size];
        for (std::size_t k = 0; k < quadratic_nodes; ++k) block.points[k][lane] = nodes[index][k];
        const auto [x, y, z] = slopes_of(edges);
        for (std::size_t gauss = 0; gauss < gauss_points; ++gauss) {
            const auto slopes = gauss_slopes({-(x + y + z), x, y, z}, element, gauss);
            for (std::size_t k = 1; k < quadratic_nodes; ++k)
                block.slopes[gauss][k - 1].set(lane, slopes[k]);
        }
        quadratics.tetrahedra.push_back(used ? element.tetrahedron : no_index);
        quadratics.volumes.push_back(abs(determinant(edges)) / 6 *
                                     input.filled[element.tetrahedron]);
    }
}

void set_materials(Quadratics& quadratics, FunctionRef<SoftMaterial(std::uint32_t)> material,
                   std::span<float> mass) {
    for (std::size_t slot = 0; slot < quadratics.slot_count(); ++slot) {
        if (quadratics.tetrahedra[slot] == no_index) continue;
        const SoftMaterial given = material(quadratics.tetrahedra[slot]);
        quadratics.blocks[slot / block_size].material.set(
            slot % block_size, volume_material(given, quadratics.volumes[slot] / gauss_points));
        const auto add = [&](std::size_t node, double part) {
            mass[quadratics.point(slot, node)] +=
                static_cast<float>(given.density * quadratics.volumes[slot] * part);
        };
        for (std::size_t corner = 0; corner < 4; ++corner) add(corner, 0.25);
        for (std::size_t edge = 0; edge < tetrahedron_edges.size(); ++edge) {
            if (quadratics.point(slot, 4 + edge) == quadratics.point(slot, 0)) continue;
            add(4 + edge, middle_mass);
            for (const std::size_t end : tetrahedron_edges[edge]) add(end, -middle_mass / 2);
        }
    }
}

}  // namespace rumple
