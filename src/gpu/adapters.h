// The GPUs and software drivers of this machine.
#pragma once

#include <rumple/gpu.h>

#include "gpu/handles.h"

namespace rumple::gpu {

using Instance = Owned<WGPUInstance, wgpuInstanceRelease>;

Instance make_instance();

struct FoundAdapter {
    Owned<WGPUAdapter, wgpuAdapterRelease> handle;
    Adapter about;
};

/// The one with this index in list_adapters(). Fails, saying what there is, if there is none.
FoundAdapter find_adapter(const Instance& instance, std::size_t index);

}  // namespace rumple::gpu
