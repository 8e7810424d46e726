#include "formats/shot/point_cache.h"

#include "formats/binary.h"
#include "formats/paths.h"

namespace rumple {

bool is_point_cache(const std::filesystem::path& path) {
    return extension_of(path) == ".pc2" || extension_of(path) == ".mdd";
}

/// A .pc2 is little-endian, and an .mdd big-endian.
template <class Number>
void PointCache::append(std::string& bytes, Number value) const {
    append_little_endian(bytes, value);
    if (is_mdd_) std::reverse(bytes.end() - sizeof(Number), bytes.end());
}

PointCache::PointCache(const std::filesystem::path& path, std::size_t point_count, int last_frame,
                       double fps)
    : file_(path), is_mdd_(extension_of(path) == ".mdd") {
    const auto points = static_cast<std::int32_t>(point_count);
    const std::int32_t frames = last_frame + 1;
    std::string bytes;
    if (is_mdd_) {
        append(bytes, frames);
        append(bytes, points);
        for (int frame = 0; frame < frames; ++frame) append(bytes, static_cast<float>(frame / fps));
    } else {
        constexpr std::int32_t version = 1;
        constexpr float first_frame = 0, frames_between_samples = 1;
        bytes = std::string("POINTCACHE2") + '\0';
        append(bytes, version);
        append(bytes, points);
        append(bytes, first_frame);
        append(bytes, frames_between_samples);
        append(bytes, frames);
    }
    file_.write(bytes);
}

void PointCache::add(std::span<const Vec3> points) {
    std::string bytes;
    for (const Vec3& point : points) {
        for (const double value : {point.x, point.y, point.z})
            append(bytes, static_cast<float>(value));
    }
    file_.write(bytes);
}

}  // namespace rumple
