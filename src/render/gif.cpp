// Each frame paints only the pixels that have changed, from a palette made for just those. So what
// is still stays exactly still, and the colours are fine enough to need no dither.
#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "formats/output_file.h"
#include "render/palette.h"
#include "render/picture_files.h"

namespace rumple::render {
namespace {

/// Delays are whole centiseconds, and players take any delay under 2 as 10.
constexpr double max_frames_per_second = 50;
constexpr int max_delay = 65535;

constexpr int palette_size = 256;
constexpr int unchanged_index = palette_size - 1;

/// A squared distance between colours: one level in each channel.
constexpr int unnoticeable = 3;

struct GifCloser {
    void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
};

class GifWriter final : public MovieWriter {
public:
    GifWriter(const std::filesystem::path& path, ImageSize size, double frames_per_second)
        : file_(path),
          size_(size),
          frames_per_second_(frames_per_second),
          stride_(static_cast<int>(std::min(std::ceil(frames_per_second / max_frames_per_second),
                                            static_cast<double>(INT32_MAX)))),
          gif_(EGifOpen(&encoded_, append, nullptr)) {
        if (!gif_) throw std::bad_alloc();
        EGifSetGifVersion(gif_.get(), true);
        expect(EGifPutScreenDesc(gif_.get(), size.width, size.height, 8, 0, nullptr));
        const std::array<GifByteType, 3> loop_for_ever{1, 0, 0};
        expect(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
        expect(EGifPutExtensionBlock(gif_.get(), 11, "NETSCAPE2.0"));
        expect(EGifPutExtensionBlock(gif_.get(), loop_for_ever.size(), loop_for_ever.data()));
        expect(EGifPutExtensionTrailer(gif_.get()));
    }

    // Every n-th frame, since motion judders if the frames shown are unevenly spaced.
    [[nodiscard]] bool shows(int frame) const override { return frame % stride_ == 0; }

    void add(int frame, const Image& image) override {
        if (!shows(frame)) return;
        check_image(image, size_);
        std::vector<std::size_t> places;
        std::vector<Pixel> changed;
        const bool is_first = painted_.empty();
        painted_.resize(size_.area());
        for (std::size_t place = 0; place < painted_.size(); ++place) {
            const Pixel pixel = image.pixels[place];
            if (!is_first && distance_squared(pixel, painted_[place]) <= unnoticeable) continue;
            painted_[place] = pixel;
            places.push_back(place);
            changed.push_back(pixel);
        }
        const PalettedPixels paletted = reduce_colors(changed, unchanged_index);
        std::vector<GifPixelType> indices(size_.area(), unchanged_index);
        for (std::size_t i = 0; i < places.size(); ++i) indices[places[i]] = paletted.indices[i];

        put_delay(frame, is_first ? NO_TRANSPARENT_COLOR : unchanged_index);
        const auto row = [&](std::size_t place) { return static_cast<int>(place / size_.width); };
        const int top = places.empty() ? 0 : row(places.front());
        const int bottom = places.empty() ? 0 : row(places.back());
        put_rows(top, bottom - top + 1, paletted.palette, indices);
        file_.write(encoded_);
        encoded_.clear();
    }

    void finish() override {
        if (painted_.empty()) fail("{}: a movie needs at least one frame", file_.target().string());
        gif_.reset();
        file_.write(encoded_);
        file_.commit();
    }

private:
    static int append(GifFileType* gif, const GifByteType* bytes, int count) {
        auto& encoded = *static_cast<std::vector<std::uint8_t>*>(gif->UserData);
        encoded.insert(encoded.end(), bytes, bytes + count);
        return count;
    }

    void expect(int status) const {
        if (status == GIF_OK) return;
        fail(ErrorKind::system, "{}: cannot encode the movie (giflib error {})",
             file_.target().string(), gif_->Error);
    }

    /// Rounds the times rather than the delays, so that no error builds up.
    void put_delay(int frame, int transparent_index) {
        const auto centiseconds = [&](double at) {
            return std::round(100 * at / frames_per_second_);
        };
        const double delay = centiseconds(1.0 * frame + stride_) - centiseconds(frame);
        const GraphicsControlBlock control{
            .DisposalMode = DISPOSE_DO_NOT,
            .DelayTime = static_cast<int>(std::clamp<double>(delay, 2, max_delay)),
            .TransparentColor = transparent_index};
        std::array<GifByteType, 4> block{};
        EGifGCBToExtension(&control, block.data());
        expect(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
    }

    void put_rows(int top, int count, std::span<const Pixel> palette,
                  std::span<GifPixelType> indices) {
        std::array<GifColorType, palette_size> colors{};
        std::ranges::transform(palette, colors.begin(), [](Pixel pixel) {
            return GifColorType{pixel.red, pixel.green, pixel.blue};
        });
        const ColorMapObject map{
            .ColorCount = palette_size, .BitsPerPixel = 8, .Colors = colors.data()};
        expect(EGifPutImageDesc(gif_.get(), 0, top, size_.width, count, false, &map));
        expect(EGifPutLine(gif_.get(), &indices[top * size_.width], count * size_.width));
    }

    OutputFile file_;
    ImageSize size_;
    double frames_per_second_;
    int stride_;
    std::vector<Pixel> painted_;         ///< Each pixel's true colour when it was last painted.
    std::vector<std::uint8_t> encoded_;  ///< Not yet written: an exception must not cross giflib.
    std::unique_ptr<GifFileType, GifCloser> gif_;
};

}  // namespace

std::unique_ptr<MovieWriter> open_gif(const std::filesystem::path& path, ImageSize size,
                                      double frames_per_second) {
    check_movie(size, frames_per_second);
    return std::make_unique<GifWriter>(path, size, frames_per_second);
}

}  // namespace rumple::render
