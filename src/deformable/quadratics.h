// Quadratic tetrahedra, laid out for the kernels. Theory: docs/soft.md.
//
// With L the weights of the corners, an edge (i, j) that has a node at its middle adds
//     4 L_i L_j (x_ij - (x_i + x_j) / 2)
// to the position. The strain then varies through the element, as it does in bending. An edge
// without such a node stays straight, and so fits a linear neighbour.
#pragma once

#include <rumple/soft.h>

#include "collision/particles.h"
#include "core/function_ref.h"
#include "deformable/tetrahedron.h"

namespace rumple {

/// The corners, and then the middles of the `tetrahedron_edges`.
inline constexpr std::size_t quadratic_nodes = 10;
/// Of Gauss's rule, which is exact for the energy of a small strain. They have equal weights.
inline constexpr std::size_t gauss_points = 4;

struct QuadraticInput {
    std::uint32_t tetrahedron = 0;           ///< The linear one that it stands in for.
    std::array<std::uint32_t, 6> middles{};  ///< no_index for a straight edge.
};

/// One vector for each node but the first.
using NodeVectors = std::array<Block<Vector3>, quadratic_nodes - 1>;
using GaussStrains = std::array<Block<Symmetric>, gauss_points>;

/// A straight edge has the first corner for its middle, with no slope.
struct QuadraticBlock {
    std::array<LaneIndices, quadratic_nodes> points{};
    std::array<NodeVectors, gauss_points> slopes;  ///< 1/m.
    Block<VolumeMaterial> material;                ///< Of each Gauss point.
};

/// A slot with no element repeats lane 0's points, with no stiffness.
struct Quadratics {
    std::vector<QuadraticBlock> blocks;
    std::vector<std::uint32_t> tetrahedra;  ///< For each slot, or no_index.
    std::vector<double> volumes;            ///< m^3: of each slot's material.

    [[nodiscard]] std::size_t slot_count() const { return tetrahedra.size(); }
    [[nodiscard]] std::uint32_t point(std::size_t slot, std::size_t node) const {
        return blocks[slot / block_size].points[node][slot % block_size];
    }
};

struct Model;
struct VolumeInput;

/// Lays them out in a model that has its pieces.
void add_quadratics(const VolumeInput& input, std::span<const std::uint32_t> particle_of_point,
                    Model& model);

/// Fills in the stiffnesses, and adds to the masses (kg). `material` takes a tetrahedron's index.
void set_materials(Quadratics& quadratics, FunctionRef<SoftMaterial(std::uint32_t)> material,
                   std::span<float> mass);

}  // namespace rumple
