// A kernel that can pause, and go on from there when it is next run.
//
// WebGPU has no way for a kernel to start another. So a loop whose body is other kernels is written
// as a routine: it says which are wanted, and pauses while they run. Its text is cut into numbered
// blocks at each pause, and at each branch and loop round one. The number of the next block, and
// every value that passes from one block to another, are kept in memory.
#pragma once

#include "gpu/heap.h"

namespace rumple::gpu {

/// Words of memory that a routine may need.
inline constexpr std::size_t routine_memory = 512;

/// For one thread. With its first word 0, it starts afresh. `after` runs at every pause and at the
/// end, and may use the body's Variables.
void run_routine(const Records<Word>& memory, FunctionRef<void()> body, FunctionRef<void()> after);

/// Within the body.
void pause();

// For branches and loops.
std::uint32_t new_block();
/// Ends this block with a jump to `target`, and starts the block `next`.
void jump(std::uint32_t target, std::uint32_t next);
/// Replaces a line: what follows it is skipped, as far as the block `end`, unless a condition
/// holds.
void fork_at(std::size_t line, Truth condition, std::uint32_t end);
/// Replaces a line: what follows it is that block.
void enter_at(std::size_t line, std::uint32_t block);

}  // namespace rumple::gpu
