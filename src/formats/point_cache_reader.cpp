// The point caches .pc2 and .mdd, played on a mesh. Their layout is in shot/point_cache.cpp.
#include <algorithm>

#include "core/error.h"
#include "formats/binary.h"
#include "formats/input_file.h"
#include "formats/paths.h"
#include "formats/samples.h"
#include "formats/shot/point_cache.h"

namespace rumple {
namespace {

constexpr std::size_t point_bytes = 3 * sizeof(float);
constexpr std::int64_t most_cached_poses = 10'000'000;

struct CacheLayout {
    std::int64_t points = 0, poses = 0;
    std::uint64_t start = 0;  ///< The byte at which the poses begin.
    std::endian order = std::endian::little;
    double spacing = 1;  ///< Frames between poses.
};

CacheLayout read_cache_layout(const std::filesystem::path& path) {
    if (extension_of(path) == ".mdd") {
        const std::string head = read_byte_range(path, 0, 8);
        const std::int64_t poses = load<std::int32_t>(head, 0, std::endian::big);
        return {load<std::int32_t>(head, 4, std::endian::big), poses,
                head.size() + sizeof(float) * static_cast<std::uint64_t>(poses), std::endian::big};
    }
    const std::string head = read_byte_range(path, 0, 32);
    if (!head.starts_with("POINTCACHE2"))
        fail("{}: does not start with POINTCACHE2, so it is no .pc2 file", path.string());
    return {load<std::int32_t>(head, 16), load<std::int32_t>(head, 28), head.size(),
            std::endian::little, load<float>(head, 24)};
}

/// In frames from the first. One that single precision has only just missed is a whole frame.
std::vector<double> read_mdd_frames(const std::filesystem::path& path, std::size_t count,
                                    double fps) {
    const std::string bytes = read_byte_range(path, 8, sizeof(float) * count);
    const double first = load<float>(bytes, 0, std::endian::big);
    std::vector<double> frames{0};
    for (std::size_t pose = 1; pose < count; ++pose) {
        const double time = load<float>(bytes, sizeof(float) * pose, std::endian::big);
        double frame = (time - first) * fps;
        if (abs(frame - std::round(frame)) < 1e-6 * max(abs(time), abs(first)) * fps)
            frame = std::round(frame);
        if (!std::isfinite(frame) || frame <= frames.back())
            fail(R"({}: the time of frame {} is not after the one before. Give "fps" instead)",
                 path.string(), pose);
        frames.push_back(frame);
    }
    return frames;
}

std::vector<Vec3> read_cached_pose(const std::filesystem::path& path, const CacheLayout& layout,
                                   std::size_t pose) {
    const std::uint64_t size = point_bytes * layout.points;
    const std::string bytes = read_byte_range(path, layout.start + size * pose, size);
    std::vector<Vec3> points(layout.points);
    for (std::size_t k = 0; k < points.size(); ++k) {
        const auto number = [&](std::size_t axis) {
            return load<float>(bytes, point_bytes * k + sizeof(float) * axis, layout.order);
        };
        points[k] = {number(0), number(1), number(2)};
        if (!is_finite(points[k]))
            fail("{}: point {} of frame {} is not finite", path.string(), k, pose);
    }
    return points;
}

}  // namespace

void play_point_cache(MeshSource& source, const std::filesystem::path& path, double fps,
                      bool overrides_times) {
    if (!is_point_cache(path))
        fail("{}: is not a kind of point cache. Give a .pc2 or an .mdd file", path.string());
    const CacheLayout layout = read_cache_layout(path);
    if (layout.points != std::ssize(source.mesh.points)) {
        fail("{}: has {} points, but {} has {}. Export both from the same mesh, in the same order",
             path.string(), layout.points, source.name, source.mesh.points.size());
    }
    if (layout.poses < 1 || layout.poses > most_cached_poses)
        fail("{}: has {} frames, and may have 1 to {}", path.string(), layout.poses,
             most_cached_poses);
    if (!(layout.spacing > 0 && std::isfinite(layout.spacing)))
        fail("{}: its samples are {} frames apart. Export it again", path.string(), layout.spacing);
    // So that no memory is taken for frames that are not there.
    read_cached_pose(path, layout, layout.poses - 1);

    Samples samples{.fps = fps, .step_back = layout.spacing, .read = [=](std::size_t pose) {
                        return read_cached_pose(path, layout, pose);
                    }};
    if (layout.order == std::endian::big && !overrides_times) {
        samples.frames = read_mdd_frames(path, layout.poses, fps);
        if (samples.frames.size() > 1) samples.step_back = samples.frames[1];
    } else {
        for (std::int64_t pose = 0; pose < layout.poses; ++pose)
            samples.frames.push_back(static_cast<double>(pose) * layout.spacing);
    }
    play_samples(source, std::move(samples));
}

}  // namespace rumple
