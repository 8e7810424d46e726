// A model's points and elements, cut into tasks for threads. No task spans two pieces, so any set
// of pieces can be stepped by itself.
#pragma once

#include <cstdint>
#include <vector>

#include "collision/particles.h"
#include "core/workers.h"

namespace rumple {

/// Blocks of elements in one task: about those of one patch of points.
inline constexpr std::size_t blocks_in_task = 2 * patch_size / block_size;

struct Task {
    Range range;
    std::uint32_t piece = 0;
};

/// The tasks of one phase share no point, so they may add to their points at once.
using Phases = std::vector<std::vector<Task>>;

struct Tasks {
    std::vector<Task> points;  ///< Patches, each of whole blocks.
    std::vector<Task> riders;
    Phases triangles, tetrahedra, cells, quadratics;  ///< Blocks.
    Phases covered_tetrahedra;                        ///< Those that the last two stand in for.
    /// The same triangles, for kernels that write to no point.
    std::vector<Task> triangle_blocks;
    std::vector<Task> rods;  ///< Each is one bundle.

    void append(const Tasks& more) {
        const auto join = [](std::vector<Task>& own, const std::vector<Task>& others) {
            own.insert(own.end(), others.begin(), others.end());
        };
        join(points, more.points);
        join(riders, more.riders);
        join(rods, more.rods);
        join(triangle_blocks, more.triangle_blocks);
        for (Phases Tasks::* kind : {&Tasks::triangles, &Tasks::tetrahedra, &Tasks::cells,
                                     &Tasks::quadratics, &Tasks::covered_tetrahedra}) {
            (this->*kind).resize(std::max((this->*kind).size(), (more.*kind).size()));
            for (std::size_t phase = 0; phase < (more.*kind).size(); ++phase)
                join((this->*kind)[phase], (more.*kind)[phase]);
        }
    }

    /// It keeps its memory.
    void clear() {
        for (auto* list : {&points, &riders, &triangle_blocks, &rods}) list->clear();
        for (Phases* phases : {&triangles, &tetrahedra, &cells, &quadratics, &covered_tetrahedra}) {
            for (std::vector<Task>& phase : *phases) phase.clear();
        }
    }
};

/// Appends the tasks that cut a range into runs of `size`.
inline void cut_into_tasks(Range range, std::size_t size, std::uint32_t piece,
                           std::vector<Task>& tasks) {
    for (std::size_t begin = range.begin; begin < range.end; begin += size)
        tasks.push_back({{begin, std::min(begin + size, range.end)}, piece});
}

template <class Item>
void copy_range(const std::vector<Item>& from, Range range, std::vector<Item>& to) {
    std::copy_n(from.data() + range.begin, range.size(), to.data() + range.begin);
}

/// Calls kernel(range) for each task.
template <class Kernel>
void run_tasks(const Workers& workers, const std::vector<Task>& tasks, const Kernel& kernel) {
    workers.for_each(tasks.size(), [&](std::size_t k) { kernel(tasks[k].range); });
}

template <class Kernel>
void run_tasks(const Workers& workers, const Phases& phases, const Kernel& kernel) {
    for (const std::vector<Task>& phase : phases) run_tasks(workers, phase, kernel);
}

/// Calls part(task) in parallel, and then take(task, what that returned) in the tasks' order, so
/// that a sum does not depend on the threads.
template <class Part, class Take>
void reduce_tasks(const Workers& workers, const std::vector<Task>& tasks, const Part& part,
                  const Take& take) {
    constexpr std::size_t batch = 128;  // Their results are kept on the stack.
    if (tasks.size() == 1) return take(tasks[0], part(tasks[0]));
    std::array<decltype(part(tasks[0])), batch> results;
    for (std::size_t first = 0; first < tasks.size(); first += batch) {
        const std::size_t count = std::min(batch, tasks.size() - first);
        workers.for_each(count, [&](std::size_t k) { results[k] = part(tasks[first + k]); });
        for (std::size_t k = 0; k < count; ++k) take(tasks[first + k], results[k]);
    }
}

}  // namespace rumple
