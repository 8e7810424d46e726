// Parallel loops over points. One that stayed on a single thread would cost more than its work, as
// it draws every record out of the other threads' caches.
#pragma once

#include <array>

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

/// Each patch has a Sum of its own, for add(point, sum) to change. `take` is given those in order.
template <class Sum, class Add, class Take>
void reduce_points(const Workers& workers, std::size_t count, const Add& add, const Take& take) {
    constexpr std::size_t batch = 256;  // Their sums are kept on the stack.
    std::array<Sum, batch> sums;
    for (std::size_t first = 0; first < count; first += batch * patch_size) {
        const std::size_t size = std::min(batch * patch_size, count - first);
        workers.for_ranges(size, patch_size, [&](Range points) {
            Sum sum{};
            for (std::size_t k = points.begin; k < points.end; ++k) add(first + k, sum);
            sums[points.begin / patch_size] = sum;
        });
        for (std::size_t k = 0; k < blocks_for(size, patch_size); ++k) take(sums[k]);
    }
}

/// Calls test(point) for every one, even after the first that passes.
template <class Test>
bool any_point(const Workers& workers, std::size_t count, const Test& test) {
    bool any = false;
    reduce_points<bool>(
        workers, count, [&](std::size_t point, bool& found) { found |= test(point); },
        [&](bool found) { any |= found; });
    return any;
}

}  // namespace rumple
