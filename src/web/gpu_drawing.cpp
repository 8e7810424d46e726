// The functions of webgpu.h that the renderer calls, with the values that it gives them.
#include "gpu/handles.h"
#include "web/gpu_object.h"

using rumple::web::GpuObject, rumple::web::Json, rumple::web::list_of, rumple::web::word_of;

namespace {

Json describe(WGPUTextureFormat format) {
    return word_of(format, {{WGPUTextureFormat_RGBA8Unorm, "rgba8unorm"},
                            {WGPUTextureFormat_RGBA16Float, "rgba16float"},
                            {WGPUTextureFormat_Depth32Float, "depth32float"}});
}

Json describe(WGPUCompareFunction compare) {
    if (compare == WGPUCompareFunction_Undefined) return {};
    return word_of(compare, {{WGPUCompareFunction_GreaterEqual, "greater-equal"}});
}

Json describe(const WGPUExtent3D& size) {
    return {size.width, size.height, size.depthOrArrayLayers};
}

Json describe(const WGPUBlendComponent& blend) {
    const auto factor = [](WGPUBlendFactor value) {
        return word_of(value, {{WGPUBlendFactor_Zero, "zero"},
                               {WGPUBlendFactor_One, "one"},
                               {WGPUBlendFactor_Src, "src"},
                               {WGPUBlendFactor_OneMinusSrcAlpha, "one-minus-src-alpha"}});
    };
    return {{"operation", word_of(blend.operation, {{WGPUBlendOperation_Add, "add"},
                                                    {WGPUBlendOperation_Max, "max"}})},
            {"srcFactor", factor(blend.srcFactor)},
            {"dstFactor", factor(blend.dstFactor)}};
}

Json describe_attribute(const WGPUVertexAttribute& attribute) {
    return {{"format", word_of(attribute.format, {{WGPUVertexFormat_Float32x2, "float32x2"},
                                                  {WGPUVertexFormat_Float32x3, "float32x3"},
                                                  {WGPUVertexFormat_Float32x4, "float32x4"},
                                                  {WGPUVertexFormat_Unorm8x4, "unorm8x4"},
                                                  {WGPUVertexFormat_Uint32, "uint32"}})},
            {"offset", attribute.offset},
            {"shaderLocation", attribute.shaderLocation}};
}

Json describe_vertices(const WGPUVertexBufferLayout& layout) {
    return {{"arrayStride", layout.arrayStride},
            {"stepMode", layout.stepMode == WGPUVertexStepMode_Instance ? "instance" : "vertex"},
            {"attributes", list_of(layout.attributes, layout.attributeCount, describe_attribute)}};
}

Json describe_target(const WGPUColorTargetState& target) {
    Json described{{"format", describe(target.format)}, {"writeMask", target.writeMask}};
    if (target.blend != nullptr) {
        described["blend"] = {{"color", describe(target.blend->color)},
                              {"alpha", describe(target.blend->alpha)}};
    }
    return described;
}

Json describe_stage(const auto& stage, const char* key, const Json& list) {
    return {{"module", GpuObject::mention(stage.module)},
            {"entryPoint", rumple::gpu::to_string(stage.entryPoint)},
            {key, list}};
}

Json describe_color(const WGPURenderPassColorAttachment& color) {
    const auto [red, green, blue, alpha] = color.clearValue;
    return {{"view", GpuObject::mention(color.view)},
            {"resolveTarget", GpuObject::mention(color.resolveTarget)},
            {"loadOp", word_of(color.loadOp, {{WGPULoadOp_Clear, "clear"}})},
            {"storeOp", word_of(color.storeOp, {{WGPUStoreOp_Store, "store"}})},
            {"clearValue", {red, green, blue, alpha}}};
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's are in camel case.

WGPUTexture wgpuDeviceCreateTexture(WGPUDevice device, const WGPUTextureDescriptor* descriptor) {
    return GpuObject::of(device).create<WGPUTexture>("createTexture",
                                                     {{{"size", describe(descriptor->size)},
                                                       {"format", describe(descriptor->format)},
                                                       {"sampleCount", descriptor->sampleCount},
                                                       {"usage", descriptor->usage}}});
}

WGPUTextureView wgpuTextureCreateView(WGPUTexture texture,
                                      const WGPUTextureViewDescriptor* descriptor) {
    Json arguments = Json::array();
    if (descriptor != nullptr) {
        arguments.push_back(
            {{"dimension", word_of(descriptor->dimension, {{WGPUTextureViewDimension_2D, "2d"}})},
             {"baseArrayLayer", descriptor->baseArrayLayer},
             {"arrayLayerCount", descriptor->arrayLayerCount}});
    }
    return GpuObject::of(texture).create<WGPUTextureView>("createView", arguments);
}

WGPUSampler wgpuDeviceCreateSampler(WGPUDevice device, const WGPUSamplerDescriptor* descriptor) {
    const auto filter = [](WGPUFilterMode mode) {
        return word_of(mode, {{WGPUFilterMode_Linear, "linear"}});
    };
    return GpuObject::of(device).create<WGPUSampler>(
        "createSampler", {{{"magFilter", filter(descriptor->magFilter)},
                           {"minFilter", filter(descriptor->minFilter)},
                           {"compare", describe(descriptor->compare)}}});
}

WGPURenderPipeline wgpuDeviceCreateRenderPipeline(WGPUDevice device,
                                                  const WGPURenderPipelineDescriptor* descriptor) {
    const WGPUVertexState& vertex = descriptor->vertex;
    Json described{
        {"layout", "auto"},
        {"vertex", describe_stage(vertex, "buffers",
                                  list_of(vertex.buffers, vertex.bufferCount, describe_vertices))},
        {"multisample", {{"count", descriptor->multisample.count}}}};
    if (const WGPUFragmentState* fragment = descriptor->fragment) {
        described["fragment"] =
            describe_stage(*fragment, "targets",
                           list_of(fragment->targets, fragment->targetCount, describe_target));
    }
    if (const WGPUDepthStencilState* depth = descriptor->depthStencil) {
        described["depthStencil"] = {
            {"format", describe(depth->format)},
            {"depthWriteEnabled", depth->depthWriteEnabled == WGPUOptionalBool_True},
            {"depthCompare", describe(depth->depthCompare)}};
    }
    return GpuObject::of(device).create<WGPURenderPipeline>("createRenderPipeline",
                                                            Json::array({described}));
}

WGPUBindGroupLayout wgpuRenderPipelineGetBindGroupLayout(WGPURenderPipeline pipeline,
                                                         std::uint32_t index) {
    return GpuObject::of(pipeline).create<WGPUBindGroupLayout>("getBindGroupLayout",
                                                               Json::array({index}));
}

WGPURenderPassEncoder wgpuCommandEncoderBeginRenderPass(
    WGPUCommandEncoder commands, const WGPURenderPassDescriptor* descriptor) {
    Json described{{"colorAttachments", list_of(descriptor->colorAttachments,
                                                descriptor->colorAttachmentCount, describe_color)}};
    if (const WGPURenderPassDepthStencilAttachment* depth = descriptor->depthStencilAttachment) {
        described["depthStencilAttachment"] = {
            {"view", GpuObject::mention(depth->view)},
            {"depthLoadOp", word_of(depth->depthLoadOp, {{WGPULoadOp_Clear, "clear"}})},
            {"depthStoreOp", word_of(depth->depthStoreOp, {{WGPUStoreOp_Store, "store"}})},
            {"depthClearValue", depth->depthClearValue}};
    }
    return GpuObject::of(commands).create<WGPURenderPassEncoder>("beginRenderPass",
                                                                 Json::array({described}));
}

void wgpuRenderPassEncoderSetPipeline(WGPURenderPassEncoder pass, WGPURenderPipeline pipeline) {
    GpuObject::of(pass).call("setPipeline", Json::array({GpuObject::mention(pipeline)}));
}

void wgpuRenderPassEncoderSetBindGroup(WGPURenderPassEncoder pass, std::uint32_t index,
                                       WGPUBindGroup group, std::size_t count,
                                       const std::uint32_t* offsets) {
    GpuObject::of(pass).call("setBindGroup", {index, GpuObject::mention(group),
                                              list_of(offsets, count, std::identity())});
}

void wgpuRenderPassEncoderSetVertexBuffer(WGPURenderPassEncoder pass, std::uint32_t slot,
                                          WGPUBuffer buffer, std::uint64_t offset,
                                          std::uint64_t size) {
    GpuObject::of(pass).call("setVertexBuffer", {slot, GpuObject::mention(buffer), offset,
                                                 rumple::web::size_or_rest(size)});
}

void wgpuRenderPassEncoderSetIndexBuffer(WGPURenderPassEncoder pass, WGPUBuffer buffer,
                                         WGPUIndexFormat format, std::uint64_t offset,
                                         std::uint64_t size) {
    GpuObject::of(pass).call(
        "setIndexBuffer",
        {GpuObject::mention(buffer), word_of(format, {{WGPUIndexFormat_Uint32, "uint32"}}), offset,
         rumple::web::size_or_rest(size)});
}

void wgpuRenderPassEncoderDraw(WGPURenderPassEncoder pass, std::uint32_t count,
                               std::uint32_t copies, std::uint32_t first,
                               std::uint32_t first_copy) {
    GpuObject::of(pass).call("draw", {count, copies, first, first_copy});
}

void wgpuRenderPassEncoderDrawIndexed(WGPURenderPassEncoder pass, std::uint32_t count,
                                      std::uint32_t copies, std::uint32_t first,
                                      std::int32_t base_vertex, std::uint32_t first_copy) {
    GpuObject::of(pass).call("drawIndexed", {count, copies, first, base_vertex, first_copy});
}

void wgpuRenderPassEncoderEnd(WGPURenderPassEncoder pass) {
    GpuObject::of(pass).end_pass();
}

void wgpuCommandEncoderCopyTextureToBuffer(WGPUCommandEncoder commands,
                                           const WGPUTexelCopyTextureInfo* source,
                                           const WGPUTexelCopyBufferInfo* target,
                                           const WGPUExtent3D* size) {
    const Json from{{"texture", GpuObject::mention(source->texture)}};
    const Json to{{"buffer", GpuObject::mention(target->buffer)},
                  {"bytesPerRow", target->layout.bytesPerRow}};
    GpuObject::of(commands).call("copyTextureToBuffer", {from, to, describe(*size)});
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
