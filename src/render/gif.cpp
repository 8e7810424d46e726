// Each frame paints only the pixels that have changed, from a palette made for just those. So what
// is still stays exactly still, and the colours are fine enough to need no dither.
#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "formats/output_file.h"
#include "render/encoders.h"
#include "render/palette.h"
#include "render/picture_files.h"

namespace rumple::render {
namespace {

/// Delays are whole centiseconds, and players take any delay under 2 as 10.
constexpr double max_frames_per_second = 50;
constexpr int max_delay = 65535;

/// A squared distance between colours: one level in each channel.
constexpr int unnoticeable = 3;

class GifWriter final : public MovieWriter {
public:
    GifWriter(const std::filesystem::path& path, ImageSize size, double frames_per_second)
        : file_(path),
          size_(size),
          frames_per_second_(frames_per_second),
          stride_(static_cast<int>(std::min(std::ceil(frames_per_second / max_frames_per_second),
                                            static_cast<double>(INT32_MAX)))) {}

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
        const PalettedPixels paletted = reduce_colors(changed, GifFrame::unchanged_index);
        std::vector<std::uint8_t> indices(size_.area(), GifFrame::unchanged_index);
        for (std::size_t i = 0; i < places.size(); ++i) indices[places[i]] = paletted.indices[i];

        const auto row = [&](std::size_t place) { return static_cast<int>(place / size_.width); };
        const int top = places.empty() ? 0 : row(places.front());
        const int bottom = places.empty() ? 0 : row(places.back());
        const std::span rows =
            std::span(indices).subspan(top * size_.width, (bottom - top + 1) * size_.width);
        file_.write(
            encode_gif_frame({size_, top, rows, paletted.palette, delay_of(frame), is_first}));
    }

    void finish() override {
        if (painted_.empty()) fail("{}: a movie needs at least one frame", file_.target().string());
        file_.write(gif_end);
        file_.commit();
    }

private:
    /// Rounds the times rather than the delays, so that no error builds up.
    [[nodiscard]] int delay_of(int frame) const {
        const auto centiseconds = [&](double at) {
            return std::round(100 * at / frames_per_second_);
        };
        const double delay = centiseconds(1.0 * frame + stride_) - centiseconds(frame);
        return static_cast<int>(std::clamp<double>(delay, 2, max_delay));
    }

    OutputFile file_;
    ImageSize size_;
    double frames_per_second_;
    int stride_;
    std::vector<Pixel> painted_;  ///< Each pixel's true colour when it was last painted.
};

}  // namespace

std::unique_ptr<MovieWriter> open_gif(const std::filesystem::path& path, ImageSize size,
                                      double frames_per_second) {
    check_movie(size, frames_per_second);
    return std::make_unique<GifWriter>(path, size, frames_per_second);
}

}  // namespace rumple::render
