#include "graph/cache/shot_cache.h"

#include <algorithm>

#include "formats/input_file.h"
#include "formats/output_file.h"
#include "graph/cache/entry.h"
#include "graph/cache/fingerprint.h"
#include "graph/names.h"
#include "graph/scene_files.h"

namespace rumple::graph {
namespace {

namespace fs = std::filesystem;
using Entry = ShotCache::Entry;

constexpr const char* scene_name = "scene.json";

std::string name_of(Entry entry, int frame) {
    return fmt::format("{:07}.{}", frame, entry == Entry::frame ? "frame" : "restart");
}

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return exists(path, ignored);
}

std::vector<fs::path> starting_with(const fs::path& folder, const std::string& start) {
    std::vector<fs::path> found;
    std::error_code ignored;
    for (const fs::path& path : fs::directory_iterator(folder, ignored)) {
        if (path.filename().string().starts_with(start)) found.push_back(path);
    }
    std::ranges::sort(found);
    return found;
}

std::vector<fs::path> shots_in(const fs::path& folder, const std::string& fingerprint = {}) {
    std::vector<fs::path> shots = starting_with(folder, "shot-" + fingerprint);
    std::erase_if(shots, [](const fs::path& shot) { return !is_there(shot / scene_name); });
    return shots;
}

}  // namespace

ShotCache::ShotCache(const CacheSettings& settings, const Scene& scene, const Wiring& wiring,
                     bool on_gpu, Warnings& warnings)
    : warnings_(warnings),
      fingerprint_(fingerprint_of(scene, wiring)),
      own_(settings.folder /
           fmt::format("shot-{}-{}-{}", fingerprint_, engine_digest(), on_gpu ? "gpu" : "cpu")),
      is_read_only_(settings.is_read_only) {
    const std::string name = printable(settings.folder.string());
    if (std::error_code ignored;
        is_there(settings.folder) && !is_directory(settings.folder, ignored))
        fail("{}: a cache is a folder, and this is a file; choose another name", name);
    Scene portable = scene;
    move_scene(portable, std::nullopt);
    scene_text_ = scene_text(portable);

    const std::vector<fs::path> alike = shots_in(settings.folder, fingerprint_);
    if (is_there(own_ / name_of(Entry::frame, scene.frames))) return;
    for (const fs::path& shot : alike) {
        if (borrowed_.empty() && shot != own_ && is_whole(shot, scene.frames)) borrowed_ = shot;
    }
    if (!borrowed_.empty() || is_there(own_) || shots_in(settings.folder).empty()) return;
    warnings_.push_back({fmt::format(
        "{}: {}, so the shot is simulated from its start. What was there is kept", name,
        alike.empty() ? "the scene or an input file has changed since this cache was made"
                      : "only the build of Rumple and the kind of device that began this cache can "
                        "go on with it")});
}

std::string ShotCache::label_of(Entry entry, int frame) const {
    return fingerprint_ + name_of(entry, frame);
}

bool ShotCache::is_whole(const fs::path& shot, int last_frame) const {
    return static_cast<bool>(attempt([&] {
        for (int frame = last_frame; frame > 0; --frame)
            unpack_entry(read_bytes(shot / name_of(Entry::frame, frame)),
                         label_of(Entry::frame, frame));
    }));
}

std::optional<std::string> ShotCache::read(Entry entry, int frame) {
    const fs::path path =
        (entry == Entry::frame && !borrowed_.empty() ? borrowed_ : own_) / name_of(entry, frame);
    if (!is_there(path)) return {};
    auto contents = attempt([&] { return unpack_entry(read_bytes(path), label_of(entry, frame)); });
    if (contents) return std::move(contents).value();
    warnings_.push_back(
        {fmt::format("{}: this part of the cache is damaged ({}), and is recomputed",
                     printable(path.string()), contents.error().message)});
    return {};
}

void ShotCache::pass_over_borrowed() {
    warnings_.push_back({fmt::format(
        "{}: the build of Rumple that made this shot read other points from its files, so it is "
        "simulated again. What was there is kept",
        printable((borrowed_.empty() ? own_ : borrowed_).string()))});
    borrowed_.clear();
}

bool ShotCache::can_write() {
    if (is_read_only_ || lock_) return lock_ && lock_->is_held();
    std::error_code ignored;  // Writing will say what is wrong.
    create_directories(own_, ignored);
    if (!lock_.emplace(own_).is_held()) {
        warnings_.push_back({fmt::format(
            "{}: another run is writing this shot to the cache, so this one only reads it",
            printable(own_.parent_path().string()))});
        return false;
    }
    for (const fs::path& left_over : starting_with(own_, std::string(OutputFile::temporary_prefix)))
        remove(left_over, ignored);
    write_file(own_ / scene_name, scene_text_);
    return true;
}

void ShotCache::write(Entry entry, int frame, std::string_view contents) const {
    write_entry(own_ / name_of(entry, frame), label_of(entry, frame), contents);
}

std::optional<fs::path> latest_cached_scene(const fs::path& folder) {
    const std::vector<fs::path> shots = shots_in(folder);
    if (shots.empty()) return {};
    const auto written = [](const fs::path& shot) { return last_write_time(shot / scene_name); };
    return std::ranges::max(shots, {}, written) / scene_name;
}

}  // namespace rumple::graph
