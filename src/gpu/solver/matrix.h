// The elements' part of a Newton step's matrix on the device, laid out as in StiffnessMatrix.
#pragma once

#include "gpu/solver/elements.h"

namespace rumple::gpu {

class DeviceMatrix {
public:
    DeviceMatrix(Heap& heap, const StiffnessMatrix& matrix);

    void set_constants(const StiffnessMatrix& matrix) const;

    // In a point's kernel.

    /// Finds its row. Returns the diagonal block (N/m).
    [[nodiscard]] Symmetric<Real> assemble(Word point, const Elements& elements) const;
    [[nodiscard]] Real3 multiply(Word point, const Vectors& direction) const;
    /// N/m: between it, and all that lies outside its aggregate of a level from 1 on.
    [[nodiscard]] Symmetric<Real> cut(Word point, Word level) const;

private:
    struct Scalar {
        Real stiffness, viscosity;
    };
    /// All of a block but the last of its skew, so that it is two quads.
    struct Packed {
        Symmetric<Real> symmetric;
        Real x, y;
    };

    /// Of what each gives for the slots of the row's entries.
    auto sum_entries(Word point, const auto& ring, const auto& wing) const;

    Quads<Words<4>> slices_;  ///< The columns of the ring, and of the wings.
    Lanes<Word> ring_points_, wing_points_;
    /// For each entry of the ring: 2 * its edge, and 1 more if its row is the edge's greater point.
    Lanes<Word> edges_;
    Lanes<Scalar> ring_sources_, wing_sources_;
    Lanes<Real> ring_levels_, wing_levels_;
    // Each edge's block is kept once, which halves the traffic of a product.
    Quads<Packed> blocks_;
    Records<Real> skews_;
    Lanes<Real> weights_;
};

}  // namespace rumple::gpu
