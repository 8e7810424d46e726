#include "formats/output_file.h"
#include "render/encoders.h"
#include "render/picture_files.h"

namespace rumple::render {

void write_png(const std::filesystem::path& path, const Image& image) {
    check_image(image, image.size);
    write_file(path, encode_png(image));
}

}  // namespace rumple::render
