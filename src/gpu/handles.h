// Owning handles for WebGPU's objects.
#pragma once

#include <webgpu.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace rumple::gpu {

template <auto release>
struct Releaser {
    void operator()(auto* object) const { release(object); }
};

template <class Object, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Object>, Releaser<release>>;

using BindGroup = Owned<WGPUBindGroup, wgpuBindGroupRelease>;
using BindGroupLayout = Owned<WGPUBindGroupLayout, wgpuBindGroupLayoutRelease>;
using Buffer = Owned<WGPUBuffer, wgpuBufferRelease>;
using CommandEncoder = Owned<WGPUCommandEncoder, wgpuCommandEncoderRelease>;
using ComputePipeline = Owned<WGPUComputePipeline, wgpuComputePipelineRelease>;
using RenderPassEncoder = Owned<WGPURenderPassEncoder, wgpuRenderPassEncoderRelease>;
using RenderPipeline = Owned<WGPURenderPipeline, wgpuRenderPipelineRelease>;
using Sampler = Owned<WGPUSampler, wgpuSamplerRelease>;
using ShaderModule = Owned<WGPUShaderModule, wgpuShaderModuleRelease>;
using Texture = Owned<WGPUTexture, wgpuTextureRelease>;
using TextureView = Owned<WGPUTextureView, wgpuTextureViewRelease>;

inline WGPUStringView string_view(std::string_view text) {
    return {text.data(), text.size()};
}

inline std::string to_string(WGPUStringView text) {
    if (text.data == nullptr) return {};
    return text.length == WGPU_STRLEN ? std::string(text.data)
                                      : std::string(text.data, text.length);
}

}  // namespace rumple::gpu
