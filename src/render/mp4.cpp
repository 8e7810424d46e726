#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "core/error.h"
#include "formats/child_process.h"
#include "formats/output_file.h"
#include "render/picture_files.h"

namespace rumple::render {
namespace {

/// The colour format that every player takes has one sample for each 2x2 pixels.
ImageSize rounded_up_to_even(ImageSize size) {
    return {size.width + size.width % 2, size.height + size.height % 2};
}

ChildProcess start_ffmpeg(const OutputFile& file, ImageSize size, double frames_per_second) {
    try {
        // clang-format off
        return ChildProcess({
            "ffmpeg", "-nostdin", "-loglevel", "error", "-y",
            "-f", "rawvideo", "-pixel_format", "rgb24",
            "-video_size", fmt::format("{}x{}", size.width, size.height),
            "-framerate", fmt::format("{}", frames_per_second), "-i", "pipe:0",
            "-vf", "scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p",
            "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
            "-codec:v", "libx264", "-crf", "17", "-movflags", "+faststart",
            "-f", "mp4", "file:" + file.temporary_path().string()});
        // clang-format on
    } catch (const std::system_error& error) {
        fail(
            "{}: an MP4 needs ffmpeg on PATH, and it would not start ({}); install ffmpeg, or "
            "write a .gif or .png, which need nothing",
            file.target().string(), error.code().message());
    }
}

/// ffmpeg says nothing of a missing encoder, or of a size that it cannot take, before it is given a
/// frame. That may be hours away, so it is given one now, for a file that is thrown away.
void try_ffmpeg(const std::filesystem::path& path, ImageSize size, double frames_per_second) {
    const OutputFile trial(path);
    ChildProcess ffmpeg = start_ffmpeg(trial, size, frames_per_second);
    const std::vector<Pixel> row(size.width);
    for (int y = 0; y < size.height && ffmpeg.write(std::as_bytes(std::span(row)));) ++y;
    if (const auto outcome = ffmpeg.finish(); !outcome.succeeded) {
        fail(
            "{}: the ffmpeg on PATH cannot write this movie with the encoder libx264 ({}); install "
            "one that can, or write a .gif or .png, which need nothing",
            path.string(), outcome.report);
    }
}

class Mp4Writer final : public MovieWriter {
public:
    Mp4Writer(const std::filesystem::path& path, ImageSize size, double frames_per_second)
        : file_(path),
          size_(size),
          ffmpeg_(start_ffmpeg(file_, rounded_up_to_even(size), frames_per_second)) {}

    [[nodiscard]] bool shows(int /*frame*/) const override { return true; }

    void add(int /*frame*/, const Image& image) override {
        check_image(image, size_);
        const ImageSize even = rounded_up_to_even(size_);
        padded_.clear();
        for (int y = 0; y < even.height; ++y) {
            const Pixel* row = &image.at(0, std::min(y, size_.height - 1));
            padded_.insert(padded_.end(), row, row + size_.width);
            if (even.width > size_.width) padded_.push_back(row[size_.width - 1]);
        }
        if (!ffmpeg_.write(std::as_bytes(std::span(padded_)))) report(ffmpeg_.finish());
    }

    void finish() override {
        if (padded_.empty()) fail("{}: a movie needs at least one frame", file_.target().string());
        if (const auto outcome = ffmpeg_.finish(); !outcome.succeeded) report(outcome);
        file_.commit();
    }

private:
    [[noreturn]] void report(const ChildProcess::Outcome& outcome) const {
        fail(ErrorKind::system, "{}: ffmpeg could not write the movie ({})",
             file_.target().string(), outcome.report);
    }

    OutputFile file_;
    ImageSize size_;
    std::vector<Pixel> padded_;
    ChildProcess ffmpeg_;  ///< Last, so that it has ended before its file is discarded.
};

}  // namespace

std::unique_ptr<MovieWriter> open_mp4(const std::filesystem::path& path, ImageSize size,
                                      double frames_per_second) {
    check_movie(size, frames_per_second);
    try_ffmpeg(path, rounded_up_to_even(size), frames_per_second);
    return std::make_unique<Mp4Writer>(path, size, frames_per_second);
}

}  // namespace rumple::render
