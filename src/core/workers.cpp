#include "core/workers.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cstdint>
#include <optional>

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

template <class Partitioner>
void run_tasks(int threads, std::size_t count, FunctionRef<void(std::size_t)> task) {
    if (threads == 1 || count <= 1) {
        for (std::size_t index = 0; index < count; ++index) task(index);
        return;
    }
    const auto run_range = [&](const tbb::blocked_range<std::size_t>& range) {
        const FlushDenormals flush;
        for (std::size_t index = range.begin(); index < range.end(); ++index) task(index);
    };
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count), run_range, Partitioner());
}

}  // namespace

struct Workers::Arena {
    std::optional<tbb::global_control> more_threads_than_cores;
    tbb::task_arena arena;
};

Workers::Workers(int threads) : count_(threads > 0 ? threads : tbb::info::default_concurrency()) {
    if (count_ == 1) return;
    arena_ = std::make_unique<Arena>();
    if (count_ > tbb::info::default_concurrency()) {
        arena_->more_threads_than_cores.emplace(tbb::global_control::max_allowed_parallelism,
                                                count_);
    }
    arena_->arena.initialize(count_);
}

Workers::~Workers() = default;

void Workers::run(FunctionRef<void()> body) const {
    const auto flushed = [&] {
        const FlushDenormals flush;
        body();
    };
    if (arena_) {
        arena_->arena.execute(flushed);
    } else {
        flushed();
    }
}

void Workers::for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const {
    run_tasks<tbb::static_partitioner>(count_, count, task);
}

void Workers::for_each_uneven(std::size_t count, FunctionRef<void(std::size_t)> task) const {
    run_tasks<tbb::simple_partitioner>(count_, count, task);
}

}  // namespace rumple
