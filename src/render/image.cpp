#include "render/image.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace rumple::render {

void check_image_size(ImageSize size) {
    const auto [least, most] = std::minmax(size.width, size.height);
    if (least < 1 || most > max_image_side) {
        fail("a picture cannot be {}x{}; give a width and a height from 1 to {} pixels", size.width,
             size.height, max_image_side);
    }
}

void check_movie(ImageSize size, double frames_per_second) {
    check_image_size(size);
    if (!std::isfinite(frames_per_second) || frames_per_second <= 0) {
        fail("a movie cannot have {} frames a second; give a positive number", frames_per_second);
    }
}

void check_image(const Image& image, ImageSize size) {
    check_image_size(size);
    if (image.size != size || image.pixels.size() != size.area()) {
        fail("a {}x{} picture of {} pixels cannot go into a file that is {}x{}", image.size.width,
             image.size.height, image.pixels.size(), size.width, size.height);
    }
}

}  // namespace rumple::render
