// The model: all that a world's deformable solve moves, and that a step does not change. It is laid
// out for the kernels. What a step does change is in Particles and in state.h.
#pragma once

#include "deformable/rods.h"
#include "deformable/sheets.h"
#include "deformable/tasks.h"
#include "deformable/volumes.h"

namespace rumple {

struct Model {
    std::size_t point_count = 0;  ///< With the padding that ends each piece on a whole block.
    std::vector<float> mass;      ///< kg, for each point; 0 for padding.

    // For each connected piece.
    std::vector<Range> pieces;  ///< Its points.
    std::vector<float>
        sizes;  ///< m: the diagonal of the square or the cube that has its area or its volume.
    std::vector<Tasks> piece_tasks;

    std::vector<std::uint32_t> piece_of_block;  ///< For each block of points.
    Tasks tasks;                                ///< Of all the cloth, soft bodies and rods.

    Sheets sheets;    ///< Cloth.
    Volumes volumes;  ///< Soft bodies.
    Rods rods;
    /// From here on, each rigid body has a slot of two pieces of one point: see AngularJacobian.
    std::size_t first_body_point = 0;

    [[nodiscard]] std::uint32_t piece_of(std::size_t point) const {
        return piece_of_block[point / block_size];
    }
    [[nodiscard]] bool is_rigid(std::size_t piece) const {
        return pieces[piece].begin >= first_body_point;
    }
    [[nodiscard]] bool is_bundle(std::size_t piece) const {
        return rods.holds(pieces[piece].begin);
    }
    /// Whether a piece is a rigid body's turn, and not its shift.
    [[nodiscard]] bool is_turn(std::size_t piece) const {
        return is_rigid(piece) && (pieces[piece].begin - first_body_point) / block_size % 2 == 1;
    }
};

inline bool is_pinned(const Model& model, const Particles& particles, std::size_t point) {
    return model.mass[point] > 0 && particles.inverse_mass(point) == 0;
}

/// Orders the points, and fills `particle_of_point` with where each went (no_index if unused).
/// `rigid_sizes` (m) has one entry for each rigid body.
Model build_model(std::size_t point_count, std::span<const SheetTriangle> triangles,
                  std::vector<std::uint32_t>& particle_of_point, const VolumeInput& volumes = {},
                  std::span<const float> rigid_sizes = {}, std::span<const RodInput> rods = {});

/// Replaces the rigid bodies' slots, whose masses are then 1, and changes nothing else.
void set_rigid_slots(Model& model, std::span<const float> rigid_sizes);

/// Gives the same triangles new rest shapes. Their materials must then be set again.
void set_rest_shapes(Model& model, std::span<const SheetTriangle> triangles);

/// Fills in the cloth's masses and stiffnesses. `material` takes a triangle's index in the input.
void set_materials(Model& model, FunctionRef<ClothMaterial(std::uint32_t)> material,
                   const std::vector<bool>& pinned);

/// N*m: a triangle's bending stiffness; or if it is wholly pinned, what it would have if free.
Symmetric<double> free_bending(const Model& model, std::size_t slot, const Fabric& fabric);

/// Visits each hinge once, if any of the cloth bends.
void for_each_hinge(const Model& model, FunctionRef<void(const FlatHinge&)> visit);

/// The same, whether or not it does.
void for_each_fold(const Model& model, FunctionRef<void(const FlatHinge&)> visit);

/// A part of the Hessian that does not depend on the pose: a hinge or a rider. Along each axis, its
/// energy is stiffness * (gradient . x)^2 / 2.
struct Stencil {
    std::span<const std::uint32_t> points;
    std::span<const double> gradient;
    double stiffness = 0;
    double damping = 0;  ///< s. Over a step h, it is 1 + damping / h times as stiff.
};
void for_each_stencil(const Model& model, FunctionRef<void(const Stencil&)> visit);
/// The matrix-free elements at rest, as stencils: a third of the trace of each of their blocks.
void for_each_element_stencil(const Volumes& volumes, FunctionRef<void(const Stencil&)> visit);

/// J: of one triangle's slot, at the start of the pass, in double precision. `creases` (radians)
/// add to its rest angles.
double elastic_energy(const Model& model, const Particles& particles, std::size_t slot,
                      const Vec3& creases = {});

}  // namespace rumple
