// PNG, GIF and MP4 files. Each is complete or absent, and its folders are created.
#pragma once

#include <filesystem>
#include <memory>

#include "render/image.h"

namespace rumple::render {

void write_png(const std::filesystem::path& path, const Image& image);

/// Takes a shot frame by frame. Destroyed without finish(), it leaves no file.
class MovieWriter {
public:
    MovieWriter() = default;
    virtual ~MovieWriter() = default;
    MovieWriter(const MovieWriter&) = delete;
    MovieWriter& operator=(const MovieWriter&) = delete;

    /// Whether the movie shows this frame of the shot. One that it drops need not be rendered.
    [[nodiscard]] virtual bool shows(int frame) const = 0;

    /// Frames count from 0, and come in order. One that the movie does not show is ignored.
    virtual void add(int frame, const Image& image) = 0;

    virtual void finish() = 0;
};

/// Loops, and plays at true speed: a shot faster than players can show has frames dropped.
std::unique_ptr<MovieWriter> open_gif(const std::filesystem::path& path, ImageSize size,
                                      double frames_per_second);

/// H.264, by the ffmpeg on PATH. Fails at once if there is none, so call it before simulating.
std::unique_ptr<MovieWriter> open_mp4(const std::filesystem::path& path, ImageSize size,
                                      double frames_per_second);

}  // namespace rumple::render
