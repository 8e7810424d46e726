// Threads that stand by between the loops of one step. A solver's step is hundreds of loops of some
// microseconds each, and handing each to the scheduler would cost as much as it gains.
#pragma once

#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <exception>
#include <vector>

#include "core/function_ref.h"

namespace rumple {

class Crew {
public:
    /// `size` counts the thread that leads. Each of the others does its work within `around`.
    Crew(int size, void (*around)(FunctionRef<void()>)) : shares_(size), around_(around) {}

    /// For the leader. It never waits for a thread that has not come: it takes that one's share.
    void for_each(std::size_t count, FunctionRef<void(std::size_t)> task);

    /// Gives the threads back to the scheduler.
    void dismiss();

private:
    struct alignas(64) Share {
        /// The end of its tasks in the upper 32 bits, and the next one in the lower.
        std::atomic<std::uint64_t> tasks = 0;
        std::atomic<bool> is_manned = false;
    };

    /// Returns whether it found any task.
    bool work(std::size_t own);
    void stand_by(std::size_t own);

    std::vector<Share> shares_;
    void (*around_)(FunctionRef<void()>);
    tbb::task_group helpers_;
    const FunctionRef<void(std::size_t)>* task_ = nullptr;
    std::exception_ptr fault_;
    alignas(64) std::atomic<std::size_t> unfinished_ = 0;
    alignas(64) std::atomic<bool> dismissed_ = false;
    std::atomic<bool> has_fault_ = false;
};

}  // namespace rumple
