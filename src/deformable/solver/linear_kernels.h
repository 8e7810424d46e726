// The inner loops of the linear solver. Each takes a range of points that is whole blocks.
#pragma once

#include "deformable/solver/spin_mode.h"
#include "deformable/solver/stiffness_matrix.h"

namespace rumple {

/// Blocks have one entry for each slice; records have one for each point, unless they say not.
struct LinearData {
    StiffnessMatrix matrix;
    std::vector<Block<Symmetric>> own;       ///< N/m: mass, and springs that hold one point.
    std::vector<Block<Symmetric>> diagonal;  ///< N/m: the rest of each row's diagonal block.
    std::vector<Block<Symmetric>> inverse;   ///< m/N: of the two together; 0 for pins.
    /// For each slice and level: the diagonals of its two quads, and then their off-diagonals.
    std::vector<Float4> cuts;
    /// The matrix-free elements' part of `diagonal`, summed over the free points of each quad.
    std::vector<Float4> element_diagonals, element_offs;
    std::vector<Float4> quad_diagonals, quad_offs;  ///< `own`, summed over each quad.

    std::vector<Block<Vector3>> solution, residual, product, preconditioned;
    std::vector<Block<Vector3>> arms;  ///< m: from the centre of a piece that has no pins.
    std::vector<Float4> direction;
    std::vector<Float4> linked;  ///< What springs and matrix-free elements add to the product.
};

struct ResidualSums {
    float error = 0;  ///< J: the finest level's part of r . z.
    Vec3f torque;     ///< N*m.
};

struct LinearKernels {
    /// Copies the edges' blocks into rows, and finds `diagonal` and `cuts`. `own` becomes the w of
    /// `inertia` times the identity. `frequency` is 1 over the step (s).
    void (*assemble)(LinearData& data, const Float4* inertia, float frequency, Range points);

    /// Finds `inverse` and the quads' sums, and starts from solution = direction = 0.
    void (*factor)(LinearData& data, Range points);
    /// product = A direction, and clears `linked` if it uses it. Returns direction . product.
    float (*multiply)(LinearData& data, bool linked, Range points);

    /// residual -= alpha * product; applies the finest level of the preconditioner, and sums the
    /// residual over quads, and if the piece `spins`, its torque.
    ResidualSums (*update_residual)(LinearData& data, float alpha, Float4* quads, bool spins,
                                    Range points);
    /// solution += alpha * direction, and then direction = z + beta * direction. `spin` may be
    /// null.
    void (*update_direction)(LinearData& data, float alpha, float beta, const Float4* quads,
                             const SpinMotion<float>* spin, Range points);
    /// direction = motion + solution. Returns direction . residual.
    float (*follow)(LinearData& data, const Float4* motion, Range points);

    /// residual = forces, and product = 0.
    void (*restart)(LinearData& data, const Float4* forces, Range points);
};

/// Those for this processor.
LinearKernels linear_kernels();

}  // namespace rumple
