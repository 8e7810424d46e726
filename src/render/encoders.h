// The encoders that libraries give us. As with formats/codecs.h, each build has its own.
#pragma once

#include <span>
#include <string>

#include "render/image.h"

namespace rumple::render {

std::string encode_png(const Image& image);

/// Whole rows, which are painted over the frame before.
struct GifFrame {
    static constexpr int palette_size = 256;
    /// It leaves a pixel as it was, except in the first frame.
    static constexpr int unchanged_index = palette_size - 1;

    ImageSize size;  ///< Of the movie.
    int top = 0;
    std::span<const std::uint8_t> rows;
    std::span<const Pixel> palette;
    int delay = 0;  ///< In centiseconds.
    bool is_first = false;
};

/// The first comes with the head of a movie that loops. The last must be followed by `gif_end`.
std::string encode_gif_frame(const GifFrame& frame);
inline constexpr std::string_view gif_end = ";";

}  // namespace rumple::render
