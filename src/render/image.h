// A picture in memory.
#pragma once

#include <cstdint>
#include <vector>

namespace rumple::render {

struct ImageSize {
    int width = 720, height = 480;

    [[nodiscard]] double aspect() const { return static_cast<double>(width) / height; }
    [[nodiscard]] std::size_t area() const { return static_cast<std::size_t>(width) * height; }
    bool operator==(const ImageSize&) const = default;
};

/// The longest side of a picture, in pixels.
inline constexpr int max_image_side = 8192;

/// Fails unless both sides are from 1 to max_image_side.
void check_image_size(ImageSize size);

/// The same, and that the frame rate is a positive number.
void check_movie(ImageSize size, double frames_per_second);

/// sRGB.
struct Pixel {
    std::uint8_t red = 0, green = 0, blue = 0;
    bool operator==(const Pixel&) const = default;
};
static_assert(sizeof(Pixel) == 3, "encoders take the pixels as packed bytes");

struct Image {
    ImageSize size;
    std::vector<Pixel> pixels;  ///< Row by row, from the top left.

    [[nodiscard]] const Pixel& at(int x, int y) const {
        return pixels[static_cast<std::size_t>(y) * size.width + x];
    }
};

/// Fails unless the image has that size, and all its pixels.
void check_image(const Image& image, ImageSize size);

}  // namespace rumple::render
