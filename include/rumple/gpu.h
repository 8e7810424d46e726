// Solving on a GPU. These are in the library rumple_gpu. Usage and limits: docs/gpu.md.
#pragma once

#include <rumple/world.h>

namespace rumple {

struct Adapter {
    std::string name, api;
    bool is_software = false;
    std::uint64_t largest_buffer = 0;  ///< Bytes.
};

/// The fastest first: discrete GPUs, then integrated ones, and software last.
std::vector<Adapter> list_adapters();

/// Has the world take its steps on the adapter with this index, even a software one. Fails if there
/// is no such adapter, or, naming the body, if the world as it now is needs the CPU. If the adapter
/// fails, now or later, the world goes on on the CPU, and its next step reports `device_failed`.
Result<void> use_gpu(World& world, std::size_t adapter = 0);

/// The same on the first adapter, but only if that is a real GPU and the world is large enough to
/// gain by it.
bool use_gpu_if_faster(World& world);

}  // namespace rumple
