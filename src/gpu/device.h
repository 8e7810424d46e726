// A WebGPU device that needs no display, and reports its errors as Failures.
#pragma once

#include <rumple/gpu.h>

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "gpu/handles.h"

namespace rumple::gpu {

class KernelClock;

/// Several threads may use one.
class Device {
public:
    KernelClock* clock = nullptr;  ///< Set while kernels are being timed.

    /// The one that solvers, nodes and pictures share, so that they can read each other's buffers.
    static std::shared_ptr<Device> shared();
    /// Takes the fastest adapter: a real GPU if there is one, or else software Vulkan.
    Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] WGPUDevice get() const { return device_.get(); }
    [[nodiscard]] WGPUInstance instance() const { return instance_.get(); }
    [[nodiscard]] WGPUAdapter adapter() const { return adapter_.get(); }
    [[nodiscard]] WGPUQueue queue() const { return queue_.get(); }
    [[nodiscard]] bool is_software() const { return is_software_; }
    [[nodiscard]] const std::string& name() const { return name_; }

    [[nodiscard]] const WGPULimits& limits() const { return limits_; }

    [[nodiscard]] double tick_seconds() const;

    /// WebGPU reports a bad call only after it has returned. This throws the first such error.
    void check();

    ShaderModule compile(std::string_view wgsl);
    Buffer make_buffer(WGPUBufferUsage usage, std::size_t bytes);
    Texture make_texture(WGPUTextureFormat format, WGPUTextureUsage usage, WGPUExtent3D size,
                         std::uint32_t samples = 1);

    /// Bilinear, and clamped at the edges.
    Sampler make_sampler(WGPUCompareFunction compare = WGPUCompareFunction_Undefined) const;

    /// Writes, after making the buffer anew if it is missing or too small.
    void upload(Buffer& buffer, WGPUBufferUsage usage, std::span<const std::byte> bytes);
    /// Takes effect before the next submission. The size is a multiple of four.
    void write(const Buffer& buffer, std::span<const std::byte> bytes);

    CommandEncoder begin_commands();
    void submit(CommandEncoder commands);

    /// Waits for all submitted work. The buffer has the usage MapRead.
    std::vector<std::uint8_t> read(const Buffer& buffer);

private:
    void open_adapter();
    void open_device();
    /// For callbacks. Later errors only follow from the first.
    static void record(void* device, WGPUStringView message);

    std::string name_;
    bool is_software_ = false;
    WGPULimits limits_{};
    std::mutex error_lock_;
    std::string error_;  ///< Before the handles, whose callbacks write to it until they are gone.
    Owned<WGPUInstance, wgpuInstanceRelease> instance_;
    Owned<WGPUAdapter, wgpuAdapterRelease> adapter_;
    Owned<WGPUDevice, wgpuDeviceRelease> device_;
    Owned<WGPUQueue, wgpuQueueRelease> queue_;
};

}  // namespace rumple::gpu
