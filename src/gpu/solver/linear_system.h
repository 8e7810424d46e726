// The system of a Newton step on the device, and PCG's vectors.
//
// An iteration needs only one round of sums, as in Chronopoulos and Gear (1989). The matrix
// multiplies z and not p, and s = A p follows from w = A z as p does from z.
#pragma once

#include "gpu/solver/mesh_terms.h"
#include "gpu/solver/preconditioner.h"

namespace rumple::gpu {

class DeviceSystem {
public:
    DeviceSystem(Heap& heap, const Groups& groups, const MeshTerms& terms, const IslandPass& work);

    void set_constants(const IslandPass& work) const;

    // Each queues its kernels.
    /// After the elements', and before the links'.
    void assemble() const;
    /// After the forces are found. It also begins PCG.
    void factor(const Links& links) const;
    void iterate(const Links& links) const;
    /// Makes z the step's whole motion, and multiplies that.
    void follow(const Links& links) const;

    // In a kernel.
    /// Starts afresh from the points' forces. Every thread of a group must come here.
    void restart(const Member& member, const GroupSums& sums) const;
    /// m: after `follow`, as LinearSystem::end_pcg.
    [[nodiscard]] Real3 solution(Word point, Real along, const Real3& shared) const {
        return x_[point] + z_[point].xyz * along + shared;
    }

private:
    void multiply(const Links& links) const;

    const Groups& groups_;
    const MeshTerms& terms_;
    const Points& points_;
    DeviceMatrix matrix_;
    Preconditioner preconditioner_;
    Vectors z_;
    Lanes<Real3> x_, r_, w_, p_, s_;
};

}  // namespace rumple::gpu
