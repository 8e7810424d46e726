// All that a world's deformable solve moves, laid out for the kernels: cloth, soft bodies, and
// slots for the rigid bodies that touch them.
//
// Triangles come in blocks of 8 that share no point; slot 8 * block + lane is one triangle.
// A slot with no triangle repeats lane 0's points, with no area and no stiffness.
#pragma once

#include <rumple/cloth.h>

#include <span>
#include <vector>

#include "collision/particles.h"
#include "core/workers.h"
#include "deformable/bending.h"
#include "deformable/volumes.h"

namespace rumple {

/// Blocks of triangles in one parallel task: about those of one patch of points.
inline constexpr std::size_t blocks_in_task = 2 * patch_size / block_size;

/// Blocks that a kernel may take through its stages together.
inline constexpr std::size_t longest_batch = 16;

struct SheetTriangle {
    Triangle points{};
    /// m. Each triangle has its own, because the two sides of a seam lie apart in a pattern.
    std::array<Vec3, 3> rest;
    Vec3 warp;  ///< In the rest shape; zero takes the default.
};

struct TriangleBlock {
    std::array<LaneIndices, 3> points{};
    Block<MembraneShape> shape;
};

template <class T>
struct SurfaceMaterial {
    MembraneStiffness<T> stiffness;
    Buckling<T> buckling;
    T damping;   ///< s.
    T area;      ///< m^2, at rest.
    T pressure;  ///< Pa, toward the front.
};

/// Across each of the three sides. A side with no hinge points at itself.
struct HingeBlock {
    std::array<LaneIndices, 3> slot{};  ///< The other triangle.
    std::array<LaneIndices, 3> side{};  ///< Its side, as an index into blocks of three numbers.
    Block<Vector3> facing;              ///< 1 if it faces the same way, -1 if not, 0 for no hinge.
    Block<Vector3> rest_angle;          ///< Radians.
    Block<Symmetric> stiffness;         ///< N*m: bending_stiffness.
    Block<Vector3> separate;            ///< N*m: separate_hinges, summed over both triangles.
};

/// A hinge that bends alone, linearised about its flat shape: energy stiffness * (g . w)^2 / 2.
struct FlatHinge {
    std::array<std::uint32_t, 4> points{};  ///< The edge's two ends, and then the two wings.
    std::array<double, 4> gradient{};       ///< 1/m.
    double stiffness = 0;                   ///< N*m.
    double damping = 0;                     ///< s.
    double rest_angle = 0;                  ///< Radians.
};

struct Sheets {
    std::size_t point_count = 0;  ///< With the padding that ends each piece on a whole block.
    std::vector<Range> pieces;    ///< The points of each connected piece.
    std::vector<float> mass;      ///< kg, for each point; 0 for padding.
    /// From here on, each slot for a rigid body is two pieces of one point: see Lever.
    std::size_t first_body_point = 0;
    Volumes volumes;

    /// The blocks of each task of each phase. A phase's tasks share no point, so they may run at
    /// once. Task k of phase 0 holds the triangles that lie wholly in patch k.
    std::vector<std::vector<Range>> phases;
    std::vector<std::uint32_t> triangle_of_slot;  ///< Its index in the input, or no_index.
    std::vector<TriangleBlock> triangles;
    /// For each block: how many in a row, from it on, share no point. At most longest_batch.
    std::vector<std::uint8_t> batch_sizes;
    std::vector<Block<SurfaceMaterial>> materials;
    std::vector<HingeBlock> hinges;
    bool bends = false, buckles = false, damps = false,
         pressed = false;  ///< Whether any triangle does.

    [[nodiscard]] std::size_t slot_count() const { return triangle_of_slot.size(); }
    [[nodiscard]] bool filled(std::size_t slot) const { return triangle_of_slot[slot] != no_index; }
    [[nodiscard]] Triangle points(std::size_t slot) const {
        const auto& corners = triangles[slot / block_size].points;
        const std::size_t lane = slot % block_size;
        return {corners[0][lane], corners[1][lane], corners[2][lane]};
    }
    [[nodiscard]] SurfaceMaterial<double> material(std::size_t slot) const {
        return materials[slot / block_size].get<double>(slot % block_size);
    }
    /// In the plane z = 0, with the warp along x.
    [[nodiscard]] TriangleEdges<double> rest_edges(std::size_t slot) const;

    /// Calls task(blocks) for all the triangles, in parallel where they share no point.
    template <class Task>
    void for_triangles(const Workers& workers, const Task& task,
                       std::size_t first_phase = 0) const {
        for (std::size_t phase = first_phase; phase < phases.size(); ++phase) {
            workers.for_each(phases[phase].size(), [&](std::size_t k) { task(phases[phase][k]); });
        }
    }
};

inline bool is_pinned(const Sheets& sheets, const Particles& particles, std::size_t point) {
    return sheets.mass[point] > 0 && particles.inverse_mass(point) == 0;
}

/// Orders the points, and fills `particle_of_point` with where each went (no_index if unused).
Sheets build_sheets(std::size_t point_count, std::span<const SheetTriangle> triangles,
                    std::vector<std::uint32_t>& particle_of_point, const VolumeInput& volumes = {},
                    std::size_t body_slots = 0);

/// Fills in the masses and stiffnesses. `material` takes a triangle's index in the input.
void set_materials(Sheets& sheets, FunctionRef<ClothMaterial(std::uint32_t)> material,
                   const std::vector<bool>& pinned);

/// Visits each hinge once, if any of the cloth bends.
void for_each_hinge(const Sheets& sheets, FunctionRef<void(const FlatHinge&)> visit);

/// The same, whether or not it does.
void for_each_fold(const Sheets& sheets, FunctionRef<void(const FlatHinge&)> visit);

/// Calls visit(points, gradient, stiffness) for the constant parts of a Newton step's matrix: the
/// hinges and the riders. The energy of each is stiffness * (gradient . x)^2 / 2, along each axis.
void for_each_stencil(
    const Sheets& sheets, float substep,
    FunctionRef<void(std::span<const std::uint32_t>, std::span<const double>, double)> visit);

/// J: of one slot, at the start of the pass, in double precision.
double elastic_energy(const Sheets& sheets, const Particles& particles, std::size_t slot);

}  // namespace rumple
