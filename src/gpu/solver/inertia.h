// The term of inertia on the device, and the kernels that add up all the terms at each point.
// Formulas: bdf2.h.
#pragma once

#include "gpu/solver/linear_system.h"

namespace rumple::gpu {

/// Each of its methods but `send` queues kernels.
class DeviceInertia {
public:
    DeviceInertia(Heap& heap, const Groups& groups, const MeshTerms& terms,
                  const DeviceSystem& system);

    void send(const Pass& pass);

    /// Finishes a step that was kept, or goes back from one that was not, and leaves the Survey.
    void survey(const Links& links) const;
    void predict() const;
    void move() const;
    /// After the elements and the links: leaves the forces and the EnergySums.
    void add_forces(const Links& links) const;
    /// After the links: leaves MotionSums and LinkSums, and restarts PCG for the residual.
    void measure(const Links& links) const;
    void accept(const Links& links) const;

private:
    [[nodiscard]] PointMotion<Real3> motion_of(Word point) const;
    void set_motion(Word point, const PointMotion<Real3>& motion) const;
    [[nodiscard]] Real3 acceleration(Word point) const;
    void add_loads() const;

    const Groups& groups_;
    const MeshTerms& terms_;
    const DeviceSystem& system_;
    Stages& stages_;
    const Points& points_;
    Vectors given_loads_, guessed_, expected_, direction_, line_start_, kept_line_;
    bool has_air_ = false, has_loads_ = false;
};

}  // namespace rumple::gpu
