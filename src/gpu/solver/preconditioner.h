// The multilevel preconditioner on the device: that of Aggregates and SpinMode.
#pragma once

#include "gpu/solver/links.h"
#include "gpu/solver/matrix.h"

namespace rumple::gpu {

class Preconditioner {
public:
    Preconditioner(Heap& heap, const Groups& groups, const Elements& elements,
                   const DeviceMatrix& matrix, const Model& model);

    void set_constants(const Model& model, const Aggregates& aggregates) const;

    // Every thread of a group must come to these.

    /// Inverts the points' blocks, and leaves the sums for the whole piece.
    void factor_points(const Member& member, const GroupSums& sums, const Links& links) const;
    /// Of a level from 1 on. It inverts the group's own, and leaves sums for larger ones.
    void factor_aggregates(const Member& member, const GroupSums& sums, const Links& links,
                           Word level) const;

    /// Returns z. The sums at the nodes are those from before this step of PCG, and
    /// stepped(r, s, w) takes three of them to that of the new residual.
    using Stepped = FunctionRef<Real3(const Real3&, const Real3&, const Real3&)>;
    [[nodiscard]] Real3 apply(const Member& member, const Real3& residual, Stepped stepped) const;

private:
    /// N/m: a free point's part of the stiffness of its aggregate of a level. Level 0 is the point.
    [[nodiscard]] Symmetric<Real> springs_at(const Member& member, const Links& links,
                                             Word level) const;
    [[nodiscard]] WholeStiffness whole_at(const Member& member, const Links& links) const;
    /// What the aggregates above the group and the piece's spin make of the residual.
    void solve_above(const Member& member, Stepped stepped, const Shared& motions) const;

    const Groups& groups_;
    const Elements& elements_;
    const DeviceMatrix& matrix_;
    bool has_shares_;
    Records<Real> shares_;  ///< As Aggregates::shares.
    Lanes<Symmetric<Real>> point_inverses_, aggregate_inverses_;
};

}  // namespace rumple::gpu
