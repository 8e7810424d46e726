// The inner loops of the linear solver. Each takes a range of points that is whole blocks.
#pragma once

#include "deformable/stiffness_matrix.h"

namespace rumple {

/// Blocks have one entry for each slice; records have one for each point, unless they say not.
struct LinearData {
    StiffnessMatrix matrix;
    std::vector<Block<Symmetric>> own;       ///< N/m: mass, and links that hold one point.
    std::vector<Block<Symmetric>> diagonal;  ///< N/m: the rest of each row's diagonal block.
    std::vector<Block<Symmetric>> inverse;   ///< m/N: of the two together; 0 for pins.
    /// For each slice and level: the diagonals of its two quads, and then their off-diagonals.
    std::vector<Record> cuts;
    std::vector<Record> quad_diagonals, quad_offs;  ///< `own`, summed over each quad.

    std::vector<Block<Vector3>> solution, residual, product, preconditioned;
    std::vector<Record> direction;
    std::vector<Record> linked;  ///< What links of several points add to the product.
};

struct LinearKernels {
    /// Copies the edges' blocks into rows, and finds `diagonal` and `cuts`. `own` becomes the w of
    /// `inertia` times the identity.
    void (*assemble)(LinearData& data, const Record* inertia, Range points);

    /// Finds `inverse` and the quads' sums, and starts from solution = 0 and residual = forces.
    void (*factor)(LinearData& data, const Record* forces, Range points);

    /// product = A direction, and clears `linked` if it uses it. Returns direction . product.
    float (*multiply)(LinearData& data, bool linked, Range points);

    /// residual -= step * product; applies the finest level of the preconditioner, and sums the
    /// residual over quads. Returns that level's part of r . z.
    float (*descend)(LinearData& data, float step, Record* quads, Range points);

    /// solution += step * direction, and then direction = z + keep * direction.
    void (*redirect)(LinearData& data, float step, float keep, const Record* quads, Range points);

    /// direction = motion + solution. Returns direction . residual.
    float (*follow)(LinearData& data, const Record* motion, Range points);

    /// The sum of force . inverse force.
    float (*measure)(const LinearData& data, const Record* forces, Range points);
};

/// Those for this processor.
LinearKernels linear_kernels();

}  // namespace rumple
