// A USD stage as one mesh. OpenUSD keeps the stage open, and is asked for each pose.
#include <mutex>

#include "core/error.h"
#include "formats/input_file.h"
#include "formats/readers.h"
#include "formats/usd/openusd.h"

namespace rumple {
namespace {

class UsdMotion final : public Motion {
public:
    explicit UsdMotion(const std::filesystem::path& path)
        : name_(path.string()), path_(absolute(path)) {}

    /// What `describe` in __main__.py sends. This comes before any pose.
    std::string describe() { return ask("read", {}); }

    [[nodiscard]] std::vector<Vec3> points_at(std::span<const Cue> cues,
                                              double weight) const override {
        Archive request;
        request.pass(cues.empty() ? 0 : cues[0].time);
        request.pass(weight);
        std::vector<Vec3> points;
        Archive{ask("play", std::move(request).saved())}(points);
        if (points.size() != point_count)
            fail("{}: has changed since it was opened. Run again", name_);
        return points;
    }

    std::size_t point_count = 0;

private:
    /// A request that fails or is cancelled ends the program, so that the next starts afresh.
    std::string ask(const char* job, std::string_view request) const {
        const std::scoped_lock lock(mutex_);
        std::optional<OpenUsd> usd;
        std::unique_ptr<LibraryProgram> program = std::move(program_);
        if (!program) {
            program = usd.emplace(name_).start(
                {job, path_.string(),
                 fmt::format("{:.0f} {:.0f} {:.0f} {:.0f}", most_primitives, most_points,
                             most_corners, most_values)});
        }
        std::string answer = program->ask(request);
        program_ = std::move(program);
        return answer;
    }

    std::string name_;
    std::filesystem::path path_;
    mutable std::mutex mutex_;
    mutable std::unique_ptr<LibraryProgram> program_;
};

}  // namespace

MeshSource read_usd(const std::filesystem::path& path) {
    check_is_file(path);
    const auto motion = std::make_shared<UsdMotion>(path);
    MeshDraft draft{.name = path.string()};
    std::vector<std::uint32_t> mirrored_faces;
    std::vector<std::string> warnings;
    std::optional<double> duration;
    SourceSpace space;
    bool has_skins = false;
    Archive{motion->describe()}(draft, mirrored_faces, warnings, duration, has_skins, space.unit,
                                space.z_up);
    for (const std::uint32_t face : mirrored_faces) draft.turn_over(face);
    for (const std::string& warning : warnings) draft.warn(warning);
    motion->point_count = draft.points.size();

    MeshSource source = std::move(draft).finish();
    source.space = space;
    if (has_colors(source.mesh)) source.mesh.color_space = ColorSpace::linear;
    if (duration) source.clips = {{.duration = *duration, .period = *duration}};
    if (duration || has_skins) source.motion = motion;
    return source;
}

std::vector<std::filesystem::path> usd_files(const std::filesystem::path& path,
                                             bool with_textures) {
    check_is_file(path);
    const OpenUsd usd(path.string());
    std::vector<std::string> layers, textures;
    Archive{usd.start({"list", absolute(path).string()})->ask()}(layers, textures);
    std::vector<std::filesystem::path> files{path};
    files.insert(files.end(), layers.begin(), layers.end());
    if (with_textures) files.insert(files.end(), textures.begin(), textures.end());
    return files;
}

}  // namespace rumple
