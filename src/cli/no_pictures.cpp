// Takes the place of pictures.cpp in a build without the renderer.
#include "cli/output.h"
#include "core/error.h"

namespace rumple::cli {

std::unique_ptr<Output> open_pictures(std::span<const std::filesystem::path> paths,
                                      render::ImageSize, const graph::Scene&, graph::Device, Warn) {
    fail("-o {}: this Rumple was built without its renderer; build it with RUMPLE_GPU=ON",
         paths.front().string());
}

}  // namespace rumple::cli
