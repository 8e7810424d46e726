// Numbered files as one clip. Only the few files last used are held in memory.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "core/cancel.h"
#include "core/error.h"
#include "formats/paths.h"
#include "formats/readers.h"

namespace rumple {
namespace {

class Sequence final : public Motion {
public:
    Sequence(std::vector<NumberedFile> files, std::vector<Vec3> first_points, double fps)
        : files_(std::move(files)), first_points_(std::move(first_points)), fps_(fps) {}

    [[nodiscard]] std::size_t size() const { return files_.size(); }

    /// In frames from the first file. The file after the last is the first again.
    [[nodiscard]] double frame_of(std::size_t file) const {
        if (file == size()) return frame_of(file - 1) + 1;
        return static_cast<double>(files_[file].number - files_.front().number);
    }

    [[nodiscard]] std::vector<Vec3> points_of(std::size_t file) const {
        if (file % size() == 0) return first_points_;
        const std::scoped_lock lock(mutex_);
        for (const auto& [cached, points] : recent_) {
            if (cached == file) return points;
        }
        std::vector<Vec3> points = read_mesh(files_[file].path).mesh.points;
        if (points.size() != first_points_.size()) {
            fail("{}: has {} points, but {} has {}. Export every frame with the same points",
                 files_[file].path.string(), points.size(), files_[0].path.string(),
                 first_points_.size());
        }
        if (recent_.size() == files_held) recent_.pop_front();
        return recent_.emplace_back(file, std::move(points)).second;
    }

    [[nodiscard]] std::vector<Vec3> points_at(std::span<const Cue> cues,
                                              double weight) const override {
        if (cues.empty() || weight == 0) return first_points_;
        double frame = cues[0].time * fps_;
        if (abs(frame - std::round(frame)) < 1e-9) frame = std::round(frame);
        const std::uint64_t number = files_.front().number + static_cast<std::uint64_t>(frame);
        const auto next = static_cast<std::size_t>(
            std::ranges::upper_bound(files_, number, {}, &NumberedFile::number) - files_.begin());
        const double share = (frame - frame_of(next - 1)) / (frame_of(next) - frame_of(next - 1));

        std::vector<Vec3> points = points_of(share < 1 ? next - 1 : next);
        const auto move_toward = [&](const std::vector<Vec3>& goal, double part) {
            for (std::size_t i = 0; i < goal.size(); ++i)
                points[i] = lerp(points[i], goal[i], part);
        };
        if (share > 0 && share < 1) move_toward(points_of(next), share);
        if (weight < 1) move_toward(first_points_, 1 - weight);
        return points;
    }

private:
    static constexpr std::size_t files_held = 4;

    std::vector<NumberedFile> files_;
    std::vector<Vec3> first_points_;
    double fps_;
    mutable std::mutex mutex_;
    mutable std::deque<std::pair<std::size_t, std::vector<Vec3>>> recent_;
};

}  // namespace

MeshSource read_sequence(const std::filesystem::path& pattern, double fps) {
    if (!(fps > 0 && std::isfinite(fps))) {
        fail("{}: the frame rate must be over 0, not {}", pattern.string(), fps);
    }
    std::vector<NumberedFile> files = find_numbered_files(pattern);
    if (files.empty()) {
        fail(
            "{}: no file has such a name, as {} would. Check the folder, and write one # for each "
            "digit",
            pattern.string(), numbered_path(pattern, 1).filename().string());
    }
    MeshSource source = read_mesh(files.front().path);
    source.name = pattern.string();
    source.clips.clear();
    source.motion.reset();
    if (files.size() == 1) return source;

    const auto sequence = std::make_shared<Sequence>(std::move(files), source.mesh.points, fps);
    // Read every file now, so that a bad one stops the run at its start and not hours into it.
    std::vector<Vec3> last_points;
    for (std::size_t file = 1; file < sequence->size(); ++file) {
        check_cancelled();
        last_points = sequence->points_of(file);
    }
    const double frames = sequence->frame_of(sequence->size() - 1);
    const double step_back = last_points == source.mesh.points ? 0 : 1;
    source.clips.push_back({.duration = frames / fps, .period = (frames + step_back) / fps});
    source.motion = sequence;
    return source;
}

}  // namespace rumple
