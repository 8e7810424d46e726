#include "render/encoders.h"

#include <gif_lib.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/error.h"

namespace rumple::render {
namespace {

struct GifCloser {
    void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
};

int append_to_gif(GifFileType* gif, const GifByteType* bytes, int count) {
    static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
    return count;
}

}  // namespace

std::string encode_png(const Image& image) {
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(image.size.width),
                  .height = static_cast<png_uint_32>(image.size.height),
                  .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) ==
        0) {
        fail(ErrorKind::system, "cannot encode a picture: {}", png.message);
    }
    bytes.resize(size);
    return bytes;
}

std::string encode_gif_frame(const GifFrame& frame) {
    std::string bytes;
    const std::unique_ptr<GifFileType, GifCloser> file(EGifOpen(&bytes, append_to_gif, nullptr));
    GifFileType* const gif = file.get();
    if (gif == nullptr) throw std::bad_alloc();
    const auto expect = [&](int status) {
        if (status != GIF_OK)
            fail(ErrorKind::system, "cannot encode a movie (giflib error {})", gif->Error);
    };
    const auto [width, height] = frame.size;
    EGifSetGifVersion(gif, true);
    expect(EGifPutScreenDesc(gif, width, height, 8, 0, nullptr));
    const std::array<GifByteType, 3> loop_for_ever{1, 0, 0};
    expect(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
    expect(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
    expect(EGifPutExtensionBlock(gif, loop_for_ever.size(), loop_for_ever.data()));
    expect(EGifPutExtensionTrailer(gif));
    if (!frame.is_first) bytes.clear();

    const GraphicsControlBlock control{
        .DisposalMode = DISPOSE_DO_NOT,
        .DelayTime = frame.delay,
        .TransparentColor = frame.is_first ? NO_TRANSPARENT_COLOR : GifFrame::unchanged_index};
    std::array<GifByteType, 4> block{};
    EGifGCBToExtension(&control, block.data());
    expect(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));

    std::array<GifColorType, GifFrame::palette_size> colors{};
    std::ranges::transform(frame.palette, colors.begin(), [](Pixel pixel) {
        return GifColorType{pixel.red, pixel.green, pixel.blue};
    });
    const ColorMapObject map{
        .ColorCount = GifFrame::palette_size, .BitsPerPixel = 8, .Colors = colors.data()};
    std::vector<GifPixelType> rows(frame.rows.begin(), frame.rows.end());
    const auto count = static_cast<int>(rows.size());
    expect(EGifPutImageDesc(gif, 0, frame.top, width, count / width, false, &map));
    expect(EGifPutLine(gif, rows.data(), count));
    return std::exchange(bytes, {});  // Closing adds the movie's end.
}

}  // namespace rumple::render
