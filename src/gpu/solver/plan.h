// What the host queues for a pass, before it knows what the pass will need.
//
// A round has every stage once, and `solve` several times. What the controller does not open is
// passed over, and what it still wants when the rounds run out is queued after the host has looked.
// So a plan changes how long a pass takes, but never its result.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace rumple::gpu {

class Plan {
public:
    /// For each round, how many times it has `solve`.
    using Rounds = std::vector<std::uint32_t>;

    /// For a pass's first batch, from what the last pass needed.
    [[nodiscard]] Rounds first_rounds() const;
    /// For another. `opened` are the stages that the controller has opened so far, in order.
    [[nodiscard]] Rounds more_rounds(std::span<const std::uint32_t> opened) const;
    void learn(std::span<const std::uint32_t> opened);

private:
    Rounds last_;
};

}  // namespace rumple::gpu
