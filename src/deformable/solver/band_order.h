// The order of a rod's unknowns that keeps its matrix a narrow band.
#pragma once

#include "core/workers.h"

namespace rumple {

/// Each row has four: its point's x, y and z, and the roll of the edge that starts there. A closed
/// rod's rows are taken from its two ends by turns, so that those which close it lie together.
template <bool closed>
struct BandOrder {
    /// How far from the diagonal a joint's three points and two rolls can be.
    static constexpr std::size_t reach = closed ? 19 : 10;

    Range rows;

    [[nodiscard]] std::size_t size() const { return 4 * rows.size(); }

    /// A row's first unknown.
    std::size_t operator()(std::size_t row) const {
        const std::size_t k = row - rows.begin;
        return 4 * (closed ? std::min(2 * k, 2 * (rows.size() - k) - 1) : k);
    }
};

}  // namespace rumple
