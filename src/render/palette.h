// Few colours that stand in for many.
#pragma once

#include <span>

#include "render/image.h"

namespace rumple::render {

struct PalettedPixels {
    std::vector<Pixel> palette;
    std::vector<std::uint8_t> indices;  ///< For each pixel, its nearest colour in the palette.
};

/// Exact if the pixels have no more than `max_colors` colours, which is at most 256.
PalettedPixels reduce_colors(std::span<const Pixel> pixels, std::size_t max_colors);

inline int distance_squared(Pixel a, Pixel b) {
    const int red = a.red - b.red, green = a.green - b.green, blue = a.blue - b.blue;
    return red * red + green * green + blue * blue;
}

}  // namespace rumple::render
