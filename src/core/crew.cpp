#include "core/crew.h"

#include <chrono>
#include <thread>
#include <utility>

namespace rumple {
namespace {

/// A thread that has had no work for this long leaves, until the next loop calls it back.
constexpr std::chrono::microseconds patience{300};

/// Spins for a few microseconds. Returns whether `ready` came true.
template <class Ready>
bool comes_soon(const Ready& ready) {
    for (int spin = 0; spin < 256; ++spin) {
        if (ready()) return true;
#if defined(__x86_64__)
        __builtin_ia32_pause();
#endif
    }
    std::this_thread::yield();  // The thread that is waited for may need this core.
    return false;
}

bool has_task(std::uint64_t tasks) {
    return static_cast<std::uint32_t>(tasks) < tasks >> 32U;
}

}  // namespace

bool Crew::work(std::size_t own) {
    std::size_t done = 0;
    for (std::size_t k = 0; k < shares_.size(); ++k) {
        std::atomic<std::uint64_t>& tasks = shares_[(own + k) % shares_.size()].tasks;
        // Another's share is taken from its far end, so that most tasks find their cache warm.
        for (std::uint64_t seen = tasks.load(); has_task(seen);) {
            const std::uint64_t left = k == 0 ? seen + 1 : seen - (std::uint64_t{1} << 32U);
            if (!tasks.compare_exchange_weak(seen, left)) continue;
            try {
                (*task_)(k == 0 ? static_cast<std::uint32_t>(seen) : left >> 32U);
            } catch (...) {
                if (!has_fault_.exchange(true)) fault_ = std::current_exception();
            }
            ++done;
            seen = tasks.load();
        }
    }
    if (done > 0) unfinished_ -= done;
    return done > 0;
}

void Crew::stand_by(std::size_t own) {
    using Clock = std::chrono::steady_clock;
    for (Clock::time_point idle_since; !dismissed_;) {
        if (comes_soon([&] { return has_task(shares_[own].tasks.load()); })) {
            work(own);
            idle_since = {};
        } else if (idle_since == Clock::time_point()) {
            idle_since = Clock::now();
        } else if (Clock::now() - idle_since > patience) {
            break;
        }
    }
    shares_[own].is_manned = false;
}

void Crew::for_each(std::size_t count, FunctionRef<void(std::size_t)> task) {
    task_ = &task;
    unfinished_.store(count, std::memory_order_relaxed);
    const std::size_t hands = std::min(count, shares_.size());
    for (std::size_t k = hands; k-- > 0;) {
        shares_[k].tasks.store(count * (k + 1) / hands << 32U | count * k / hands,
                               std::memory_order_release);
        if (k == 0 || shares_[k].is_manned) continue;
        shares_[k].is_manned = true;
        helpers_.run([this, k] { around_([&] { stand_by(k); }); });
    }
    work(0);
    while (!comes_soon([&] { return unfinished_ == 0; })) {
    }
    if (!has_fault_) return;
    has_fault_ = false;
    std::rethrow_exception(std::exchange(fault_, nullptr));
}

void Crew::dismiss() {
    dismissed_ = true;
    helpers_.wait();
    dismissed_ = false;
}

}  // namespace rumple
