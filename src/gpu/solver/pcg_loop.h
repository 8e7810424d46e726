// The loop of PCG on the device. It runs far more often than the solver's other loops, so it is a
// routine of its own, whose text and memory are small.
#pragma once

#include "gpu/solver/groups.h"

namespace rumple::gpu {

/// Its methods are for kernels.
class PcgLoop {
public:
    PcgLoop(Heap& heap, const Stages& stages, const Groups& groups);

    /// The caller then opens `solve`, with no step and no direction to keep.
    void begin(const PcgTolerance<Real>& tolerance) const;
    /// After `solve`, with the sums at the roots. All of one group must come here. One thread gives
    /// the next orders, which open `solve` again, or `follow`.
    void resume(Word thread, FunctionRef<void(const Orders&)> give) const;
    /// Once it has ended.
    [[nodiscard]] Count iterations() const { return iterations_[0U]; }

private:
    const Stages& stages_;
    const Groups& groups_;
    Records<Word> memory_;
    Records<PcgTolerance<Real>> tolerance_;
    Records<Count> iterations_;
};

}  // namespace rumple::gpu
