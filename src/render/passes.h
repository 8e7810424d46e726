// Render pipelines and passes, with only the choices that the renderer makes.
#pragma once

#include <initializer_list>
#include <optional>

#include "gpu/device.h"
#include "render/batch.h"

namespace rumple::render {

inline constexpr WGPUTextureFormat depth_format = WGPUTextureFormat_Depth32Float;

/// Nearer is greater in every depth buffer, which suits floats, and a cleared one holds 0.
enum class DepthUse : std::uint8_t { none, test, write };

/// What a vertex shader reads. With nothing, it makes up its own corners.
enum class Source : std::uint8_t { batch, wires, nothing };

struct StepDef {
    std::string_view vertex_shader;
    std::string_view fragment_shader;  ///< Empty to draw only depth.
    Source source = Source::batch;
    WGPUTextureFormat color_format = WGPUTextureFormat_Undefined;
    std::optional<WGPUBlendState> blend;
    DepthUse depth = DepthUse::write;
    std::uint32_t samples = 1;
};

/// A pipeline, and the resources that its shaders read.
struct Step {
    gpu::RenderPipeline pipeline;
    gpu::BindGroup bindings;
};

Step make_step(gpu::Device& device, const gpu::ShaderModule& shaders, const StepDef& def,
               std::span<const WGPUBindGroupEntry> resources);

struct PassDef {
    WGPUTextureView color = nullptr;
    WGPUTextureView resolved = nullptr;  ///< Takes the mean of the colour's samples.
    WGPUColor clear{};
    WGPUTextureView depth = nullptr;
    std::uint32_t light = 0;  ///< Whose shadow map it draws.
};

struct BatchBuffers {
    WGPUBuffer vertices = nullptr, copies = nullptr, indices = nullptr;
    WGPUBuffer lights = nullptr;  ///< The numbers 0, 1, 2...
};

/// Clears its targets, and ends when it goes out of scope.
class Pass {
public:
    Pass(const gpu::CommandEncoder& commands, const PassDef& def, const BatchBuffers& buffers);
    ~Pass() { wgpuRenderPassEncoderEnd(encoder_.get()); }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

    /// Draws parts of the batch.
    Pass& draw(const Step& step, std::span<const IndexRange> ranges);
    Pass& draw(const Step& step, const IndexRange& range) { return draw(step, {&range, 1}); }
    /// Draws the two triangles of a square that the vertex shader makes up.
    void draw_square(const Step& step);
    /// A thin square for each.
    void draw_wires(const Step& step, const gpu::Buffer& wires, std::size_t count);

private:
    void use(const Step& step);

    gpu::RenderPassEncoder encoder_;
    WGPUBuffer vertices_;
};

}  // namespace rumple::render
