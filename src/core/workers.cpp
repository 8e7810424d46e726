#include "core/workers.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <cstdint>
#include <optional>

#include "core/cancel.h"
#include "core/crew.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace rumple {
namespace {

#if defined(__x86_64__) || defined(_M_X64)
constexpr std::uint64_t flush_bits = 0x8040;  // MXCSR: flush to zero, denormals are zero.
std::uint64_t float_mode() {
    return _mm_getcsr();
}
void set_float_mode(std::uint64_t mode) {
    _mm_setcsr(static_cast<unsigned>(mode));
}
#elif defined(__aarch64__)
constexpr std::uint64_t flush_bits = 1U << 24U;  // FPCR: flush to zero.
std::uint64_t float_mode() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
void set_float_mode(std::uint64_t mode) {
    asm volatile("msr fpcr, %0" : : "r"(mode));
}
#else
constexpr std::uint64_t flush_bits = 0;
std::uint64_t float_mode() {
    return 0;
}
void set_float_mode(std::uint64_t /*mode*/) {}
#endif

class FlushDenormals {
public:
    FlushDenormals() : saved_(float_mode()) { set_float_mode(saved_ | flush_bits); }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;
    ~FlushDenormals() { set_float_mode(saved_); }

private:
    std::uint64_t saved_;
};

template <class Action>
struct OnExit {
    Action action;
    ~OnExit() { action(); }
};

void run_flushed(FunctionRef<void()> body) {
    const FlushDenormals flush;
    body();
}

}  // namespace

struct Workers::Arena {
    explicit Arena(int threads) : crew(threads, run_flushed) {}

    std::optional<tbb::global_control> more_threads_than_cores;
    tbb::task_arena arena;
    Crew crew;
    bool is_running = false, is_in_loop = false;
};

Workers::Workers(int threads) : count_(threads > 0 ? threads : tbb::info::default_concurrency()) {
    if (count_ == 1) return;
    arena_ = std::make_unique<Arena>(count_);
    if (count_ > tbb::info::default_concurrency()) {
        arena_->more_threads_than_cores.emplace(tbb::global_control::max_allowed_parallelism,
                                                count_);
    }
    arena_->arena.initialize(count_);
}

Workers::~Workers() = default;

void Workers::run(FunctionRef<void()> body) const {
    if (!arena_ || arena_->is_running) return run_flushed(body);
    arena_->arena.execute([&] {
        arena_->is_running = true;
        const OnExit end{[&] {
            arena_->crew.dismiss();
            arena_->is_running = false;
        }};
        run_flushed(body);
    });
}

void Workers::for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const {
    // Many small tasks are claimed in runs. There are still enough to even out a thread's delay.
    const std::size_t run_length =
        std::max<std::size_t>(count / (16 * static_cast<std::size_t>(count_)), 1);
    for_each_uneven((count + run_length - 1) / run_length, [&](std::size_t run) {
        for (std::size_t k = run * run_length; k < std::min(count, (run + 1) * run_length); ++k)
            task(k);
    });
}

void Workers::for_each_uneven(std::size_t count, FunctionRef<void(std::size_t)> task) const {
    if (!arena_ || !arena_->is_running || arena_->is_in_loop || count <= 1) {
        for (std::size_t index = 0; index < count; ++index) {
            check_cancelled();
            task(index);
        }
        return;
    }
    arena_->is_in_loop = true;
    const OnExit end{[&] { arena_->is_in_loop = false; }};
    const CancelScope* const leaders = CancelScope::innermost();
    arena_->crew.for_each(count, [&](std::size_t index) {
        const CancelScope scope(nullptr, leaders);
        check_cancelled();
        task(index);
    });
}

}  // namespace rumple
