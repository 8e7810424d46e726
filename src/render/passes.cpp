#include "render/passes.h"

namespace rumple::render {

Step make_step(gpu::Device& device, const gpu::ShaderModule& shaders, const StepDef& def,
               std::span<const WGPUBindGroupEntry> resources) {
    const std::array<WGPUVertexAttribute, 5> attributes{{
        {WGPUVertexFormat_Float32x3, offsetof(Vertex, position), 0},
        {WGPUVertexFormat_Float32x4, offsetof(Vertex, normal), 1},
        {WGPUVertexFormat_Unorm8x4, offsetof(Vertex, front), 2},
        {WGPUVertexFormat_Unorm8x4, offsetof(Vertex, back), 3},
        {WGPUVertexFormat_Float32x2, offsetof(Vertex, print), 4},
    }};
    const std::array<WGPUVertexAttribute, 6> of_copy{{
        {WGPUVertexFormat_Float32x3, offsetof(Copy, x), 5},
        {WGPUVertexFormat_Float32x3, offsetof(Copy, y), 6},
        {WGPUVertexFormat_Float32x3, offsetof(Copy, z), 7},
        {WGPUVertexFormat_Float32x3, offsetof(Copy, shift), 8},
        {WGPUVertexFormat_Unorm8x4, offsetof(Copy, front), 9},
        {WGPUVertexFormat_Unorm8x4, offsetof(Copy, back), 10},
    }};
    const WGPUVertexAttribute light{WGPUVertexFormat_Uint32, 0, 11};
    const std::array<WGPUVertexBufferLayout, 3> batch{{
        {WGPUVertexStepMode_Vertex, sizeof(Vertex), attributes.size(), attributes.data()},
        {WGPUVertexStepMode_Instance, sizeof(Copy), of_copy.size(), of_copy.data()},
        {WGPUVertexStepMode_Instance, 0, 1, &light},
    }};
    const std::array<WGPUVertexAttribute, 3> of_wire{{
        {WGPUVertexFormat_Float32x3, offsetof(Wire, from), 0},
        {WGPUVertexFormat_Float32x3, offsetof(Wire, to), 1},
        {WGPUVertexFormat_Unorm8x4, offsetof(Wire, color), 2},
    }};
    const WGPUVertexBufferLayout wires{WGPUVertexStepMode_Instance, sizeof(Wire), of_wire.size(),
                                       of_wire.data()};
    const std::array<std::span<const WGPUVertexBufferLayout>, 3> sources{{batch, {&wires, 1}, {}}};
    const auto layouts = sources[static_cast<std::size_t>(def.source)];
    const WGPUStencilFaceState no_stencil{WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                          WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};
    const WGPUDepthStencilState depth{.format = depth_format,
                                      .depthWriteEnabled = def.depth == DepthUse::write
                                                               ? WGPUOptionalBool_True
                                                               : WGPUOptionalBool_False,
                                      .depthCompare = WGPUCompareFunction_GreaterEqual,
                                      .stencilFront = no_stencil,
                                      .stencilBack = no_stencil};
    const WGPUColorTargetState target{.format = def.color_format,
                                      .blend = def.blend ? &*def.blend : nullptr,
                                      .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment{.module = shaders.get(),
                                     .entryPoint = gpu::string_view(def.fragment_shader),
                                     .targetCount = 1,
                                     .targets = &target};
    const WGPURenderPipelineDescriptor descriptor{
        .vertex = {.module = shaders.get(),
                   .entryPoint = gpu::string_view(def.vertex_shader),
                   .bufferCount = layouts.size(),
                   .buffers = layouts.data()},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = WGPUCullMode_None},
        .depthStencil = def.depth == DepthUse::none ? nullptr : &depth,
        .multisample = {.count = def.samples, .mask = UINT32_MAX},
        .fragment = def.fragment_shader.empty() ? nullptr : &fragment};
    gpu::RenderPipeline pipeline(wgpuDeviceCreateRenderPipeline(device.get(), &descriptor));
    device.check();

    const gpu::BindGroupLayout layout(wgpuRenderPipelineGetBindGroupLayout(pipeline.get(), 0));
    const WGPUBindGroupDescriptor group{
        .layout = layout.get(), .entryCount = resources.size(), .entries = resources.data()};
    gpu::BindGroup bindings(wgpuDeviceCreateBindGroup(device.get(), &group));
    device.check();
    return {std::move(pipeline), std::move(bindings)};
}

Pass::Pass(const gpu::CommandEncoder& commands, const PassDef& def, const BatchBuffers& buffers)
    : vertices_(buffers.vertices) {
    const WGPURenderPassColorAttachment color{.view = def.color,
                                              .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                              .resolveTarget = def.resolved,
                                              .loadOp = WGPULoadOp_Clear,
                                              .storeOp = WGPUStoreOp_Store,
                                              .clearValue = def.clear};
    const WGPURenderPassDepthStencilAttachment depth{
        .view = def.depth, .depthLoadOp = WGPULoadOp_Clear, .depthStoreOp = WGPUStoreOp_Store};
    const WGPURenderPassDescriptor descriptor{
        .colorAttachmentCount = def.color != nullptr ? 1U : 0U,
        .colorAttachments = &color,
        .depthStencilAttachment = def.depth != nullptr ? &depth : nullptr};
    encoder_.reset(wgpuCommandEncoderBeginRenderPass(commands.get(), &descriptor));
    wgpuRenderPassEncoderSetVertexBuffer(encoder_.get(), 0, buffers.vertices, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderSetVertexBuffer(encoder_.get(), 1, buffers.copies, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderSetVertexBuffer(encoder_.get(), 2, buffers.lights, 4 * def.light, 4);
    wgpuRenderPassEncoderSetIndexBuffer(encoder_.get(), buffers.indices, WGPUIndexFormat_Uint32, 0,
                                        WGPU_WHOLE_SIZE);
}

Pass& Pass::draw(const Step& step, std::span<const IndexRange> ranges) {
    use(step);
    for (const IndexRange& range : ranges) {
        if (range.count == 0) continue;
        wgpuRenderPassEncoderDrawIndexed(encoder_.get(), range.count, range.copies, range.first, 0,
                                         range.first_copy);
    }
    return *this;
}

void Pass::draw_square(const Step& step) {
    use(step);
    wgpuRenderPassEncoderDraw(encoder_.get(), 6, 1, 0, 0);
}

void Pass::draw_wires(const Step& step, const gpu::Buffer& wires, std::size_t count) {
    use(step);
    wgpuRenderPassEncoderSetVertexBuffer(encoder_.get(), 0, wires.get(), 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderDraw(encoder_.get(), 6, static_cast<std::uint32_t>(count), 0, 0);
    wgpuRenderPassEncoderSetVertexBuffer(encoder_.get(), 0, vertices_, 0, WGPU_WHOLE_SIZE);
}

void Pass::use(const Step& step) {
    wgpuRenderPassEncoderSetPipeline(encoder_.get(), step.pipeline.get());
    wgpuRenderPassEncoderSetBindGroup(encoder_.get(), 0, step.bindings.get(), 0, nullptr);
}

}  // namespace rumple::render
