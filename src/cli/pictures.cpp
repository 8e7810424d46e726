// Unless a scene has its own camera and floor, they depend on the whole shot, and pictures are
// drawn once it is simulated.
#include <algorithm>

#include "cli/output.h"
#include "cli/spool.h"
#include "formats/paths.h"
#include "render/picture_files.h"
#include "render/renderer.h"
#include "staging/staging.h"

namespace rumple::cli {
namespace {

class Pictures final : public Output {
public:
    Pictures(std::span<const std::filesystem::path> paths, render::ImageSize size,
             const graph::Scene& scene, graph::Device device, Warn warn)
        : size_(size), z_up_(scene.z_up) {
        for (const std::filesystem::path& path : paths) {
            const std::string extension = extension_of(path);
            if (extension == ".png") {
                stills_.emplace_back(path, scene.frames);
            } else {
                const auto open = extension == ".gif" ? render::open_gif : render::open_mp4;
                movies_.push_back(open(path, size, scene.fps));
            }
        }
        // Now, so that no simulation is wasted on a machine that cannot draw.
        renderer_.emplace(size, device.adapter, std::move(warn));
    }

    void add(const graph::Frame& given) override {
        const graph::Frame frame = z_up_ ? staging::stood_on_z(given) : given;
        shot_.grow(frame);
        if (frame.number == 0) at_once_ = staging::stages_itself(frame);
        if (std::ranges::any_of(
                stills_, [&](const auto& still) { return still.of(frame.number).has_value(); }) ||
            std::ranges::any_of(movies_,
                                [&](const auto& movie) { return movie->shows(frame.number); })) {
            if (at_once_) {
                draw(frame);
            } else {
                spool_.write(frame);
            }
        }
    }

    void finish(Progress& progress) override {
        if (!at_once_) progress.begin("Drawing", spool_.size());
        for (int drawn = 0; drawn < spool_.size(); ++drawn) {
            progress.reach(drawn);
            draw(spool_.read(drawn));
        }
        for (const auto& movie : movies_) movie->finish();
    }

private:
    void draw(const graph::Frame& frame) {
        const render::Image image =
            renderer_->render(staging::stage_frame(frame, shot_, size_.aspect()));
        for (const FramePath& still : stills_) {
            if (const auto path = still.of(frame.number)) render::write_png(*path, image);
        }
        for (const auto& movie : movies_) movie->add(frame.number, image);
    }

    render::ImageSize size_;
    bool z_up_, at_once_ = false;
    std::vector<FramePath> stills_;
    std::vector<std::unique_ptr<render::MovieWriter>> movies_;
    std::optional<render::Renderer> renderer_;
    staging::ShotBounds shot_;
    Spool spool_;
};

}  // namespace

std::unique_ptr<Output> open_pictures(std::span<const std::filesystem::path> paths,
                                      render::ImageSize size, const graph::Scene& scene,
                                      graph::Device device, Warn warn) {
    return std::make_unique<Pictures>(paths, size, scene, device, std::move(warn));
}

}  // namespace rumple::cli
