// The preconditioner of rods, which is exact but for the springs between distant points.
//
// A rod's matrix is a narrow band, over each point's three unknowns and the roll of the edge that
// starts there. It is factored as L D L', in double precision, as stiffness would drown the mass in
// single. The factors can then be rounded: they are like the matrix's square root.
#pragma once

#include "collision/contact.h"
#include "deformable/solver/linear_kernels.h"
#include "deformable/state.h"

namespace rumple {

/// A bit for each of a spring's points whose link to the next one lies within a band.
unsigned linked_corners(const Rods& rods, const Jacobian& jacobian);

class RodBands {
public:
    explicit RodBands(const Rods& rods);

    /// Of one bundle.
    struct Sums {
        float error = 0;  ///< J: its part of r . z.
        Vec3f force;      ///< N: the sum of its residual.
    };

    /// Forgets a bundle's links.
    void clear(const Bundle& bundle);
    /// Notes the parts of a spring (N/m) that lie between neighbours on a rod. Its diagonal blocks
    /// are taken from the rows.
    void link(const Rods& rods, const Jacobian& jacobian, const Symmetric<float>& stiffness);
    /// Returns the sum of the free points' own stiffnesses (N/m).
    Symmetric<float> factor(const ModelView& view, const LinearData& data, std::size_t bundle);
    /// Takes the residual to `preconditioned`.
    Sums solve(const Rods& rods, LinearData& data, std::size_t bundle);

    struct Data {
        std::vector<Block<Symmetric>> links;  ///< N/m, for each edge.
        /// For each unknown: its row of L up to the diagonal, and then the inverse of D.
        std::vector<LaneFloats> factors;
        std::vector<LaneFloats> values;            ///< For each unknown, after a band of zeros.
        std::vector<std::size_t> firsts, origins;  ///< Each bundle's place in those two.
    };

private:
    Data data_;
};

}  // namespace rumple
