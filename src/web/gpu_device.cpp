// The functions of webgpu.h that open a device and compute on it, as far as Rumple calls them.
// Emscripten's own are of an older header. As in wgpu-native, a request is answered before it
// returns.
#include <wgpu.h>

#include "gpu/handles.h"
#include "web/gpu_object.h"

using rumple::web::GpuObject, rumple::web::Json, rumple::web::list_of;

namespace {

struct OfferedGpu {
    std::string name;
    bool is_software = false;
    Json limits;
};

/// A browser offers one at most.
const std::optional<OfferedGpu>& offered_gpu() {
    static const std::optional<OfferedGpu> gpu = []() -> std::optional<OfferedGpu> {
        const Json about = Json::parse(rumple::web::ask({"gpuAdapter"}).value());
        if (about.is_null()) return {};
        return OfferedGpu{about["name"], about["isSoftware"], about["limits"]};
    }();
    return gpu;
}

/// Those that a device is asked for, and the one whose default matters.
WGPUStatus give_limits(WGPULimits* limits) {
    const Json& most = offered_gpu().value().limits;
    limits->maxBufferSize = most["maxBufferSize"];
    limits->maxStorageBufferBindingSize = most["maxStorageBufferBindingSize"];
    limits->maxTextureDimension2D = most["maxTextureDimension2D"];
    limits->maxStorageBuffersPerShaderStage = 8;
    return WGPUStatus_Success;
}

/// As studio/src/web/gpu.ts reads them.
enum PassCall : std::uint8_t { set_pipeline, set_bind_group, dispatch };

void add_call(WGPUComputePassEncoder pass, PassCall call, std::uint32_t a, std::uint32_t b = 0,
              std::uint32_t c = 0) {
    std::vector<std::uint32_t>& calls = GpuObject::of(pass).calls;
    calls.insert(calls.end(), {call, a, b, c});
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's are in camel case.

#define RUMPLE_RELEASE(Kind)                      \
    void wgpu##Kind##Release(WGPU##Kind handle) { \
        GpuObject::of(handle).release();          \
    }
RUMPLE_RELEASE(Adapter)
RUMPLE_RELEASE(BindGroup)
RUMPLE_RELEASE(BindGroupLayout)
RUMPLE_RELEASE(Buffer)
RUMPLE_RELEASE(CommandBuffer)
RUMPLE_RELEASE(CommandEncoder)
RUMPLE_RELEASE(ComputePassEncoder)
RUMPLE_RELEASE(ComputePipeline)
RUMPLE_RELEASE(Device)
RUMPLE_RELEASE(Instance)
RUMPLE_RELEASE(PipelineLayout)
RUMPLE_RELEASE(Queue)
RUMPLE_RELEASE(RenderPassEncoder)
RUMPLE_RELEASE(RenderPipeline)
RUMPLE_RELEASE(Sampler)
RUMPLE_RELEASE(ShaderModule)
RUMPLE_RELEASE(Texture)
RUMPLE_RELEASE(TextureView)

WGPUInstance wgpuCreateInstance(const WGPUInstanceDescriptor* /*descriptor*/) {
    return GpuObject::make(nullptr).as<WGPUInstance>();
}

std::size_t wgpuInstanceEnumerateAdapters(WGPUInstance /*instance*/,
                                          const WGPUInstanceEnumerateAdapterOptions* /*options*/,
                                          WGPUAdapter* adapters) {
    if (!offered_gpu()) return 0;
    if (adapters != nullptr) *adapters = GpuObject::make(nullptr).as<WGPUAdapter>();
    return 1;
}

WGPUStatus wgpuAdapterGetInfo(WGPUAdapter /*adapter*/, WGPUAdapterInfo* info) {
    const OfferedGpu& gpu = offered_gpu().value();
    info->device = rumple::gpu::string_view(gpu.name);
    info->backendType = WGPUBackendType_WebGPU;
    info->adapterType = gpu.is_software ? WGPUAdapterType_CPU : WGPUAdapterType_Unknown;
    return WGPUStatus_Success;
}

void wgpuAdapterInfoFreeMembers(WGPUAdapterInfo /*info*/) {}

WGPUStatus wgpuAdapterGetLimits(WGPUAdapter /*adapter*/, WGPULimits* limits) {
    return give_limits(limits);
}

WGPUStatus wgpuDeviceGetLimits(WGPUDevice /*device*/, WGPULimits* limits) {
    return give_limits(limits);
}

// The device is offered no clock, so kernels are never timed, and the next two are never called.
WGPUBool wgpuAdapterHasFeature(WGPUAdapter /*adapter*/, WGPUFeatureName /*feature*/) {
    return 0;
}

float wgpuQueueGetTimestampPeriod(WGPUQueue /*queue*/) {
    std::abort();
}

void wgpuCommandEncoderResolveQuerySet(WGPUCommandEncoder /*commands*/, WGPUQuerySet /*stamps*/,
                                       std::uint32_t /*first*/, std::uint32_t /*count*/,
                                       WGPUBuffer /*target*/, std::uint64_t /*offset*/) {
    std::abort();
}

WGPUFuture wgpuAdapterRequestDevice(WGPUAdapter /*adapter*/, const WGPUDeviceDescriptor* descriptor,
                                    WGPURequestDeviceCallbackInfo asked) {
    GpuObject& device = GpuObject::make(nullptr);
    device.on_error = descriptor->uncapturedErrorCallbackInfo;
    const rumple::web::Answer answer = rumple::web::wait_for({"gpuOpen", device.id()});
    if (answer.has_failed) device.release();
    asked.callback(
        answer.has_failed ? WGPURequestDeviceStatus_Error : WGPURequestDeviceStatus_Success,
        answer.has_failed ? nullptr : device.as<WGPUDevice>(),
        rumple::gpu::string_view(answer.bytes), asked.userdata1, asked.userdata2);
    return {};
}

WGPUQueue wgpuDeviceGetQueue(WGPUDevice device) {
    GpuObject& queue = GpuObject::make(&GpuObject::of(device));
    queue.perform({"gpuQueue", GpuObject::of(device).id(), queue.id()});
    return queue.as<WGPUQueue>();
}

WGPUShaderModule wgpuDeviceCreateShaderModule(WGPUDevice device,
                                              const WGPUShaderModuleDescriptor* descriptor) {
    const auto* source = reinterpret_cast<const WGPUShaderSourceWGSL*>(descriptor->nextInChain);
    return GpuObject::of(device).create<WGPUShaderModule>(
        "createShaderModule", {{{"code", rumple::gpu::to_string(source->code)}}});
}

WGPUBuffer wgpuDeviceCreateBuffer(WGPUDevice device, const WGPUBufferDescriptor* descriptor) {
    auto* buffer = GpuObject::of(device).create<WGPUBuffer>(
        "createBuffer", {{{"size", descriptor->size}, {"usage", descriptor->usage}}});
    GpuObject::of(buffer).size = descriptor->size;
    return buffer;
}

std::uint64_t wgpuBufferGetSize(WGPUBuffer buffer) {
    return GpuObject::of(buffer).size;
}

void wgpuQueueWriteBuffer(WGPUQueue queue, WGPUBuffer buffer, std::uint64_t offset,
                          const void* data, std::size_t size) {
    GpuObject::of(queue).perform(
        {"gpuWrite", GpuObject::of(queue).id(), GpuObject::of(buffer).id(), offset},
        {static_cast<const char*>(data), size});
}

WGPUFuture wgpuBufferMapAsync(WGPUBuffer buffer, WGPUMapMode /*mode*/, std::size_t /*offset*/,
                              std::size_t /*size*/, WGPUBufferMapCallbackInfo asked) {
    GpuObject& own = GpuObject::of(buffer);
    rumple::web::Answer answer = rumple::web::wait_for({"gpuRead", own.parent().id(), own.id()});
    own.mapped = std::move(answer.bytes);
    asked.callback(answer.has_failed ? WGPUMapAsyncStatus_Error : WGPUMapAsyncStatus_Success,
                   rumple::gpu::string_view(own.mapped), asked.userdata1, asked.userdata2);
    return {};
}

WGPUBool wgpuDevicePoll(WGPUDevice /*device*/, WGPUBool /*wait*/,
                        const WGPUSubmissionIndex* /*index*/) {
    return 1;
}

const void* wgpuBufferGetConstMappedRange(WGPUBuffer buffer, std::size_t offset,
                                          std::size_t /*size*/) {
    return GpuObject::of(buffer).mapped.data() + offset;
}

void wgpuBufferUnmap(WGPUBuffer buffer) {
    GpuObject::of(buffer).mapped.clear();
}

WGPUBindGroupLayout wgpuDeviceCreateBindGroupLayout(
    WGPUDevice device, const WGPUBindGroupLayoutDescriptor* descriptor) {
    const auto describe = [](const WGPUBindGroupLayoutEntry& entry) -> Json {
        const Json type = rumple::web::word_of(
            entry.buffer.type, {{WGPUBufferBindingType_Uniform, "uniform"},
                                {WGPUBufferBindingType_Storage, "storage"},
                                {WGPUBufferBindingType_ReadOnlyStorage, "read-only-storage"}});
        return {
            {"binding", entry.binding},
            {"visibility", entry.visibility},
            {"buffer", {{"type", type}, {"hasDynamicOffset", entry.buffer.hasDynamicOffset != 0}}}};
    };
    return GpuObject::of(device).create<WGPUBindGroupLayout>(
        "createBindGroupLayout",
        {{{"entries", list_of(descriptor->entries, descriptor->entryCount, describe)}}});
}

WGPUPipelineLayout wgpuDeviceCreatePipelineLayout(WGPUDevice device,
                                                  const WGPUPipelineLayoutDescriptor* descriptor) {
    const Json layouts =
        list_of(descriptor->bindGroupLayouts, descriptor->bindGroupLayoutCount, GpuObject::mention);
    return GpuObject::of(device).create<WGPUPipelineLayout>("createPipelineLayout",
                                                            {{{"bindGroupLayouts", layouts}}});
}

WGPUComputePipeline wgpuDeviceCreateComputePipeline(
    WGPUDevice device, const WGPUComputePipelineDescriptor* descriptor) {
    const Json stage{{"module", GpuObject::mention(descriptor->compute.module)},
                     {"entryPoint", rumple::gpu::to_string(descriptor->compute.entryPoint)}};
    return GpuObject::of(device).create<WGPUComputePipeline>(
        "createComputePipeline",
        {{{"layout", GpuObject::mention(descriptor->layout)}, {"compute", stage}}});
}

WGPUBindGroup wgpuDeviceCreateBindGroup(WGPUDevice device,
                                        const WGPUBindGroupDescriptor* descriptor) {
    const auto describe = [](const WGPUBindGroupEntry& entry) -> Json {
        Json resource = GpuObject::mention(entry.textureView);
        if (entry.sampler != nullptr) resource = GpuObject::mention(entry.sampler);
        if (entry.buffer != nullptr) {
            resource = {{"buffer", GpuObject::mention(entry.buffer)},
                        {"offset", entry.offset},
                        {"size", rumple::web::size_or_rest(entry.size)}};
        }
        return {{"binding", entry.binding}, {"resource", resource}};
    };
    return GpuObject::of(device).create<WGPUBindGroup>(
        "createBindGroup",
        {{{"layout", GpuObject::mention(descriptor->layout)},
          {"entries", list_of(descriptor->entries, descriptor->entryCount, describe)}}});
}

WGPUCommandEncoder wgpuDeviceCreateCommandEncoder(
    WGPUDevice device, const WGPUCommandEncoderDescriptor* /*descriptor*/) {
    return GpuObject::of(device).create<WGPUCommandEncoder>("createCommandEncoder");
}

void wgpuCommandEncoderCopyBufferToBuffer(WGPUCommandEncoder commands, WGPUBuffer source,
                                          std::uint64_t from, WGPUBuffer target, std::uint64_t to,
                                          std::uint64_t size) {
    GpuObject::of(commands).call("copyBufferToBuffer", {GpuObject::mention(source), from,
                                                        GpuObject::mention(target), to, size});
}

WGPUComputePassEncoder wgpuCommandEncoderBeginComputePass(
    WGPUCommandEncoder commands, const WGPUComputePassDescriptor* /*descriptor*/) {
    return GpuObject::of(commands).create<WGPUComputePassEncoder>("beginComputePass");
}

void wgpuComputePassEncoderSetPipeline(WGPUComputePassEncoder pass, WGPUComputePipeline pipeline) {
    add_call(pass, set_pipeline, GpuObject::of(pipeline).id());
}

// Rumple's kernels have one offset each, and their bindings outlive the batch that they are in.
void wgpuComputePassEncoderSetBindGroup(WGPUComputePassEncoder pass, std::uint32_t index,
                                        WGPUBindGroup group, std::size_t /*count*/,
                                        const std::uint32_t* offsets) {
    add_call(pass, set_bind_group, index, GpuObject::of(group).id(), *offsets);
}

void wgpuComputePassEncoderDispatchWorkgroups(WGPUComputePassEncoder pass, std::uint32_t x,
                                              std::uint32_t y, std::uint32_t z) {
    add_call(pass, dispatch, x, y, z);
}

void wgpuComputePassEncoderEnd(WGPUComputePassEncoder pass) {
    GpuObject& own = GpuObject::of(pass);
    own.perform({"gpuCompute", own.id()},
                {reinterpret_cast<const char*>(own.calls.data()), 4 * own.calls.size()});
    own.end_pass();
}

WGPUCommandBuffer wgpuCommandEncoderFinish(WGPUCommandEncoder commands,
                                           const WGPUCommandBufferDescriptor* /*descriptor*/) {
    return GpuObject::of(commands).create<WGPUCommandBuffer>("finish");
}

void wgpuQueueSubmit(WGPUQueue queue, std::size_t count, const WGPUCommandBuffer* commands) {
    const auto id_of = [](WGPUCommandBuffer one) { return GpuObject::of(one).id(); };
    GpuObject::of(queue).perform(
        {"gpuSubmit", GpuObject::of(queue).id(), list_of(commands, count, id_of)});
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
