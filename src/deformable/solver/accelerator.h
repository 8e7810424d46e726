// A device other than the CPU, as the method sees it.
#pragma once

#include "deformable/solver/workspace.h"

namespace rumple {

/// What an island's pass comes to, besides the state that it leaves.
template <class T>
struct IslandOutcome {
    StepCounts<T> counts;
    StepPace<T> pace;
    T last_step{};       ///< s.
    T worst_residual{};  ///< As in PassResult.
};

/// It serves one model. The host's state is whole between passes, so any island may be left to the
/// CPU at any time.
class Accelerator {
public:
    virtual ~Accelerator() = default;

    /// As Newton::invalidate.
    virtual void invalidate() = 0;

    /// Whether it would take this one, which may be the largest of its pass.
    [[nodiscard]] virtual bool wants(const IslandPass& work, bool is_largest) const = 0;

    /// Either takes the island's steps and leaves their result on the host, as the CPU would, or
    /// changes nothing. `last_step` (s) is that of its history.
    virtual std::optional<IslandOutcome<float>> advance(const IslandPass& work,
                                                        const StepPace<double>& pace,
                                                        float last_step) = 0;
};

}  // namespace rumple
