// Draws Dear ImGui's triangles with WebGPU. A texture's identifier is its view.
#pragma once

#include <map>

#include "gpu/device.h"

struct ImDrawData;
struct ImTextureData;

namespace rumple::studio {

class Painter {
public:
    Painter(gpu::Device& device, WGPUTextureFormat format);

    void paint(const ImDrawData& data, WGPUTextureView target, WGPUExtent3D size);

private:
    struct Atlas {
        gpu::Texture texture;
        gpu::TextureView view;
    };

    void update(ImTextureData& texture);
    void upload(const ImDrawData& data);

    gpu::Device& device_;
    gpu::RenderPipeline pipeline_;
    gpu::Sampler sampler_;
    gpu::Buffer vertices_, indices_;
    std::map<const ImTextureData*, Atlas> atlases_;
};

}  // namespace rumple::studio
