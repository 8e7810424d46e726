// Geometry to pixels. How it is lit: docs/pictures.md.
#pragma once

#include <memory>

#include "render/image.h"
#include "render/scene.h"

struct WGPUTextureViewImpl;

namespace rumple::render {

class Renderer {
public:
    /// Starts the GPU, or software Vulkan where there is none. Keep one for a whole shot.
    explicit Renderer(ImageSize size);
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// Quickest when each drawable has the same place and faces as in the call before.
    Image render(const Scene& scene, std::optional<ImageSize> size = {});

    /// The same, but the picture stays on the shared device, until the next call.
    WGPUTextureViewImpl* draw(const Scene& scene, ImageSize size);
    /// That of the last call of either.
    [[nodiscard]] WGPUTextureViewImpl* picture() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace rumple::render
