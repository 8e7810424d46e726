// Geometry to pixels. How it is lit: docs/pictures.md.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/function_ref.h"
#include "render/image.h"
#include "render/scene.h"

struct WGPUTextureViewImpl;

namespace rumple::render {

class Renderer {
public:
    using Warn = std::function<void(const std::string&)>;

    /// Starts the adapter with this index in list_adapters(). Keep one for a whole shot. An adapter
    /// that fails is opened anew, and if it fails again, the next takes over with a warning. The
    /// failure of the last is thrown.
    explicit Renderer(ImageSize size, std::size_t adapter = 0, Warn warn = {});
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

    void on_any_adapter(FunctionRef<void()> work);

    ImageSize size_;
    std::size_t adapter_;
    Warn warn_;
    std::unique_ptr<State> state_;
};

}  // namespace rumple::render
