#include "gpu/device.h"

#include <wgpu.h>

#include <atomic>
#include <bit>
#include <cstring>
#include <map>
#include <sstream>
#include <tuple>
#include <utility>

#include "core/error.h"
#include "gpu/panics.h"

namespace rumple::gpu {
namespace {

/// wgpu's message is a chain of causes over many lines, under the heading "Validation Error".
std::string cause_in(std::string_view message) {
    const auto says = [&](std::string_view words) { return message.find(words) != message.npos; };
    if (says("Out of Memory") || says("Not enough memory")) return "it ran out of memory";
    if (says("Device lost") || says("device is lost")) return "its driver lost it";
    constexpr std::string_view heading = "Caused by:";
    if (says(heading)) message.remove_prefix(message.find(heading) + heading.size());
    std::istringstream words{std::string(message)};
    std::string cause;
    for (std::string word; words >> word;) cause += (cause.empty() ? "" : " ") + word;
    return cause.empty() ? "it gave no reason" : cause;
}

/// WebGPU's defaults, so that a kernel that runs here runs on any GPU. Only the sizes of buffers
/// and of pictures, which a scene decides, are the adapter's own.
WGPULimits limits_to_ask_of(WGPUAdapter adapter) {
    WGPULimits most{}, asked{};
    wgpuAdapterGetLimits(adapter, &most);
    std::memset(&asked, 0xFF, sizeof(asked));  // Each limit is then undefined, and so its default.
    asked.nextInChain = nullptr;
    asked.maxBufferSize = most.maxBufferSize;
    asked.maxStorageBufferBindingSize = most.maxStorageBufferBindingSize;
    asked.maxTextureDimension2D = most.maxTextureDimension2D;
    return asked;
}

}  // namespace

DeviceFailure::DeviceFailure(const std::string& adapter, const std::string& cause)
    : Failure(
          {ErrorKind::system, fmt::format("the graphics device {} failed: {}", adapter, cause)}),
      incident{Incident::Kind::device_failed, adapter, cause} {}

// Every object keeps wgpu's context alive, and the last to go would wait for a device whose release
// broke off, and could panic too. So that context is never let go.
Device::Handles::~Handles() {
    const auto release = [&] {
        queue.reset();
        device.reset();
    };
    if (!device || !catch_panic(release)) return;
    std::ignore = queue.release();
    std::ignore = device.release();
    std::ignore = instance.release();
}

Device::Device(std::size_t adapter) {
    FoundAdapter found = find_adapter(handles_.instance, adapter);
    about_ = found.about;
    handles_.adapter = std::move(found.handle);
    open_device();
    handles_.queue.reset(wgpuDeviceGetQueue(get()));
}

std::shared_ptr<Device> Device::shared(std::size_t adapter) {
    static std::mutex lock;
    static std::map<std::size_t, std::weak_ptr<Device>> in_use;
    const std::scoped_lock held(lock);
    std::shared_ptr<Device> device = in_use[adapter].lock();
    if (!device || device->has_failed())
        in_use[adapter] = device = std::make_shared<Device>(adapter);
    return device;
}

void Device::record(std::string_view message) {
    const std::scoped_lock held(cause_lock_);
    if (cause_.empty()) cause_ = cause_in(message);
}

bool Device::has_failed() const {
    const std::scoped_lock held(cause_lock_);
    return !cause_.empty();
}

void Device::check() {
    const std::scoped_lock held(cause_lock_);
    if (!cause_.empty()) throw DeviceFailure(name(), cause_);
}

void Device::guard(FunctionRef<void()> call) {
    const std::scoped_lock held(queue_lock_);
    check();
    if (const auto panic = catch_panic(call)) record(*panic);
    check();
}

double Device::tick_seconds() const {
    return 1e-9 * wgpuQueueGetTimestampPeriod(queue());
}

// wgpu-native answers the request before the call returns.
void Device::open_device() {
    const WGPULimits asked = limits_to_ask_of(adapter());
    const WGPUFeatureName timing = WGPUFeatureName_TimestampQuery;
    const auto on_error = [](const WGPUDevice*, auto /*kind*/, WGPUStringView message, void* self,
                             void*) { static_cast<Device*>(self)->record(to_string(message)); };
    const WGPUDeviceDescriptor descriptor{
        .requiredFeatureCount = wgpuAdapterHasFeature(adapter(), timing),
        .requiredFeatures = &timing,
        .requiredLimits = &asked,
        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                   .callback = on_error,
                                   .userdata1 = this},
        .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = this}};
    const auto on_answer = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message,
                              void* self, void*) {
        static_cast<Device*>(self)->handles_.device.reset(device);
        if (device == nullptr) static_cast<Device*>(self)->record(to_string(message));
    };
    guard([&] {
        wgpuAdapterRequestDevice(
            adapter(), &descriptor,
            {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_answer, .userdata1 = this});
    });
    wgpuDeviceGetLimits(get(), &limits_);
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

Sampler Device::make_sampler(WGPUCompareFunction compare) {
    const WGPUSamplerDescriptor descriptor{.addressModeU = WGPUAddressMode_ClampToEdge,
                                           .addressModeV = WGPUAddressMode_ClampToEdge,
                                           .addressModeW = WGPUAddressMode_ClampToEdge,
                                           .magFilter = WGPUFilterMode_Linear,
                                           .minFilter = WGPUFilterMode_Linear,
                                           .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                           .compare = compare,
                                           .maxAnisotropy = 1};
    Sampler sampler(wgpuDeviceCreateSampler(get(), &descriptor));
    check();
    return sampler;
}

void Device::upload(Buffer& buffer, WGPUBufferUsage usage, std::span<const std::byte> bytes) {
    if (!buffer || wgpuBufferGetSize(buffer.get()) < bytes.size())
        buffer = make_buffer(usage | WGPUBufferUsage_CopyDst, std::bit_ceil(bytes.size() + 64));
    write(buffer, bytes);
}

void Device::write(const Buffer& buffer, std::span<const std::byte> bytes, std::size_t offset) {
    if (!bytes.empty())
        wgpuQueueWriteBuffer(queue(), buffer.get(), offset, bytes.data(), bytes.size());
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
    WGPUCommandBuffer list = finished.get();
    guard([&] { wgpuQueueSubmit(queue(), 1, &list); });
}

std::vector<std::uint8_t> Device::read(const Buffer& buffer) {
    std::vector<std::uint8_t> bytes;
    read(buffer, [&](std::span<const std::uint8_t> all) { bytes.assign(all.begin(), all.end()); });
    return bytes;
}

void Device::read(const Buffer& buffer, FunctionRef<void(std::span<const std::uint8_t>)> use) {
    // If a poll panics, the answer comes only when the buffer is freed. So it has a share in this.
    struct Mapping {
        std::atomic<bool> is_answered = false;
        std::optional<std::string> error;
    };
    using Share = std::shared_ptr<Mapping>;
    const auto on_mapped = [](WGPUMapAsyncStatus status, WGPUStringView message, void* asked,
                              void*) {
        const std::unique_ptr<Share> share(static_cast<Share*>(asked));
        if (status != WGPUMapAsyncStatus_Success) (*share)->error = to_string(message);
        (*share)->is_answered = true;
    };
    const Share mapping = std::make_shared<Mapping>();
    const std::size_t size = wgpuBufferGetSize(buffer.get());
    guard([&] {
        wgpuBufferMapAsync(buffer.get(), WGPUMapMode_Read, 0, size,
                           {.mode = WGPUCallbackMode_AllowSpontaneous,
                            .callback = on_mapped,
                            .userdata1 = new Share(mapping)});
        while (!mapping->is_answered && !has_failed()) wgpuDevicePoll(get(), /*wait=*/1, nullptr);
        if (has_failed()) return;
        if (mapping->error) return record(*mapping->error);
        const void* mapped = wgpuBufferGetConstMappedRange(buffer.get(), 0, size);
        use({static_cast<const std::uint8_t*>(mapped), size});
        wgpuBufferUnmap(buffer.get());
    });
}

}  // namespace rumple::gpu
