#include "graph/simulation/devices.h"

#include "core/error.h"

#ifdef RUMPLE_GPU
#include "gpu/compute.h"
#endif

namespace rumple::graph {

#ifdef RUMPLE_GPU

std::vector<Adapter> adapters() {
    return list_adapters();
}

void check_device(Device device) {
    if (device.adapter > 0) gpu::find_adapter(gpu::make_instance(), device.adapter);
}

std::shared_ptr<void> hold_device(Device device) {
    if (device != Device::gpu) return {};
    // The first world reports a failure.
    const auto held = attempt(
        [&] { return std::make_shared<gpu::Compute>(gpu::Device::shared(device.adapter)); });
    return held ? held.value() : nullptr;
}

void choose_device(World& world, Device device) {
    if (device == Device::automatic) use_gpu_if_faster(world);
    if (device != Device::gpu) return;
    if (const Result<void> used = use_gpu(world, device.adapter); !used)
        fail(used.error().kind, "{}; use --device cpu, or leave it out", used.error().message);
}

#else

std::vector<Adapter> adapters() {
    return {};
}

void check_device(Device /*device*/) {}

std::shared_ptr<void> hold_device(Device /*device*/) {
    return {};
}

void choose_device(World& /*world*/, Device device) {
    if (device == Device::gpu)
        fail("this Rumple was built without its GPU back end; build it with RUMPLE_GPU=ON");
}

#endif

}  // namespace rumple::graph
