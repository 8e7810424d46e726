#include "studio/window/painter.h"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <bit>

namespace rumple::studio {
namespace {

constexpr std::string_view shader_source = R"(
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn corner(@location(0) place: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Corner {
    return Corner(vec4f(place, 0.0, 1.0), uv, color);
}

@fragment
fn pixel(at: Corner) -> @location(0) vec4f {
    return at.color * textureSampleLevel(picture, bilinear, at.uv, 0.0);
}
)";

gpu::RenderPipeline make_pipeline(gpu::Device& device, WGPUTextureFormat format) {
    const gpu::ShaderModule shaders = device.compile(shader_source);
    const std::array<WGPUVertexAttribute, 3> attributes{{
        {WGPUVertexFormat_Float32x2, offsetof(ImDrawVert, pos), 0},
        {WGPUVertexFormat_Float32x2, offsetof(ImDrawVert, uv), 1},
        {WGPUVertexFormat_Unorm8x4, offsetof(ImDrawVert, col), 2},
    }};
    const WGPUVertexBufferLayout layout{WGPUVertexStepMode_Vertex, sizeof(ImDrawVert),
                                        attributes.size(), attributes.data()};
    const WGPUBlendState blend{
        {WGPUBlendOperation_Add, WGPUBlendFactor_SrcAlpha, WGPUBlendFactor_OneMinusSrcAlpha},
        {WGPUBlendOperation_Add, WGPUBlendFactor_Zero, WGPUBlendFactor_One}};
    const WGPUColorTargetState target{
        .format = format, .blend = &blend, .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment{.module = shaders.get(),
                                     .entryPoint = gpu::string_view("pixel"),
                                     .targetCount = 1,
                                     .targets = &target};
    const WGPURenderPipelineDescriptor descriptor{
        .vertex = {.module = shaders.get(),
                   .entryPoint = gpu::string_view("corner"),
                   .bufferCount = 1,
                   .buffers = &layout},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = WGPUCullMode_None},
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &fragment};
    gpu::RenderPipeline pipeline(wgpuDeviceCreateRenderPipeline(device.get(), &descriptor));
    device.check();
    return pipeline;
}

}  // namespace

Painter::Painter(gpu::Device& device, WGPUTextureFormat format)
    : device_(device), pipeline_(make_pipeline(device, format)), sampler_(device.make_sampler()) {
    ImGui::GetIO().BackendFlags |=
        ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
}

void Painter::update(ImTextureData& texture) {
    if (texture.Status == ImTextureStatus_WantDestroy) {
        atlases_.erase(&texture);
        texture.SetTexID(ImTextureID_Invalid);
        texture.SetStatus(ImTextureStatus_Destroyed);
    }
    if (texture.Status == ImTextureStatus_OK || texture.Status == ImTextureStatus_Destroyed) return;
    const WGPUExtent3D size{static_cast<std::uint32_t>(texture.Width),
                            static_cast<std::uint32_t>(texture.Height), 1};
    Atlas& atlas = atlases_[&texture];
    if (texture.Status == ImTextureStatus_WantCreate) {
        atlas.texture =
            device_.make_texture(WGPUTextureFormat_RGBA8Unorm,
                                 WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst, size);
        atlas.view.reset(wgpuTextureCreateView(atlas.texture.get(), nullptr));
        texture.SetTexID(std::bit_cast<ImTextureID>(atlas.view.get()));
    }
    const WGPUTexelCopyTextureInfo destination{.texture = atlas.texture.get(),
                                               .aspect = WGPUTextureAspect_All};
    const WGPUTexelCopyBufferLayout layout{0, 4 * size.width, size.height};
    wgpuQueueWriteTexture(device_.queue(), &destination, texture.GetPixels(),
                          texture.GetSizeInBytes(), &layout, &size);
    texture.SetStatus(ImTextureStatus_OK);
}

void Painter::upload(const ImDrawData& data) {
    std::vector<ImDrawVert> vertices;
    std::vector<ImDrawIdx> indices;
    for (const ImDrawList* list : data.CmdLists) {
        vertices.insert(vertices.end(), list->VtxBuffer.begin(), list->VtxBuffer.end());
        indices.insert(indices.end(), list->IdxBuffer.begin(), list->IdxBuffer.end());
    }
    for (ImDrawVert& vertex : vertices)
        vertex.pos = {2 * vertex.pos.x / data.DisplaySize.x - 1,
                      1 - 2 * vertex.pos.y / data.DisplaySize.y};
    indices.resize(indices.size() + indices.size() % 2);  // Writes come in fours of bytes.
    device_.upload(vertices_, WGPUBufferUsage_Vertex, std::as_bytes(std::span(vertices)));
    device_.upload(indices_, WGPUBufferUsage_Index, std::as_bytes(std::span(indices)));
}

void Painter::paint(const ImDrawData& data, WGPUTextureView target, WGPUExtent3D size) {
    for (ImTextureData* texture : *data.Textures) update(*texture);
    upload(data);
    const gpu::BindGroupLayout layout(wgpuRenderPipelineGetBindGroupLayout(pipeline_.get(), 0));
    std::map<ImTextureID, gpu::BindGroup> groups;
    const auto group_of = [&](ImTextureID texture) {
        const std::array<WGPUBindGroupEntry, 2> entries{
            {{.binding = 0, .textureView = std::bit_cast<WGPUTextureView>(texture)},
             {.binding = 1, .sampler = sampler_.get()}}};
        const WGPUBindGroupDescriptor descriptor{
            .layout = layout.get(), .entryCount = entries.size(), .entries = entries.data()};
        gpu::BindGroup& group = groups[texture];
        if (!group) group.reset(wgpuDeviceCreateBindGroup(device_.get(), &descriptor));
        return group.get();
    };
    const auto pixels = [](float place, float scale, std::uint32_t most) {
        return static_cast<std::uint32_t>(
            std::clamp(place * scale, 0.0F, static_cast<float>(most)));
    };

    gpu::CommandEncoder commands = device_.begin_commands();
    const ImVec4 back = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
    const WGPURenderPassColorAttachment color{.view = target,
                                              .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                              .loadOp = WGPULoadOp_Clear,
                                              .storeOp = WGPUStoreOp_Store,
                                              .clearValue = {back.x, back.y, back.z, 1}};
    const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1,
                                              .colorAttachments = &color};
    gpu::RenderPassEncoder pass(wgpuCommandEncoderBeginRenderPass(commands.get(), &descriptor));
    wgpuRenderPassEncoderSetPipeline(pass.get(), pipeline_.get());
    wgpuRenderPassEncoderSetVertexBuffer(pass.get(), 0, vertices_.get(), 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderSetIndexBuffer(
        pass.get(), indices_.get(),
        sizeof(ImDrawIdx) == 2 ? WGPUIndexFormat_Uint16 : WGPUIndexFormat_Uint32, 0,
        WGPU_WHOLE_SIZE);
    int first_vertex = 0, first_index = 0;
    for (const ImDrawList* list : data.CmdLists) {
        for (const ImDrawCmd& draw : list->CmdBuffer) {
            const ImVec2 scale = data.FramebufferScale;
            const std::uint32_t left = pixels(draw.ClipRect.x, scale.x, size.width),
                                top = pixels(draw.ClipRect.y, scale.y, size.height),
                                right = pixels(draw.ClipRect.z, scale.x, size.width),
                                bottom = pixels(draw.ClipRect.w, scale.y, size.height);
            if (draw.ElemCount == 0 || right <= left || bottom <= top) continue;
            wgpuRenderPassEncoderSetScissorRect(pass.get(), left, top, right - left, bottom - top);
            wgpuRenderPassEncoderSetBindGroup(pass.get(), 0, group_of(draw.GetTexID()), 0, nullptr);
            wgpuRenderPassEncoderDrawIndexed(pass.get(), draw.ElemCount, 1,
                                             first_index + draw.IdxOffset,
                                             first_vertex + static_cast<int>(draw.VtxOffset), 0);
        }
        first_vertex += list->VtxBuffer.Size;
        first_index += list->IdxBuffer.Size;
    }
    wgpuRenderPassEncoderEnd(pass.get());
    pass.reset();
    device_.submit(std::move(commands));
}

}  // namespace rumple::studio
