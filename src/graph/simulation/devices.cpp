#include "graph/simulation/devices.h"

#include "core/error.h"

namespace rumple::graph {

#ifdef RUMPLE_GPU

std::vector<Adapter> adapters() {
    return list_adapters();
}

void choose_device(World& world, Device device) {
    if (device == Device::automatic) use_gpu_if_faster(world);
    if (device != Device::gpu) return;
    if (const Result<void> used = use_gpu(world); !used)
        fail(used.error().kind, "{}; use --device cpu, or leave it out", used.error().message);
}

#else

std::vector<Adapter> adapters() {
    return {};
}

void choose_device(World& /*world*/, Device device) {
    if (device == Device::gpu)
        fail("this Rumple was built without its GPU back end; build it with RUMPLE_GPU=ON");
}

#endif

}  // namespace rumple::graph
