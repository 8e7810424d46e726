// A WebGPU device that needs no display, and reports its errors as Failures.
#pragma once

#include <rumple/gpu.h>

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "core/function_ref.h"
#include "gpu/adapters.h"

namespace rumple::gpu {

class KernelClock;

/// An adapter is there, but cannot do the work, which the caller may then do elsewhere.
class DeviceFailure : public Failure {
public:
    DeviceFailure(const std::string& adapter, const std::string& cause);

    Incident incident;
};

/// Several threads may use one. After its first error, every operation throws that DeviceFailure.
class Device {
public:
    KernelClock* clock = nullptr;  ///< Set while kernels are being timed.

    /// The one that solvers, nodes and pictures share, so that they can read each other's buffers.
    /// If that has failed, the adapter is opened anew.
    static std::shared_ptr<Device> shared(std::size_t adapter = 0);
    /// Takes an index into list_adapters(). If there is no such adapter, it throws a plain Failure.
    explicit Device(std::size_t adapter = 0);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] WGPUDevice get() const { return handles_.device.get(); }
    [[nodiscard]] WGPUInstance instance() const { return handles_.instance.get(); }
    [[nodiscard]] WGPUAdapter adapter() const { return handles_.adapter.get(); }
    [[nodiscard]] WGPUQueue queue() const { return handles_.queue.get(); }
    [[nodiscard]] bool is_software() const { return about_.is_software; }
    [[nodiscard]] const std::string& name() const { return about_.name; }

    [[nodiscard]] const WGPULimits& limits() const { return limits_; }

    [[nodiscard]] double tick_seconds() const;

    /// WebGPU reports a bad call only after it has returned. This throws the first such error.
    void check();
    [[nodiscard]] bool has_failed() const;

    ShaderModule compile(std::string_view wgsl);
    Buffer make_buffer(WGPUBufferUsage usage, std::size_t bytes);
    Texture make_texture(WGPUTextureFormat format, WGPUTextureUsage usage, WGPUExtent3D size,
                         std::uint32_t samples = 1);

    /// Bilinear, and clamped at the edges.
    Sampler make_sampler(WGPUCompareFunction compare = WGPUCompareFunction_Undefined);

    /// Writes, after making the buffer anew if it is missing or too small.
    void upload(Buffer& buffer, WGPUBufferUsage usage, std::span<const std::byte> bytes);
    /// Takes effect before the next submission. The size is a multiple of four.
    void write(const Buffer& buffer, std::span<const std::byte> bytes, std::size_t offset = 0);

    CommandEncoder begin_commands();
    void submit(CommandEncoder commands);

    /// Waits for all submitted work. The buffer has the usage MapRead.
    std::vector<std::uint8_t> read(const Buffer& buffer);
    /// The same with no copy. `use` may neither throw nor call the device.
    void read(const Buffer& buffer, FunctionRef<void(std::span<const std::uint8_t>)> use);

private:
    struct Handles {
        Instance instance = make_instance();
        Owned<WGPUAdapter, wgpuAdapterRelease> adapter;
        Owned<WGPUDevice, wgpuDeviceRelease> device;
        Owned<WGPUQueue, wgpuQueueRelease> queue;
        ~Handles();
    };

    void open_device();
    /// Later errors only follow from the first.
    void record(std::string_view message);
    /// For the calls that panic on an error: see catch_panic. They take turns, so that none starts
    /// after another has failed, and no poll frees a lost device's buffer while it is being read.
    void guard(FunctionRef<void()> call);

    Adapter about_;
    WGPULimits limits_{};
    std::mutex queue_lock_;
    mutable std::mutex cause_lock_;
    std::string cause_;  ///< Before the handles, whose callbacks write to it until they are gone.
    Handles handles_;
};

}  // namespace rumple::gpu
