// A frame is: shadow maps for the sun and the sky, the sky's light on the floor, then one
// multisampled pass for all that is seen.
#include "render/renderer.h"

#include <algorithm>
#include <unordered_set>

#include "core/error.h"
#include "geometry/topology.h"
#include "render/camera.h"
#include "render/device_surface.h"
#include "render/passes.h"

namespace rumple::render {
namespace {

constexpr std::string_view shader_source =
#include "shaders.inc"
    ;

constexpr std::uint32_t samples = 4;
constexpr std::uint32_t floor_map_side = 160;
constexpr WGPUTextureFormat picture_format = WGPUTextureFormat_RGBA8Unorm;
constexpr WGPUTextureFormat map_format = WGPUTextureFormat_RGBA16Float;
constexpr WGPUColor backdrop{0.80, 0.82, 0.85, 1};  // sRGB; as in shaders/frame.wgsl.

constexpr WGPUBlendComponent over{WGPUBlendOperation_Add, WGPUBlendFactor_One,
                                  WGPUBlendFactor_OneMinusSrcAlpha};
constexpr WGPUBlendComponent product{WGPUBlendOperation_Add, WGPUBlendFactor_Zero,
                                     WGPUBlendFactor_Src};
constexpr WGPUBlendComponent greatest{WGPUBlendOperation_Max, WGPUBlendFactor_One,
                                      WGPUBlendFactor_One};

/// A texture that is drawn to, as a whole or layer by layer.
struct Target {
    gpu::Texture texture;
    gpu::TextureView view;
    std::vector<gpu::TextureView> layers;

    Target(gpu::Device& device, WGPUTextureFormat format, WGPUExtent3D size,
           WGPUTextureUsage usage = WGPUTextureUsage_TextureBinding, std::uint32_t sample_count = 1)
        : texture(device.make_texture(format, usage | WGPUTextureUsage_RenderAttachment, size,
                                      sample_count)),
          view(wgpuTextureCreateView(texture.get(), nullptr)) {
        for (std::uint32_t layer = 0; layer < size.depthOrArrayLayers; ++layer) {
            const WGPUTextureViewDescriptor descriptor{.dimension = WGPUTextureViewDimension_2D,
                                                       .mipLevelCount = 1,
                                                       .baseArrayLayer = layer,
                                                       .arrayLayerCount = 1};
            layers.emplace_back(wgpuTextureCreateView(texture.get(), &descriptor));
        }
    }
};

/// The targets that have the picture's size.
struct Screen {
    ImageSize size;
    WGPUExtent3D extent;
    Target color_samples, depth_samples, picture;

    Screen(gpu::Device& device, ImageSize pixels)
        : size(pixels),
          extent{static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height),
                 1},
          color_samples(device, picture_format, extent, WGPUTextureUsage_None, samples),
          depth_samples(device, depth_format, extent, WGPUTextureUsage_None, samples),
          picture(device, picture_format, extent,
                  WGPUTextureUsage_CopySrc | WGPUTextureUsage_TextureBinding) {}
};

void check_scene(const Scene& scene) {
    check_camera(scene.camera);
    if (!std::isfinite(scene.floor.value_or(0))) fail("the floor's height must be a finite number");
    std::unordered_set<const Mesh*> seen;
    const auto finite = [](const Vec3& point) { return is_finite(point); };
    for (std::size_t index = 0; index < scene.drawables.size(); ++index) {
        const auto& [mesh, placing] = scene.drawables[index].surface;
        if (!is_finite(placing.point({1, 1, 1})) ||
            (seen.insert(mesh.get()).second && !std::ranges::all_of(mesh->points, finite)))
            fail("cannot draw mesh {}: a point is not finite", index);
    }
}

}  // namespace

class Renderer::State {
public:
    State(ImageSize size, std::size_t adapter)
        : first_size_(size), compute_(gpu::Device::shared(adapter)) {
        make_steps();
        device_.upload(
            lights_, WGPUBufferUsage_Vertex,
            std::as_bytes(std::span<const std::uint32_t>(unwelded(sky_light_count + 1))));
    }

    Image render(const Scene& scene, std::optional<ImageSize> size) {
        draw(scene, size.value_or(first_size_));
        return read_picture();
    }

    WGPUTextureView draw(const Scene& scene, ImageSize size) {
        if (!screen_ || screen_->size != size) screen_.emplace(device_, size);
        const SceneSphere sphere = find_scene_sphere(scene);
        batch_.fill(scene, sphere, size.height, &device_);
        FrameUniforms frame = frame_uniforms(scene, sphere, size.aspect(), sun_extent_.width);
        frame.half_pixel = {1.0F / size.width, 1.0F / size.height};
        frame.has_translucency = batch_.translucent.count > 0 ? 1 : 0;
        device_.write(uniforms_, std::as_bytes(std::span(&frame, 1)));
        write_vertices();
        device_.upload(wire_ends_, WGPUBufferUsage_Vertex, std::as_bytes(std::span(batch_.wires)));
        device_.upload(copies_, WGPUBufferUsage_Vertex, std::as_bytes(std::span(batch_.copies)));
        device_.upload(indices_, WGPUBufferUsage_Index, std::as_bytes(std::span(batch_.indices)));

        commands_ = device_.begin_commands();
        if (scene.shadows) draw_shadows();
        if (scene.shadows && scene.floor) {
            pass({.color = floor_map_.view.get()}).draw_square(gather_floor_light_);
            pass({.color = rough_floor_map_.view.get()}).draw_square(first_blur_);
            pass({.color = floor_map_.view.get()}).draw_square(second_blur_);
        }
        draw_picture(scene.floor && scene.camera.eye.y > *scene.floor);
        device_.submit(std::move(commands_));
        return picture();
    }

    [[nodiscard]] WGPUTextureView picture() const {
        return screen_ ? screen_->picture.view.get() : nullptr;
    }

private:
    void make_steps() {
        const gpu::ShaderModule shaders = device_.compile(shader_source);
        const WGPUBindGroupEntry frame{
            .binding = 0, .buffer = uniforms_.get(), .size = sizeof(FrameUniforms)};
        const WGPUBindGroupEntry comparing{.binding = 1, .sampler = comparing_.get()};
        const WGPUBindGroupEntry bilinear{.binding = 2, .sampler = bilinear_.get()};
        const WGPUBindGroupEntry sky{.binding = 3, .textureView = sky_maps_.view.get()};
        const WGPUBindGroupEntry sun{.binding = 4, .textureView = sun_map_.view.get()};
        const WGPUBindGroupEntry tint{.binding = 5, .textureView = tint_map_.view.get()};
        const WGPUBindGroupEntry floor{.binding = 6, .textureView = floor_map_.view.get()};
        const WGPUBindGroupEntry rough{.binding = 6, .textureView = rough_floor_map_.view.get()};

        const auto step = [&](const StepDef& def, const std::vector<WGPUBindGroupEntry>& reads) {
            return make_step(device_, shaders, def, reads);
        };
        const auto floor_map_step = [&](std::string_view shader,
                                        const std::vector<WGPUBindGroupEntry>& reads) {
            return step({.vertex_shader = "floor_map_vertex",
                         .fragment_shader = shader,
                         .source = Source::nothing,
                         .color_format = map_format,
                         .depth = DepthUse::none},
                        reads);
        };
        const auto picture_step = [&](StepDef def, const std::vector<WGPUBindGroupEntry>& reads) {
            def.color_format = picture_format;
            def.samples = samples;
            return step(def, reads);
        };

        shadow_ = step({"shadow_vertex"}, {frame});
        tint_ = step({.vertex_shader = "tint_vertex",
                      .fragment_shader = "tint_fragment",
                      .color_format = map_format,
                      .blend = WGPUBlendState{product, greatest},
                      .depth = DepthUse::none},
                     {frame});
        gather_floor_light_ = floor_map_step("gather_floor_light", {frame, sky});
        first_blur_ = floor_map_step("blur_floor_light", {bilinear, floor});
        second_blur_ = floor_map_step("blur_floor_light", {bilinear, rough});

        const std::vector all{frame, comparing, bilinear, sky, sun, tint, floor};
        opaque_ = picture_step({"surface_vertex", "surface_fragment"}, all);
        translucent_ = picture_step({.vertex_shader = "surface_vertex",
                                     .fragment_shader = "surface_fragment",
                                     .blend = WGPUBlendState{over, over},
                                     .depth = DepthUse::test},
                                    all);
        floor_ = picture_step({.vertex_shader = "floor_vertex",
                               .fragment_shader = "floor_fragment",
                               .source = Source::nothing},
                              {frame, comparing, bilinear, sun, tint, floor});
        wires_ = picture_step({.vertex_shader = "wire_vertex",
                               .fragment_shader = "wire_fragment",
                               .source = Source::wires},
                              {frame});
    }

    /// A buffer that kernels can write may have a lower limit on its size.
    void write_vertices() {
        const auto bytes = std::as_bytes(std::span(batch_.vertices));
        if (batch_.residents.empty())
            return device_.upload(vertices_, WGPUBufferUsage_Vertex, bytes);
        const std::size_t words = batch_.vertex_count * sizeof(Vertex) / 4;
        if (!written_vertices_ || written_vertices_->size() < words)
            written_vertices_.emplace(compute_, words);
        device_.write(written_vertices_->buffer(), bytes);
        for (const Batch::Resident& resident : batch_.residents) {
            auto& surface = resident.shaded->on_device;
            if (!surface)
                surface = std::make_shared<DeviceSurface>(compute_, *resident.shaded->surface);
            surface->write(compute_, resident, *written_vertices_);
        }
        compute_.flush();
    }

    Pass pass(const PassDef& def) {
        const gpu::Buffer& vertices =
            batch_.residents.empty() ? vertices_ : written_vertices_->buffer();
        return {commands_, def, {vertices.get(), copies_.get(), indices_.get(), lights_.get()}};
    }

    void draw_shadows() {
        for (std::uint32_t light = 0; light < sky_light_count; ++light) {
            pass({.depth = sky_maps_.layers[light].get(), .light = light})
                .draw(shadow_, batch_.opaque)
                .draw(shadow_, batch_.translucent);
        }
        pass({.depth = sun_map_.view.get(), .light = sky_light_count}).draw(shadow_, batch_.opaque);
        if (batch_.translucent.count > 0) {
            pass({.color = tint_map_.view.get(), .clear = {1, 1, 1, 0}})
                .draw(tint_, batch_.translucent);
        }
    }

    void draw_picture(bool with_floor) {
        Pass seen = pass({.color = screen_->color_samples.view.get(),
                          .resolved = screen_->picture.view.get(),
                          .clear = backdrop,
                          .depth = screen_->depth_samples.view.get()});
        seen.draw(opaque_, batch_.opaque);
        if (with_floor) seen.draw_square(floor_);
        seen.draw_wires(wires_, wire_ends_, batch_.wires.size());
        seen.draw(translucent_, batch_.translucent);
    }

    Image read_picture() {
        const WGPUExtent3D extent = screen_->extent;
        const std::uint32_t row_bytes = (4 * extent.width + 255) / 256 * 256;  // As copies require.
        const gpu::Buffer readback =
            device_.make_buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                std::size_t{row_bytes} * extent.height);
        const WGPUTexelCopyTextureInfo source{.texture = screen_->picture.texture.get(),
                                              .aspect = WGPUTextureAspect_All};
        const WGPUTexelCopyBufferInfo destination{{0, row_bytes, extent.height}, readback.get()};
        gpu::CommandEncoder commands = device_.begin_commands();
        wgpuCommandEncoderCopyTextureToBuffer(commands.get(), &source, &destination, &extent);
        device_.submit(std::move(commands));
        const std::vector<std::uint8_t> bytes = device_.read(readback);

        Image image{screen_->size};
        image.pixels.reserve(image.size.area());
        for (std::size_t y = 0; y < extent.height; ++y) {
            for (std::size_t x = 0; x < extent.width; ++x) {
                const std::uint8_t* texel = &bytes[y * row_bytes + 4 * x];
                image.pixels.push_back({texel[0], texel[1], texel[2]});
            }
        }
        return image;
    }

    ImageSize first_size_;
    WGPUExtent3D sun_extent_ =
        first_size_.height > 720 ? WGPUExtent3D{2048, 2048, 1} : WGPUExtent3D{1024, 1024, 1};

    gpu::Compute compute_;
    gpu::Device& device_ = compute_.device;
    Batch batch_;
    Target sky_maps_{device_, depth_format, {sky_map_side, sky_map_side, sky_light_count}};
    Target sun_map_{device_, depth_format, sun_extent_};
    Target tint_map_{device_, map_format, {sun_extent_.width / 2, sun_extent_.height / 2, 1}};
    Target rough_floor_map_{device_, map_format, {floor_map_side, floor_map_side, 1}};
    Target floor_map_{device_, map_format, {floor_map_side, floor_map_side, 1}};
    std::optional<Screen> screen_;
    gpu::Sampler comparing_ = device_.make_sampler(WGPUCompareFunction_GreaterEqual);
    gpu::Sampler bilinear_ = device_.make_sampler();
    gpu::Buffer uniforms_ = device_.make_buffer(WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                                sizeof(FrameUniforms));
    std::optional<gpu::Array<gpu::Word>> written_vertices_;
    gpu::Buffer vertices_, copies_, indices_, lights_, wire_ends_;
    Step shadow_, tint_, gather_floor_light_, first_blur_, second_blur_;
    Step opaque_, floor_, wires_, translucent_;
    gpu::CommandEncoder commands_;
};

Renderer::Renderer(ImageSize size, std::size_t adapter, Warn warn)
    : size_(size), adapter_(adapter), warn_(std::move(warn)) {
    check_image_size(size);
    on_any_adapter([] {});
}

void Renderer::on_any_adapter(FunctionRef<void()> work) {
    for (bool is_fresh = !state_;; is_fresh = true) {
        try {
            if (!state_) state_ = std::make_unique<State>(size_, adapter_);
            return work();
        } catch (const gpu::DeviceFailure& failure) {
            state_.reset();
            if (!is_fresh) continue;  // A driver that was reset works again once it is reopened.
            const std::vector<Adapter> adapters = list_adapters();
            if (adapter_ + 1 >= adapters.size()) throw;
            ++adapter_;
            if (warn_) {
                warn_(fmt::format(R"(the GPU "{}" failed, so "{}" took over the pictures: {})",
                                  failure.incident.body, adapters[adapter_].name,
                                  failure.incident.other_body));
            }
        }
    }
}

Renderer::~Renderer() = default;

WGPUTextureView Renderer::picture() const {
    return state_ ? state_->picture() : nullptr;
}

WGPUTextureView Renderer::draw(const Scene& scene, ImageSize size) {
    check_image_size(size);
    check_scene(scene);
    on_any_adapter([&] { state_->draw(scene, size); });
    return picture();
}

Image Renderer::render(const Scene& scene, std::optional<ImageSize> size) {
    if (size) check_image_size(*size);
    check_scene(scene);
    Image image;
    on_any_adapter([&] { image = state_->render(scene, size); });
    return image;
}

}  // namespace rumple::render
