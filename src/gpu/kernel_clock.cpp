#include "gpu/kernel_clock.h"

#include <cstring>

#include "core/error.h"
#include "gpu/compute.h"

namespace rumple::gpu {

KernelClock::KernelClock(Device& device) : device_(device) {
    if (wgpuDeviceHasFeature(device.get(), WGPUFeatureName_TimestampQuery) == 0)
        fail(ErrorKind::system, "{} cannot time its kernels", device.name());
    const WGPUQuerySetDescriptor descriptor{.type = WGPUQueryType_Timestamp,
                                            .count = 2 * Compute::batch_size};
    stamps_.reset(wgpuDeviceCreateQuerySet(device.get(), &descriptor));
    device.check();
    device.clock = this;
}

WGPUComputePassTimestampWrites KernelClock::stamp(const std::string& name) {
    const auto first = static_cast<std::uint32_t>(2 * waiting_.size());
    ++waiting_.emplace_back(&totals[name])->dispatches;
    return {stamps_.get(), first, first + 1};
}

void KernelClock::submit(CommandEncoder commands) {
    const std::vector<Total*> waiting = std::exchange(waiting_, {});
    std::vector<std::uint64_t> ticks(2 * waiting.size());
    const std::size_t size = 8 * ticks.size();
    const Buffer resolved =
        device_.make_buffer(WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc, size);
    const Buffer copy =
        device_.make_buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, size);
    wgpuCommandEncoderResolveQuerySet(commands.get(), stamps_.get(), 0,
                                      static_cast<std::uint32_t>(ticks.size()), resolved.get(), 0);
    wgpuCommandEncoderCopyBufferToBuffer(commands.get(), resolved.get(), 0, copy.get(), 0, size);
    device_.submit(std::move(commands));
    std::memcpy(ticks.data(), device_.read(copy).data(), size);
    for (std::size_t k = 0; k < waiting.size(); ++k)
        waiting[k]->seconds +=
            static_cast<double>(ticks[2 * k + 1] - ticks[2 * k]) * device_.tick_seconds();
}

}  // namespace rumple::gpu
