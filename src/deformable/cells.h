// All of a world's lattice cells, laid out for the kernels.
#pragma once

#include <rumple/soft.h>

#include "collision/particles.h"
#include "core/function_ref.h"
#include "deformable/cell.h"

namespace rumple {

struct CellInput : LatticeCell {
    std::uint32_t first_tetrahedron = 0;  ///< Of the six that it stands in for.
};

struct CellBlock {
    std::array<LaneIndices, 8> points{};
    Block<CellEdges> slopes;  ///< 1/m.
    Block<VolumeMaterial> material;
    Block<HourglassStiffness> hourglass;
};

/// A slot with no cell repeats lane 0's points, with no stiffness.
struct Cells {
    std::vector<CellBlock> blocks;
    std::vector<std::uint32_t> first_tetrahedra;  ///< For each slot, or no_index.

    /// What a slot's material is multiplied by.
    struct Measures {
        double volume = 0;                     ///< m^3: of the material.
        HourglassStiffness<double> bending{};  ///< m: times Young's modulus.
        Vec3 center;                           ///< As in LatticeCell.
    };
    std::vector<Measures> measures;

    [[nodiscard]] std::size_t slot_count() const { return first_tetrahedra.size(); }
    [[nodiscard]] std::uint32_t point(std::size_t slot, std::size_t corner) const {
        return blocks[slot / block_size].points[corner][slot % block_size];
    }
};

struct Model;
struct VolumeInput;

/// Lays them out in a model that has its pieces.
void add_cells(const VolumeInput& input, std::span<const std::uint32_t> particle_of_point,
               Model& model);

/// Fills in the stiffnesses, and adds to the masses (kg). `material` takes a tetrahedron's index.
void set_materials(Cells& cells, FunctionRef<SoftMaterial(std::uint32_t)> material,
                   std::span<float> mass);

}  // namespace rumple
