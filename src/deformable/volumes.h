// All of a world's soft bodies, laid out for the kernels, as Sheets does for cloth.
#pragma once

#include <rumple/soft.h>

#include "collision/particles.h"
#include "core/workers.h"
#include "deformable/cells.h"
#include "deformable/plasticity.h"
#include "deformable/quadratics.h"
#include "geometry/mesh.h"

namespace rumple {

/// The corners that a tetrahedron's six edges join.
inline constexpr std::array<std::array<std::size_t, 2>, 6> tetrahedron_edges{
    {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}};

struct TetrahedronBlock {
    std::array<LaneIndices, 4> points{};
    Block<Triad> slopes;  ///< 1/m.
    Block<VolumeShape> shape;
    Block<VolumeMaterial> material;
};

/// A point of a soft body's surface is a particle of its own, so that contact treats it just as it
/// does cloth. A stiff spring holds it to its place in a tetrahedron.
struct Rider {
    std::uint32_t point = 0;
    Tetrahedron corners{};
    std::array<float, 4> weights{};
    std::uint32_t tetrahedron = 0;  ///< Its index in the input.
    float area = 0;                 ///< m^2: of the surface that it stands for.
    float stiffness = 0;            ///< N/m.
    float damping = 0;              ///< s.

    /// The point's record, less that of its place.
    [[nodiscard]] Float4 offset(const Float4* records) const {
        Float4 sum;
        for (std::size_t k = 0; k < 4; ++k)
            sum += (records[point] - records[corners[k]]) * weights[k];
        return sum;
    }
};

/// The soft bodies as they are given, with their points numbered one body after another.
struct VolumeInput {
    std::vector<Vec3> rest;  ///< m, for every point; only soft bodies' are read.
    std::vector<Tetrahedron> tetrahedra;
    std::vector<double> filled;
    std::vector<CellInput> cells;
    std::vector<QuadraticInput> quadratics;
    std::vector<Rider> riders;
    std::vector<Triangle> links;  ///< Pairs, each with one end twice, that only join pieces.
};

struct Volumes {
    std::vector<std::uint32_t> tetrahedron_of_slot;  ///< Its index in the input, or no_index.
    std::vector<TetrahedronBlock> blocks;
    std::vector<double> sizes;   ///< m^3, for each slot: the whole tetrahedron's...
    std::vector<double> filled;  ///< ...and the part of that which is material.
    std::vector<Rider> riders;   ///< In the order of their points.
    Cells cells;
    Quadratics quadratics;
    std::size_t first_covered = 0;  ///< The slots from here on are those that these stand in for.
    bool damps = false, any_stvk = false;
    /// J: the distortion at which each material point yields, or empty if none does. Their blocks
    /// are those of the linear tetrahedra, the cells, and each Gauss point of the quadratics.
    std::vector<LaneFloats> yield_energies;

    [[nodiscard]] bool yields() const { return !yield_energies.empty(); }
    [[nodiscard]] std::size_t cell_points(std::size_t block) const {
        return first_covered / block_size + block;
    }
    [[nodiscard]] std::size_t quadratic_points(std::size_t block, std::size_t gauss) const {
        return cell_points(cells.blocks.size()) + gauss_points * block + gauss;
    }
    [[nodiscard]] std::size_t slot_count() const { return tetrahedron_of_slot.size(); }
    [[nodiscard]] Tetrahedron points(std::size_t slot) const {
        const auto& corners = blocks[slot / block_size].points;
        const std::size_t lane = slot % block_size;
        return {corners[0][lane], corners[1][lane], corners[2][lane], corners[3][lane]};
    }
};

inline constexpr std::array painted_soft_fields{&SoftMaterial::density, &SoftMaterial::young,
                                                &SoftMaterial::poisson, &SoftMaterial::damping,
                                                &SoftMaterial::yield};

/// m: from a tetrahedron's first corner to the others.
inline Triad<double> edges_at(std::span<const Vec3> points, const Tetrahedron& corners) {
    const auto [a, b, c, d] = corners;
    return {points[b] - points[a], points[c] - points[a], points[d] - points[a]};
}

/// Of so much material (m^3).
VolumeMaterial<double> volume_material(const SoftMaterial& material, double volume);

/// Triangles that have all the edges of the tetrahedra, and with `riders`, of those too.
std::vector<Triangle> spanning_triangles(std::span<const Tetrahedron> tetrahedra,
                                         std::span<const Rider> riders = {});

struct Model;

/// Lays them out in a model that has its pieces.
void add_volumes(const VolumeInput& input, std::span<const std::uint32_t> particle_of_point,
                 Model& model);

/// Fills in the stiffnesses, and adds to the masses (kg). `material` takes an index in the input.
void set_materials(Volumes& volumes, FunctionRef<SoftMaterial(std::uint32_t)> material,
                   std::span<float> mass);

/// Where a soft body's material is sampled.
struct MaterialPoint {
    std::size_t block = 0, lane = 0;  ///< As in `yield_energies`.
    std::uint32_t tetrahedron = 0;    ///< Its index in the input: for a cell, that of its first.
    std::size_t gauss = 0;
    VolumeMaterial<double> material{};
    Triad<double> deformation{};  ///< F, at the start of the pass.
    Hourglass<double> modes{};    ///< Only a cell has them.
    HourglassStiffness<double> stiffness{};

    /// J.
    [[nodiscard]] double energy(const PlasticState<double>& kept) const {
        return volume_energy(material, volume_state(deformation * kept.recovery)) +
               hourglass_energy(stiffness, elastic_modes(modes, deformation, kept.bent));
    }
};

/// Visits those of these tetrahedra, by their indices in the input.
void for_material_points(const Volumes& volumes, const Particles& particles, Range tetrahedra,
                         FunctionRef<void(const MaterialPoint&)> visit);

/// Of one slot, at the start of the pass, in double precision.
VolumeState<double> state_of(const Volumes& volumes, const Particles& particles, std::size_t slot);

}  // namespace rumple
