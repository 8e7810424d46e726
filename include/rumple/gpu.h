// Solving on a GPU. These are in the library rumple_gpu. Usage and limits: docs/gpu.md.
#pragma once

#include <rumple/world.h>

namespace rumple {

struct Adapter {
    std::string name, api;
    bool is_software = false;
    std::uint64_t largest_buffer = 0;  ///< Bytes.
};

/// The fastest first, which is the one that is used.
std::vector<Adapter> list_adapters();

/// Has the world take its steps on the fastest adapter, even a software one. Fails, naming the
/// body, if the world as it now is needs the CPU.
Result<void> use_gpu(World& world);

/// The same, but only if there is a real GPU and the world is large enough to gain by it.
bool use_gpu_if_faster(World& world);

}  // namespace rumple
