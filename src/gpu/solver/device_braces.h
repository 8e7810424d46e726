// The braces on the device, as in deformable/brace_sweep.h. A thread takes a cluster.
#pragma once

#include "deformable/braces.h"
#include "gpu/solver/points.h"

namespace rumple::gpu {

class DeviceBraces {
public:
    DeviceBraces(const Points& points, const Braces& host);

    /// Once the points have been predicted.
    void pull() const;

private:
    void gather() const;
    void sweep(std::uint32_t number) const;

    const Points& points_;
    Array<Words<2>> clusters_, ends_;
    Array<Word> cluster_of_;
    Array<Real> weights_, mobilities_;
    Array<Quad> springs_;  ///< The reach, and the gain.
    ListArray ends_of_;
    Array<Quad>
        centres_;  ///< m, from each cluster's first point: a set for each sweep, and one more.
    Array<Quad> totals_;  ///< kg*m.
};

}  // namespace rumple::gpu
