#include <png.h>

#include "core/error.h"
#include "formats/output_file.h"
#include "render/picture_files.h"

namespace rumple::render {

void write_png(const std::filesystem::path& path, const Image& image) {
    check_image(image, image.size);
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(image.size.width),
                  .height = static_cast<png_uint_32>(image.size.height),
                  .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) ==
        0) {
        fail(ErrorKind::system, "{}: cannot encode the picture: {}", path.string(), png.message);
    }
    bytes.resize(size);
    write_file(path, bytes);
}

}  // namespace rumple::render
