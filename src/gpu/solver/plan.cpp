#include "gpu/solver/plan.h"

#include <algorithm>

#include "gpu/solver/stages.h"

namespace rumple::gpu {
namespace {

/// A solve is given this part more iterations than it last took, and a few more besides.
constexpr std::uint32_t spare_part = 10, spare_iterations = 3;

/// The fewest that would have served.
Plan::Rounds rounds_of(std::span<const std::uint32_t> opened) {
    Plan::Rounds rounds{0};
    std::uint32_t last = 0;
    for (const std::uint32_t stages : opened) {
        const bool solves = stages == bit_of(Stage::solve);
        if (stages != 0 && (stages < last || (stages == last && !solves))) rounds.push_back(0);
        rounds.back() += solves ? 1 : 0;
        last = stages;
    }
    return rounds;
}

std::uint32_t with_spare(std::uint32_t count) {
    return count + count / spare_part + spare_iterations;
}

}  // namespace

Plan::Rounds Plan::first_rounds() const {
    Rounds rounds = last_;
    if (!rounds.empty()) rounds.pop_back();  // It had only the end of the last step.
    for (std::uint32_t& count : rounds) count = with_spare(count);
    return rounds;
}

Plan::Rounds Plan::more_rounds(std::span<const std::uint32_t> opened) const {
    const Rounds taken = rounds_of(opened);
    const std::span recent = std::span(taken).last(std::min<std::size_t>(taken.size(), 4));
    const std::size_t beyond = taken.size() - std::min(taken.size(), last_.size());
    return Rounds(1 + beyond / 4, with_spare(std::ranges::max(recent)));
}

void Plan::learn(std::span<const std::uint32_t> opened) {
    last_ = rounds_of(opened);
}

}  // namespace rumple::gpu
