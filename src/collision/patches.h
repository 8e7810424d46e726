// Parallel loops over points. One that stayed on a single thread would cost more than its work, as
// it draws every record out of the other threads' caches.
#pragma once

#include <vector>

#include "collision/particles.h"
#include "core/workers.h"

namespace rumple {

/// visit(point) may change only what is that point's.
template <class Visit>
void for_each_point(const Workers& workers, std::size_t count, const Visit& visit) {
    workers.for_ranges(count, patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) visit(point);
    });
}

/// Each patch has a Sum of its own, for add(point, sum) to change. Returns those in order.
template <class Sum, class Add>
std::vector<Sum> sum_patches(const Workers& workers, std::size_t count, const Add& add) {
    std::vector<Sum> sums(blocks_for(count, patch_size));
    workers.for_ranges(count, patch_size, [&](Range points) {
        Sum sum{};
        for (std::size_t point = points.begin; point < points.end; ++point) add(point, sum);
        sums[points.begin / patch_size] = sum;
    });
    return sums;
}

/// Calls test(point) for every one, even after the first that passes.
template <class Test>
bool any_point(const Workers& workers, std::size_t count, const Test& test) {
    const auto add = [&](std::size_t point, int& found) { found += test(point) ? 1 : 0; };
    return std::ranges::any_of(sum_patches<int>(workers, count, add), std::identity());
}

}  // namespace rumple
