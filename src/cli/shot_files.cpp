// The outputs that hold the geometry of a whole shot.
#include <fmt/format.h>

#include <algorithm>

#include "cli/forecast.h"
#include "cli/output.h"
#include "cli/spool.h"
#include "core/error.h"
#include "formats/paths.h"
#include "formats/shot/point_cache.h"
#include "formats/shot/usdc_writer.h"
#include "graph/names.h"
#include "graph/parts.h"
#include "staging/looks.h"

namespace rumple::cli {
namespace {

std::vector<Vec3> all_points(const graph::Frame& frame) {
    return graph::joined_points(graph::surface_parts(frame.surfaces));
}

class PointCacheOutput final : public Output {
public:
    PointCacheOutput(const std::filesystem::path& path, const graph::Scene& scene,
                     const graph::Frame& first)
        : file_(path, all_points(first).size(), scene.frames, scene.fps) {}

    void add(const graph::Frame& frame) override { file_.add(all_points(frame)); }
    void finish(Progress&) override { file_.commit(); }

private:
    PointCache file_;
};

ShotPart::Nature nature_of(graph::Substance substance) {
    using enum ShotPart::Nature;
    if (substance == graph::Substance::prop) return prop;
    return substance == graph::Substance::rigid ? rigid : deformable;
}

/// These list a body's frames together, and what a body is shows only at the end.
class AnimationOutput final : public Output {
public:
    AnimationOutput(const std::filesystem::path& path, const ShotStart& start, Warn warn)
        : file_(path), is_glb_(extension_of(path) == ".glb"), warn_(std::move(warn)) {
        const auto& [scene, first, space] = start;
        shot_ = {scene.fps, scene.frames, space && space->z_up ? !is_glb_ : scene.z_up,
                 space ? space->unit : 1};
        const std::vector<Vec3> colors = staging::default_colors(first);
        std::size_t index = 0;
        for (const graph::Object& surface : first.surfaces) {
            ShotBody body{surface.name};
            for (const graph::Part& part : surface.parts) {
                const auto at = [this, own = index++](int frame) {
                    graph::Part read = spool_.read_part(frame, own);
                    return Instance{std::move(read.mesh), read.placing};
                };
                body.parts.push_back({nature_of(part.look.substance),
                                      staging::paint_of(part.look, colors[shot_.bodies.size()]), at,
                                      part.look.tears});
            }
            shot_.bodies.push_back(std::move(body));
        }
        if (is_glb_) check_glb(start);
        if (!is_glb_ && extension_of(path) != ".usda") usdc_.emplace(path);
    }

    void add(const graph::Frame& frame) override { spool_.write(frame); }

    void finish(Progress& progress) override {
        progress.begin("Writing", 1);
        shot_.keep_alive = [&] { progress.reach(0); };
        if (is_glb_) {
            note_morph_targets(write_glb(file_, shot_));
        } else if (usdc_) {
            usdc_->write(file_, shot_);
        } else {
            write_usda(file_, shot_);
        }
        file_.commit();
    }

private:
    void check_glb(const ShotStart& start) {
        // A forecast reads the scene's files again, so it is made only if it could show something.
        constexpr double most_bytes_a_corner = 64;
        double corners = 0;
        for (const graph::Part& part : graph::surface_parts(start.first.surfaces))
            corners += static_cast<double>(part.mesh->points.size() +
                                           part.mesh->faces->corners.size() + 1);
        if (shot_.last_frame <= most_portable_morph_targets &&
            most_bytes_a_corner * corners * (shot_.last_frame + 1) <= most_glb_bytes)
            return;
        const std::vector<PartForecast> parts = forecast_parts(start);
        const bool morphs =
            std::ranges::count(parts, PartForecast::Change::shape, &PartForecast::change) > 0;
        if (least_glb_size(parts, shot_.last_frame) > most_glb_bytes ||
            (morphs && shot_.last_frame > most_morphed_frames))
            refuse_glb_size(file_.target());
        if (morphs) note_morph_targets(shot_.last_frame);
    }

    void note_morph_targets(int count) {
        if (count <= most_portable_morph_targets || !warn_) return;
        std::exchange(warn_, {})(fmt::format(
            "{}: what deforms has {} morph targets, one for each frame, and many viewers refuse "
            "over {}. Blender plays it; for others, lower the frames or the fps, or write .usda",
            graph::printable(file_.target().string()), count, most_portable_morph_targets));
    }

    OutputFile file_;
    bool is_glb_;
    Warn warn_;  ///< Empty once it has been used.
    std::optional<UsdcWriter> usdc_;
    Shot shot_;
    Spool spool_;
};

}  // namespace

std::unique_ptr<Output> open_geometry(const std::filesystem::path& path, const ShotStart& start,
                                      Warn warn) {
    if (holds_one_frame(path)) return open_meshes(path, start.scene.frames);
    if (const graph::Object* cloth = graph::find_tearing(start.first.surfaces);
        cloth != nullptr && (is_point_cache(path) || extension_of(path) == ".glb"))
        fail(
            "{}: the cloth {} gains points as it tears, which this kind of file cannot hold; "
            "write .usd, .usda or .usdc, or a sequence such as shot.####.obj or shot.####.ply",
            graph::printable(path.string()), graph::quote(cloth->name));
    if (is_point_cache(path))
        return std::make_unique<PointCacheOutput>(path, start.scene, start.first);
    return std::make_unique<AnimationOutput>(path, start, std::move(warn));
}

}  // namespace rumple::cli
