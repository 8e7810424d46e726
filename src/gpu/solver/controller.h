// The solver's loops on the device. Step control, Newton's method and the account of energy are
// recorded as one routine, which pauses at each operation that needs other kernels. PCG is another.
#pragma once

#include "gpu/solver/pcg_loop.h"

namespace rumple::gpu {

class Controller {
public:
    /// The most times that it may be queued between two calls of `begin_batch`.
    static constexpr std::size_t most_runs = 1023;

    Controller(Heap& heap, Stages& stages, const Groups& groups);

    /// It then waits for the stage `survey`.
    void begin_pass() const;
    void begin_batch() const;
    /// Queues it, to follow the stage that is being queued. First it adds up that stage's sums.
    void run() const;

    /// How many times it has run in this batch, and then the stages that it opened each time. After
    /// the last it opens none.
    Records<Word> log;
    Records<IslandOutcome<Real>> outcome;

private:
    /// Ends the kernel, unless that stage is open.
    void add_sums(Word thread, Word stage, Word first, Word end) const;
    void give(const Orders& orders) const;

    Stages& stages_;
    const Groups& groups_;
    Records<Word> memory_;
    PcgLoop pcg_;
};

}  // namespace rumple::gpu
