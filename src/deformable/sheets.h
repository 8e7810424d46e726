// All of a world's cloth, laid out for the kernels.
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
#include "deformable/yarns.h"
#include "geometry/mesh.h"

namespace rumple {

/// Blocks that a kernel may take through its stages together.
inline constexpr std::size_t longest_batch = 16;

struct SheetTriangle {
    Triangle points{};
    /// m. Each triangle has its own, because the two sides of a seam lie apart in a pattern.
    std::array<Vec3, 3> rest;
    Vec3 warp;                          ///< In the rest shape; zero takes the default.
    std::array<double, 2> scale{1, 1};  ///< Of the rest shape, along the warp and the weft.
};

/// The same triangle of cloth with another rest shape, which carries its warp along.
SheetTriangle reshaped(const SheetTriangle& triangle, const std::array<Vec3, 3>& rest);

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
    T exposure;  ///< The part of a flat plate's drag that the air has on it.
    YarnLimits<T> limits;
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
    std::vector<std::uint32_t> triangle_of_slot;  ///< Its index in the input, or no_index.
    std::vector<TriangleBlock> triangles;
    /// For each block: how many in a row, from it on, share no point. At most longest_batch.
    std::vector<std::uint8_t> batch_sizes;
    std::vector<Block<SurfaceMaterial>> materials;
    std::vector<HingeBlock> hinges;
    bool bends = false, buckles = false, damps = false, tautens = false,
         pressed = false;  ///< Whether any triangle does.
    /// J: the energy of bending at which each triangle creases, or empty if none does.
    std::vector<LaneFloats> crease_energies;
    /// N*m: the stiffness by which that is judged. A triangle that pins bend creases too.
    std::vector<Block<Symmetric>> crease_stiffness;

    [[nodiscard]] bool creases() const { return !crease_energies.empty(); }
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
};

}  // namespace rumple
