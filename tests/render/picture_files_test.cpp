#include "render/picture_files.h"

#include <gif_lib.h>
#include <gtest/gtest.h>
#include <png.h>

#include <algorithm>
#include <cstdlib>

#include "formats/child_process.h"
#include "formats/input_file.h"
#include "render/palette.h"
#include "support/assertions.h"
#include "support/scratch_folder.h"

namespace rumple::render {
namespace {

namespace fs = std::filesystem;
using testing::fails_with;

constexpr ImageSize picture_size{97, 61};

/// Slow gradients of thousands of colours, under a square that moves and changes its colour.
Image test_card(int frame) {
    Image image{picture_size};
    for (int y = 0; y < picture_size.height; ++y) {
        for (int x = 0; x < picture_size.width; ++x) {
            const bool inside = std::abs(x - 10 - frame % 70) < 8 && std::abs(y - 30) < 8;
            const auto color = inside ? Vector3<int>{220, 40 + 2 * (frame % 70), 30}
                                      : Vector3<int>{90 + x / 2, 100 + y, 160};
            image.pixels.push_back({static_cast<std::uint8_t>(color.x),
                                    static_cast<std::uint8_t>(color.y),
                                    static_cast<std::uint8_t>(color.z)});
        }
    }
    return image;
}

void add_frames(MovieWriter& movie, int count) {
    for (int frame = 0; frame < count; ++frame) movie.add(frame, test_card(frame));
}

struct DecodedGif {
    std::vector<Image> frames;
    std::vector<int> delays;
    bool loops = false;
};

DecodedGif read_gif(const fs::path& path) {
    DecodedGif result;
    GifFileType* gif = DGifOpenFileName(path.string().c_str(), nullptr);
    if (gif == nullptr || DGifSlurp(gif) != GIF_OK) fail("cannot decode {}", path.string());
    Image canvas{{gif->SWidth, gif->SHeight}};
    canvas.pixels.resize(canvas.size.area());
    for (int index = 0; index < gif->ImageCount; ++index) {
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(gif, index, &control);
        const SavedImage& saved = gif->SavedImages[index];
        const GifImageDesc& area = saved.ImageDesc;
        for (int i = 0; i < area.Width * area.Height; ++i) {
            if (saved.RasterBits[i] == control.TransparentColor) continue;
            const GifColorType color = area.ColorMap->Colors[saved.RasterBits[i]];
            const int x = area.Left + i % area.Width, y = area.Top + i / area.Width;
            canvas.pixels[y * gif->SWidth + x] = {color.Red, color.Green, color.Blue};
        }
        result.frames.push_back(canvas);
        result.delays.push_back(control.DelayTime);
    }
    DGifCloseFile(gif, nullptr);
    result.loops = read_bytes(path).find({"NETSCAPE2.0\3\1\0\0", 15}) != std::string::npos;
    return result;
}

class PictureFiles : public ::testing::Test {
public:
    ~PictureFiles() override { setenv("PATH", path_.c_str(), 1); }

    /// Makes PATH an empty folder, or one whose ffmpeg is this shell script.
    void replace_ffmpeg(std::string_view script) const {
        if (!script.empty()) fs::permissions(tools_.write("ffmpeg", script), fs::perms::owner_all);
        setenv("PATH", tools_.path().c_str(), 1);
    }

    testing::ScratchFolder folder;

private:
    testing::ScratchFolder tools_;
    std::string path_ = std::getenv("PATH");
};

TEST_F(PictureFiles, PngHoldsTheSamePixels) {
    const fs::path path = folder / "new folder/card.png";
    write_png(path, test_card(0));
    png_image png{.version = PNG_IMAGE_VERSION};
    ASSERT_TRUE(png_image_begin_read_from_file(&png, path.string().c_str()));
    ASSERT_EQ(png.width, picture_size.width);
    png.format = PNG_FORMAT_RGB;
    std::vector<Pixel> pixels(std::size_t{png.width} * png.height);
    ASSERT_TRUE(png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr));
    EXPECT_EQ(pixels, test_card(0).pixels);
}

TEST_F(PictureFiles, GifKeepsItsColoursAndWhatIsStillStaysStill) {
    const auto movie = open_gif(folder / "card.gif", picture_size, 25);
    add_frames(*movie, 40);
    movie->add(40, test_card(39));
    movie->finish();
    const DecodedGif gif = read_gif(folder / "card.gif");
    EXPECT_TRUE(gif.loops);
    ASSERT_EQ(gif.frames.size(), 41);
    for (int frame = 0; frame < 40; ++frame) {
        const Image truth = test_card(frame);
        int worst = 0;
        for (std::size_t i = 0; i < picture_size.area(); ++i) {
            worst = std::max(worst, distance_squared(gif.frames[frame].pixels[i], truth.pixels[i]));
        }
        EXPECT_LE(worst, 4 * 4) << frame;
        EXPECT_TRUE(std::equal(&gif.frames[frame].at(0, 0), &gif.frames[frame].at(0, 20),
                               &gif.frames[0].at(0, 0)));
    }
    EXPECT_EQ(gif.frames[40].pixels, gif.frames[39].pixels);
}

TEST_F(PictureFiles, GifPlaysAtTrueSpeed) {
    for (const double rate : {0.5, 24.0, 29.97, 50.0, 60.0, 240.0}) {
        const auto movie = open_gif(folder / "card.gif", picture_size, rate);
        add_frames(*movie, 60);
        movie->finish();
        int total = 0;
        for (const int delay : read_gif(folder / "card.gif").delays) {
            EXPECT_GE(delay, 2);
            total += delay;
        }
        EXPECT_NEAR(total, 100 * 60 / rate, 0.5) << rate;
    }
}

TEST_F(PictureFiles, AMovieThatIsNotFinishedLeavesNothing) {
    replace_ffmpeg("#!/bin/sh\nexec /bin/cat >/dev/null\n");
    for (const auto open : {open_gif, open_mp4}) {
        const fs::path path = folder / "movie";
        add_frames(*open(path, picture_size, 30), 3);
        EXPECT_TRUE(fails_with("one frame", [&] { open(path, picture_size, 30)->finish(); }));
        EXPECT_TRUE(fails_with("frames a second", [&] { open(path, picture_size, 0); }));
        EXPECT_TRUE(fails_with("8x8", [&] { add_frames(*open(path, {8, 8}, 30), 1); }));
        EXPECT_TRUE(fs::is_empty(folder.path()));
    }
}

TEST_F(PictureFiles, Mp4TakesOddSizesAndAnyName) {
    try {
        ChildProcess({"ffmpeg", "-version"}).finish();
    } catch (const std::system_error&) {
        GTEST_SKIP() << "needs ffmpeg on PATH";
    }
    const fs::path before = fs::current_path();
    const std::string name = "-y it's: 100%d $(x).mp4";
    fs::current_path(folder.path());
    // Two at once: neither ffmpeg may hold the other's input open.
    const auto movie = open_mp4(name, picture_size, 24);
    const auto other = open_mp4("other.mp4", picture_size, 24);
    fs::current_path(before);
    add_frames(*movie, 12);
    movie->finish();

    // Resampled to 12 a second, which also tests the frame rate.
    const auto outcome = ChildProcess({"ffmpeg", "-i", (folder / name).string(), "-vf", "fps=12",
                                       "-pix_fmt", "rgb24", (folder / "raw.rgb").string()})
                             .finish();
    ASSERT_TRUE(outcome.succeeded) << outcome.report;
    const std::string raw = read_bytes(folder / "raw.rgb");
    ASSERT_EQ(raw.size(), 6 * 98 * 62 * 3);
    for (const auto [x, y] : {std::pair{10, 30}, {50, 10}, {96, 60}}) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(&raw[3 * (98 * y + x)]);
        EXPECT_LT(distance_squared({bytes[0], bytes[1], bytes[2]}, test_card(0).at(x, y)), 8 * 8);
    }
}

TEST_F(PictureFiles, Mp4SaysAtOnceThatFfmpegIsMissing) {
    replace_ffmpeg("");
    EXPECT_TRUE(
        fails_with("install ffmpeg", [&] { open_mp4(folder / "a.mp4", picture_size, 30); }));
    EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(PictureFiles, Mp4SaysAtOnceThatFfmpegLacksTheEncoder) {
    replace_ffmpeg("#!/bin/sh\n/bin/cat >/dev/null\necho Unknown encoder >&2\nexit 1\n");
    EXPECT_TRUE(fails_with("libx264 (exit status 1: Unknown encoder)",
                           [&] { open_mp4(folder / "a.mp4", picture_size, 30); }));
    EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(PictureFiles, Mp4ReportsWhyFfmpegFailedEarlyOrLate) {
    for (const std::string first : {"", "/bin/cat >/dev/null"}) {
        // It passes its trial, and fails the second time.
        replace_ffmpeg(
            "#!/bin/sh\n/bin/mkdir \"$0.tried\" 2>/dev/null && exec /bin/cat >/dev/null\n"
            "/bin/rmdir \"$0.tried\"\n" +
            first + "\necho The disk is gone >&2\nexit 7\n");
        EXPECT_TRUE(fails_with(
            "exit status 7: The disk is gone",
            [&] {
                const auto movie = open_mp4(folder / "a.mp4", picture_size, 30);
                add_frames(*movie, 100);
                movie->finish();
            },
            ErrorKind::system));
        EXPECT_TRUE(fs::is_empty(folder.path()));
    }
}

}  // namespace
}  // namespace rumple::render
