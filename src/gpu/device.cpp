#include "gpu/device.h"

#include <wgpu.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <filesystem>
#include <utility>

#if defined(__linux__)
#include <dlfcn.h>
#endif

#include "core/error.h"

namespace rumple::gpu {
namespace {

std::string to_string(WGPUStringView text) {
    if (text.data == nullptr) return {};
    return text.length == WGPU_STRLEN ? std::string(text.data)
                                      : std::string(text.data, text.length);
}

using Rank = std::pair<int, long>;

/// Higher is faster. Of two software drivers, such as the system's and the environment's, the
/// newer: Mesa 26 draws our pictures up to twice as fast as Mesa 22.
Rank rank(const WGPUAdapterInfo& info) {
    if (info.adapterType == WGPUAdapterType_DiscreteGPU) return {3, 0};
    if (info.adapterType == WGPUAdapterType_IntegratedGPU) return {2, 0};
    if (info.adapterType != WGPUAdapterType_CPU) return {1, 0};
    const std::string driver = to_string(info.description);
    const std::size_t version = std::min(driver.find_first_of("0123456789"), driver.size());
    return {0, std::strtol(driver.c_str() + version, nullptr, 10)};
}

void prepare_vulkan() {
#if defined(__linux__)
    // Mesa's Vulkan layer asks the desktop which GPU to list first, and where there is no desktop
    // the Wayland library prints a complaint.
    const char* folder = std::getenv("XDG_RUNTIME_DIR");
    if (folder == nullptr || folder[0] != '/') setenv("NODEVICE_SELECT", "1", 0);
    // Not every build of the loader looks for the drivers that were installed along with it.
    Dl_info library{};
    if (dladdr(reinterpret_cast<void*>(wgpuCreateInstance), &library) == 0) return;
    const auto drivers =
        std::filesystem::path(library.dli_fname).parent_path().parent_path() / "share/vulkan/icd.d";
    if (std::error_code ignored; is_directory(drivers, ignored))
        setenv("VK_ADD_DRIVER_FILES", drivers.c_str(), 0);
#endif
}

WGPUInstance make_instance() {
    prepare_vulkan();
    // OpenGL is left out: it wants a display.
    const WGPUInstanceExtras extras{
        .chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
        .backends = WGPUInstanceBackend_Primary};
    const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
    return wgpuCreateInstance(&descriptor);
}

struct Found {
    Owned<WGPUAdapter, wgpuAdapterRelease> handle;
    Rank rank;
    Adapter about;
};

/// The fastest first.
std::vector<Found> find_adapters(WGPUInstance instance) {
    std::vector<WGPUAdapter> handles(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
    if (!handles.empty()) wgpuInstanceEnumerateAdapters(instance, nullptr, handles.data());
    std::vector<Found> found;
    for (WGPUAdapter handle : handles) {
        WGPUAdapterInfo info{.adapterType = WGPUAdapterType_Unknown};
        WGPULimits limits{};
        wgpuAdapterGetInfo(handle, &info);
        wgpuAdapterGetLimits(handle, &limits);
        const char* other = info.backendType == WGPUBackendType_Metal ? "Metal" : "Direct3D";
        found.push_back(
            {decltype(Found::handle)(handle),
             rank(info),
             {to_string(info.device), info.backendType == WGPUBackendType_Vulkan ? "Vulkan" : other,
              info.adapterType == WGPUAdapterType_CPU,
              std::min(limits.maxBufferSize, limits.maxStorageBufferBindingSize)}});
        wgpuAdapterInfoFreeMembers(info);
    }
    std::ranges::stable_sort(found, std::greater(), &Found::rank);
    return found;
}

}  // namespace

Device::Device() : instance_(make_instance()) {
    open_adapter();
    open_device();
    queue_.reset(wgpuDeviceGetQueue(get()));
}

std::shared_ptr<Device> Device::shared() {
    static std::mutex lock;
    static std::weak_ptr<Device> in_use;
    const std::scoped_lock held(lock);
    std::shared_ptr<Device> device = in_use.lock();
    if (!device) in_use = device = std::make_shared<Device>();
    return device;
}

void Device::record(void* device, WGPUStringView message) {
    Device& self = *static_cast<Device*>(device);
    const std::scoped_lock held(self.error_lock_);
    if (!self.error_.empty()) return;
    self.error_ = to_string(message);
    if (self.error_.empty()) self.error_ = "it gave no reason";
}

double Device::tick_seconds() const {
    return 1e-9 * wgpuQueueGetTimestampPeriod(queue_.get());
}

void Device::open_adapter() {
    std::vector<Found> found = find_adapters(instance_.get());
    if (found.empty()) {
        fail(ErrorKind::system,
             "found no GPU and no software Vulkan; install a Vulkan driver such as Mesa's "
             "lavapipe, and unset VK_DRIVER_FILES and VK_ICD_FILENAMES if they are set");
    }
    name_ = found[0].about.name;
    is_software_ = found[0].about.is_software;
    adapter_ = std::move(found[0].handle);
}

// wgpu-native answers the request before the call returns.
void Device::open_device() {
    wgpuAdapterGetLimits(adapter_.get(), &limits_);
    const WGPUFeatureName timing = WGPUFeatureName_TimestampQuery;
    const WGPUDeviceDescriptor descriptor{
        .requiredFeatureCount = wgpuAdapterHasFeature(adapter_.get(), timing),
        .requiredFeatures = &timing,
        .requiredLimits = &limits_,
        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                   .callback = [](const WGPUDevice*, WGPUDeviceLostReason,
                                                  WGPUStringView message, void* self,
                                                  void*) { record(self, message); },
                                   .userdata1 = this},
        .uncapturedErrorCallbackInfo = {
            .callback = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* self,
                           void*) { record(self, message); },
            .userdata1 = this}};
    const auto on_answer = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message,
                              void* self, void*) {
        static_cast<Device*>(self)->device_.reset(device);
        if (device == nullptr) record(self, message);
    };
    wgpuAdapterRequestDevice(
        adapter_.get(), &descriptor,
        {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_answer, .userdata1 = this});
    check();
}

void Device::check() {
    const std::scoped_lock held(error_lock_);
    if (error_.empty()) return;
    fail(ErrorKind::system, "the graphics device {} failed: {}", name_, std::exchange(error_, {}));
}

ShaderModule Device::compile(std::string_view wgsl) {
    const WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                      .code = string_view(wgsl)};
    const WGPUShaderModuleDescriptor descriptor{.nextInChain = &source.chain};
    ShaderModule module(wgpuDeviceCreateShaderModule(get(), &descriptor));
    check();
    return module;
}

Buffer Device::make_buffer(WGPUBufferUsage usage, std::size_t bytes) {
    const WGPUBufferDescriptor descriptor{.usage = usage, .size = bytes};
    Buffer buffer(wgpuDeviceCreateBuffer(get(), &descriptor));
    check();
    return buffer;
}

Texture Device::make_texture(WGPUTextureFormat format, WGPUTextureUsage usage, WGPUExtent3D size,
                             std::uint32_t samples) {
    const WGPUTextureDescriptor descriptor{.usage = usage,
                                           .dimension = WGPUTextureDimension_2D,
                                           .size = size,
                                           .format = format,
                                           .mipLevelCount = 1,
                                           .sampleCount = samples};
    Texture texture(wgpuDeviceCreateTexture(get(), &descriptor));
    check();
    return texture;
}

Sampler Device::make_sampler(WGPUCompareFunction compare) const {
    const WGPUSamplerDescriptor descriptor{.addressModeU = WGPUAddressMode_ClampToEdge,
                                           .addressModeV = WGPUAddressMode_ClampToEdge,
                                           .addressModeW = WGPUAddressMode_ClampToEdge,
                                           .magFilter = WGPUFilterMode_Linear,
                                           .minFilter = WGPUFilterMode_Linear,
                                           .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                           .compare = compare,
                                           .maxAnisotropy = 1};
    return Sampler(wgpuDeviceCreateSampler(get(), &descriptor));
}

void Device::upload(Buffer& buffer, WGPUBufferUsage usage, std::span<const std::byte> bytes) {
    if (!buffer || wgpuBufferGetSize(buffer.get()) < bytes.size())
        buffer = make_buffer(usage | WGPUBufferUsage_CopyDst, std::bit_ceil(bytes.size() + 64));
    write(buffer, bytes);
}

void Device::write(const Buffer& buffer, std::span<const std::byte> bytes) {
    if (bytes.empty()) return;
    wgpuQueueWriteBuffer(queue_.get(), buffer.get(), 0, bytes.data(), bytes.size());
    check();
}

CommandEncoder Device::begin_commands() {
    CommandEncoder commands(wgpuDeviceCreateCommandEncoder(get(), nullptr));
    check();
    return commands;
}

void Device::submit(CommandEncoder commands) {
    const Owned<WGPUCommandBuffer, wgpuCommandBufferRelease> finished(
        wgpuCommandEncoderFinish(commands.get(), nullptr));
    check();  // Submitting invalid commands would abort the process.
    WGPUCommandBuffer list = finished.get();
    wgpuQueueSubmit(queue_.get(), 1, &list);
    check();
}

std::vector<std::uint8_t> Device::read(const Buffer& buffer) {
    const std::size_t size = wgpuBufferGetSize(buffer.get());
    struct Mapping {
        Device* device;
        std::atomic<bool> answered = false;
    } mapping{this};
    const auto on_mapped = [](WGPUMapAsyncStatus status, WGPUStringView message, void* asked,
                              void*) {
        Mapping& own = *static_cast<Mapping*>(asked);
        if (status != WGPUMapAsyncStatus_Success) record(own.device, message);
        own.answered = true;
    };
    wgpuBufferMapAsync(
        buffer.get(), WGPUMapMode_Read, 0, size,
        {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_mapped, .userdata1 = &mapping});
    // Another thread's poll may be the one that answers.
    while (!mapping.answered) wgpuDevicePoll(get(), /*wait=*/1, nullptr);
    check();
    const auto* mapped =
        static_cast<const std::uint8_t*>(wgpuBufferGetConstMappedRange(buffer.get(), 0, size));
    std::vector<std::uint8_t> bytes(mapped, mapped + size);
    wgpuBufferUnmap(buffer.get());
    return bytes;
}

}  // namespace rumple::gpu

std::vector<rumple::Adapter> rumple::list_adapters() {
    const gpu::Owned<WGPUInstance, wgpuInstanceRelease> instance(gpu::make_instance());
    std::vector<Adapter> adapters;
    for (const gpu::Found& found : gpu::find_adapters(instance.get()))
        adapters.push_back(found.about);
    return adapters;
}
