// Times each dispatch by the device's own clock, for benchmarks.
#pragma once

#include <map>

#include "gpu/device.h"

namespace rumple::gpu {

class KernelClock {
public:
    struct Total {
        std::size_t dispatches = 0;
        double seconds = 0;
        double bytes = 0;  ///< As in Work.
    };
    std::map<std::string, Total> totals;  ///< By the kernel's name.

    /// While it lives, every batch on the device is waited for. Fails if the device has no clock.
    explicit KernelClock(Device& device);
    ~KernelClock() { device_.clock = nullptr; }
    KernelClock(const KernelClock&) = delete;
    KernelClock& operator=(const KernelClock&) = delete;

    /// For the pass that holds the next dispatch.
    WGPUComputePassTimestampWrites stamp(const std::string& name);
    /// Submits the stamped passes, and adds their times to the totals.
    void submit(CommandEncoder commands);

private:
    Device& device_;
    Owned<WGPUQuerySet, wgpuQuerySetRelease> stamps_;
    std::vector<Total*> waiting_;
};

}  // namespace rumple::gpu
