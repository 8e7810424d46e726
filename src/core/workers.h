// Parallel loops whose results do not depend on the number of threads: callers cut work into tasks
// by its size alone, give each task its own outputs, and combine those in the tasks' order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "core/function_ref.h"

namespace rumple {

/// The indices from `begin` up to, but not including, `end`.
struct Range {
    std::size_t begin = 0, end = 0;
    [[nodiscard]] std::size_t size() const { return end - begin; }
};

class Workers {
public:
    /// 0 takes every core.
    explicit Workers(int threads);
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    [[nodiscard]] int count() const { return count_; }

    /// Runs `body`, in which the loops below are parallel. Every thread flushes denormal numbers
    /// to zero meanwhile: they are slow, and all threads must round alike.
    void run(FunctionRef<void()> body) const;

    /// For tasks of equal cost. A task goes to the same thread each time, and finds its cache warm.
    void for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const;

    /// For tasks of unequal cost.
    void for_each_uneven(std::size_t count, FunctionRef<void(std::size_t)> task) const;

    /// Cuts `count` items into ranges of `size`; the range that begins at k * size is task k.
    template <class Task>
    void for_ranges(std::size_t count, std::size_t size, const Task& task) const {
        for_each((count + size - 1) / size, [&](std::size_t index) {
            task(Range{index * size, std::min(count, (index + 1) * size)});
        });
    }

private:
    struct Arena;
    int count_ = 1;
    std::unique_ptr<Arena> arena_;
};

}  // namespace rumple
