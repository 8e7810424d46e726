// The outputs that hold the geometry of a whole shot.
#include "cli/looks.h"
#include "cli/output.h"
#include "cli/spool.h"
#include "formats/paths.h"
#include "formats/shot/point_cache.h"
#include "graph/parts.h"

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
    AnimationOutput(const std::filesystem::path& path, const graph::Scene& scene,
                    const graph::Frame& first, const std::optional<SourceSpace>& space)
        : file_(path),
          is_glb_(extension_of(path) == ".glb"),
          shot_{scene.fps, scene.frames, scene.z_up} {
        if (space)
            shot_ = {scene.fps, scene.frames, space->z_up ? !is_glb_ : scene.z_up, space->unit};
        const std::vector<Vec3> colors = default_colors(first);
        std::size_t index = 0, deforming = 0;
        for (const graph::Object& surface : first.surfaces) {
            ShotBody body{surface.name};
            for (const graph::Part& part : surface.parts) {
                const auto at = [this, own = index++](int frame) {
                    graph::Part read = spool_.read_part(frame, own);
                    return Instance{std::move(read.mesh), read.placing};
                };
                body.parts.push_back({nature_of(part.look.substance),
                                      paint_of(part.look, colors[shot_.bodies.size()]), at});
                if (body.parts.back().nature == ShotPart::Nature::deformable)
                    deforming += part.mesh->points.size();
            }
            shot_.bodies.push_back(std::move(body));
        }
        if (is_glb_) check_glb_size(path, static_cast<double>(deforming), scene.frames);
    }

    void add(const graph::Frame& frame) override { spool_.write(frame); }

    void finish(Progress& progress) override {
        progress.begin("Writing", 1);
        shot_.keep_alive = [&] { progress.reach(0); };
        (is_glb_ ? write_glb : write_usda)(file_, shot_);
        file_.commit();
    }

private:
    OutputFile file_;
    bool is_glb_;
    Shot shot_;
    Spool spool_;
};

}  // namespace

std::unique_ptr<Output> open_geometry(const std::filesystem::path& path, const graph::Scene& scene,
                                      const graph::Frame& first,
                                      const std::optional<SourceSpace>& space) {
    const std::string extension = extension_of(path);
    if (extension == ".obj" || extension == ".ply") return open_meshes(path, scene.frames);
    if (is_point_cache(path)) return std::make_unique<PointCacheOutput>(path, scene, first);
    return std::make_unique<AnimationOutput>(path, scene, first, space);
}

}  // namespace rumple::cli
