#include "cli/output.h"
#include "formats/mesh_writers.h"
#include "formats/output_file.h"
#include "formats/paths.h"

namespace rumple::cli {
namespace {

class MeshOutput final : public Output {
public:
    MeshOutput(const std::filesystem::path& path, int last_frame) : path_(path, last_frame) {}

    void add(const graph::Frame& frame) override {
        const auto path = path_.of(frame.number);
        if (!path) return;
        std::vector<NamedMesh> bodies;
        bodies.reserve(frame.surfaces.size());
        for (const graph::Object& surface : frame.surfaces) {
            bodies.push_back({surface.name, {surface.parts.begin(), surface.parts.end()}});
        }
        (extension_of(*path) == ".obj" ? write_obj : write_ply)(*path, bodies);
    }

private:
    FramePath path_;
};

}  // namespace

bool holds_one_frame(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".obj" || extension == ".ply" || extension == ".png";
}

FramePath::FramePath(std::filesystem::path pattern, int last_frame)
    : pattern_(std::move(pattern)), last_frame_(last_frame) {
    const OutputFile trial(*of(last_frame));
}

std::optional<std::filesystem::path> FramePath::of(int frame) const {
    if (is_numbered(pattern_)) return numbered_path(pattern_, frame);
    if (frame == last_frame_) return pattern_;
    return {};
}

std::unique_ptr<Output> open_meshes(const std::filesystem::path& path, int last_frame) {
    return std::make_unique<MeshOutput>(path, last_frame);
}

}  // namespace rumple::cli
